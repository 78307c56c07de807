package integrity

import "strings"

// syntax is what it takes to tell a language's code from its comments and strings.
type syntax struct {
	hashComments   bool // # instead of // and /* */
	nestedComments bool
	tripleQuotes   bool
	rawTriples     bool // a backslash escapes nothing between triple quotes
	longQuotes     bool // an ordinary string may span lines
	backquote      backquoteUse
	interpolation  string // opens code inside a double-quoted string, up to its }
	regexLiterals  bool
	verbatim       bool // C#'s @"..."
	rustLiterals   bool // r#"..."#, and lifetimes that look like an open quote
	rubyLiterals   bool // heredocs, %w[...] and =begin
	indented       bool // a block ends where the indentation does
}

type backquoteUse int

const (
	rawText backquoteUse = iota + 1
	templateText
	quotedName
)

type kind uint8

const (
	symbol kind = iota + 1 // one byte of punctuation
	word                   // a name, a keyword or a number
	text                   // a string or a regular expression, without its delimiters
)

type token struct {
	text       string
	line       int32
	indent     int32 // of the line that it is on
	closer     int32 // for an opening bracket, the index of its partner
	kind       kind
	startsLine bool
}

func (t token) is(code string) bool { return t.kind != text && t.text == code }

func (t token) opens() bool { return t.kind == symbol && strings.Contains("([{", t.text) }

func (t token) closes() bool { return t.kind == symbol && strings.Contains(")]}", t.text) }

type tokens []token

// at returns token i, or the zero token beyond either end.
func (code tokens) at(i int) token {
	if i < 0 || i >= len(code) {
		return token{}
	}
	return code[i]
}

// next returns the index after token i, or after the whole group that it opens.
func (code tokens) next(i int) int { return max(i, int(code.at(i).closer)) + 1 }

// Bounds that keep lexing linear on any input.
const (
	maxNesting = 32   // strings inside interpolations inside strings
	maxRegex   = 1000 // bytes searched for the end of a regular expression
)

type lexer struct {
	*syntax
	src          string
	pos          int
	line, indent int32
	startsLine   bool
	code         tokens
	noRegexUntil int   // a search for the end of one has failed up to here
	open         []int // brackets awaiting their partner
	heredocs     []int // tokens whose text starts on the next line
}

// lex splits source into tokens, dropping comments. It accepts anything: code
// that does not compile gives poorer tokens, never an error.
func lex(s *syntax, source string) tokens {
	l := &lexer{syntax: s, src: strings.TrimPrefix(source, "\ufeff"), line: 1, startsLine: true}
	for l.pos < len(l.src) {
		switch c := l.src[l.pos]; {
		case c == '\n':
			l.advance(1)
			l.readHeredocs()
			l.startsLine, l.indent = true, 0
		case c <= ' ':
			if l.pos++; l.startsLine {
				l.indent++
			}
		case l.skipComment() || l.readLiteral():
		case isWordByte(c):
			n := wordLength(l.rest())
			l.emit(word, l.rest()[:n], n)
		default:
			l.emit(symbol, l.rest()[:1], 1)
			l.pairBrackets()
		}
	}
	return l.code
}

func (l *lexer) rest() string { return l.src[l.pos:] }

func (l *lexer) advance(n int) {
	n = min(n, len(l.rest()))
	l.line += int32(strings.Count(l.rest()[:n], "\n"))
	l.pos += n
}

func (l *lexer) emit(k kind, content string, length int) {
	l.code = append(l.code, token{text: content, line: l.line, indent: l.indent, kind: k, startsLine: l.startsLine})
	l.startsLine = false
	l.advance(length)
}

func (l *lexer) pairBrackets() {
	switch last := len(l.code) - 1; {
	case l.code[last].opens():
		l.open = append(l.open, last)
	case l.code[last].closes() && len(l.open) > 0:
		l.code[l.open[len(l.open)-1]].closer = int32(last)
		l.open = l.open[:len(l.open)-1]
	}
}

func (l *lexer) skipComment() bool {
	switch rest := l.rest(); {
	case l.hashComments && rest[0] == '#', !l.hashComments && strings.HasPrefix(rest, "//"):
		l.advance(indexOrEnd(rest, "\n"))
	case l.rubyLiterals && l.startsLine && strings.HasPrefix(rest, "=begin"):
		l.advance(indexOrEnd(rest, "\n=end") + len("\n=end"))
	case !l.hashComments && strings.HasPrefix(rest, "/*"):
		i := 2
		for depth := 1; depth > 0 && i < len(rest); i++ {
			if strings.HasPrefix(rest[i:], "*/") {
				depth, i = depth-1, i+1
			} else if l.nestedComments && strings.HasPrefix(rest[i:], "/*") {
				depth, i = depth+1, i+1
			}
		}
		l.advance(i)
	default:
		return false
	}
	return true
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func wordLength(s string) int {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

func indexOrEnd(s, sought string) int {
	if i := strings.Index(s, sought); i >= 0 {
		return i
	}
	return len(s)
}
