package probe

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/record"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// fate is what became of a mutant.
type fate int

const (
	untried fate = iota
	killed
	survived
	neverRun
	unviable
)

// mutant is a break of one line, and what is known of it so far.
type mutant struct {
	source.Mutant
	file *source.File
	rank int // among those of its file

	fate      fate
	passed    []scope  // the tests that did not notice it
	killers   []string // the cases that did, in the scope killedIn
	killedIn  scope
	rechecked bool // its killers have since run without it
}

// mutants breaks the changed lines one at a time.
func (l *lab) mutants(ctx context.Context) (*ledger.Mutants, error) {
	all := l.listMutants()
	err := l.markNeverRun(ctx, all)
	if err == nil && len(pending(all)) > 0 {
		err = l.hunt(ctx, all)
	}
	if err != nil && !errors.Is(err, errOutOfTime) {
		return nil, err
	}
	return l.describe(all), nil
}

// listMutants takes a mutant from each file in turn, so that a short budget is spread over them all.
func (l *lab) listMutants() []*mutant {
	// A refactoring survives being undone, so that asks something only of a change that claims new behaviour.
	addsCases := len(l.added()) > 0
	byPath := source.MutantsOf(l.change.code)
	var all []*mutant
	for i := range l.change.code {
		file := &l.change.code[i]
		for rank, m := range byPath[file.Path] {
			if m.Kind != source.Undo || addsCases {
				all = append(all, &mutant{Mutant: m, file: file, rank: rank})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *mutant) int { return a.rank - b.rank })
	return all
}

func pending(all []*mutant) []*mutant {
	return slices.DeleteFunc(slices.Clone(all), func(m *mutant) bool { return m.fate != untried })
}

// markNeverRun settles the mutants of the lines that coverage shows no test executes.
func (l *lab) markNeverRun(ctx context.Context, all []*mutant) error {
	isUncovered := func(m *mutant) bool {
		coverage := l.coverageOf(m.file.Path)
		return m.Kind != source.Undo && coverage != nil && len(coverage.Uncovered.Among([]int{m.Line})) > 0
	}
	uncovered := slices.DeleteFunc(slices.Clone(all), func(m *mutant) bool { return !isUncovered(m) })
	if err := l.widenGoCoverage(ctx, uncovered); errors.Is(err, errOutOfTime) {
		return nil // the nearest tests may still show something of these lines
	} else if err != nil {
		return err
	}
	for _, m := range uncovered {
		if isUncovered(m) {
			m.fate = neverRun
		}
	}
	return nil
}

// widenGoCoverage measures again where it matters: Go by default credits a
// package only with what its own tests execute, and not with other packages'.
func (l *lab) widenGoCoverage(ctx context.Context, uncovered []*mutant) error {
	command := l.Suite.Command
	if len(uncovered) == 0 || l.Suite.Coverage.Format != "gocover" || !strings.Contains(command, "go test ") || strings.Contains(command, "-coverpkg") {
		return nil
	}
	all, err := l.files()
	if err != nil {
		return err
	}
	var packages []string
	for _, m := range uncovered {
		dir := path.Dir(m.file.Path)
		if slices.ContainsFunc(all, func(file string) bool { return path.Dir(file) != dir && l.Suite.Tests.Match(file) }) {
			relative, _ := filepath.Rel(l.Suite.Dir, dir) // both count from the root
			packages = append(packages, "./"+relative)
		}
	}
	if len(packages) == 0 {
		return nil
	}
	t, err := l.main.run(ctx, experiment{tree: l.Head, covers: slices.Compact(slices.Sorted(slices.Values(packages)))})
	if err != nil || t.outcome.Coverage == nil {
		return err
	}
	site := record.Site{Repo: l.Repo, Root: l.main.checkout.Root, Tree: l.Head}
	wider, err := site.Coverage(record.Job{Suite: l.Suite}, t.outcome.Coverage, l.Deltas)
	if err != nil {
		return err
	}
	// A file's first listing is the one that counts.
	wider.Files = append(wider.Files, l.Run.Coverage.Files...)
	l.Run.Coverage = wider
	return nil
}

// describe turns the mutants' fates into facts.
func (l *lab) describe(all []*mutant) *ledger.Mutants {
	all = slices.Clone(all)
	slices.SortFunc(all, func(a, b *mutant) int { return cmp.Or(strings.Compare(a.file.Path, b.file.Path), a.Line-b.Line) })
	facts := &ledger.Mutants{}
	for len(all) > 0 {
		file := ledger.MutatedFile{Path: ledger.Text(all[0].file.Path)}
		lines := map[fate][]int{}
		for ; len(all) > 0 && all[0].file.Path == string(file.Path); all = all[1:] {
			m := all[0]
			lines[m.fate] = append(lines[m.fate], m.Line)
			if m.fate == survived {
				file.Survived = append(file.Survived, survivorOf(m.Mutant))
			}
		}
		file.Killed, file.NeverRun = ledger.RangesOf(lines[killed]), ledger.RangesOf(lines[neverRun])
		file.Unviable, file.Untried = ledger.RangesOf(lines[unviable]), ledger.RangesOf(lines[untried])
		// Nobody expects tests of an example, or of a script that they never start.
		isIdle := len(lines[killed]) == 0 && len(lines[neverRun]) > 0
		if l.reach[string(file.Path)] != reachForeign && (isProgram(string(file.Path)) || !isIdle) {
			facts.Files = append(facts.Files, file)
		}
	}
	return facts
}

func survivorOf(m source.Mutant) ledger.Survivor {
	if m.Kind == source.Undo {
		return ledger.Survivor{Line: m.Line}
	}
	return ledger.Survivor{Line: m.Line, From: ledger.Text(m.Was), To: ledger.Text(m.Now)}
}
