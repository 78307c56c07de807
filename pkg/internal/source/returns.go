package source

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// functionAt returns the function whose body the block at brace is, or else the
// one that the block is in. keyword is the index of `func` and its kin, or -1.
func (f *file) functionAt(s *statement, keyword, brace int) *function {
	last := f.code.At(brace - 1)
	switch {
	case keyword >= 0:
		return &function{start: keyword, results: f.resultsAfter(s, keyword, brace)}
	case last.isAny("=>", "->", "|", "||") && !f.isArm(s):
		return &function{start: s.start}
	case f.isControl(s) || f.lang.bareConditions:
		return s.function
	}
	// In the family of C, the type stands before the name and its parameters.
	parameters := f.find(s.lead, brace, "(", "=")
	if parameters == brace || !f.code[parameters].Is("(") {
		return s.function
	}
	name := parameters - 1
	for name-2 > s.lead && f.code[name-1].Is("::") {
		name -= 2
	}
	if !f.lang.semicolons || name <= s.lead {
		return &function{start: s.start}
	}
	return &function{start: s.start, results: []string{f.code[name-1].Text}}
}

// resultsAfter reads the types that follow a function's parameters.
func (f *file) resultsAfter(s *statement, keyword, brace int) []string {
	code, i := f.code, keyword+1
	if s.parent == nil && keyword == s.lead && code[i].Is("(") {
		i = code.Next(i) // Go's receiver
	}
	i = min(code.Next(f.find(i, brace, "(")), brace)
	switch {
	case code[i].isAny("->", ":"):
		return []string{f.source(i+1, f.find(i, brace, "where"))}
	case i == brace:
		return nil
	case !code[i].Is("("):
		return []string{f.source(i, brace)}
	}
	parts := f.split(i+1, code.Next(i)-1)
	isNamed := func(p span) bool {
		return p.to-p.from > 1 && code[p.from].Kind == Word && !code[p.from].Is("chan") && code[p.from].end < code[p.from+1].start
	}
	named, types := slices.ContainsFunc(parts, isNamed), make([]string, len(parts))
	for n, p := range slices.Backward(parts) {
		switch {
		case !named:
			types[n] = f.source(p.from, p.to)
		case isNamed(p):
			types[n] = f.source(p.from+1, p.to)
		case n+1 < len(parts): // the a of (a, b int)
			types[n] = types[n+1]
		}
	}
	return types
}

// span is the tokens in [from, to).
type span struct{ from, to int }

// split cuts tokens at the commas that are outside brackets.
func (f *file) split(from, to int) []span {
	var parts []span
	for from < to {
		comma := f.find(from, to, ",")
		parts, from = append(parts, span{from, comma}), comma+1
	}
	return parts
}

// returned gives the value that a statement returns. That may also be the whole
// body of a function that it declares, or in Rust its function's last expression.
func (f *file) returned(s *statement) (value span, ok bool) {
	if f.code[s.lead].Is("return") {
		return span{s.lead + 1, f.modifier(s)}, true
	}
	if arrow := f.find(s.lead, s.end, "=>"); arrow < s.end && f.lang.null != "" && !f.lang.Indented && !f.isArm(s) {
		// Without a = before it, an arrow of TypeScript is part of a type.
		isFunction := f.lang.semicolons || f.find(s.lead, arrow, "=") < arrow
		return span{arrow + 1, s.end}, isFunction && len(s.body) == 0 && f.find(arrow+1, s.end, "=>", "throw") == s.end && !f.mentions(s.lead, arrow, "void")
	}
	isLast := s.function != nil && s.parent != nil && s.parent.function != s.function && f.code.At(s.end).Is("}")
	return span{s.lead, s.end}, f.lang.Inline && isLast && !f.isControl(s)
}

// breakReturn makes a statement return the plainest value of its type.
func (m *mutator) breakReturn(s *statement, value span) {
	code, lang := m.code, m.lang
	if value.from >= value.to || code[value.from].Is("@") {
		return
	}
	values := m.split(value.from, value.to)
	for _, v := range slices.Backward(values) {
		if v.to-v.from == 1 && code[v.from].isTruth() {
			m.changeConstant(v.from)
			return
		}
	}
	if first := values[0]; m.isNumber(first) {
		m.changeConstant(first.to - 1)
		return
	}
	if !slices.ContainsFunc(values, func(v span) bool { return !m.isEmpty(v) }) {
		return
	}
	var types []string
	if s.function != nil {
		types = s.function.results
	}
	if len(types) == 1 && slices.Contains([]string{"bool", "boolean", "Boolean"}, types[0]) {
		m.offer(Return, likely, value, fmt.Sprintf(lang.not, m.source(value.from, value.to)))
		return
	}
	zero := lang.zero(types)
	if strings.HasPrefix(zero, "*new(") && m.isOuterName(s, value) {
		// The first constant of an enumeration is its type's zero. If this is no number, the sum does not build.
		m.offer(Constant, likelier, value, m.source(value.from, value.to)+" + 1")
	}
	switch {
	case zero == "" || zero == m.source(value.from, value.to):
	case lang.mustUse:
		// The names in the old value stay in use, or the file would not build.
		whole := span{s.lead, s.end}
		m.offerShown(Return, likely, whole, fmt.Sprintf(lang.disable+"; return %s", m.source(s.lead, s.end), zero), "return "+zero)
	default:
		m.offer(Return, likely, value, zero)
	}
}

// isOuterName reports whether a value is just a name that its function does not declare, as `Red` and `colour.Red` are.
func (m *mutator) isOuterName(s *statement, v span) bool {
	name := m.code[v.from]
	isName := name.Kind == Word && (v.to-v.from == 1 || (v.to-v.from == 3 && m.code[v.from+1].Is(".")))
	return isName && (token.IsExported(name.Text) || !m.mayDeclare(s, name.Text))
}

// mayDeclare reports whether a statement's function has a name before the statement, other than as a plain use.
func (f *file) mayDeclare(s *statement, name string) bool {
	for i := s.earlier(); i < s.start; i++ {
		if f.code[i].Is(name) && !f.code[i+1].Is(".") && !f.code.At(i-1).isAny("==", "!=", "<", "<=", ">", ">=", "=", ":=", "return", "case") {
			return true
		}
	}
	return false
}

// isEmpty reports whether a value is one that its tests could not tell from none.
func (m *mutator) isEmpty(v span) bool {
	text := m.source(v.from, v.to)
	if m.lang.mustUse && (text == `""` || strings.HasSuffix(text, "{}")) {
		return true
	}
	return slices.Contains([]string{"nil", "null", "nullptr", "NULL", "None", "undefined", "default", "this", "self", "Ok(())"}, text)
}

// zero returns the plainest values of some types, or "" if one of them has none.
func (l *Language) zero(types []string) string {
	if len(types) == 0 || l.zeros == nil {
		return l.null
	}
	values := make([]string, len(types))
	for i, name := range types {
		if name == "" {
			return ""
		}
		kind := name[:max(wordLength(name), 1)]
		values[i] = strings.ReplaceAll(l.zeros[""], "T", name)
		for names, value := range l.zeros {
			if slices.Contains(strings.Fields(names), kind) {
				values[i] = value
			}
		}
	}
	return strings.Join(values, ", ")
}
