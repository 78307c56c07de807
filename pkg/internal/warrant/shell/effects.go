package shell

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// lookUp returns the row whose name has the most of a command's first words.
func lookUp(args []arg) *parsed {
	words := literals(args[:min(len(args), 3)])
	if len(words) == 0 {
		return nil
	}
	words[0] = program(words[0])
	rows := table()
	for n := len(words); n > 0; n-- {
		name := strings.Join(words[:n], " ")
		if strings.Contains(name, ",") {
			continue
		}
		if hasItem(launchers, name) {
			rest := args[n:]
			for len(rest) > 0 && rest[0].is("--", "-y", "--yes", "--no-install") {
				rest = rest[1:]
			}
			p := lookUp(rest)
			if p != nil {
				p.launched = true
			}
			return p
		}
		if at := slices.IndexFunc(rows, func(r row) bool { return hasItem(r.names, name) }); at >= 0 {
			return &parsed{row: rows[at], name: name, rest: args[n:]}
		}
	}
	return nil
}

func hasItem(list, item string) bool { return strings.Contains(","+list+",", ","+item+",") }

// apply notes a command's effects, and is false if the program might start its arguments.
func (r *reader) apply(c *call) bool {
	inner := *c // git -C moves one command, and not the shell.
	if program(c.args[0].text) == "git" {
		r.skipGitOptions(&inner)
	}
	skipToolOptions(&inner)
	if words := literals(inner.args); len(words) > 1 && among("python python3*", program(words[0])) && words[1] == "-m" {
		// A module is a program of its own, which listing the interpreter does not cover.
		inner.risks = append(inner.risks, words[min(2, len(words)-1)])
	}
	p := lookUp(inner.args)
	if p != nil {
		r.follow(&inner, p)
	}
	inner.state = c.state
	*c = inner
	return p != nil && !p.launched && p.operands != builds
}

func (r *reader) follow(c *call, p *parsed) {
	madeOddName := r.madeOddName
	if !p.parse() && p.steerable() && p.name != "find" {
		r.unresolved(c.source)
	}
	if (p.operands == builds || strings.HasPrefix(p.name, "git ")) && !r.isInProject(c.dir()) {
		// These work on the project in whose directory they run.
		r.use(c, Reads, Entry, arg{text: "."})
	}
	if p.here && len(p.files) == 0 {
		p.files = []arg{{text: "."}}
	}
	r.followOptions(c, p)
	if p.has(p.edits) {
		r.Opaque = r.Opaque || p.operands == builds
		p.operands = writes
	}
	if p.special != nil {
		p.special(r, c, p)
	}
	if p.steerable() && p.name != "find" {
		// An earlier command may have made a file whose name reads as an option.
		if madeOddName && slices.ContainsFunc(p.rest, func(a arg) bool { return a.kind == matched && a.splits }) {
			r.unresolved(c.source)
		}
		p.files = r.enumerate(c, p.files, p.operands >= writes && p.operands <= moves)
	}
	r.followOperands(c, p)
}

func (r *reader) isInProject(dir string) bool {
	physical, err := r.place.Resolve("/", dir)
	return dir != "" && err == nil && strings.HasPrefix(physical+"/", r.place.Root+"/")
}

func (r *reader) followOptions(c *call, p *parsed) {
	for _, o := range p.options {
		switch {
		case means(p.risky, o.name) && !among(p.values, o.name):
			c.risks = append(c.risks, o.name)
		case means(p.writes, o.name):
			r.use(c, Writes, Whole, r.enumerate(c, []arg{o.value}, true)...)
		case means(p.reads, o.name):
			r.use(c, Reads, Entry, o.value)
		}
	}
	for _, a := range p.files {
		if a.known() && !strings.HasPrefix(a.text, "-") && among(p.risky, a.text) {
			c.risks = append(c.risks, a.text)
		}
	}
}

func (r *reader) followOperands(c *call, p *parsed) {
	files := p.files
	switch p.operands {
	case looks:
		r.use(c, Reads, Entry, files...)
	case reads:
		r.use(c, Reads, Whole, slices.DeleteFunc(slices.Clone(files), func(a arg) bool { return a.is("-") })...)
	case writes:
		r.use(c, Writes, p.reach, files...)
	case creates:
		r.use(c, Writes, Entry, files...)
	case formats:
		r.use(c, Writes, Sources, files...)
	case copies, moves:
		r.transfer(c, p)
	case inspects:
		r.inspect(c, files)
	case builds:
		r.Opaque = true
		r.mention(c, p.rest)
	}
}

func (r *reader) use(c *call, access Access, reach Reach, files ...arg) {
	for _, file := range files {
		r.effect(Effect{Access: access, Reach: reach, Source: c.source}, file, c.dir())
	}
}

// enumerate looks at the names that a list stands for. A name that starts with
// a dash or holds a blank could turn into other arguments on its way. Where
// the list has a pattern and narrow is set, its matches take its place.
func (r *reader) enumerate(c *call, files []arg, narrow bool) []arg {
	var all []arg
	for _, file := range files {
		if file.kind != listed || c.dir() == "" {
			all = append(all, file)
			continue
		}
		narrowed := narrow && file.name != ""
		if !narrowed {
			all = append(all, file)
		}
		// The final slash makes the walk follow a link that the list starts at.
		start := join(c.dir(), file.text)
		if isDir(start) {
			start += "/"
		}
		_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error { // What cannot be read is not listed.
			if err != nil || !r.step() {
				return fs.SkipDir
			}
			if ok, err := filepath.Match(file.name, entry.Name()); file.name != "" && !ok && err == nil {
				return nil
			}
			if file.splits && isOddName(strings.TrimPrefix(strings.TrimPrefix(path, start), filepath.Clean(start))) {
				r.unresolved(c.source + " … " + path)
			}
			if narrowed {
				all = append(all, arg{text: path, kind: matched})
			}
			return nil
		})
		if file.splits && r.madeOddName {
			// An earlier command may have made such a name.
			r.unresolved(c.source)
		}
	}
	return all
}

// transfer follows cp, mv and ln, which write into their last operand if that is a directory.
func (r *reader) transfer(c *call, p *parsed) {
	sources, targets := p.files, p.valuesOf("-t --target-directory")
	if len(targets) == 0 && len(sources) > 0 {
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
	}
	changed := r.wrote || r.Opaque
	r.madeOddName = true // A directory may hold any.
	// A link to a file is as good as a write to it, and any name from a list may come last.
	spelledOut := len(literals(targets)) == len(targets)
	if p.operands == moves || p.has("-l --link -s --symbolic-link") || !spelledOut {
		r.use(c, Writes, Whole, sources...)
	}
	r.use(c, Reads, Whole, sources...)
	for _, target := range targets {
		if !target.known() || !isDir(join(c.dir(), target.text)) || p.has("-T --no-target-directory") || len(sources) == 0 {
			r.use(c, Writes, Whole, target)
			continue
		}
		for _, source := range sources {
			name := filepath.Base(source.text)
			// BSD cp copies the inside of "dir/", and a pattern may match more by then.
			inside := p.operands == copies && strings.HasSuffix(source.text, "/")
			if !source.known() || name == ".." || inside || (source.kind == matched && changed) {
				name = "."
			}
			r.use(c, Writes, Whole, arg{text: target.text + "/" + name})
		}
	}
}
