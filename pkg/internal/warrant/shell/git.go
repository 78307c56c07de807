package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

// tameSettings are the settings of git -c that only change how output looks, or who commits.
const tameSettings = "color.*=* core.pager=cat core.pager= core.quote[pP]ath=* user.name=* user.email=* advice.*=* diff.renames=*"

// skipGitOptions takes git's own options out of a call, so that the subcommand comes second.
func (r *reader) skipGitOptions(c *call) {
	rest := c.args[1:]
	for len(rest) > 0 && rest[0].known() && strings.HasPrefix(rest[0].text, "-") && !rest[0].is("--version") {
		name, value := rest[0].text, arg{kind: unknown}
		rest = rest[1:]
		if among("-C -c --git-dir --work-tree --namespace --config-env --attr-source", name) && len(rest) > 0 {
			value, rest = rest[0], rest[1:]
		}
		switch {
		case among("--no-pager -P --no-optional-locks --literal-pathspecs", name):
		case name == "-c" && value.known() && among(tameSettings, value.text):
		case name == "-C" && value.known():
			c.state = c.in(join(c.dir(), value.text))
		case name == "-C":
			r.unresolved(c.source)
		default:
			c.risks = append(c.risks, name)
		}
	}
	c.skipTo(rest)
}

// inspect follows the operands of git's readers: REV:path, and files that exist.
func (r *reader) inspect(c *call, operands []arg) {
	for _, a := range operands {
		_, path, inRevision := strings.Cut(a.text, ":")
		switch {
		case !a.known() || !filepath.IsLocal(a.text) || exists(join(c.dir(), a.text)):
			r.use(c, Reads, Whole, a)
		case inRevision && strings.HasPrefix(path, "./"):
			r.use(c, Reads, Entry, arg{text: path})
		case inRevision && filepath.IsLocal(path):
			r.use(c, Reads, Entry, arg{text: join(r.place.Root, path)})
		}
	}
}

