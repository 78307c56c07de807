package ledger

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gowebpki/jcs"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const maxNesting = 256

// member is one name of a JSON object, with both halves in RFC 8785 form.
type member struct {
	name   string
	quoted []byte
	value  []byte
}

// canonicalize puts a JSON object in its RFC 8785 form. It walks the structure
// itself, to bound the nesting and keep the members apart, and leaves the
// spelling of numbers and escaped strings to the library.
func canonicalize(data []byte) (document, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !json.Valid(data) {
		return nil, json.Unmarshal(data, new(json.RawMessage))
	}
	if !utf8.Valid(data) {
		return nil, msg.Errorf("it is not UTF-8")
	}
	s := scanner{data}
	if s.peek() != '{' {
		return nil, msg.Errorf("it is not an object")
	}
	return s.object(1)
}

// scanner walks JSON that is known to be valid.
type scanner struct{ rest []byte }

// peek skips to the next token that is not punctuation between values.
func (s *scanner) peek() byte {
	for {
		switch s.rest[0] {
		case ' ', '\t', '\r', '\n', ',', ':':
			s.rest = s.rest[1:]
		default:
			return s.rest[0]
		}
	}
}

func (s *scanner) take(n int) []byte {
	token := s.rest[:n:n]
	s.rest = s.rest[n:]
	return token
}

func (s *scanner) value(depth int) ([]byte, error) {
	first := s.peek()
	switch {
	case depth >= maxNesting && (first == '{' || first == '['):
		return nil, msg.Errorf("it nests deeper than the limit of %d", maxNesting)
	case first == '{':
		members, err := s.object(depth + 1)
		return appendObject(nil, members), err
	case first == '[':
		return s.array(depth + 1)
	case first == '"':
		return s.text()
	}
	token := s.take(bytes.IndexAny(s.rest, " \t\r\n,]}"))
	// Literals, and whole numbers that a float64 holds, are canonical as they stand.
	if first >= 'a' || len(token) < 16 && !bytes.ContainsAny(token, "-.eE") {
		return token, nil
	}
	number, err := strconv.ParseFloat(string(token), 64)
	if err != nil {
		return nil, err
	}
	spelt, err := jcs.NumberToJSON(number)
	return []byte(spelt), err
}

func (s *scanner) text() ([]byte, error) {
	end, respell := 1, false
	for ; s.rest[end] != '"'; end++ {
		if s.rest[end] == '\\' {
			end++
			respell = respell || s.rest[end] == 'u' || s.rest[end] == '/'
		}
	}
	token := s.take(end + 1)
	if respell {
		return jcs.Transform(token)
	}
	return token, nil
}

func (s *scanner) array(depth int) ([]byte, error) {
	out := s.take(1)
	for s.peek() != ']' {
		item, err := s.value(depth)
		if err != nil {
			return nil, err
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(out, item...)
	}
	return append(out, s.take(1)...), nil
}

func (s *scanner) object(depth int) ([]member, error) {
	members := make([]member, 0, 4)
	for s.take(1); s.peek() != '}'; {
		var m member
		var err error
		if m.quoted, err = s.text(); err != nil {
			return nil, err
		}
		if m.name = string(m.quoted[1 : len(m.quoted)-1]); bytes.IndexByte(m.quoted, '\\') >= 0 {
			if m.name, err = strconv.Unquote(string(m.quoted)); err != nil {
				return nil, err
			}
		}
		if m.value, err = s.value(depth); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	s.take(1)
	slices.SortFunc(members, func(a, b member) int { return compareUTF16(a.name, b.name) })
	for i := 1; i < len(members); i++ {
		if members[i].name == members[i-1].name {
			return nil, msg.Errorf("the name %q stands twice in one object", members[i].name)
		}
	}
	return members, nil
}

// compareUTF16 orders names by their UTF-16 code units, as RFC 8785 does.
func compareUTF16(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] >= utf8.RuneSelf || b[i] >= utf8.RuneSelf {
			return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
		}
		if a[i] != b[i] {
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}

func appendObject(out []byte, members []member) []byte {
	size := 2
	for _, m := range members {
		size += len(m.quoted) + len(m.value) + 2
	}
	out = append(slices.Grow(out, size), '{')
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, m.quoted...), ':'), m.value...)
	}
	return append(out, '}')
}
