package signer

import (
	"crypto/rsa"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/crypto/ssh"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// minRSABits is the smallest RSA key that OpenSSH accepts.
const minRSABits = 1024

// PublicKey is a key that can be listed.
type PublicKey struct{ key ssh.PublicKey }

// Fingerprint returns the key's SHA256 fingerprint, as ssh-keygen -l prints it.
func (p PublicKey) Fingerprint() string { return ssh.FingerprintSHA256(p.key) }

// parsePublicKey reads the one key of a .pub file. Its errors never quote the
// data, which may be a private key given by mistake.
func parsePublicKey(name string, data []byte) (PublicKey, error) {
	if isUTF16(data) {
		return PublicKey{}, notUTF8(name)
	}
	text := strings.TrimPrefix(string(data), byteOrderMark)
	if strings.Contains(text, "PRIVATE KEY-----") || strings.HasPrefix(text, "PuTTY-User-Key-File") {
		return PublicKey{}, msg.Hint(msg.Errorf("%s is a private key, which must never be committed", name),
			"give its public half, the file whose name ends in .pub")
	}
	var keys []ssh.PublicKey
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		key, ok := readKey(line)
		if !ok {
			keys = nil
			break
		}
		keys = append(keys, key)
	}
	switch len(keys) {
	case 0:
		return PublicKey{}, msg.Hint(msg.Errorf("%s is not an SSH public key", name),
			"a public key is one line such as `ssh-ed25519 AAAA...`; `ssh-keygen -t ed25519` makes one")
	case 1:
		return PublicKey{keys[0]}, nil
	}
	return PublicKey{}, msg.Errorf("%s holds %d keys, and one is needed", name, len(keys))
}

// checkUsable refuses to list a key whose signatures would not count, or would
// count for a while only.
func (p PublicKey) checkUsable() error {
	if _, ok := p.key.(*ssh.Certificate); ok {
		return msg.Hint(msg.Errorf("this is a certificate, not a key"),
			"list the key itself, or the authority on a cert-authority line; see git-tenon-signing(7)")
	}
	strong := isStrong(p.key.Type())
	if inner, ok := p.key.(ssh.CryptoPublicKey); ok {
		if key, ok := inner.CryptoPublicKey().(*rsa.PublicKey); ok {
			strong = key.N.BitLen() >= minRSABits
		}
	}
	if !strong {
		return msg.Hint(msg.Errorf("this %s key is not accepted for signatures", p.key.Type()), "`ssh-keygen -t ed25519` makes one that is")
	}
	return nil
}

// file is the text of allowed_signers, held so that an edit leaves every other
// byte as it was.
type file struct {
	mark  string   // the byte order mark, if any
	texts []string // with their line ends
	lines []*Line
}

func openFile(data []byte) (*file, error) {
	if isUTF16(data) {
		return nil, notUTF8("allowed_signers")
	}
	list, err := ParseList(data)
	if err != nil {
		return nil, err
	}
	text := strings.TrimPrefix(string(data), byteOrderMark)
	return &file{string(data[:len(data)-len(text)]), slices.Collect(strings.Lines(text)), list.lines}, nil
}

func (f *file) bytes() []byte { return []byte(f.mark + strings.Join(f.texts, "")) }

// Add returns allowed_signers with key listed for principal in namespace. A line
// that lists the same pair for other namespaces is extended, and keeps its dates.
func Add(data []byte, principal string, key PublicKey, namespace string) ([]byte, error) {
	if principal == "" || len(principal) > maxPattern || !utf8.ValidString(principal) || strings.TrimSpace(principal) != principal ||
		strings.ContainsAny(principal[:1], "#!") || strings.ContainsAny(principal, `,"`) || strings.ContainsFunc(principal, unicode.IsControl) {
		return nil, msg.Hint(msg.Errorf("%.80q cannot be a principal", principal), "give one user as the ledger names them, usually an email address")
	}
	if err := key.checkUsable(); err != nil {
		return nil, err
	}
	f, err := openFile(data)
	if err != nil {
		return nil, err
	}
	var own *Line
	for _, line := range f.lines {
		if line.Authority || line.Fingerprint != key.Fingerprint() {
			continue
		}
		if slices.ContainsFunc(strings.Split(line.Principals, ","), sameAs(principal)) && line.Matches(principal) && line.Admits(namespace) {
			return data, nil
		}
		if own == nil && sameAs(principal)(line.Principals) {
			own = line
		}
	}
	if own == nil {
		f.appendLine(quote(strings.ToLower(principal)) + ` namespaces="` + namespace + `" ` + strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key.key))))
	} else if matchList(own.namespaces+","+namespace, namespace) {
		text := f.texts[own.Number-1]
		f.texts[own.Number-1] = text[:own.namespacesEnd] + "," + namespace + text[own.namespacesEnd:]
	} else {
		return nil, msg.Hint(msg.Errorf("line %d of allowed_signers excludes this key from %s", own.Number, namespace), "edit that line by hand")
	}
	edited := f.bytes()
	if len(edited) > maxListSize {
		return nil, msg.Errorf("allowed_signers would be larger than the limit of 4 MiB")
	}
	return edited, nil
}

func (f *file) appendLine(text string) {
	end := "\n"
	if n := len(f.texts); n > 0 {
		if strings.HasSuffix(f.texts[0], "\r\n") {
			end = "\r\n"
		}
		if !strings.HasSuffix(f.texts[n-1], "\n") {
			f.texts[n-1] += end
		}
	}
	f.texts = append(f.texts, text+end)
}

// Remove returns allowed_signers without principal, and the lines that named it.
// A fingerprint other than "" limits that to one key. A line that names others
// too stays for them.
func Remove(data []byte, principal, fingerprint string) ([]byte, []*Line, error) {
	f, err := openFile(data)
	if err != nil {
		return nil, nil, err
	}
	var removed []*Line
	for _, line := range f.lines {
		names := strings.Split(line.Principals, ",")
		others := slices.DeleteFunc(slices.Clone(names), sameAs(principal))
		// Taking a negation out would grant trust, not remove it.
		if len(others) == len(names) || strings.HasPrefix(principal, "!") || (fingerprint != "" && fingerprint != line.Fingerprint) {
			continue
		}
		removed = append(removed, line)
		text := &f.texts[line.Number-1]
		if slices.ContainsFunc(others, func(name string) bool { return name != "" && name[0] != '!' }) {
			*text = quote(strings.Join(others, ",")) + " " + strings.TrimLeft((*text)[line.principalsEnd:], " ")
		} else {
			*text = ""
		}
	}
	return f.bytes(), removed, nil
}

func sameAs(principal string) func(string) bool {
	principal = strings.ToLower(principal)
	return func(name string) bool { return strings.ToLower(name) == principal }
}

func quote(principals string) string {
	if strings.ContainsAny(principals, blanks) || strings.HasPrefix(principals, "#") {
		return `"` + principals + `"`
	}
	return principals
}
