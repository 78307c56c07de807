package warrant

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word returns a word's text if no expansion can change it, and takes note of
// the commands in its substitutions.
func (s *script) word(word *syntax.Word, in dirs) (text string, known bool) {
	var b strings.Builder
	known = s.parts(&b, word.Parts, false, in)
	if first, ok := word.Parts[0].(*syntax.Lit); ok && len(first.Value) > 0 {
		// zsh expands =name to a program's path.
		known = known && first.Value[0] != '~' && (first.Value[0] != '=' || b.Len() == 1)
	}
	return b.String(), known
}

func (s *script) parts(b *strings.Builder, parts []syntax.WordPart, quoted bool, in dirs) bool {
	known := true
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			known = unescape(b, part.Value, quoted, len(parts) == 1) && known
		case *syntax.SglQuoted:
			// A shell without $'...' ends the string at an escaped quote.
			if part.Dollar && strings.Contains(part.Value, `\'`) {
				s.unresolved(part)
			}
			b.WriteString(part.Value)
			known = known && !part.Dollar
		case *syntax.DblQuoted:
			known = s.parts(b, part.Parts, true, in) && known && !part.Dollar
		default:
			s.expansion(part, in)
			known = false
		}
	}
	return known
}

func (s *script) expansion(part syntax.WordPart, in dirs) {
	switch part := part.(type) {
	case *syntax.CmdSubst:
		// Within backquotes, each shell has its own reading of these.
		if part.TempFile || part.ReplyVar || part.Backquotes && strings.ContainsAny(s.source(part), `\#'`) {
			s.unresolved(part)
		}
		s.list(part.Stmts, in)
	case *syntax.ProcSubst:
		s.list(part.Stmts, in)
	case *syntax.ParamExp:
		if !isPlainParameter(s.source(part)) {
			s.unresolved(part)
		}
	default:
		s.unresolved(part)
	}
}

// isPlainParameter admits $x, ${x}, ${x[0]} and ${x:-text}. Other forms can assign, or
// evaluate a value as code.
func isPlainParameter(source string) bool {
	const name = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	inner, braced := strings.CutPrefix(source, "${")
	if !braced {
		return !strings.Contains(source, "[")
	}
	parameter, fallback, _ := strings.Cut(strings.TrimSuffix(inner, "}"), ":-")
	parameter, index, _ := strings.Cut(parameter, "[")
	return strings.Trim(parameter, name) == "" && strings.Trim(index, "0123456789@]") == "" && strings.Trim(fallback, name+"-./ ") == ""
}

// unescape writes a literal less its backslashes. It is false if the shell may
// expand the literal as a pattern or a brace list.
func unescape(b *strings.Builder, literal string, quoted, alone bool) bool {
	known := true
	for i := 0; i < len(literal); i++ {
		c := literal[i]
		switch {
		case c == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("$`\"\\", literal[i+1]) >= 0):
			i++
			c = literal[i]
		case !quoted && strings.IndexByte("*?[{$", c) >= 0:
			known = known && alone && (literal == "[" || literal == "{}")
		}
		b.WriteByte(c)
	}
	return known
}
