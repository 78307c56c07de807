package msg

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean makes text from a repository safe on one line of a terminal: control
// characters, direction overrides and bytes that are not UTF-8 become escapes.
func Clean(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, text[0])
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

// ShellWord quotes text so that a POSIX shell reads it as one literal word.
func ShellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@,+"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Join lists items with the language's own comma.
func Join(items []string) string { return strings.Join(items, T(", ")) }

// List joins the first few items, and says how many it left out.
func List(items []string, most int) string {
	if len(items) <= most {
		return Join(items)
	}
	return Sprintf("%s and %d more", Join(items[:most]), len(items)-most)
}

// Nearest returns the known word that is fewest edits from word, ignoring case.
func Nearest(word string, known []string) string {
	best, least := "", 0
	for _, candidate := range known {
		if d := distance(strings.ToLower(word), strings.ToLower(candidate)); best == "" || d < least {
			best, least = candidate, d
		}
	}
	return best
}

func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
