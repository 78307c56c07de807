package evidence

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/lines"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// FileVersion is one content of one path.
type FileVersion struct {
	Path string
	Blob git.ID
}

// Gap says why a run has no lines of a changed file.
type Gap int

// Under the first two gaps, the lines that seem to be code count as uncovered.
// Under the others nothing is known of them.
const (
	Omitted    Gap = iota + 1 // the report does not mention the file
	Unrecorded                // the run's base already had this version, so the run kept no lines of it
	Truncated                 // the run had no room for them
	TooLarge                  // the file is larger than MaxSource
	Summarised                // the report's format has only totals
)

// Lines is what one suite's run says of the changed lines of one file.
type Lines struct {
	FileVersion
	result.Lines
	Suite    string
	Gap      Gap   // zero if the run has the file's lines
	Markers  []int // changed lines that tell the coverage tool to ignore code
	Unlisted []int // changed code in a file that the report lists with no lines
}

// changedLines sets the coverage of a suite's runs against the lines that the diff adds or alters.
func (e *Evidence) changedLines(suite *Suite) []Lines {
	var all []Lines
	for _, run := range suite.Runs() {
		if run.Coverage != nil && len(run.View.Bases) > 0 {
			all = append(all, e.measure(suite.Suite, run)...)
		}
	}
	return all
}

// measure sets one run's coverage against each input of the suite that its view changes.
func (e *Evidence) measure(suite *config.Suite, run *Run) []Lines {
	reported, tested := linesByVersion(*run), versionsOf(run.Tested)
	earlier := sync.OnceValue(func() map[FileVersion]ledger.FileCoverage {
		return linesByVersion(slices.Concat(e.Records(suite.Name)...)...)
	})
	deltas := e.Diff(run.View.Bases[0].Tree, run.View.Tree)
	origins := newOrigins(deltas, e.Source)
	var files []Lines
	for _, d := range deltas {
		if !d.New.IsRegular() || !e.IsInput(suite, d.Path) || e.isTestCode(d.Path) {
			continue
		}
		own := Lines{FileVersion: FileVersion{d.Path, d.New.ID}, Suite: suite.Name}
		file, ok := reported[own.FileVersion]
		_, wasChanged := tested[d.Path]
		switch {
		case ok:
		case suite.Coverage != nil && !result.ListsLines(suite.Coverage.Format):
			own.Gap = Summarised
		case run.Coverage.Truncated:
			own.Gap = Truncated
		case wasChanged || run.Tested.Truncated:
			own.Gap = Omitted
		default:
			// A branch stacked on another is run from that one, whose own runs have its lines.
			file, ok = earlier()[own.FileVersion]
			if !ok {
				own.Gap = Unrecorded
			}
		}
		if !ok && !e.shouldReport(suite, run.Coverage, d.Path) {
			continue
		}
		text, whole := e.Read(d.New, MaxSource)
		if !whole {
			// Which lines changed does not matter if every line is covered.
			if file.Covered == "" || file.Uncovered != "" {
				own.Gap = TooLarge
			}
			files = append(files, own)
		} else if changed := changedIn(e.Source(origins.of(d)), text); len(changed) > 0 {
			own.fill(file, text, changed)
			files = append(files, own)
		}
	}
	return files
}

// fill sorts the changed lines of a file by what the run kept of it.
func (l *Lines) fill(kept ledger.FileCoverage, text []byte, changed []int) {
	every := make([]int, changed[len(changed)-1])
	for i := range every {
		every[i] = i + 1
	}
	listed := result.Lines{Covered: kept.Covered.Among(every), Uncovered: kept.Uncovered.Among(every)}
	switch {
	case l.Gap == Omitted || l.Gap == Unrecorded:
		listed.Uncovered = result.CoverableLines(l.Path, text)
	case l.Gap == 0 && kept.Covered == "" && kept.Uncovered == "":
		l.Unlisted = ledger.RangesOf(result.CoverableLines(l.Path, text)).Among(changed)
	}
	l.Lines = listed.Among(changed, l.Path, text)
	l.Markers = result.Exclusions(changed, text)
}

// linesByVersion gathers the lines that some runs kept. The first run to have a version decides.
func linesByVersion(runs ...Run) map[FileVersion]ledger.FileCoverage {
	kept := map[FileVersion]ledger.FileCoverage{}
	for _, run := range slices.Backward(runs) {
		if run.Coverage != nil {
			for _, file := range run.Coverage.Files {
				kept[FileVersion{string(file.Path), file.Blob}] = file
			}
		}
	}
	return kept
}

// isTestCode reports whether a file's lines are tests, not what they test. Rust
// keeps tests inside its sources, so a suite's claim does not make one a test.
func (e *Evidence) isTestCode(path string) bool {
	return source.LooksLikeTest(path) || (e.Catalog.IsTest(path) && result.Language(path) != "rust")
}

// shouldReport reports whether a suite's coverage report is wrong to omit a file.
func (e *Evidence) shouldReport(suite *config.Suite, coverage *ledger.Coverage, path string) bool {
	language := result.Language(path)
	// An empty report does not say what it measures, and excuses nothing.
	if language == "" || (coverage.Total > 0 && !slices.Contains(coverage.Languages, language)) {
		return false
	}
	inside := func(suite *config.Suite) bool { return strings.HasPrefix(path, suite.Dir+"/") }
	return suite.Dir == "." || inside(suite) || !slices.ContainsFunc(e.Claimants, inside)
}

func changedIn(before, after []byte) []int {
	var changed []int
	for _, hunk := range lines.Diff(lines.Split(before), lines.Split(after)) {
		for i := range hunk.NewLines {
			changed = append(changed, hunk.NewStart+i)
		}
	}
	return changed
}
