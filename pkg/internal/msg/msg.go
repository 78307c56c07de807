// Package msg owns the words shown to people: their language, errors with
// hints, and making a repository's text safe for a terminal or a shell.
//
// The English text at the call site is the key of its translation, so every
// format passed to this package must be a constant.
package msg

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

// chinese reports whether the environment asks for Chinese. The first variable
// that is set decides, as in POSIX.
var chinese = sync.OnceValue(func() bool {
	for _, name := range []string{"TENON_LANG", "LC_ALL", "LC_MESSAGES", "LANG"} {
		if value := os.Getenv(name); value != "" {
			return strings.HasPrefix(strings.ToLower(value), "zh")
		}
	}
	return false
})

// Text is English that is translated when shown. Tables hold it, so that they
// cost nothing at start.
type Text string

// String returns the text in the user's language.
func (t Text) String() string { return T(string(t)) }

// T returns text in the user's language.
func T(text string) string {
	if chinese() {
		if translated, ok := zh()[text]; ok {
			return translated
		}
	}
	return text
}

// Sprintf formats in the user's language.
func Sprintf(format string, args ...any) string {
	return fmt.Sprintf(T(format), translateCauses(args)...)
}

// Errorf is fmt.Errorf in the user's language.
func Errorf(format string, args ...any) error {
	return fmt.Errorf(T(format), translateCauses(args)...)
}

// Count formats n with the singular or the plural form, each holding one %d.
func Count(n int, one, many string) string {
	if n == 1 {
		return fmt.Sprintf(T(one), n)
	}
	return fmt.Sprintf(T(many), n)
}

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// Hint adds a line of advice to err, printed after it as "hint: ...".
func Hint(err error, format string, args ...any) error {
	return hinted{err, Sprintf(format, args...)}
}

// Hints returns the advice attached to err, innermost first.
func Hints(err error) []string {
	var h hinted
	if !errors.As(err, &h) {
		return nil
	}
	return append(Hints(h.error), h.hint)
}
