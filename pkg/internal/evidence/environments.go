package evidence

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// standings judges a suite in each environment that a level requires, and in
// any other in which it ran on these inputs: a failure in one is never hidden
// by a pass in another. Where none is required, a run in any will do.
func (l *loader) standings(suite *Suite) (all []Standing) {
	var required []string
	for _, level := range l.Levels() {
		if Requires(level, suite.Name) {
			required = append(required, level.Environments...)
		}
	}
	names := slices.Clone(required)
	byEnv := map[string][]Run{}
	for _, run := range slices.Concat(l.vouchedFor(suite.Name), slices.Concat(l.Records(suite.Name)...)) {
		names, byEnv[run.Env] = append(names, run.Env), append(byEnv[run.Env], run)
	}
	if len(names) == 0 {
		names = []string{""}
	}
	for _, env := range slices.Compact(slices.Sorted(slices.Values(names))) {
		standing := l.stand(suite, env, byEnv[env])
		standing.Required = slices.Contains(required, env)
		all = append(all, standing)
	}
	best := slices.MaxFunc(all, func(a, b Standing) int { return cmp.Compare(a.Footing, b.Footing) })
	all = slices.DeleteFunc(all, func(s Standing) bool {
		switch {
		case s.Footing == Unaffected:
			return true
		case s.Required || s.Partial != nil || s.Footing == Exact:
			return false
		}
		// A run that is not quite on these inputs gives way to a better one, unless it failed.
		clean := !slices.ContainsFunc(s.Runs, func(run *Run) bool { return !run.Clean() })
		return len(s.Runs) == 0 || (clean && s.Footing < best.Footing)
	})
	if len(all) == 0 {
		best.Env, best.Required = "", false
		return []Standing{best}
	}
	return all
}

// unitedList returns a suite's cases over all its environments. A case is there
// if any has it, and skipped only if none ran it. A machine that cannot run a
// case has no say on it, unless none can.
func unitedList(suite *Suite) result.CaseList {
	listOf := func(standing Standing) result.CaseList {
		if standing.Footing == Exact && standing.Runs[0].BringsList() {
			return standing.Runs[0].List
		}
		return suite.List
	}
	if len(suite.Standings) == 1 {
		return listOf(suite.Standings[0])
	}
	united, nowhere := map[string]result.Tally{}, suite.CasesNotRun()
	for _, standing := range suite.Standings {
		tallies := listOf(standing).Tallies()
		if standing.Footing == Exact && standing.Runs[0].OnBase != nil {
			for _, id := range standing.Runs[0].OnBase.NotRun {
				if _, runsNowhere := slices.BinarySearch(nowhere, id); !runsNowhere {
					delete(tallies, id)
				}
			}
		}
		for id, here := range tallies {
			ran := max(united[id].Ran, here.Ran)
			united[id] = result.Tally{Ran: ran, Skipped: max(united[id].Total(), here.Total()) - ran}
		}
	}
	return result.ListOf(united)
}
