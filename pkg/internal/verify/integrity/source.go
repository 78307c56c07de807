package integrity

import (
	"slices"
	"strings"
)

// source is one version of a file, as its tests and the functions beside them.
type source struct {
	path  string
	lang  *language
	code  tokens
	units []*unit  // in file order, never overlapping
	loose []string // the words outside every unit: imports, tables

	allWords    []string
	wordsBefore []int32 // for each token, how many of allWords precede it
}

// unit is a test, or a helper function of the tests.
type unit struct {
	file             *source
	name             string
	isTest           bool
	start, body, end int      // token indexes; the body follows the name
	header, words    []string // before the name (annotations, a table of cases), and after it
	assertions       []*assertion
	skips, focuses   []int // the tokens of the markers that act on it
	twin             *unit // the same unit on the other side of the diff
}

func (u *unit) allWords() []string { return slices.Concat(u.header, u.words) }

func (u *unit) line() int { return int(u.file.code[u.start].line) }

// maxHeader bounds the search from an annotation to its function's name or body.
const maxHeader = 2000

// parse finds the units of a file. Product code, in which only tests count, has
// no helpers: its assertions are not the tests'.
func parse(path string, lang *language, data []byte, isProduct bool) *source {
	s := &source{path: path, lang: lang, code: lex(&lang.syntax, string(data))}
	s.indexWords()
	gap := 0
	flush := func(to int) {
		if !isProduct {
			s.findHelpers(gap, to)
		}
	}
	for i := 0; i < len(s.code); i++ {
		if u := s.testAt(i); u != nil {
			flush(i)
			s.add(u)
			gap, i = u.end, u.end-1
		}
	}
	flush(len(s.code))
	s.findMarkers()
	return s
}

func (s *source) add(u *unit) {
	u.file, u.end = s, min(max(u.end, u.start+1), len(s.code))
	u.header, u.words = s.words(u.start, u.body-1), s.words(u.body, u.end)
	u.assertions = s.assertionsIn(u.start, u.end)
	s.units = append(s.units, u)
}

// findHelpers reads the tokens between two tests. A function that wraps tests
// reaches beyond them, and is no helper.
func (s *source) findHelpers(from, to int) {
	for i := from; i < to; i++ {
		if end := s.lang.helpers.match(s.code, i); end > 0 {
			if u := s.function(i, s.nameIn(i, end)); u.end <= to {
				s.add(u)
				i = u.end - 1
				continue
			}
		}
		s.loose = append(s.loose, s.words(i, i+1)...)
	}
}

func (s *source) testAt(i int) *unit {
	var u *unit
	if def, isFixture := s.afterDecorators(i); isFixture {
		return nil
	} else if end := s.lang.named.match(s.code, def); end > 0 {
		u = s.function(i, s.nameIn(def, end))
	} else if s.lang.annotated.match(s.code, i) > 0 {
		u = s.function(i, s.declaredName(i))
	} else if s.lang.called.match(s.code, i) > 0 {
		u = s.call(i)
	}
	// Neither an annotated type nor a function in a macro's template is a test.
	if u == nil || u.name == "{" || s.lang.rustLiterals && strings.HasPrefix(u.name, "$") {
		return nil
	}
	u.isTest = true
	return u
}

// afterDecorators steps over Python's decorators, which belong to their test. It
// also tells when i is part of a pytest fixture, which may be named like a test.
func (s *source) afterDecorators(i int) (def int, isFixture bool) {
	code := s.code
	if !s.lang.decorators || !code[i].is("@") && !code[i].is("def") {
		return i, false
	}
	for j := i - 1; j > 0 && j > i-maxWildcard && code[j].line >= code[i].line-1; j-- {
		isFixture = isFixture || code[j].is("fixture") && (code[j-1].is("@") || code.at(j-3).is("@"))
	}
	def = i
	for n := 0; code.at(def).is("@") && code[def].startsLine && code[def].indent == code[i].indent && n < maxWildcard; n++ {
		isFixture = isFixture || code.at(def+1).is("fixture") || code.at(def+3).is("fixture")
		for def++; def < len(code) && !code[def].startsLine; {
			def = code.next(def)
		}
	}
	if code.at(def).is("async") {
		def++
	}
	return def, isFixture
}

