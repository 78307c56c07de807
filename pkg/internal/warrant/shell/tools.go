package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

// mention notes each path that a tool's arguments may hold, alone or as the value of an option or a setting.
func (r *reader) mention(c *call, args []arg) {
	key := ""
	for _, a := range args {
		if !a.known() {
			key = ""
			continue
		}
		if len(a.text) > 2 && a.text[0] == '-' && a.text[1] != '-' {
			r.mentionText(c, "", a.text[2:])
		}
		texts := strings.FieldsFunc(a.text, func(c rune) bool { return strings.ContainsRune("=:,; ", c) })
		for i, text := range texts {
			r.mentionText(c, key, text)
			key = ""
			if text[0] == '-' || i+1 < len(texts) {
				key = text
			}
		}
	}
}

func (r *reader) mentionText(c *call, key, text string) {
	switch {
	case text[0] == '-' || len(text) > maxPath:
	case namesOutput(key):
		r.use(c, Writes, Whole, arg{text: text})
	case strings.ContainsAny(text, "./") && text != "./...": // That names Go's packages.
		r.use(c, Mentions, Entry, arg{text: text})
	}
}

// namesOutput reports whether an option or a setting is named like a directory
// that a tool fills, and may empty first. No table could hold them all.
func namesOutput(key string) bool {
	key = strings.ToLower(key)
	return among("*dir *directory *folder *location *temp *output", key) &&
		among("*cache* *temp* *tmp* *out* *report* *coverage* *artifact* *result* *target* *dest* *build*", key)
}

// skipToolOptions takes out the options that only pick a toolchain or some of a
// workspace's packages, so that the subcommand comes second.
func skipToolOptions(c *call) {
	name, rest := program(c.args[0].text), c.args[1:]
	for len(rest) > 1 && rest[0].kind == literal {
		picks := among("npm pnpm yarn bun", name)
		n := 0
		switch text := rest[0].text; {
		case name == "cargo" && among("+stable +beta +nightly* +1.*", text):
			n = 1
		case picks && (among("-r --recursive -s --silent --workspaces", text) || strings.HasPrefix(text, "--filter=")):
			n = 1
		case picks && among("--filter -F --workspace", text) && rest[1].kind == literal:
			n = 2
		}
		if n == 0 {
			break
		}
		rest = rest[n:]
	}
	c.skipTo(rest)
}

// interprets admits an interpreter that runs a file of the project. Code from an
// argument, from standard input or from an installed package is a risk.
func interprets(_ *reader, c *call, p *parsed) {
	for _, a := range p.rest {
		if strings.Contains(a.text, "data:") {
			c.risks = append(c.risks, a.text)
		}
	}
	if len(p.rest) > 0 && p.rest[0].is("--test", "--check") {
		return
	}
	rest := p.rest
	for len(rest) > 0 && rest[0].is("-u", "-B", "-O", "--enable-source-maps", "--no-warnings") {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		c.risks = append(c.risks, "-")
		return
	}
	script := rest[0].text
	installed := slices.ContainsFunc(strings.Split(script, "/"), func(dir string) bool { return among("node_modules *venv *-packages", dir) })
	if !rest[0].known() || strings.HasPrefix(script, "-") || !filepath.IsLocal(script) || installed || !among(".py .[jt]s .[cm][jt]s", filepath.Ext(script)) {
		c.risks = append(c.risks, script)
	}
}

// pushes knows the refspecs that force, delete or rename.
func pushes(_ *reader, c *call, p *parsed) {
	for _, a := range p.files {
		if !a.known() || strings.ContainsAny(a.text, "+:*") {
			c.risks = append(c.risks, a.text)
		}
	}
}

// configures admits git config only where it reads.
func configures(_ *reader, c *call, p *parsed) {
	for _, o := range p.options {
		if !among("--get --get-all --get-regexp -l --list --show-origin --show-scope --local --global --bool", o.name) {
			c.risks = append(c.risks, o.name)
		}
	}
	asks := len(p.files) == 0 || p.files[0].is("get", "list") || (len(p.files) == 1 && p.files[0].kind == literal && strings.Contains(p.files[0].text, "."))
	if !asks {
		c.risks = append(c.risks, p.files[0].text)
	}
}
