package shell

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func (r *reader) escapes(c *call) {
	r.Hides = true
	r.refuse(msg.Text("this program may run a command or open a file of its own; use a redirection or a pipe"), c.source)
}

// runsAwk admits a program that only reads its operands and prints.
func runsAwk(r *reader, c *call, p *parsed) {
	if !p.hasOnly("-F -v") || len(p.pattern) == 0 || p.pattern[0].kind != literal || awkEscapes(p.pattern[0].text) {
		r.escapes(c)
	}
}

func awkEscapes(program string) bool {
	program = strings.ReplaceAll(program, "\\\n", "")
	for at := range len(program) {
		if strings.HasPrefix(program[at:], "print") && redirectsPrint(program[at:]) {
			return true
		}
	}
	words := []string{"system", "getline", "ARGV", "ARGC", "SYMTAB", "@"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(program, word) })
}

// redirectsPrint reports whether the print statement at the start of a text has > or |.
func redirectsPrint(text string) bool {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '/' || c == '#':
			// A pattern or a comment could hide a quote or a brace.
			return strings.ContainsAny(text[i:], ">|")
		case c == '>' || c == '|':
			return true
		case c == '}' || c == ';':
			return false
		}
	}
	return false
}

// runsSed follows the files that a script names, and the backups of -i.
func runsSed(r *reader, c *call, p *parsed) {
	// BSD sed takes the suffix of -i from the next word.
	if p.has("-i") && len(p.files) > 0 && len(p.pattern) == 1 && p.pattern[0].is("") {
		r.sedScript(c, p.files[0])
		if !exists(join(c.dir(), p.files[0].text)) {
			p.files = p.files[1:]
		}
	}
	for _, script := range slices.Concat(p.pattern, p.valuesOf("-e --expression")) {
		r.sedScript(c, script)
	}
	for _, suffix := range p.valuesOf(p.edits) {
		if suffix.is("") {
			continue
		}
		// What follows -i is a suffix, though it was also read as more options.
		if !suffix.known() || strings.ContainsAny(suffix.text, "*/") || strings.IndexAny(suffix.text, ".~_") != 0 {
			r.unresolved(c.source)
		}
		for _, file := range p.files {
			r.use(c, Writes, Whole, arg{text: file.text + suffix.text, kind: file.kind})
		}
	}
}

func (r *reader) sedScript(c *call, script arg) {
	if script.kind != literal {
		r.unresolved(c.source)
		return
	}
	for rest := script.text; ; {
		rest = skipAddresses(rest)
		if rest == "" {
			return
		}
		command := rest[0]
		rest = rest[1:]
		if command == 's' || command == 'y' {
			var ok bool
			rest, ok = skipDelimited(rest, command == 's', 2)
			rest = strings.TrimLeft(rest, "gpiImM0123456789 \t")
			if !ok {
				r.escapes(c)
				return
			}
			continue // The flags w and e read as the commands of those names.
		}
		line, after, _ := strings.Cut(rest, "\n")
		switch command {
		case 'w', 'W':
			r.use(c, Writes, Whole, arg{text: strings.TrimLeft(line, " \t")})
			rest = after
		case 'r', 'R':
			r.use(c, Reads, Whole, arg{text: strings.TrimLeft(line, " \t")})
			rest = after
		case 'a', 'i', 'c':
			for isContinued(line) && after != "" {
				line, after, _ = strings.Cut(after, "\n")
			}
			rest = after
		case '#':
			rest = after
		case ':', 'b', 't', 'T':
			rest = strings.TrimLeft(strings.TrimLeft(rest, " \t"), nameLetters)
		default:
			if !strings.ContainsRune("{}=dDgGhHlnNpPqQxzF", rune(command)) {
				r.escapes(c)
				return
			}
		}
	}
}

func isContinued(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }

// skipAddresses returns a sed script from its next command on.
func skipAddresses(script string) string {
	for {
		script = strings.TrimLeft(script, " \t\n;0123456789,$~+!IM")
		if !strings.HasPrefix(script, "/") && !strings.HasPrefix(script, `\`) {
			return script
		}
		rest, ok := skipDelimited(strings.TrimPrefix(script, `\`), true, 1)
		if !ok {
			return script
		}
		script = rest
	}
}

// skipDelimited skips some parts that end in the text's first character. In a
// pattern, that character ends nothing while it is within brackets.
func skipDelimited(text string, isPattern bool, parts int) (rest string, ok bool) {
	if text == "" || strings.ContainsAny(text[:1], "\\\n[]") {
		return "", false
	}
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '[' && isPattern:
			i += bracketLength(text[i:]) - 1
		case text[i] == text[0]:
			parts, isPattern = parts-1, false
			if parts == 0 {
				return text[i+1:], true
			}
		}
	}
	return "", false
}

// bracketLength measures the bracket expression at the start of a text.
func bracketLength(text string) int {
	body := strings.TrimPrefix(strings.TrimPrefix(text[1:], "^"), "]")
	for i := len(text) - len(body); i < len(text); i++ {
		if text[i] == ']' {
			return i + 1
		}
		if text[i] == '[' && i+1 < len(text) && strings.IndexByte(":.=", text[i+1]) >= 0 {
			end := strings.Index(text[i+2:], text[i+1:i+2]+"]")
			if end < 0 {
				break
			}
			i += end + 3
		}
	}
	return len(text)
}
