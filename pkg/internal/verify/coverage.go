package verify

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/verify/integrity"
)

// fileLines is what one suite's run says of the changed lines of one file.
type fileLines struct {
	suite              string
	path               string
	blob               git.ID
	omitted            bool // the report does not mention the file
	covered, uncovered []int
}

// measureChangedLines sets each run's coverage against the lines that the diff adds or alters.
func (j *judge) measureChangedLines() []fileLines {
	var all []fileLines
	for _, suite := range j.required {
		e := j.evidence[suite.Name]
		var own []fileLines
		for _, m := range e.matches {
			if m.Coverage != nil && len(m.view.bases) > 0 {
				own = append(own, j.measure(suite, m)...)
				ratio := tally(mergeLines(own))
				e.summary.ChangedCoverage = &ratio
			}
		}
		all = append(all, own...)
	}
	return all
}

func (j *judge) measure(suite *config.Suite, m *match) []fileLines {
	reported := make(map[string]ledger.FileCoverage, len(m.Coverage.Files))
	for _, file := range m.Coverage.Files {
		reported[string(file.Path)] = file
	}
	deltas := j.diff(m.view.bases[0].Tree, m.view.tree)
	moved := movedFrom(deltas)
	var files []fileLines
	for _, d := range deltas {
		file, ok := reported[d.Path]
		ok = ok && file.Blob == d.New.ID
		if !d.New.IsRegular() || !ok && !slices.Contains(m.Coverage.Languages, result.Language(d.Path)) ||
			!j.isInput(suite, d.Path) || j.Catalog.IsTest(d.Path) || integrity.LooksLikeTest(d.Path) {
			continue
		}
		source := j.source(d.New)
		changed := changedLines(j.source(cmp.Or(d.Old, moved(d))), source)
		if !ok {
			file = ledger.FileCoverage{Uncovered: ledger.RangesOf(result.CoverableLines(d.Path, source))}
		}
		files = append(files, fileLines{suite.Name, d.Path, d.New.ID, !ok, file.Covered.Among(changed), file.Uncovered.Among(changed)})
	}
	return files
}

// movedFrom returns a function that finds the deleted file that an added one
// came from, by its content or its name: moving a file alters no line.
func movedFrom(deltas []git.Delta) func(git.Delta) git.File {
	byBlob, byName := map[git.ID]git.File{}, map[string]git.File{}
	for _, d := range deltas {
		if !d.New.Exists() {
			byBlob[d.Old.ID], byName[path.Base(d.Path)] = d.Old, d.Old
		}
	}
	return func(d git.Delta) git.File { return cmp.Or(byBlob[d.New.ID], byName[path.Base(d.Path)]) }
}

func changedLines(before, after []byte) []int {
	var lines []int
	for _, hunk := range git.DiffLines(git.SplitLines(before), git.SplitLines(after)) {
		for i := range hunk.NewLines {
			lines = append(lines, hunk.NewStart+i)
		}
	}
	return lines
}

// mergeLines unites the suites' word on each file: a line is covered if any covers it.
func mergeLines(files []fileLines) []fileLines {
	merged := map[string]fileLines{}
	for _, file := range files {
		key := file.path + "\x00" + string(file.blob)
		switch other, ok := merged[key]; {
		case ok && file.omitted:
			continue
		case ok && !other.omitted:
			file.covered = union(file.covered, other.covered)
			file.uncovered = slices.DeleteFunc(union(file.uncovered, other.uncovered), func(line int) bool {
				_, covered := slices.BinarySearch(file.covered, line)
				return covered
			})
		}
		merged[key] = file
	}
	return slices.SortedFunc(maps.Values(merged), func(a, b fileLines) int {
		return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.blob, b.blob))
	})
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func tally(files []fileLines) (ratio finding.Ratio) {
	for _, file := range files {
		ratio.Covered += len(file.covered)
		ratio.Total += len(file.covered) + len(file.uncovered)
	}
	return ratio
}

// checkChangedCoverage reports each file with uncovered changed lines, if together they are too many.
func (j *judge) checkChangedCoverage(s *subject, level config.Level, lines []fileLines) {
	files := mergeLines(lines)
	ratio := tally(files)
	j.checked.changedCoverage = j.checked.changedCoverage || ratio.Total > 0
	if !below(ratio, level.ChangedCoverage) {
		return
	}
	for _, file := range files {
		if len(file.uncovered) == 0 {
			continue
		}
		where := file.path + ":" + msg.List(strings.Split(string(ledger.RangesOf(file.uncovered)), ","), 20)
		f := finding.Finding{
			Code: finding.CoverageBelow, Path: file.path, Line: file.uncovered[0], Subject: "changed_coverage",
			Message: msg.Sprintf("no test runs %s; %g%% of the changed lines are covered (%d of %d), and the policy asks for %g%%",
				where, shown(ratio), ratio.Covered, ratio.Total, level.ChangedCoverage),
			Fix: msg.T("add tests, then `git tenon run`"),
		}
		if file.omitted {
			f.Fix = msg.T("the coverage report omits this file: add a test that loads it, then `git tenon run`")
		}
		s.report(f)
	}
}
