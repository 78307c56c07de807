package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The functions in this file are the table's special cases. Each adds effects,
// changes the role of the operands, or says what the command prints.

func printsDir(_ *reader, c *call, _ *parsed) {
	if c.dir() != "" {
		c.printed = []arg{{text: c.dir()}}
	}
}

func counts(_ *reader, c *call, p *parsed) {
	if len(p.files) == 0 && p.hasOnly("-[lwc]") {
		c.printed = []arg{{text: "0"}}
	}
}

func makesTemporary(_ *reader, c *call, p *parsed) {
	if len(p.files) == 0 && p.hasOnly("-d -q") {
		c.printed = []arg{{text: filepath.Join(os.TempDir(), "tmp.XXXXXXXXXX")}}
	}
	p.operands = creates
}

// listsBeneath says that a command prints names at or beneath some paths.
func listsBeneath(c *call, paths []arg, name string) {
	for _, path := range paths {
		if !path.known() && path.kind != listed {
			c.printed = nil
			return
		}
		c.printed = append(c.printed, arg{text: path.text, kind: listed, name: name, splits: true})
	}
}

func listsDir(_ *reader, c *call, p *parsed) {
	// The entries of another directory are printed without its name.
	elsewhere := slices.ContainsFunc(p.files, func(a arg) bool { return !a.is(".") && isDir(join(c.dir(), a.text)) })
	switch {
	case !p.hasOnly("-1 -t -r -d"):
	case elsewhere && !p.has("-d"):
		listsBeneath(c, append([]arg{{text: "."}}, p.files...), "")
	default:
		listsBeneath(c, p.files, "")
	}
}

// passesLines knows the filters that print whole lines of their input.
func passesLines(_ *reader, c *call, p *parsed) {
	if len(p.files) == 0 && p.hasOnly("-u -r -[0-9] -n") && (p.name != "cat" || len(p.options) == 0) {
		c.printed = c.input
	}
}

func writesSecond(r *reader, c *call, p *parsed) {
	if len(p.files) == 0 && len(p.options) == 0 && p.name == "uniq" {
		c.printed = c.input
	}
	for i, file := range p.files {
		if i > 0 || !file.known() {
			r.use(c, Writes, Whole, file)
		}
	}
}

func searches(_ *reader, c *call, p *parsed) {
	filter := len(p.files) == 0 && !p.has("-r -R --recursive --dereference-recursive -d --directories")
	if len(p.files) == 0 && (!filter || (p.name == "rg" && !c.piped)) {
		p.files, filter = []arg{{text: "."}}, false
	}
	const selecting = "-v -E -F -i -e -w -x"
	switch {
	case filter && p.hasOnly(selecting):
		c.printed = c.input
	case !filter && p.has("-l --files-with-matches --files") && p.hasOnly(selecting+" -[lrIgtZ0] --files* --include --exclude* --glob --type --null"):
		name := ""
		if includes := p.valuesOf("--include"); len(includes) == 1 && includes[0].known() && !p.has("--exclude") {
			name = includes[0].text
		}
		listsBeneath(c, p.files, name)
	}
}

// filters follows jq, whose --arg takes a name and a value.
func filters(_ *reader, _ *call, p *parsed) {
	operands := slices.Concat(p.pattern, p.files)
	p.files = operands[min(len(operands), len(p.pattern)+len(p.valuesOf("--arg --argjson"))):]
	if p.has("--rawfile --slurpfile") || slices.ContainsFunc(operands, func(a arg) bool { return a.kind == unknown }) {
		p.files = operands
	}
}

func setsMode(_ *reader, _ *call, p *parsed) {
	if len(p.files) > 0 && p.files[0].known() && (strings.Trim(p.files[0].text, "01234567ugoarwxXst+-=,") == "" || p.name != "chmod") {
		p.files = p.files[1:]
	}
}

// links follows ln, whose target is relative to the link and not to the shell.
func links(r *reader, c *call, p *parsed) {
	if len(p.files) != 2 || len(literals(p.files)) != 2 {
		r.unresolved(c.source)
		return
	}
	for _, dir := range []string{filepath.Dir(p.files[1].text), p.files[1].text} {
		if isDir(join(c.dir(), dir)) {
			r.use(c, Writes, Whole, arg{text: join(dir, p.files[0].text)})
		}
	}
}

func copiesBlocks(r *reader, c *call, p *parsed) {
	for _, a := range p.files {
		switch name, path, _ := strings.Cut(a.text, "="); {
		case !a.known():
			r.unresolved(c.source)
		case name == "if":
			r.use(c, Reads, Whole, arg{text: path})
		case name == "of":
			r.use(c, Writes, Whole, arg{text: path})
		}
	}
}

func formatsSources(_ *reader, _ *call, p *parsed) { p.reach = Sources }

// runsPackage tells the project's own program from one that go run would download.
func runsPackage(_ *reader, c *call, p *parsed) {
	for _, a := range p.files {
		if strings.Contains(a.text, "@") {
			c.risks = append(c.risks, a.text)
		}
	}
}

func printsModuleCache(_ *reader, c *call, p *parsed) {
	if len(p.rest) == 1 && p.rest[0].is("GOMODCACHE") {
		c.printed = []arg{{text: cmp.Or(os.Getenv("GOMODCACHE"), os.Getenv("HOME")+"/go/pkg/mod"), kind: matched}}
	}
}

func listsPackages(_ *reader, c *call, p *parsed) {
	if len(p.options) == 0 && len(p.files) == 1 && p.files[0].is("./...") {
		c.printed = []arg{{text: "./...", kind: matched}}
	}
}

// makes checks the variables on make's command line, which outrank the Makefile's.
func makes(r *reader, c *call, p *parsed) {
	for _, a := range p.files {
		if name, value, found := strings.Cut(a.text, "="); found {
			r.checkName(name, c.source)
			if !a.known() || strings.ContainsAny(value, "$`;&|<>\n") {
				r.assignment(c.source)
			}
		}
	}
	if hasWord(p.valuesOf("-f --file --makefile"), "-", "/dev/stdin") {
		r.unresolved(c.source)
	}
}
