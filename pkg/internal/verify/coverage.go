package verify

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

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
	unrecorded         bool // the run's base already had this version, so the run kept no lines of it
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
	reported := linesByVersion(m.record)
	earlier := sync.OnceValue(func() map[fileVersion]ledger.FileCoverage {
		return linesByVersion(slices.Concat(j.records(suite.Name)...)...)
	})
	tested := make(map[string]bool, len(m.tested.Files))
	for _, file := range m.tested.Files {
		tested[string(file.Path)] = true
	}
	deltas := j.diff(m.view.bases[0].Tree, m.view.tree)
	origins := newOrigins(deltas, j.source)
	var files []fileLines
	for _, d := range deltas {
		if !d.New.IsRegular() || !j.isInput(suite, d.Path) || j.isTestCode(d.Path) {
			continue
		}
		file, ok := reported[fileVersion{d.Path, d.New.ID}]
		// A branch stacked on another is run from that one, whose own runs have its lines.
		unrecorded := !ok && !tested[d.Path] && !m.tested.Truncated
		if unrecorded {
			file, ok = earlier()[fileVersion{d.Path, d.New.ID}]
		}
		if !ok && !j.shouldReport(suite, m.Coverage, d.Path) {
			continue
		}
		source := j.source(d.New)
		changed := changedLines(j.source(origins.of(d)), source)
		if !ok {
			file = ledger.FileCoverage{Uncovered: ledger.RangesOf(result.CoverableLines(d.Path, source))}
		}
		files = append(files, fileLines{
			suite: suite.Name, path: d.Path, blob: d.New.ID, omitted: !ok, unrecorded: unrecorded && !ok,
			covered: file.Covered.Among(changed), uncovered: file.Uncovered.Among(changed),
		})
	}
	return files
}

type fileVersion struct {
	path string
	blob git.ID
}

// linesByVersion gathers the lines that some runs kept. The first run to have a version decides.
func linesByVersion(runs ...record) map[fileVersion]ledger.FileCoverage {
	lines := map[fileVersion]ledger.FileCoverage{}
	for _, run := range slices.Backward(runs) {
		if run.Coverage != nil {
			for _, file := range run.Coverage.Files {
				lines[fileVersion{string(file.Path), file.Blob}] = file
			}
		}
	}
	return lines
}

// isTestCode reports whether a file's lines are tests, not what they test. Rust
// keeps tests inside its sources, so a suite's claim does not make one a test.
func (j *judge) isTestCode(path string) bool {
	return integrity.LooksLikeTest(path) || j.Catalog.IsTest(path) && result.Language(path) != "rust"
}

// shouldReport reports whether a suite's coverage report is wrong to omit a file.
func (j *judge) shouldReport(suite *config.Suite, coverage *ledger.Coverage, path string) bool {
	language := result.Language(path)
	// An empty report does not say what it measures, and excuses nothing.
	if language == "" || coverage.Total > 0 && !slices.Contains(coverage.Languages, language) {
		return false
	}
	inside := func(suite *config.Suite) bool { return strings.HasPrefix(path, suite.Dir+"/") }
	return suite.Dir == "." || inside(suite) || !slices.ContainsFunc(j.claimants, inside)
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
	merged := map[fileVersion]fileLines{}
	for _, file := range files {
		key := fileVersion{file.path, file.blob}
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
				where, ratio.Percent(), ratio.Covered, ratio.Total, level.ChangedCoverage),
			Fix: msg.T("add tests, then `git tenon run`"),
		}
		if file.unrecorded {
			f.Message = msg.Sprintf("suite %s ran from another base, so its record has no coverage of %s", file.suite, where)
			f.Fix = msg.T("name this base with `git config tenon.base REF`, then `git tenon run --force`")
		} else if file.omitted {
			f.Fix = msg.T("the coverage report omits this file: add a test that loads it, then `git tenon run`")
		}
		s.report(f)
	}
}
