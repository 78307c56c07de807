package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/lines"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// These keep the page of a huge change small, and quick to write and to open.
const (
	mostFiles       = 300
	mostRows        = 6000    // besides those around a remark
	mostRowsInFile  = 1500    // likewise
	mostRowsOpen    = 600     // after these, a file with no remark starts folded
	mostCode        = 360_000 // bytes in those rows, which escaping may multiply by five
	mostRemarks     = 150
	longestCodeLine = 300
	contextLines    = 3
)

// diff is the change, with what is known of each line.
type diff struct {
	Files   []*fileDiff
	Legend  []legendEntry // none if nothing is known of any line
	LeftOut string

	states  map[spot]finding.LineState
	remarks map[string]map[int][]remark // by path and line; line 0 is the whole file
	anchors map[spot]string             // of the files, at line 0, and of the lines with a remark
	rows    int
	code    int
}

type legendEntry struct {
	Tag     tag
	Meaning string
}

type fileDiff struct {
	Anchor, Path, Size string
	Tags               []tag
	Open               bool
	Rows               []diffRow
}

// diffRow is a gap, a remark, or else a line.
type diffRow struct {
	Gap    string
	Remark *remark

	Class, Anchor, Old, New, Code string
	Mark                          *mark
}

type remark struct {
	Tag     tag
	Message rich
}

// mark shows a line's state by a sign and a word, so that it needs no colour.
type mark struct{ Sign, Word, tone string }

func marks() map[finding.LineState]*mark {
	return map[finding.LineState]*mark{
		finding.LineHeld:     {"●", msg.T("held"), good},
		finding.LineExecuted: {"◐", msg.T("executed"), warn},
		finding.LineNeverRun: {"○", msg.T("never run"), bad},
	}
}

func newDiff(v *finding.Verdict, d details) *diff {
	out := &diff{states: lineStates(v, d), remarks: remarks(v, d.files), anchors: map[spot]string{}}
	if len(out.states) > 0 {
		entry := func(state finding.LineState, meaning string) legendEntry {
			m := marks()[state]
			return legendEntry{tag{m.tone, m.Sign + " " + m.Word}, meaning}
		}
		out.Legend = []legendEntry{
			entry(finding.LineHeld, msg.T("a test fails when this line is broken")),
			entry(finding.LineExecuted, msg.T("it runs, and no test is known to hold it")),
			entry(finding.LineNeverRun, msg.T("no test reaches it")),
		}
	}
	// What has remarks gets room first, and our own lists get it last.
	rank := func(file changedFile) int {
		switch {
		case out.remarks[file.path] != nil:
			return 0
		case strings.HasPrefix(file.path, config.Dir+"/"):
			return 2
		}
		return 1
	}
	files := slices.Clone(d.files)
	slices.SortStableFunc(files, func(a, b changedFile) int { return rank(a) - rank(b) })
	for i, file := range files {
		if i >= mostFiles || (out.isFull() && out.remarks[file.path] == nil) {
			out.LeftOut = leftOutFiles(files[i:])
			break
		}
		out.add(file)
	}
	return out
}

func leftOutFiles(files []changedFile) string {
	var paths []string
	for _, file := range files {
		paths = append(paths, shown(file.path))
	}
	return msg.Sprintf("Left out to keep this page small: %s.", msg.List(paths, 5))
}

// lineStates returns the best that any suite's coverage or probes say of each changed line.
func lineStates(v *finding.Verdict, d details) map[spot]finding.LineState {
	states := map[spot]finding.LineState{}
	maps.Copy(states, d.coverage)
	order := []finding.LineState{finding.LineNeverRun, finding.LineExecuted, finding.LineHeld}
	for _, probes := range v.Probes {
		for _, line := range probes.Lines {
			if at := (spot{line.Path, line.Line}); slices.Index(order, line.State) > slices.Index(order, states[at]) {
				states[at] = line.State
			}
		}
	}
	return states
}

