package integrity

import "strings"

// A pattern is a row of elements, each matching one token, so that layout,
// comments and the insides of strings never matter:
//
//	a|b   either; an alternative may start or end with *
//	_     any word            "    any string
//	()    a whole group in parentheses
//	...   any tokens inside the bracket just opened
//
// These take no token:
//
//	^     first: the next token starts a line
//	!a|b  first: the token before is neither; later: the next token is neither
//	~a|b  the token just matched is neither
type pattern []element

type element struct {
	operator     string // "" for alternatives to match
	alternatives []string
}

type patterns []pattern

// maxWildcard bounds how far ... looks.
const maxWildcard = 64

func compile(sources ...string) patterns {
	all := make(patterns, len(sources))
	for i, source := range sources {
		for field := range strings.FieldsSeq(source) {
			switch {
			case field == "^" || field == "()" || field == "...":
				all[i] = append(all[i], element{operator: field})
			case len(field) > 1 && (field[0] == '!' || field[0] == '~'):
				all[i] = append(all[i], element{field[:1], strings.Split(field[1:], "|")})
			default:
				all[i] = append(all[i], element{"", strings.Split(field, "|")})
			}
		}
	}
	return all
}

// match returns the index after the first pattern that matches at i, or 0.
func (ps patterns) match(code tokens, i int) int {
	for _, p := range ps {
		if first := p[0]; first.operator == "!" {
			if first.accepts(code.at(i - 1)) {
				continue
			}
			p = p[1:]
		}
		if end := p.match(code, i); end > 0 {
			return end
		}
	}
	return 0
}

// occur reports whether a pattern matches anywhere in [from, to).
func (ps patterns) occur(code tokens, from, to int) bool {
	for i := from; i < to; i++ {
		if ps.match(code, i) > 0 {
			return true
		}
	}
	return false
}

func (p pattern) match(code tokens, i int) int {
	for n, e := range p {
		switch t := code.at(i); e.operator {
		case "":
			if !e.accepts(t) {
				return 0
			}
			i++
		case "^":
			if !t.startsLine {
				return 0
			}
		case "!":
			if e.accepts(t) {
				return 0
			}
		case "~":
			if e.accepts(code.at(i - 1)) {
				return 0
			}
		case "()":
			if !t.is("(") {
				return 0
			}
			i = code.next(i)
		case "...":
			for last := min(code.next(i-1), i+maxWildcard); i < last; i++ {
				if end := p[n+1:].match(code, i); end > 0 {
					return end
				}
			}
			return 0
		}
	}
	return i
}

func (e element) accepts(t token) bool {
	for _, want := range e.alternatives {
		var ok bool
		switch last := len(want) - 1; {
		case t.kind == text:
			ok = want == `"`
		case t.kind != word:
			ok = t.kind == symbol && want == t.text
		case want[last] == '*':
			ok = strings.HasPrefix(t.text, want[:last])
		case want[0] == '*':
			ok = strings.HasSuffix(t.text, want[1:])
		default:
			ok = want == "_" || want == t.text
		}
		if ok {
			return true
		}
	}
	return false
}