func listsChanged(r *reader, c *call, p *parsed) {
	areLocal := !slices.ContainsFunc(p.files, func(a arg) bool { return !a.known() || !filepath.IsLocal(a.text) })
	switch {
	case p.name == "git ls-files" && p.hasOnly("-[zmoc] --modified --others --cached --exclude-standard"):
		name := ""
		if len(p.files) == 1 && p.files[0].kind == literal && among(`\*.*`, p.files[0].text) && !strings.ContainsAny(p.files[0].text[1:], `*?[\`) {
			name = p.files[0].text
		}
		if areLocal && !slices.ContainsFunc(p.files, func(a arg) bool { return a.text[0] == ':' }) {
			listsBeneath(c, []arg{{text: "."}}, name)
		}
	case p.name == "git diff" && p.has("--name-only") && p.hasOnly("-z --name-only --cached --staged --diff-filter --relative"):
		// With two paths outside the repository it would print those.
		if areLocal && r.isInProject(c.dir()) {
			listsBeneath(c, []arg{{text: "."}}, "")
		}
	}
}

func printsRevision(r *reader, c *call, p *parsed) {
	switch {
	case len(literals(p.rest)) < len(p.rest):
	case len(p.files) == 0 && len(p.options) == 1 && p.hasOnly("--show-toplevel"):
		if r.isInProject(c.dir()) {
			c.printed = []arg{{text: r.place.Root}}
		}
	case p.name == "git merge-base", p.hasOnly("--short --abbrev-ref --verify") && len(p.files) == 1 && strings.HasPrefix(p.files[0].text, "HEAD"):
		// It is some revision's name, which is not an option.
		c.printed = []arg{{text: someRevision, kind: matched}}
	}
}

const someRevision = "0000000"

func stages(r *reader, _ *call, _ *parsed) { r.staged = true }

func movesRefs(r *reader, c *call, p *parsed) {
	r.movedRefs = r.movedRefs || len(p.files) > 0
	if len(p.rest) == 1 && p.rest[0].is("--show-current") {
		c.printed = []arg{{text: someRevision, kind: matched}}
	}
}

// writesPathspecs turns each pathspec into a path that holds all of its matches.
func writesPathspecs(r *reader, c *call, p *parsed) {
	p.files = slices.Clone(p.files)
	for i, a := range p.files {
		wildcard := strings.IndexAny(a.text, `*?[\`)
		switch {
		case strings.HasPrefix(a.text, ":") || (wildcard >= 0 && strings.Contains(a.text, "..")):
			p.files[i].text = r.place.Root
		case wildcard >= 0:
			dir, _ := filepath.Split(a.text[:wildcard])
			p.files[i].text = dir + "."
		}
	}
	if p.has("--pathspec-from-file") || (len(p.files) == 0 && p.has("-p --patch")) {
		r.use(c, Writes, Whole, arg{text: r.place.Root})
	}
}

func restores(r *reader, c *call, p *parsed) {
	writesPathspecs(r, c, p)
	if !p.has("-S --staged") {
		return
	}
	r.staged = true
	if p.hasOnly("-S --staged -q --quiet") {
		p.operands = ignores // Only the index changes.
		return
	}
	for _, o := range p.options {
		if !among("-S --staged -q --quiet", o.name) {
			c.risks = append(c.risks, o.name)
		}
	}
}

func cleans(r *reader, c *call, p *parsed) {
	writesPathspecs(r, c, p)
	if p.has("-n --dry-run") && !p.has("--no-dry-run") {
		p.operands = ignores
	}
}

// move notes that the working tree goes from one revision to another.
func (r *reader) move(c *call, from string, to arg, untracked bool) {
	// The revision is looked up before the line runs.
	if to.kind != literal || c.dir() == "" || r.reset || (r.movedRefs && from != "" && !strings.HasPrefix(to.text, "stash")) {
		r.unresolved(c.source)
		return
	}
	if to.text == "-" {
		to.text = "@{-1}"
	}
	r.Opaque = true
	r.Moves = append(r.Moves, Move{Dir: c.dir(), From: from, To: to.text, Untracked: untracked || r.staged, Source: c.source})
}

func switches(r *reader, c *call, p *parsed) {
	for _, revision := range p.files {
		r.move(c, "HEAD", revision, false)
	}
	r.movedRefs = true
}

// checksOut tells the checkout of a branch from that of paths, which discards their changes.
func checksOut(r *reader, c *call, p *parsed) {
	isPath := func(a arg) bool {
		return !a.known() || exists(join(c.dir(), a.text)) || strings.ContainsAny(a.text, `*?[\:`)
	}
	switch {
	case p.dashes >= 0 && p.dashes < len(p.files):
		p.files = p.files[p.dashes:]
	case len(p.files) > 0 && isPath(p.files[0]):
	case len(p.files) > 1:
		p.files = p.files[1:]
	default:
		switches(r, c, p)
		return
	}
	c.risks, p.operands = append(c.risks, "--"), writes
	writesPathspecs(r, c, p)
}

func resets(r *reader, c *call, p *parsed) {
	r.staged, r.movedRefs, r.reset = true, true, true
	if p.has("--hard --merge --keep") {
		r.use(c, Writes, Whole, arg{text: r.place.Root})
	}
}

func stashes(r *reader, c *call, p *parsed) {
	if len(p.files) == 0 || !p.rest[0].is("pop", "apply") {
		r.move(c, "", arg{text: "HEAD"}, p.has("-u --include-untracked"))
		if p.has("-a --all") {
			r.use(c, Writes, Whole, arg{text: r.place.Root})
		}
		return
	}
	stash := arg{text: "stash@{0}"}
	if len(p.files) > 1 {
		stash = p.files[1]
	}
	if stash.isNumber() {
		stash.text = "stash@{" + stash.text + "}"
	}
	r.move(c, stash.text+"^", stash, false)
}
