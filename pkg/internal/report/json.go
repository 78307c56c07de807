package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
)

func renderJSON(v *finding.Verdict, _ Options) ([]byte, error) {
	return encode(storable(reflect.ValueOf(v)).Interface())
}

// storable copies a value into one that JSON holds without loss: its strings
// are UTF-8, and its lists are empty instead of null.
func storable(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	switch {
	case v.Kind() == reflect.String:
		out.SetString(validUTF8(v.String()))
	case v.Kind() == reflect.Pointer && !v.IsNil():
		out.Set(storable(v.Elem()).Addr())
	case v.Kind() == reflect.Slice:
		out.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			out.Index(i).Set(storable(v.Index(i)))
		}
	case v.Kind() == reflect.Struct:
		out.Set(v)
		for i := range v.NumField() {
			if field := out.Field(i); field.CanSet() {
				field.Set(storable(v.Field(i)))
			}
		}
	default:
		out.Set(v)
	}
	return out
}

// validUTF8 percent-escapes the bytes that are not UTF-8, all of which
// encoding/json would turn into the same character.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&b, "%%%02X", text[0])
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

// encode returns indented JSON that is safe to print: encoding/json leaves
// DEL, the C1 controls and direction overrides as they are.
func encode(document any) ([]byte, error) {
	var plain, safe bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	safe.Grow(plain.Len())
	for _, r := range plain.String() {
		if r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.Bytes(), nil
}