// nameIn returns the last word of a matched header, outside its parentheses.
func (s *source) nameIn(from, to int) int {
	name := from
	for i := from; i < to; i = s.code.next(i) {
		if s.code[i].kind == word && !s.code[i].is("async") {
			name = i
		}
	}
	return name
}

// declaredName returns the name of what the annotations at i belong to.
func (s *source) declaredName(i int) int {
	code := s.code
	for steps := 0; i < len(code) && steps < maxHeader; steps++ {
		switch t := code[i]; {
		case t.is("@"):
			for i += 2; code.at(i).is(".") || code.at(i).is(":"); {
				i += 2
			}
			if code.at(i).is("(") {
				i = code.next(i)
			}
		case t.is("fn") || t.is("class") || t.is("mod"):
			return min(i+1, len(code)-1)
		case t.is("{") || t.is(";") || t.kind == word && !t.is("pub") && code.at(i+1).is("("):
			return i
		default:
			i = code.next(i)
		}
	}
	return min(i, len(code)-1)
}

func (s *source) function(start, name int) *unit {
	return &unit{name: s.code[name].text, start: start, body: name + 1, end: s.blockEnd(name)}
}

// blockEnd returns the index after the body of what is declared at i.
func (s *source) blockEnd(i int) int {
	code := s.code
	if s.lang.indented {
		indent := code[i].indent
		for i++; i < len(code) && (!code[i].startsLine || code[i].indent > indent); {
			i = code.next(i)
		}
		return i
	}
	for steps := 0; i < len(code) && steps < maxHeader; i, steps = code.next(i), steps+1 {
		switch t := code[i]; {
		case t.is("{") || t.is(";"):
			return code.next(i)
		case t.closes() || t.startsLine && (t.is("@") || t.is("fun")): // Kotlin's fun f() = g()
			return i
		}
	}
	return i
}

// call reads it("title", body), with any modifiers between the two.
func (s *source) call(start int) *unit {
	code := s.code
	end, arguments := s.callEnd(start)
	title := arguments + 1
	if s.lang.indented {
		if title = start + 1; code.at(title).is("(") {
			title++
		}
	}
	u := &unit{start: start, body: title, end: end}
	if t := code.at(title); t.kind == text {
		u.name, u.body = t.text, title+1
	} else if !s.lang.indented {
		for u.body < end && !code[u.body].is(",") {
			u.body = code.next(u.body)
		}
		// Without a title, only a function for a body shows that this is a test.
		if arguments == 0 || !slices.ContainsFunc(code[min(u.body, end):min(u.body+maxWildcard, end)], func(t token) bool { return t.is("{") }) {
			return nil
		}
		u.name = strings.Join(s.words(title, u.body), " ")
	}
	return u
}

// callEnd returns the index after a chain of calls such as a.b(c)(d) { e }, and
// that of its last parenthesis.
func (s *source) callEnd(i int) (end, arguments int) {
	if s.lang.indented {
		return s.blockEnd(i), 0
	}
	for i++; ; {
		switch t := s.code.at(i); {
		case t.is(".") && s.code.at(i+1).kind == word:
			i += 2
		case t.is("(") && !t.startsLine:
			arguments, i = i, s.code.next(i)
		case !t.startsLine && (t.is("{") || t.kind == text):
			i = s.code.next(i)
		default:
			return i, arguments
		}
	}
}

// indexWords lists the names, numbers and strings. Punctuation, quotes and the
// spacing inside strings are a formatter's to change, and are left out.
func (s *source) indexWords() {
	s.wordsBefore = make([]int32, len(s.code)+1)
	for i, t := range s.code {
		switch t.kind {
		case word:
			s.allWords = append(s.allWords, t.text)
		case text:
			s.allWords = append(s.allWords, `"`+strings.Map(func(r rune) rune {
				if r <= ' ' || r == '\\' {
					return -1
				}
				return r
			}, t.text))
		case symbol:
		}
		s.wordsBefore[i+1] = int32(len(s.allWords))
	}
}

// words returns the words of the tokens in [from, to).
func (s *source) words(from, to int) []string {
	to = min(to, len(s.code))
	return slices.Clip(s.allWords[s.wordsBefore[min(from, to)]:s.wordsBefore[to]])
}
