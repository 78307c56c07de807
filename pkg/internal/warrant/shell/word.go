package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// kind is how much is known of an argument.
type kind int

const (
	literal kind = iota
	matched      // one of the names that a pattern or a list gives
	listed       // any names at or beneath the text, as find prints them
	oneWord      // a single word, of which the text is the start
	unknown      // any number of words
)

// arg is an argument after the shell has expanded it.
type arg struct {
	text   string
	kind   kind
	name   string // a pattern that the last part of each listed name matches
	splits bool   // A name that holds a blank or starts with a dash could become other arguments.
}

func (a arg) known() bool { return a.kind <= matched }

func (a arg) is(texts ...string) bool { return a.known() && slices.Contains(texts, a.text) }

func hasWord(args []arg, texts ...string) bool {
	return slices.ContainsFunc(args, func(a arg) bool { return a.is(texts...) })
}

func (a arg) isNumber() bool {
	return a.known() && a.text != "" && strings.Trim(a.text, "0123456789") == ""
}

// spelling is a word while its parts are put together.
type spelling struct {
	arg
	pattern string // the text for filepath.Glob, in which what was quoted is escaped
	expands bool   // It holds a wildcard, braces or several names, so it may become several words.
	names   []arg  // what it stands for, if it is one substitution that prints names
}

func (s *spelling) add(text string) {
	if s.known() {
		s.text += text
		s.pattern += escapeGlob(text)
	} else if s.kind == listed && text != "" {
		s.arg = arg{kind: oneWord}
	}
}

// addValue adds what an expansion gave, which the shell splits unless it is quoted.
func (s *spelling) addValue(value arg, quoted bool) {
	switch {
	case value.known() && (quoted || !strings.ContainsAny(value.text, " \t\n*?[")):
		s.add(value.text)
		s.kind = max(s.kind, value.kind)
	case value.kind == listed && s.arg == (arg{}):
		s.arg = value
	case quoted && s.kind == listed:
		s.arg = arg{kind: oneWord}
	case quoted:
		s.kind = max(s.kind, oneWord)
	default:
		s.kind = unknown
	}
}