// remarks places the reviewer's lines, and then the findings, in the diff's files.
func remarks(v *finding.Verdict, files []changedFile) map[string]map[int][]remark {
	inDiff := map[string]bool{}
	for _, file := range files {
		inDiff[file.path] = true
	}
	placed, count := map[string]map[int][]remark{}, 0
	add := func(path string, line int, label tag, message string) {
		if !inDiff[path] || count >= mostRemarks {
			return
		}
		if placed[path] == nil {
			placed[path] = map[int][]remark{}
		}
		placed[path][line] = append(placed[path][line], remark{label, richText(message)})
		count++
	}
	for _, p := range v.Review {
		add(p.Path, p.Line, tag{levelOf(p.Severity).tone, topicName(p.Topic)}, p.Message)
	}
	for _, f := range gravestFirst(v.All()) {
		repeated := slices.ContainsFunc(v.Review, func(p finding.Pointer) bool {
			return p.Message == f.Message && p.Path == f.Path && (f.Line == 0 || p.Line == f.Line)
		})
		// The page lists the cases that came and went, and a note on a whole file is not about its edit.
		if !repeated && !config.IsCaseList(f.Path) && (f.Line > 0 || f.Severity != finding.Note) {
			add(f.Path, f.Line, severityTag(f.Severity), f.Message)
		}
	}
	return placed
}

func (d *diff) isFull() bool { return d.rows >= mostRows || d.code >= mostCode }

// link leads to a line of the diff, or else to its file, if the page shows either.
func (d *diff) link(path string, line int) link {
	anchor, found := d.anchors[spot{path, line}]
	if !found {
		anchor = d.anchors[spot{path, 0}]
	}
	return link{anchor, shown(place(finding.Finding{Path: path, Line: line}))}
}

func (d *diff) add(file changedFile) {
	remarks := d.remarks[file.path]
	f := &fileDiff{Anchor: fmt.Sprint("f", len(d.Files)), Path: shown(file.path), Tags: fileTags(file)}
	f.Open = remarks != nil || (d.rows < mostRowsOpen && !file.deleted && file.movedFrom == "" && !config.IsCaseList(file.path))
	d.Files, d.anchors[spot{file.path, 0}] = append(d.Files, f), f.Anchor

	before, after, isText := file.read()
	var all []line
	if isText {
		all = unify(lines.Split(before), lines.Split(after))
	}
	// A remark on no line of the file comes first.
	for _, number := range slices.Sorted(maps.Keys(remarks)) {
		if !slices.ContainsFunc(all, func(l line) bool { return l.new == number && number > 0 }) {
			f.addRemarks(remarks[number])
		}
	}
	switch {
	case !isText:
		f.Rows = append(f.Rows, diffRow{Gap: msg.T("This is not text, or is too large to show.")})
	case !slices.ContainsFunc(all, line.changed) && len(remarks) == 0:
		f.Rows = append(f.Rows, diffRow{Gap: msg.T("No line changed.")})
	default:
		d.addLines(f, file.path, all)
	}
}

func fileTags(file changedFile) []tag {
	var tags []tag
	switch {
	case file.added:
		tags = append(tags, tag{info, msg.T("new")})
	case file.deleted:
		tags = append(tags, tag{warn, msg.T("deleted")})
	case file.movedFrom != "":
		tags = append(tags, tag{info, msg.T("moved")})
	}
	if file.test {
		tags = append(tags, tag{info, msg.T("test")})
	}
	return tags
}

func (f *fileDiff) addRemarks(remarks []remark) {
	for i := range remarks {
		f.Rows = append(f.Rows, diffRow{Remark: &remarks[i]})
	}
}

// addLines shows the changed lines while there is room, and those with a remark in any case.
func (d *diff) addLines(f *fileDiff, path string, all []line) {
	remarks, marks := d.remarks[path], marks()
	nearChange := near(all, line.changed)
	nearRemark := near(all, func(l line) bool { return l.new > 0 && remarks[l.new] != nil })
	var skipped gap
	added, removed := 0, 0
	for i, l := range all {
		if l.old == 0 {
			added++
		} else if l.new == 0 {
			removed++
		}
		if hasRoom := !d.isFull() && len(f.Rows) < mostRowsInFile; !nearRemark[i] && (!nearChange[i] || !hasRoom) {
			skipped.add(l)
			continue
		}
		f.Rows, skipped = append(f.Rows, skipped.rows()...), gap{}
		row := l.row()
		if m := marks[d.states[spot{path, l.new}]]; m != nil && l.old == 0 {
			row.Mark, row.Class = m, row.Class+" "+m.tone
		}
		var here []remark
		if l.new > 0 && remarks[l.new] != nil {
			here, row.Anchor = remarks[l.new], fmt.Sprint(f.Anchor, "-", l.new)
			d.anchors[spot{path, l.new}] = row.Anchor
		}
		f.Rows = append(f.Rows, row)
		f.addRemarks(here)
		d.rows, d.code = d.rows+1, d.code+len(row.Code)
	}
	if skipped.changed > 0 {
		f.Rows = append(f.Rows, skipped.rows()...)
	}
	f.Size = fmt.Sprintf("+%d −%d", added, removed)
}
