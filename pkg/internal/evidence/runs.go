package evidence

import (
	"errors"
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// Origin says where a run came from. A later one outranks an earlier one.
type Origin int

// The caller vouches for the last two.
const (
	InChain Origin = iota
	InNotes
	Given // a statement of --with
	Made  // just now
)

// Run is what one suite did on one tree.
type Run struct {
	*ledger.SuiteRun
	Tested *ledger.Tested
	Origin Origin
	Entry  *ledger.Entry // nil for a run just made
	Owned  bool          // not by a stranger to its Change
	Shards int           // how many were joined into it
	Parts  []*Run        // those shards

	// These are set on a run that counts, and List also on one that brings its own.
	View *View
	List result.CaseList

	borrows bool // List is another environment's, less what this one lost
}

// Vouched reports whether the run is the caller's own word.
func (r *Run) Vouched() bool { return r.Origin >= Given }

// BringsList reports whether the run's cases are judged in place of the committed list.
func (r *Run) BringsList() bool { return r.Vouched() || r.Shards > 0 || r.borrows }

// Drift says how the inputs of a tested tree differ from a view's. It is zero if they do not.
type Drift struct {
	Files   []string // the inputs that differ
	Unknown bool     // the trees differ, but the record cannot say where
}

func (d Drift) none() bool { return len(d.Files) == 0 && !d.Unknown }

// Records returns the recorded runs of a suite, chain by chain and then from the
// notes, each list newest first. A run in any Change that is not abandoned serves them all.
func (e *Evidence) Records(suite string) [][]Run {
	var all [][]Run
	for _, change := range e.Changes {
		if change.Abandoned() {
			continue
		}
		for _, chain := range change.Chains {
			var runs []Run
			for _, entry := range slices.Backward(chain.Entries) {
				if run, ok := entry.Body.(*ledger.Run); ok && run.Suite(suite) != nil {
					owned := change.Start != nil && change.Start.Owner == entry.User
					runs = append(runs, Run{SuiteRun: run.Suite(suite), Tested: &run.Tested, Entry: entry, Owned: owned})
				}
			}
			if len(runs) > 0 {
				all = append(all, runs)
			}
		}
	}
	if filed := runsIn(e.Filed, suite, InNotes); len(filed) > 0 {
		all = append(all, filed)
	}
	return all
}

// runsIn returns the runs of a suite in some statements, newest first.
func runsIn(statements []*ledger.Statement, suite string, origin Origin) (runs []Run) {
	for _, s := range slices.Backward(statements) {
		if body := s.Run(); body != nil && body.Suite(suite) != nil {
			runs = append(runs, Run{SuiteRun: body.Suite(suite), Tested: &body.Tested, Origin: origin, Entry: s.Entry, Owned: true, List: s.Cases[suite]})
		}
	}
	slices.SortStableFunc(runs, byPrecedence)
	return runs
}

// vouchedFor returns the caller's runs of a suite, the one that outranks the others first.
func (e *Evidence) vouchedFor(suite string) (runs []Run) {
	for i, facts := range e.Made {
		if facts.Run.Name == suite {
			runs = append(runs, Run{SuiteRun: &e.Made[i].Run, Tested: &e.Made[i].Tested, Origin: Made, Owned: true, List: facts.Cases})
		}
	}
	// The caller vouches for every job, so a later pass does not take back a failure.
	given := runsIn(e.With, suite, Given)
	for _, failed := range []bool{true, false} {
		for _, run := range given {
			if run.HasFailed() == failed {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

// byPrecedence puts owners' records before others', and newer before older.
func byPrecedence(a, b Run) int {
	switch {
	case a.Owned && !b.Owned:
		return -1
	case b.Owned && !a.Owned:
		return 1
	}
	return b.Entry.At.Compare(a.Entry.At)
}

// newestOn returns the record of the whole suite that counts for a view, or nil.
// Only each chain's newest run on a tree that fits accepts may count,
// so that putting an old case list back cannot bring back an old result.
func (l *loader) newestOn(v *View, suite *config.Suite, env string, fits func(*ledger.Tested) bool) *Run {
	var fresh []Run
	list := l.CaseList(v.Tree, suite.Name)
	definition, digest := suite.Digest(), list.Digest()
	records := l.Records(suite.Name)
	// Environments share the one list, which only the last of them can have written.
	wroteList := func(r Run) bool {
		return r.Env != env && r.Cases == digest && r.Definition == definition && fits(r.Tested)
	}
	for _, runs := range records {
		at := slices.IndexFunc(runs, func(r Run) bool {
			return r.Env == env && r.Shard.IsZero() && r.Definition == definition && fits(r.Tested)
		})
		if at >= 0 && (runs[at].Cases == digest || runs[at].Cases == "" || (env != "" && slices.ContainsFunc(slices.Concat(records...), wroteList))) {
			fresh = append(fresh, runs[at])
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	// Of two runs at one instant, the later Change's counts.
	slices.Reverse(fresh)
	run := slices.MinFunc(fresh, byPrecedence)
	run.View, run.List = v, list
	if run.Cases != digest && run.OnBase != nil && len(run.OnBase.Lost) > 0 {
		// The environment that wrote the list may have kept, unseen, what this one has lost.
		run.borrows = true
		run.List = slices.DeleteFunc(slices.Clone(list), func(c result.ListedCase) bool { return slices.Contains(run.OnBase.Lost, c.ID) })
	}
	return &run
}

// freshIn returns the record that was made on a view's inputs, or nil.
func (l *loader) freshIn(v *View, suite *config.Suite, env string) *Run {
	return l.newestOn(v, suite, env, func(tested *ledger.Tested) bool { return l.drift(v, suite, tested).none() })
}

// drift names the inputs of a suite that differ between a tested tree and a
// view. Both are known by their difference from the run's base, so this takes
// one diff and no walk.
func (l *loader) drift(v *View, suite *config.Suite, tested *ledger.Tested) Drift {
	if tested.Candidate == v.Candidate {
		return Drift{}
	}
	base, err := l.repo.Commit(tested.Base)
	if errors.Is(err, git.ErrNotFound) || l.failed(err) || tested.Truncated {
		return Drift{Unknown: true}
	}
	then := versionsOf(tested)
	var differ []string
	for _, d := range l.Diff(base.Tree, v.Tree) {
		if version, ok := then[d.Path]; !ok || version != ledger.VersionOf(d.New) {
			differ = append(differ, d.Path)
		}
		delete(then, d.Path)
	}
	differ = slices.AppendSeq(differ, maps.Keys(then))
	differ = slices.DeleteFunc(differ, func(path string) bool { return !l.IsInput(suite, path) })
	slices.Sort(differ)
	return Drift{Files: differ}
}

// versionsOf returns the files in which a tested tree differed from its base.
func versionsOf(tested *ledger.Tested) map[string]ledger.Version {
	versions := make(map[string]ledger.Version, len(tested.Files))
	for _, file := range tested.Files {
		versions[string(file.Path)] = file.Version
	}
	return versions
}

// affecting returns the paths by which a view's diff calls for a run of a suite.
func (e *Evidence) affecting(v *View, suite *config.Suite) []string {
	changed := Paths(v.Deltas, func(d git.Delta) bool { return e.IsInput(suite, d.Path) })
	if len(v.Bases) == 0 || slices.ContainsFunc(v.Bases, func(base Base) bool { return !Defines(base.Catalog, suite) }) {
		changed = append(changed, config.CatalogPath)
	}
	path := config.CasesPath(suite.Name)
	if slices.ContainsFunc(v.Bases, func(base Base) bool {
		return e.Lookup(base.Tree, path) != e.Lookup(v.Tree, path) && !slices.Equal(e.CaseList(base.Tree, suite.Name), e.CaseList(v.Tree, suite.Name))
	}) {
		changed = append(changed, path)
	}
	return changed
}

// Defines reports whether a catalog, which may be nil, has a suite with this very definition.
func Defines(c *config.Catalog, suite *config.Suite) bool {
	return c != nil && c.Suite(suite.Name) != nil && c.Suite(suite.Name).Digest() == suite.Digest()
}

// TouchesInputs reports whether a view's diff changes an input of a suite.
func (e *Evidence) TouchesInputs(v *View, suite *config.Suite) bool {
	return slices.ContainsFunc(v.Deltas, func(d git.Delta) bool { return e.IsInput(suite, d.Path) })
}
