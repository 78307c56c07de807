// Package slug turns titles into parts of URLs.
package slug

import (
	"strings"
	"unicode"
)

// Make returns a title's words in lower case, joined by hyphens.
func Make(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.ToLower(strings.Join(words, "-"))
}
