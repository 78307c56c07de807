package cli

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gowebpki/jcs"
	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// The programs in this file share no code with the product, so that they also
// hold it to its published formats.

func orExit[T any](value T, err error) T {
	exitOn(err)
	return value
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// forgeChain is `forge-chain DIR [KEY]`. It turns every failure in a chain into
// a pass, and recomputes every digest, link and file name. It signs anew with
// KEY, drops the signatures if that is "-", and otherwise keeps the old ones.
func forgeChain() {
	dir, key := os.Args[1], strings.Join(os.Args[2:], "")
	prev := []string{}
	for _, path := range orExit(filepath.Glob(filepath.Join(dir, "*.json"))) {
		var entry map[string]any
		exitOn(json.Unmarshal(orExit(os.ReadFile(path)), &entry))
		exitOn(os.Remove(path))
		suites, _ := entry["body"].(map[string]any)["suites"].([]any)
		for _, suite := range suites {
			run := suite.(map[string]any)
			totals := run["totals"].(map[string]any)
			run["exit_code"], totals["passed"], totals["failed"] = 0, totals["passed"].(float64)+totals["failed"].(float64), 0
			delete(run, "failed")
		}
		signature := entry["signature"]
		delete(entry, "signature")
		delete(entry, "digest")
		entry["prev"] = prev
		sum := fmt.Sprintf("%x", sha256.Sum256(orExit(jcs.Transform(orExit(json.Marshal(entry))))))
		prev = []string{"sha256:" + sum}
		entry["digest"] = prev[0]
		if key == "" && signature != nil {
			entry["signature"] = signature
		} else if key != "" && key != "-" {
			sign := exec.Command("ssh-keygen", "-q", "-Y", "sign", "-n", "tenon-run", "-f", key)
			sign.Stdin = strings.NewReader(prev[0])
			entry["signature"] = string(orExit(sign.Output()))
		}
		name := fmt.Sprintf("%04.0f-%s-%s.json", entry["seq"], entry["kind"], sum[:12])
		exitOn(os.WriteFile(filepath.Join(dir, name), orExit(json.MarshalIndent(entry, "", "  ")), 0o666))
	}
	exitOn(os.WriteFile(filepath.Join(dir, "head"), []byte(prev[0]+"\n"), 0o666))
}

// softToken stands for ssh-keygen with a FIDO token. With no arguments it prints
// its public key. It reports a touch if TOKEN_TOUCHED is set.
func softToken() {
	token := fidoToken{ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), os.Getenv("TOKEN_TOUCHED") != ""}
	if len(os.Args) == 1 {
		fmt.Printf("%s", ssh.MarshalAuthorizedKey(token.PublicKey()))
		return
	}
	namespace, file := os.Args[slices.Index(os.Args, "-n")+1], os.Args[len(os.Args)-1]
	signature := orExit(sshsig.Sign(bytes.NewReader(orExit(os.ReadFile(file))), token, sshsig.HashSHA512, namespace))
	exitOn(os.WriteFile(file+".sig", sshsig.Armor(signature), 0o666))
}

type fidoToken struct {
	key     ed25519.PrivateKey
	touched bool
}

const fidoApplication = "ssh:"

func (t fidoToken) PublicKey() ssh.PublicKey {
	return orExit(ssh.ParsePublicKey(ssh.Marshal(struct {
		Type        string
		Key         []byte
		Application string
	}{ssh.KeyAlgoSKED25519, t.key.Public().(ed25519.PublicKey), fidoApplication})))
}

func (t fidoToken) Sign(_ io.Reader, data []byte) (*ssh.Signature, error) {
	flagsAndCounter := []byte{0, 0, 0, 0, 1}
	if t.touched {
		flagsAndCounter[0] = 1
	}
	application, message := sha256.Sum256([]byte(fidoApplication)), sha256.Sum256(data)
	blob := ed25519.Sign(t.key, slices.Concat(application[:], flagsAndCounter, message[:]))
	return &ssh.Signature{Format: ssh.KeyAlgoSKED25519, Blob: blob, Rest: flagsAndCounter}, nil
}
