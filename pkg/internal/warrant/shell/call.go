package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call is a simple command in one directory.
type call struct {
	state
	args    []arg
	typed   []arg // the arguments before skipTo took some out
	source  string
	risks   []string
	printed []arg // its lines of output, if they are known
}

func (r *reader) simple(node *syntax.CallExpr, in state) exits {
	after := in
	for _, assignment := range node.Assigns {
		after = r.assign(assignment, after, len(node.Args) > 0)
	}
	if len(node.Args) == 0 {
		return exits{after, after}
	}
	c := &call{state: in, args: r.words(node.Args, in), source: r.source(node)}
	// Some shells keep an assignment that comes before a builtin.
	c.state = in.or(after)
	out := r.run(c)
	if earlier, again := r.printed[node]; again && !slices.Equal(earlier, c.printed) {
		c.printed = nil
	}
	r.printed[node] = c.printed
	return out
}

// printedBy returns the lines that a statement prints, if they are known.
func (r *reader) printedBy(stmt *syntax.Stmt) []arg {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		return r.printedBy(pipe.Y)
	}
	for _, redirect := range stmt.Redirs {
		silences := redirect.N != nil && redirect.N.Value == "2" && redirect.Word.Lit() == "/dev/null"
		if !silences && redirect.Op != syntax.RdrIn {
			return nil
		}
	}
	return r.printed[stmt.Cmd]
}

// run follows one command.
func (r *reader) run(c *call) exits {
	stays := exits{c.state, c.state}
	if len(c.args) == 0 || c.args[0].kind != literal || !r.step() {
		r.hidden(c)
		return stays
	}
	r.checkBuiltin(c)
	name := c.args[0].text
	if name == "cd" {
		return r.changeDir(c)
	}
	if r.deep {
		if out, ok := r.builtin(c); ok {
			return out
		}
		if r.unwrap(c) {
			return stays
		}
	}
	known := r.deep && r.apply(c)
	r.note(c, Command{Known: known})
	r.Opaque = r.Opaque || !known
	if among("pushd popd chdir builtin", name) || (!r.deep && among("eval source . command", name)) {
		anywhere := c.or(c.in(""))
		return exits{anywhere, anywhere}
	}
	return stays
}

// start follows a command that a call starts, and returns it.
func (r *reader) start(c *call, args []arg) *call {
	r.depth++
	defer func() { r.depth-- }()
	inner := &call{state: c.state, args: args, source: c.source}
	r.run(inner)
	return inner
}

// skipTo takes out the options between a call's program and the rest of its arguments.
func (c *call) skipTo(rest []arg) {
	if len(rest) < len(c.args)-1 {
		c.typed, c.args = c.args, slices.Concat(c.args[:1], rest)
	}
}

// note adds a call to the script's commands.
func (r *reader) note(c *call, cmd Command) {
	cmd.Words, cmd.Typed = literals(c.args), literals(c.typed)
	cmd.More = len(cmd.Words) < len(c.args) || len(cmd.Typed) < len(c.typed)
	cmd.Risks, cmd.Source = c.risks, c.source
	r.Commands = append(r.Commands, cmd)
}

// literals returns the first arguments, as far as they are spelled out.
func literals(args []arg) []string {
	var words []string
	for _, a := range args {
		if a.kind != literal {
			break
		}
		words = append(words, a.text)
	}
	return words
}

// checkBuiltin refuses the builtins that assign, or evaluate an operand.
func (r *reader) checkBuiltin(c *call) {
	switch c.args[0].text {
	case "printf":
		if len(c.args) > 1 && (!c.args[1].known() || strings.HasPrefix(c.args[1].text, "-v")) {
			r.assignment(c.source)
		}
	case "test", "[":
		// -v evaluates a subscript in its operand, substitutions and all.
		for i, a := range c.args {
			subscripted := slices.ContainsFunc(c.args[i+1:min(i+2, len(c.args))], func(next arg) bool {
				return !next.known() || strings.Contains(next.text, "[")
			})
			if a.is("-v") || (r.deep && (a.kind == unknown || (a.kind == oneWord && subscripted))) {
				r.unresolved(c.source)
			}
		}
	}
}

// builtin follows the commands that act on the shell itself, and so need no listing.
func (r *reader) builtin(c *call) (exits, bool) {
	out := exits{c.state, c.state}
	rest := c.args[1:]
	switch c.args[0].text {
	case ":":
	case "set":
		if len(rest) == 0 || slices.ContainsFunc(rest, func(a arg) bool { return !isHarmlessSetting(a) }) {
			return out, false
		}
	case "read", "unset":
		out = r.readInto(c)
	case "break", "continue":
		r.jumps = r.jumps.or(c.state)
	case "exit":
		if len(rest) == 0 || (len(rest) == 1 && rest[0].isNumber()) {
			out = exits{}
		}
	case "eval":
		if len(literals(rest)) < len(rest) {
			r.hidden(c)
		}
		out = r.text(strings.Join(literals(rest), " "), c.state)
	case "command", "builtin":
		if len(rest) > 0 && rest[0].is("-v", "-V") {
			return out, false
		}
		for len(rest) > 0 && rest[0].is("-p", "--") {
			rest = rest[1:]
		}
		out = r.run(&call{state: c.state, args: rest, source: c.source})
	default:
		return out, false
	}
	r.note(c, Command{Wrapper: true, Known: true})
	return out, true
}

// isHarmlessSetting reports whether an argument of set changes only when the shell stops, or what it traces.
func isHarmlessSetting(a arg) bool {
	switches := a.known() && len(a.text) > 1 && strings.IndexAny(a.text, "-+") == 0 && strings.Trim(a.text[1:], "euxvo") == ""
	return switches || a.is("pipefail", "errexit", "nounset", "xtrace")
}

// program returns the name under which the table knows a command.
func program(word string) string { return filepath.Base(word) }
