package result

import (
	"bufio"
	"bytes"
	"cmp"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const tapIndent = 4

// tapLevel is an open document: the top one, or a subtest.
type tapLevel struct {
	group           int32
	points, planned int // planned is -1 without a plan
	highest         int // of the points' numbers
	planLast        bool
	count, failures int       // the report's when the level opened
	parent          *tapPoint // when it came first, with a brace
}

func (l tapLevel) meetsPlan() bool { return l.points == l.planned && l.highest <= l.planned }

// tapGroup is a subtest's place. Its name is often known only at its end.
type tapGroup struct {
	outer int32
	file  string
	name  string
}

type tapParser struct {
	cases  *caseSet
	levels []tapLevel
	groups []tapGroup
	owners []int32 // each case's group

	// A point is held until its diagnostics have been read.
	held      tapPoint
	holding   bool
	subtest   tapLevel // the one that the held point ends
	isParent  bool
	output    excerpt
	yaml      int    // the indentation of the open YAML block, or -1
	announced string // by the latest "# Subtest:"

	seen, versioned, bailed bool
}

func parseTAP(r *bufio.Reader, cases *caseSet) error {
	p := &tapParser{cases: cases, levels: []tapLevel{{planned: -1}}, groups: make([]tapGroup, 1), yaml: -1}
	if err := eachLine(r, p.line); err != nil {
		return err
	}
	if !p.seen {
		return msg.Errorf("the report has no TAP plan or test point")
	}
	if !p.bailed {
		p.endDocument()
	}
	for i := 1; i < len(p.groups); i++ {
		p.groups[i].file = p.groups[p.groups[i].outer].file
		if p.groups[i].outer == 0 && isScriptFile(p.groups[i].name) {
			p.groups[i].file = cases.file(p.groups[i].name)
		}
		p.groups[i].name = cases.group(nest(p.groups[p.groups[i].outer].name, p.groups[i].name))
	}
	for index, group := range p.owners {
		c := cases.at(index)
		c.place = cases.place(p.groups[group].name, cmp.Or(c.place.file, p.groups[group].file))
	}
	return nil
}

func (p *tapParser) line(_ int, line []byte) error {
	text := skipBlanks(line)
	indent := len(line) - len(text) + (tapIndent-1)*bytes.Count(line[:len(line)-len(text)], []byte("\t"))
	if p.bailed || p.inYAML(line, text, indent) {
		return nil
	}
	depth := indent / tapIndent
	point, isPoint := parseTAPPoint(text, p.versioned)
	planned, isPlan := parseTAPPlan(text)
	switch {
	case len(text) >= 9 && bytes.EqualFold(text[:9], []byte("Bail out!")):
		p.release()
		p.output.writeLine(text)
		p.add(0, tapPoint{name: bailOutCase, status: Failed})
		p.seen, p.bailed = true, true
	case hasPrefix(text, "# Subtest"):
		p.release()
		p.announced = strings.TrimSpace(strings.TrimPrefix(string(text[len("# Subtest"):]), ":"))
	case indent == 0 && hasPrefix(text, "TAP version "):
		if top := p.levels[0]; top.points > 0 || top.planned >= 0 {
			p.endDocument()
		}
		p.seen, p.versioned = true, true
	case string(text) == "}" && depth+1 < len(p.levels) && p.levels[depth+1].parent != nil:
		p.release()
		p.closeTo(depth)
	case indent%tapIndent != 0 || (!isPoint && !isPlan):
		if hasPrefix(text, "#") && p.held.status != Failed && !p.held.brace {
			p.release() // the comment can only help to explain the next point
		}
		p.output.writeLine(text)
	case depth > maxNesting:
		return errTooDeep()
	case isPoint:
		p.point(depth, point)
	default:
		p.plan(depth, planned)
	}
	if len(p.groups) > MaxCases {
		return errTooManyCases()
	}
	return p.cases.err
}

// inYAML takes the lines of a point's diagnostics, which may look like TAP.
func (p *tapParser) inYAML(line, text []byte, indent int) bool {
	switch {
	case p.yaml < 0 && p.holding && indent > 0 && string(text) == "---":
		p.yaml = indent
	case p.yaml < 0:
		return false
	case indent == p.yaml && string(text) == "...":
		p.yaml = -1
	case indent < p.yaml && len(text) > 0:
		p.yaml = -1
		return false
	default:
		if indent == p.yaml {
			p.held.note(text)
		}
		p.output.writeLine(line[min(p.yaml, len(line)-len(text)):])
	}
	return true
}

func (p *tapParser) point(depth int, point tapPoint) {
	p.openTo(depth)
	if len(p.levels) > depth+1 && p.levels[depth+1].parent == nil {
		p.closeTo(depth + 1)
		p.subtest, p.isParent = p.pop(), true
	}
	p.closeTo(depth)
	if depth == 0 && p.levels[0].planLast { // the next of several documents
		p.holdToPlan()
	}
	p.levels[depth].points++
	p.levels[depth].highest = max(p.levels[depth].highest, point.id)
	p.held, p.holding, p.seen, p.announced = point, true, true, ""
}

func (p *tapParser) plan(depth, planned int) {
	p.openTo(depth)
	p.closeTo(depth)
	if depth == 0 && p.levels[0].planned >= 0 {
		p.endDocument() // a runner printed several documents in a row
	}
	level := &p.levels[depth]
	level.planned, level.planLast, p.seen = planned, level.points > 0, true
}

// openTo settles the held point, and opens subtests down to depth.
func (p *tapParser) openTo(depth int) {
	var parent *tapPoint
	if p.holding && p.held.brace && !p.isParent && depth >= len(p.levels) {
		held := p.held
		held.name = strings.TrimSpace(strings.TrimSuffix(held.name, "{"))
		parent, p.holding, p.announced = &held, false, held.name
	}
	p.release()
	for len(p.levels) <= depth {
		p.groups = append(p.groups, tapGroup{outer: p.levels[len(p.levels)-1].group, name: strings.TrimSpace(p.announced)})
		p.levels = append(p.levels, tapLevel{
			group: int32(len(p.groups) - 1), planned: -1, count: p.cases.count, failures: p.cases.failures, parent: parent,
		})
		parent, p.announced = nil, ""
	}
}

// closeTo ends the subtests deeper than depth.
func (p *tapParser) closeTo(depth int) {
	for len(p.levels) > depth+1 {
		if level := p.pop(); level.parent != nil {
			p.endParent(*level.parent, level)
		}
	}
}

func (p *tapParser) pop() tapLevel {
	level := p.levels[len(p.levels)-1]
	p.levels = p.levels[:len(p.levels)-1]
	if level.planned >= 0 && !level.meetsPlan() {
		p.unmet(level)
	}
	return level
}

// release turns the held point into a case.
func (p *tapParser) release() {
	switch {
	case p.isParent:
		p.endParent(p.held, p.subtest)
	case p.holding:
		p.add(p.levels[len(p.levels)-1].group, p.held)
	default:
		return
	}
	p.holding, p.isParent = false, false
	p.output.reset()
}

// endParent names a subtest. Its own point is a case only when it has no
// leaves, or fails although none of them did, as when a hook throws.
func (p *tapParser) endParent(point tapPoint, subtest tapLevel) {
	group := &p.groups[subtest.group]
	if point.name != "" {
		group.name = point.name
	}
	if p.cases.count == subtest.count || (point.status == Failed && p.cases.failures == subtest.failures) {
		point.name = group.name
		p.add(group.outer, point)
	}
}

func (p *tapParser) endDocument() {
	p.release()
	p.closeTo(0)
	p.holdToPlan()
}

// holdToPlan ends the top level. Without a plan it was cut short.
func (p *tapParser) holdToPlan() {
	if !p.levels[0].meetsPlan() {
		p.unmet(p.levels[0])
	}
	p.levels[0] = tapLevel{planned: -1}
}

func (p *tapParser) unmet(level tapLevel) {
	why := msg.T("the report ends without a plan")
	if level.planned == level.points {
		why = msg.Sprintf("test point %d is outside the plan 1..%d", level.highest, level.planned)
	} else if level.planned >= 0 {
		why = msg.Sprintf("test points planned: %d, reported: %d", level.planned, level.points)
	}
	p.output.writeLine([]byte(why))
	p.add(level.group, tapPoint{name: planCase, status: Failed})
}

func (p *tapParser) add(group int32, point tapPoint) {
	unbuilt := group == 0 && point.status == Failed && standsForFile(point.name)
	if unbuilt && isScriptFile(point.name) {
		point.file = point.name
	}
	index := p.cases.add(Case{Name: point.name, File: point.file, Duration: point.duration, Status: point.status, Unbuilt: unbuilt}, &p.output)
	if index < MaxCases {
		p.owners = append(p.owners, group)
	}
	p.output.reset()
}
