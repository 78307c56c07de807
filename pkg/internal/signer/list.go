package signer

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	maxListSize   = 4 << 20
	byteOrderMark = "\ufeff"
	curlyQuotes   = "“”„‘’"
)

// isUTF16 recognises what Windows PowerShell's > writes: a mark, or else NULs among the first letters.
func isUTF16(data []byte) bool {
	start := string(data[:min(len(data), 2)])
	return start == "\xff\xfe" || start == "\xfe\xff" || strings.Contains(start, "\x00")
}

func notUTF8(name string) error {
	return msg.Errorf("%s is in UTF-16, which OpenSSH does not read; save it as UTF-8", name)
}

// List is an allowed_signers file. It is safe for concurrent use, and a nil List
// is an empty one.
type List struct {
	lines    []*Line
	byKey    map[string][]*Line // by fingerprint, so that a check does not grow with the file
	problems []error
}

// ParseList reads an allowed_signers file. As in OpenSSH, a line that cannot be
// read grants nothing and leaves the others in force.
func ParseList(data []byte) (*List, error) {
	if len(data) > maxListSize {
		return nil, msg.Errorf("allowed_signers is larger than the limit of 4 MiB")
	}
	list := &List{byKey: map[string][]*Line{}}
	if isUTF16(data) {
		list.problems = []error{notUTF8("allowed_signers")}
		return list, nil
	}
	number := 0
	for text := range strings.Lines(strings.TrimPrefix(string(data), byteOrderMark)) {
		number++
		if content := strings.TrimLeft(text, blanks); content == "" || content[0] == '#' {
			continue
		}
		line, err := parseLine(text)
		if err != nil && strings.ContainsAny(text, curlyQuotes) {
			err = msg.Errorf("it has a curly quote; write a straight one, \"")
		}
		if err != nil {
			list.problems = append(list.problems, msg.Errorf("line %d of allowed_signers is ignored: %w", number, err))
			continue
		}
		line.Number = number
		list.lines = append(list.lines, line)
		list.byKey[line.Fingerprint] = append(list.byKey[line.Fingerprint], line)
	}
	return list, nil
}

// Lines returns the usable lines in file order.
func (l *List) Lines() []*Line {
	if l == nil {
		return nil
	}
	return l.lines
}

// Problems says why each of the other lines is void.
func (l *List) Problems() []error {
	if l == nil {
		return nil
	}
	return l.problems
}

// HasNamespace reports whether any line, even an expired one, admits namespace.
func (l *List) HasNamespace(namespace string) bool {
	return slices.ContainsFunc(l.Lines(), func(line *Line) bool { return line.Admits(namespace) })
}

// Allows returns nil if the list lets sig's key sign as principal in namespace
// at the time now. Otherwise it says why the nearest line does not.
func (l *List) Allows(sig *Signature, principal, namespace string, now time.Time) error {
	lines := l.linesFor(sig)
	if len(lines) == 0 && sig.certificate != nil {
		return msg.Errorf("the authority %s of the key's certificate is not in allowed_signers", sig.authority)
	}
	if len(lines) == 0 {
		return msg.Errorf("the key %s is not in allowed_signers", sig.Fingerprint)
	}
	var wrongNamespace, invalid error
	for _, line := range lines {
		switch {
		case !line.Matches(principal):
		case !line.Admits(namespace):
			wrongNamespace = msg.Errorf("the key %s is not listed for the namespace %s", sig.Fingerprint, namespace)
		default:
			invalid = line.check(sig, principal, now)
			if invalid == nil {
				return nil
			}
		}
	}
	if invalid != nil {
		return invalid
	}
	if wrongNamespace != nil {
		return wrongNamespace
	}
	return msg.Errorf("the key %s is listed for %s, not for %s", sig.Fingerprint, lines[0].Principals, principal)
}

// Names reports whether sig's key stands for principal in any namespace. A key
// that is listed bare does so under a certificate too: it is the same secret.
func (l *List) Names(sig *Signature, principal string, now time.Time) bool {
	if l == nil {
		return false
	}
	for _, line := range l.byKey[sig.Fingerprint] {
		if !line.Authority && line.Matches(principal) && line.ValidAt(now) {
			return true
		}
	}
	return slices.ContainsFunc(l.linesFor(sig), func(line *Line) bool {
		return line.Matches(principal) && line.check(sig, principal, now) == nil
	})
}

// HasOtherKey reports whether principal has a valid key for namespace besides
// sig's. An authority counts, unless it is the one that certified sig's key.
func (l *List) HasOtherKey(sig *Signature, principal, namespace string, now time.Time) bool {
	own := []string{sig.Fingerprint, sig.presented, sig.authority}
	return slices.ContainsFunc(l.Lines(), func(line *Line) bool {
		return !slices.Contains(own, line.Fingerprint) &&
			line.Admits(namespace) && line.Matches(principal) && line.ValidAt(now)
	})
}

// linesFor returns the lines that hold sig's key or its certificate's authority.
func (l *List) linesFor(sig *Signature) []*Line {
	if l == nil {
		return nil
	}
	var lines []*Line
	for _, line := range l.byKey[sig.presented] {
		if !line.Authority {
			lines = append(lines, line)
		}
	}
	for _, line := range l.byKey[sig.authority] {
		if line.Authority {
			lines = append(lines, line)
		}
	}
	return lines
}

// check holds a signature to the line's validity and to its own certificate.
func (l *Line) check(sig *Signature, principal string, now time.Time) error {
	if err := l.checkTime(now); err != nil || sig.certificate == nil {
		return err
	}
	certificate, seconds := sig.certificate, uint64(max(now.Unix(), 0))
	switch {
	case certificate.CertType != ssh.UserCert:
		return msg.Errorf("the certificate of the key %s is not a user certificate", sig.Fingerprint)
	case seconds < certificate.ValidAfter:
		return msg.Errorf("the certificate of the key %s is not valid yet", sig.Fingerprint)
	case seconds >= certificate.ValidBefore:
		return msg.Errorf("the certificate of the key %s has expired", sig.Fingerprint)
	case !slices.ContainsFunc(certificate.ValidPrincipals, func(name string) bool { return strings.ToLower(name) == principal }):
		return msg.Errorf("the certificate of the key %s does not name %s", sig.Fingerprint, principal)
	}
	for option := range certificate.CriticalOptions {
		if option != "verify-required" || !sig.userVerified {
			return msg.Errorf("the certificate of the key %s has a critical option that the signature does not meet", sig.Fingerprint)
		}
	}
	return nil
}

// ValidAt reports whether now is within the line's dates.
func (l *Line) ValidAt(now time.Time) bool { return l.checkTime(now) == nil }

func (l *Line) checkTime(now time.Time) error {
	now = now.Truncate(time.Second)
	switch {
	case now.Before(l.ValidAfter):
		return msg.Errorf("the key %s is not valid before %s", l.Fingerprint, l.ValidAfter.Format(time.RFC3339))
	case !l.ValidBefore.IsZero() && now.After(l.ValidBefore):
		return msg.Errorf("the key %s expired at %s", l.Fingerprint, l.ValidBefore.Format(time.RFC3339))
	}
	return nil
}
