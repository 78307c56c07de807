package signer

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/pem"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

const (
	ana     = "ana@example.com"
	message = "sha256:0123"
)

var today = time.Date(2030, 6, 15, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// isolate keeps a test from the developer's own agent, keys and prompts.
func isolate(t *testing.T) (home string) {
	t.Helper()
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("ssh-keygen is not installed")
	}
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("SSH_AUTH_SOCK", "")
	t.Setenv("SSH_ASKPASS_REQUIRE", "never")
	t.Setenv("TZ", "UTC")
	return home
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// opensshAllows asks ssh-keygen whether the list lets the signature stand today.
func opensshAllows(t *testing.T, list, armored, namespace string) bool {
	t.Helper()
	dir := t.TempDir()
	cmd := exec.Command("ssh-keygen", "-Y", "verify", "-I", ana, "-n", namespace, "-Overify-time="+today.Format("20060102150405"),
		"-f", write(t, filepath.Join(dir, "list"), list), "-s", write(t, filepath.Join(dir, "sig"), armored))
	cmd.Stdin = strings.NewReader(message)
	return cmd.Run() == nil
}

func newSigner() ssh.Signer {
	_, private, _ := ed25519.GenerateKey(nil)
	return must(ssh.NewSignerFromKey(private))
}

func publicText(s ssh.Signer) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(s.PublicKey())))
}

func signWith(s ssh.Signer) string {
	return string(sshsig.Armor(must(sshsig.Sign(strings.NewReader(message), s, sshsig.HashSHA512, NamespaceRun))))
}

// token emulates a FIDO authenticator, as OpenSSH's PROTOCOL.u2f describes it.
type token struct {
	plain ssh.Signer
	flags byte
}

const application = "ssh:tenon"

func (k token) PublicKey() ssh.PublicKey {
	plain := k.plain.PublicKey()
	text := func(s string) []byte { return ssh.Marshal(struct{ S string }{s}) }
	return must(ssh.ParsePublicKey(slices.Concat(text("sk-"+plain.Type()+"@openssh.com"), plain.Marshal()[4+len(plain.Type()):], text(application))))
}

func (k token) Sign(random io.Reader, data []byte) (*ssh.Signature, error) {
	applicationHash, dataHash, trailer := sha256.Sum256([]byte(application)), sha256.Sum256(data), []byte{k.flags, 0, 0, 0, 7}
	sig := must(k.plain.Sign(random, slices.Concat(applicationHash[:], trailer, dataHash[:])))
	return &ssh.Signature{Format: k.PublicKey().Type(), Blob: sig.Blob, Rest: trailer}, nil
}

func TestFIDO(t *testing.T) {
	isolate(t)
	for _, plain := range []ssh.Signer{newSigner(), must(ssh.NewSignerFromKey(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))))} {
		for _, flags := range []byte{0, fidoTouched, fidoVerified, fidoTouched | fidoVerified} {
			key := token{plain, flags}
			armored := signWith(key)
			if !opensshAllows(t, ana+" "+publicText(key), armored, NamespaceRun) {
				t.Fatal("the emulated token does not convince ssh-keygen")
			}
			sig := must(Verify(armored, NamespaceRun, []byte(message)))
			if !sig.FIDO || sig.Touched != (flags&fidoTouched != 0) || sig.Fingerprint != ssh.FingerprintSHA256(key.PublicKey()) {
				t.Errorf("flags %d: got %+v", flags, sig)
			}
			for _, trailer := range [][]byte{{flags ^ fidoTouched, 0, 0, 0, 7}, {flags, 0, 0, 0, 8}, {flags}, nil} {
				forged := must(sshsig.Unarmor([]byte(armored)))
				forged.Signature.Rest = trailer
				if _, err := Verify(string(sshsig.Armor(forged)), NamespaceRun, []byte(message)); err == nil {
					t.Errorf("the edited trailer %v verified", trailer)
				}
			}
		}
	}
}

func TestVerifyRefuses(t *testing.T) {
	armored := signWith(newSigner())
	edited := func(edit func(*sshsig.Signature)) string {
		sig := must(sshsig.Unarmor([]byte(armored)))
		edit(sig)
		return string(sshsig.Armor(sig))
	}
	for name, c := range map[string]struct{ armored, namespace, message, want string }{
		"another message":   {armored, NamespaceRun, message + "4", "does not match"},
		"another namespace": {armored, NamespaceApprove, message, `made for "tenon-run"`},
		"relabelled":        {edited(func(s *sshsig.Signature) { s.Namespace = NamespaceApprove }), NamespaceApprove, message, "does not match"},
		"another key":       {edited(func(s *sshsig.Signature) { s.PublicKey = newSigner().PublicKey() }), NamespaceRun, message, "does not match"},
		"a claimed touch":   {edited(func(s *sshsig.Signature) { s.Signature.Rest = []byte{1, 0, 0, 0, 1} }), NamespaceRun, message, "does not match"},
		"SHA-1":             {edited(func(s *sshsig.Signature) { s.Signature.Format = ssh.KeyAlgoRSA }), NamespaceRun, message, "not accepted"},
		"cut short":         {armored[:len(armored)/2], NamespaceRun, message, "not an SSH signature"},
		"empty":             {"", NamespaceRun, message, "not an SSH signature"},
	} {
		if _, err := Verify(c.armored, c.namespace, []byte(c.message)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	if sig, err := Verify(strings.ReplaceAll(armored, "\n", "\r\n"), NamespaceRun, []byte(message)); err != nil || sig.FIDO || sig.Touched {
		t.Errorf("with CRLF: got %+v, %v", sig, err)
	}
}

// FuzzVerify holds that no blob is a signature of what was never signed.
func FuzzVerify(f *testing.F) {
	for _, s := range []ssh.Signer{newSigner(), token{newSigner(), fidoTouched}, certify(newSigner(), newSigner(), func(*ssh.Certificate) {})} {
		f.Add(must(sshsig.Unarmor([]byte(signWith(s)))).Marshal())
	}
	f.Fuzz(func(t *testing.T, blob []byte) {
		armored := pem.EncodeToMemory(&pem.Block{Type: sshsig.PEMType, Bytes: blob})
		if _, err := Verify(string(armored), NamespaceRun, []byte("never signed")); err == nil {
			t.Error("verified")
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	key := newSigner()
	armored, list := signWith(key), must(ParseList([]byte(ana+" "+publicText(key))))
	for b.Loop() {
		if err := list.Allows(must(Verify(armored, NamespaceRun, []byte(message))), ana, NamespaceRun, today); err != nil {
			b.Fatal(err)
		}
	}
}
