package evidence

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// Suite is what is known of one suite that is judged.
type Suite struct {
	*config.Suite
	Standings []Standing      // one for each environment
	List      result.CaseList // head's cases: as the verifier saw them, or else as committed
	Affected  []string        // the paths by which the diff calls for a run
	Probings  []Probing
	Lines     []Lines // what its runs say of the changed lines
}

// Footing says what a suite's evidence rests on.
type Footing int

// Lenient and those after it have runs that count.
const (
	Unaffected Footing = iota // the diff calls for no run
	NotRun
	Stale   // no run was made on these inputs
	Lenient // none was, but --candidate lets the newest one count
	OnSides // head is a test merge, and each side has a run
	Rebased // under --landed, head is the change that a run saw, on a newer base
	Exact
)

// Standing is where a suite's evidence stands in one environment.
type Standing struct {
	Env      string // "" if it has no name
	Required bool   // by that name
	Footing  Footing
	Runs     []*Run   // those that count: one, or one for each side of a merge
	Partial  *Partial // for NotRun, if some shards did run
	Record   *Run     // the fresh record that the caller's run is held to
	Failure  *Run     // another run that failed on the inputs of a clean one

	// For Stale and Lenient: the likeliest run, and what parts it from the tree that lacks one.
	Last      *Run
	Redefined bool
	Drift     Drift // also of a run just made, whose inputs an earlier suite may have rewritten
}

// Runs returns every run that counts for the suite.
func (s *Suite) Runs() []*Run {
	var runs []*Run
	for _, standing := range s.Standings {
		runs = append(runs, standing.Runs...)
	}
	return runs
}

// Rests reports whether the suite's evidence has one of some footings anywhere.
func (s *Suite) Rests(on ...Footing) bool {
	return slices.ContainsFunc(s.Standings, func(standing Standing) bool { return slices.Contains(on, standing.Footing) })
}

// Suite returns a suite that is judged, or nil.
func (e *Evidence) Suite(name string) *Suite {
	for _, suite := range e.Suites {
		if suite.Name == name {
			return suite
		}
	}
	return nil
}

// Fresh returns the recorded run of a judged suite that counts for head itself, or nil.
func (e *Evidence) Fresh(name string) *Run {
	if suite := e.Suite(name); suite != nil {
		for _, standing := range suite.Standings {
			if standing.Footing == Exact && !standing.Runs[0].Vouched() {
				return standing.Runs[0]
			}
		}
	}
	return nil
}

func (l *loader) loadSuites() {
	if l.Catalog == nil {
		return
	}
	judged := slices.Clone(l.Claimants)
	for _, name := range l.Also {
		if suite := l.Catalog.Suite(name); suite != nil && !slices.Contains(judged, suite) {
			judged = append(judged, suite)
		}
	}
	for _, definition := range judged {
		suite := &Suite{Suite: definition, List: l.CaseList(l.Tree, definition.Name), Affected: l.affecting(l.Head, definition)}
		suite.Standings = l.standings(suite)
		suite.List = unitedList(suite)
		suite.Probings = l.probings(suite)
		suite.Lines = l.changedLines(suite)
		l.Suites = append(l.Suites, suite)
	}
}
