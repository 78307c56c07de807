package shell

import (
	"slices"
	"strings"
)

// wrapper describes a program that starts the command in its arguments.
type wrapper struct {
	names    string
	switches string // its options that stand alone
	values   string // those that take a value
	operands int    // how many words come before the command
	listed   bool   // It gives the command more power, so a warrant must list it too.
}

func wrappers() []wrapper {
	return []wrapper{
		{names: "env", switches: "-i - --ignore-environment", values: "-u --unset"},
		{names: "timeout gtimeout", switches: "-v --verbose --foreground --preserve-status", values: "-s --signal -k --kill-after", operands: 1},
		{names: "nice", switches: "-[0-9] -[0-9][0-9]", values: "-n --adjustment"},
		{names: "time", switches: "-p -v -l --verbose", values: "-f --format"},
		{names: "stdbuf", values: "-i -o -e --input --output --error"},
		{names: "nohup exec setsid"},
		{
			names: "xargs", switches: "-0 -r -t -x -r0 -0r --null --no-run-if-empty --verbose",
			values: "-I -n -P -L -s --max-args --max-procs",
		},
		{names: "sudo doas", switches: "-E -H -n", values: "-u -g --user --group", listed: true},
	}
}

// unwrap follows the command that a wrapper starts, and is false for any other call.
func (r *reader) unwrap(c *call) bool {
	name := program(c.args[0].text)
	// A program of the project's own need not do what its name says.
	standard := among("* /bin/* /usr/bin/*", c.args[0].text)
	if among("sh bash dash zsh ksh", name) {
		return r.subshell(c) && r.noteWrapper(c, standard)
	}
	table := wrappers()
	at := slices.IndexFunc(table, func(w wrapper) bool { return among(w.names, name) })
	if at < 0 {
		return false
	}
	w := table[at]
	rest, values, ok := w.skipOptions(c.args[1:])
	for name == "env" && len(rest) > 0 && rest[0].kind <= oneWord && strings.Contains(rest[0].text, "=") {
		variable, value, _ := strings.Cut(rest[0].text, "=")
		r.setting(variable, arg{text: value, kind: rest[0].kind}, c.source, c.state, true)
		rest = rest[1:]
	}
	if !ok || (name == "env" && among(steering, values["-u"]+values["--unset"])) {
		r.hidden(c)
	}
	switch {
	case name == "xargs":
		r.eachInput(*c, rest, values["-I"])
	case len(rest) == 0:
		return false
	default:
		c.printed = r.start(c, rest).printed
	}
	return r.noteWrapper(c, standard && !w.listed)
}

func (r *reader) noteWrapper(c *call, transparent bool) bool {
	r.note(c, Command{Wrapper: transparent, Known: true})
	return true
}

// skipOptions returns the command and the options' values. It is false at an
// option that the table does not have, which may change what is run.
func (w wrapper) skipOptions(args []arg) (rest []arg, values map[string]string, ok bool) {
	values, ok = map[string]string{}, true
	for len(args) > 0 && args[0].kind == literal && strings.HasPrefix(args[0].text, "-") {
		text := args[0].text
		args = args[1:]
		if text == "--" {
			break
		}
		name, value, glued := strings.Cut(text, "=")
		if !strings.HasPrefix(text, "--") && len(text) > 2 {
			name, value, glued = text[:2], text[2:], true
		}
		switch {
		case among(w.switches, text):
		case among(w.values, name) && glued:
			values[name] = value
		case among(w.values, name) && len(args) > 0 && args[0].kind == literal:
			values[name], args = args[0].text, args[1:]
		default:
			ok = false
		}
	}
	skipped := min(w.operands, len(args))
	return args[skipped:], values, ok && len(literals(args[:skipped])) == skipped
}

// eachInput follows the command that xargs starts with the lines of its input.
func (r *reader) eachInput(c call, command []arg, placeholder string) {
	whole := hasWord(c.args[:len(c.args)-len(command)], "-0", "-r0", "-0r", "--null")
	names := slices.Clone(c.input)
	for i, name := range names {
		// Names that end in NUL stay whole, and those beneath a directory start with it.
		names[i].splits = name.splits && (!whole || name.text == ".")
	}
	if names == nil {
		names = []arg{{kind: unknown}}
	}
	c.piped, c.input = false, nil
	if len(command) == 0 {
		command = []arg{{text: "echo"}}
	}
	if placeholder != "" {
		r.startWith(&c, command, placeholder, names)
		return
	}
	r.start(&c, slices.Concat(command, names))
}

// startWith follows a command once for each name, which it gets for a placeholder.
func (r *reader) startWith(c *call, command []arg, placeholder string, names []arg) {
	for _, name := range names {
		args := slices.Clone(command)
		for i, a := range args {
			switch before, _, found := strings.Cut(a.text, placeholder); {
			case a.is(placeholder):
				args[i] = name
			case found:
				args[i] = arg{text: before, kind: max(a.kind, oneWord)}
			}
		}
		r.start(c, args)
	}
}

// subshell follows the text of sh -c. It is false for a shell that runs a file.
func (r *reader) subshell(c *call) bool {
	rest, hasText := c.args[1:], false
	for len(rest) > 0 && rest[0].known() && strings.IndexAny(rest[0].text, "-+") == 0 {
		option := rest[0].text
		rest = rest[1:]
		if among("--noprofile --norc --login --", option) {
			continue
		}
		if strings.HasSuffix(option, "o") && len(rest) > 0 && rest[0].is("pipefail", "errexit", "nounset") {
			option, rest = strings.TrimSuffix(option, "o"), rest[1:]
		}
		if strings.Trim(option[1:], "celnuvx") != "" {
			r.hidden(c)
		}
		hasText = hasText || strings.Contains(option, "c")
	}
	if len(rest) == 0 || rest[0].kind != literal || isDevice(rest[0].text) {
		// The commands come from standard input, or from an expansion.
		r.hidden(c)
		return false
	}
	if !hasText {
		return false
	}
	inner := state{dirs: c.dirs, input: c.input}
	for i, value := range rest[1:min(len(rest), 11)] {
		if value.kind == unknown {
			break
		}
		inner = inner.with(string(rune('0'+i)), value)
		if value.kind == listed {
			break // It may be several words.
		}
	}
	r.text(rest[0].text, inner)
	return true
}
