package evidence

import (
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// ProbeRule is what the strictest level in force asks of a suite's probes.
type ProbeRule struct {
	Asked, Blocks bool
	Budget        time.Duration // 0 for the default
}

// ProbeRule returns the rule for a suite.
func (e *Evidence) ProbeRule(suite string) ProbeRule {
	var rule ProbeRule
	for _, level := range e.Levels() {
		blocks := level.Probe == config.ProbeBlock
		if (blocks || level.Probe == config.ProbeNotice) && Requires(level, suite) {
			rule = ProbeRule{Asked: true, Blocks: rule.Blocks || blocks, Budget: max(rule.Budget, level.ProbeBudget)}
		}
	}
	return rule
}

// IsPaidBy reports whether some probes had the budget that the rule gives them.
func (r ProbeRule) IsPaidBy(facts *ledger.Probes) bool {
	budget := r.Budget
	if budget == 0 {
		budget = config.DefaultProbeBudget(time.Duration(facts.SuiteMS) * time.Millisecond)
	}
	return facts.BudgetMS >= budget.Milliseconds()
}

// InputDeltas returns the inputs of a suite that a view changes since its first merge-base.
func (e *Evidence) InputDeltas(v *View, suite *config.Suite) []git.Delta {
	if len(v.Bases) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Diff(v.Bases[0].Tree, v.Tree)), func(d git.Delta) bool { return !e.IsInput(suite, d.Path) })
}

// IsProbeable reports whether the probes have anything to ask of a run: it passed,
// known failures aside, on a change to how the code behaves.
func (e *Evidence) IsProbeable(suite *config.Suite, run *Run) bool {
	passed := *run.SuiteRun
	isKnown := func(id string) bool { return e.KnownFailure(suite.Name, id) != nil }
	if len(run.Failed) > 0 && !slices.ContainsFunc(run.Failed, func(id string) bool { return !isKnown(id) }) {
		passed.ExitCode, passed.Totals.Failed = 0, 0
	}
	return passed.Clean() && !e.Adopting && e.changesCode(run.View, suite)
}

func (e *Evidence) changesCode(v *View, suite *config.Suite) bool {
	return slices.ContainsFunc(e.InputDeltas(v, suite), func(d git.Delta) bool {
		if e.Catalog.IsTestSide(d.Path) {
			return false
		}
		isLink := d.New.Exists() && !d.New.IsRegular()
		return isLink || source.ChangesCode(d.Path, e.Source(d.Old), e.Source(d.New))
	})
}

// Probing is the fresh probes of a suite on one view.
type Probing struct {
	View  *View
	Facts []*ledger.Probes // in rising precedence
}

// probings finds the probes of each view on which a suite has a run that counts.
func (l *loader) probings(suite *Suite) []Probing {
	var all []Probing
	for _, run := range suite.Runs() {
		if len(run.View.Bases) > 0 && !slices.ContainsFunc(all, func(p Probing) bool { return p.View == run.View }) {
			all = append(all, Probing{run.View, l.probesOn(run.View, suite.Name, run.Definition)})
		}
	}
	return all
}

// probesOn holds probes to the rule of runs, and also to their base, since they compare two trees.
func (l *loader) probesOn(v *View, name, definition string) []*ledger.Probes {
	suite := l.Catalog.Suite(name)
	var fresh []*ledger.Probes
	var change string
	consider := func(all []ledger.Probes, tested *ledger.Tested) {
		for i, facts := range all {
			if facts.Suite != name || facts.Definition != definition {
				continue
			}
			if change == "" {
				change = ledger.ChangeDigest(l.InputDeltas(v, suite))
			}
			if facts.Change == change && (tested == nil || l.drift(v, suite, tested).none()) {
				fresh = append(fresh, &all[i])
			}
		}
	}
	// Probes that the verifier has repeated stand alone, even if they proved nothing.
	isRepeated := l.Options.Run == RunAll && slices.ContainsFunc(l.MadeProbes, func(facts ledger.Probes) bool { return facts.Suite == name })
	if !isRepeated {
		for _, run := range l.probedRuns() {
			consider(run.Probes, &run.Tested)
		}
	}
	consider(l.MadeProbes, nil)
	return fresh
}

// probedRuns returns the recorded runs that hold probes, oldest first, and then those that the caller brings.
func (l *loader) probedRuns() []*ledger.Run {
	var entries []*ledger.Entry
	for _, change := range l.Changes {
		if !change.Abandoned() {
			entries = append(entries, change.Entries()...)
		}
	}
	entries = append(entries, entriesOf(l.Filed)...)
	slices.SortStableFunc(entries, func(a, b *ledger.Entry) int { return a.At.Compare(b.At) })
	entries = append(entries, entriesOf(l.With)...)
	var runs []*ledger.Run
	for _, entry := range entries {
		if run, isRun := entry.Body.(*ledger.Run); isRun && len(run.Probes) > 0 {
			runs = append(runs, run)
		}
	}
	return runs
}
