package shell

import "strings"

// finds follows find: its starting points, and the actions of its expression.
func finds(r *reader, c *call, p *parsed) {
	p.files = nil
	rest := p.rest
	follows := hasWord(rest, "-L", "-follow", "-files0-from", "-f")
	for len(rest) > 0 && rest[0].is("-H", "-L", "-P", "-E", "--") {
		rest = rest[1:]
	}
	var starts []arg
	for len(rest) > 0 && !strings.HasPrefix(rest[0].text, "-") && !rest[0].is("(", "!") {
		starts, rest = append(starts, rest[0]), rest[1:]
	}
	if len(starts) == 0 {
		starts = []arg{{text: "."}}
	}
	r.use(c, Reads, Entry, starts...)
	// found is what an action gets. A name narrows it only while all tests must hold.
	name, conjunction := "", !hasWord(rest, "-o", "-or", ",")
	found := func() []arg {
		var names []arg
		for _, start := range starts {
			if follows || (!start.known() && start.kind != listed) {
				return []arg{{kind: unknown}}
			}
			names = append(names, arg{text: start.text, kind: listed, name: name})
		}
		return names
	}
	printsNames, printed := true, false
	for i := 0; i < len(rest); i++ {
		switch a := rest[i]; {
		case a.is("-name") && i+1 < len(rest):
			negated := hasWord(rest[:i], "(") || (i > 0 && rest[i-1].is("!", "-not"))
			if conjunction && !negated && !printed && rest[i+1].kind == literal && !strings.ContainsAny(rest[i+1].text, `[\`) {
				name = rest[i+1].text
			}
			i++
		case a.is("-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-lname", "-ilname", "-newer", "-type"):
			i++
		case a.is("-delete"):
			r.use(c, Writes, Whole, r.enumerate(c, found(), true)...)
		case a.is("-fprint", "-fprint0", "-fprintf", "-fls"):
			r.use(c, Writes, Whole, rest[i+1:min(len(rest), i+2)]...)
		case a.is("-print", "-print0"):
			printed = true
		case a.is("-printf", "-ls"):
			printsNames = false
		case a.is("-exec", "-ok", "-execdir", "-okdir"):
			end := i + 1
			for end < len(rest) && !rest[end].is(";") && (!rest[end].is("+") || !rest[end-1].is("{}")) {
				end++
			}
			inner := &call{state: c.state, source: c.source}
			if strings.HasSuffix(a.text, "dir") {
				inner.state = c.in("")
			}
			inner.input = nil
			r.startWith(inner, rest[i+1:end], "{}", found())
			i, printsNames = end, false
		case a.kind != literal:
			r.unresolved(c.source)
		}
	}
	if printsNames && !follows {
		listsBeneath(c, starts, name)
	}
}