func escapeGlob(text string) string {
	for _, special := range []string{`\`, "*", "?", "["} {
		text = strings.ReplaceAll(text, special, `\`+special)
	}
	return text
}

// words returns the arguments that some words become.
func (r *reader) words(words []*syntax.Word, in state) []arg {
	var args []arg
	for _, word := range words {
		for _, parts := range r.alternatives(word) {
			s := r.word(&syntax.Word{Parts: parts}, in)
			switch _, bare := parts[0].(*syntax.ParamExp); {
			case s.names != nil:
				args = append(args, s.names...)
			case s.known() && s.expands && r.deep:
				args = append(args, r.glob(s, in.dir())...)
			case s.expands, bare && s.is(""):
				// Shells drop an empty expansion, unless another part of its word is quoted.
				args = append(args, arg{kind: unknown})
			default:
				args = append(args, s.arg)
			}
		}
	}
	return args
}

// alternatives expands the brace lists in a word.
func (r *reader) alternatives(word *syntax.Word) [][]syntax.WordPart {
	split := *word
	if !r.deep || !syntax.SplitBraces(&split) {
		return [][]syntax.WordPart{word.Parts}
	}
	return slices.DeleteFunc(r.unfold(split.Parts), func(parts []syntax.WordPart) bool { return len(parts) == 0 })
}

func (r *reader) unfold(parts []syntax.WordPart) [][]syntax.WordPart {
	for i, part := range parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		if !r.step() || len(parts) > maxDepth {
			break
		}
		// The ends of a range of numbers stand for those between them.
		if braces.Sequence && !(arg{text: braces.Elems[0].Lit()}).isNumber() {
			break
		}
		var all [][]syntax.WordPart
		for _, element := range braces.Elems {
			all = append(all, r.unfold(slices.Concat(parts[:i], element.Parts, parts[i+1:]))...)
		}
		return all
	}
	return [][]syntax.WordPart{slices.DeleteFunc(slices.Clone(parts), func(part syntax.WordPart) bool {
		text, ok := part.(*syntax.Lit)
		return ok && text.Value == ""
	})}
}

// word puts a word together, and follows the commands in its substitutions.
func (r *reader) word(word *syntax.Word, in state) spelling {
	var s spelling
	parts := word.Parts
	if len(parts) == 0 {
		return s
	}
	if first, ok := parts[0].(*syntax.Lit); ok {
		switch {
		case r.deep && ((first.Value == "~" && len(parts) == 1) || strings.HasPrefix(first.Value, "~/")):
			s.addValue(r.variable("HOME", in), true)
			parts = slices.Concat([]syntax.WordPart{&syntax.Lit{Value: first.Value[1:]}}, parts[1:])
		case strings.HasPrefix(first.Value, "~"):
			s.kind = unknown
		case strings.HasPrefix(first.Value, "=") && (strings.Trim(first.Value, "=") != "" || len(parts) > 1):
			// zsh expands =name to a program's path.
			s.kind = unknown
		}
	}
	if substitution, ok := parts[0].(*syntax.CmdSubst); ok && len(parts) == 1 {
		names := r.substitute(substitution, in)
		if names != nil && !slices.ContainsFunc(names, func(a arg) bool { return strings.ContainsAny(a.text, " \t\n*?[") }) {
			s.names = names
		}
		s.addValue(single(names), false)
		return s
	}
	r.parts(&s, parts, false, in)
	return s
}

func single(lines []arg) arg {
	if len(lines) == 1 {
		return lines[0]
	}
	return arg{kind: unknown}
}

func (r *reader) parts(s *spelling, parts []syntax.WordPart, quoted bool, in state) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			r.unescape(s, part.Value, quoted, len(parts) == 1)
		case *syntax.SglQuoted:
			// A shell without $'...' ends the string at an escaped quote.
			if part.Dollar && strings.Contains(part.Value, `\'`) {
				r.unresolved(r.source(part))
			}
			if part.Dollar {
				s.addValue(arg{kind: unknown}, true)
			}
			s.add(part.Value)
		case *syntax.DblQuoted:
			if part.Dollar {
				s.addValue(arg{kind: unknown}, true)
			}
			r.parts(s, part.Parts, true, in)
		case *syntax.ParamExp:
			source := r.source(part)
			s.addValue(r.parameter(source, in), quoted && !strings.Contains(source, "@"))
		case *syntax.BraceExp:
			r.unresolved(r.line)
			s.kind = unknown
		default:
			s.addValue(r.expansion(part, in), quoted)
		}
	}
}

func (r *reader) expansion(part syntax.WordPart, in state) arg {
	switch part := part.(type) {
	case *syntax.CmdSubst:
		return single(r.substitute(part, in))
	case *syntax.ProcSubst:
		in.input = nil
		r.list(part.Stmts, in)
		if r.deep {
			return arg{text: "/dev/stdin"}
		}
		return arg{kind: unknown}
	case *syntax.ArithmExp:
		if r.deep && r.isPlainArithmetic(r.source(part.X), in) {
			return arg{text: "0"}
		}
	}
	r.unresolved(r.source(part))
	return arg{kind: unknown}
}

// substitute follows a command substitution, and returns its lines if they are known.
func (r *reader) substitute(part *syntax.CmdSubst, in state) []arg {
	// Within backquotes, each shell has its own reading of these.
	if part.TempFile || part.ReplyVar || (part.Backquotes && strings.ContainsAny(r.source(part), `\#'`)) {
		r.unresolved(r.source(part))
	}
	r.list(part.Stmts, in)
	if len(part.Stmts) != 1 {
		return nil
	}
	return r.printedBy(part.Stmts[0])
}

// unescape adds a literal less its backslashes, and notes its wildcards.
func (r *reader) unescape(s *spelling, text string, quoted, alone bool) {
	if alone && (text == "[" || text == "{}") {
		s.add(text)
		return
	}
	special := `\*?[{$`
	if quoted {
		special = `\`
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case strings.IndexByte(special, c) < 0:
		case c == '\\':
			if i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
				i++
			}
		case !r.deep || (c == '$' && i+1 < len(text)) || i > maxPath:
			s.kind = unknown
		case c != '{' && c != '$':
			s.add(plain.String())
			plain.Reset()
			s.addWildcard(text[i : i+1])
			continue
		}
		plain.WriteByte(text[i])
	}
	s.add(plain.String())
}

func (s *spelling) addWildcard(wildcard string) {
	if !s.known() {
		s.kind = unknown
	}
	s.text, s.pattern, s.expands = s.text+wildcard, s.pattern+wildcard, true
}
