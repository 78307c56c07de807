package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/verify/integrity"
)

// Seals returns the digest of the newest plan entry in each of a Change's chains.
func Seals(change *ledger.Change) []string {
	var digests []string
	for _, chain := range change.Chains {
		if e := chain.Newest(ledger.KindPlan); e != nil {
			digests = append(digests, e.Body.(*ledger.Plan).Digest)
		}
	}
	return digests
}

// readPlan returns a Change's plan at head, or the finding that says why it cannot be used.
func (j *judge) readPlan(change *ledger.Change) (*config.Plan, *finding.Finding) {
	path, seals := config.PlanPath(change.ID), Seals(change)
	seal := "git tenon plan seal --change " + change.ID
	if !j.lookup(j.Tree, path).Exists() {
		if len(seals) == 0 {
			return &config.Plan{}, nil
		}
		return nil, &finding.Finding{
			Code: finding.TestPlanMissing, Path: path, Fix: "git tenon repair",
			Message: msg.T("the ledger seals a plan, but the file is gone"),
		}
	}
	plan, err := parseIn(j, j.Tree, path, func(data []byte) (*config.Plan, error) { return config.ParsePlan(path, data) })
	switch {
	case err != nil:
		return nil, &finding.Finding{
			Code: finding.TestPlanTampered, Path: path, Message: err.Error(),
			Fix: msg.Sprintf("correct it and run `%s`, or restore it with `git tenon repair`", seal),
		}
	case !slices.Contains(seals, plan.Digest()):
		return nil, &finding.Finding{
			Code: finding.TestPlanTampered, Path: path, Fix: seal,
			Message: msg.T("the plan is not the one that the ledger seals"),
		}
	}
	return plan, nil
}

func (j *judge) planIsSealed(change *ledger.Change) bool {
	_, fault := j.readPlan(change)
	return fault == nil
}

// checkPlans holds each plan to head, and the diff's test files and scenarios to the plans.
func (j *judge) checkPlans() {
	var all config.Plan
	complete, planned, cases := true, false, &outcomes{j: j}
	for _, change := range j.Changes {
		if change.Abandoned() {
			continue
		}
		plan, fault := j.readPlan(change)
		if fault != nil && len(change.Faults()) == 0 {
			j.reportOn(change.ID, *fault)
		}
		if planned = true; fault != nil || len(change.Faults()) > 0 {
			complete = false
			continue
		}
		all.Files, all.Scenarios = append(all.Files, plan.Files...), append(all.Scenarios, plan.Scenarios...)
		if j.Catalog != nil && (j.Only == "" || j.Only == change.ID) {
			j.checkPlan(change, plan, cases)
		}
	}
	if j.Catalog == nil || !complete {
		return
	}
	if planned {
		j.checkOrphans(all.Files)
	}
	j.checkScenarios(all.Scenarios, cases)
}

func (j *judge) checkPlan(change *ledger.Change, plan *config.Plan, cases *outcomes) {
	mend := func(flag, item string) string {
		return "git tenon plan remove --change " + change.ID + flag + " -- " + msg.ShellWord(item)
	}
	// A branch stacked on another may delete its tests, but must not write to its plan.
	superseded := change != j.Changes[len(j.Changes)-1]
	for _, path := range plan.Files {
		holds := func(v *view) bool {
			file := j.lookup(v.tree, path)
			return file.Exists() && !file.IsTree()
		}
		if !holds(j.head) && (!superseded || !change.Tested(path)) && !slices.ContainsFunc(j.authored(), holds) {
			j.reportOn(change.ID, finding.Finding{
				Code: finding.PlanFileMissing, Path: path, Subject: path,
				Message: msg.T("the plan registers this test file, but it does not exist"),
				Fix:     msg.Sprintf("write it, or `%s`", mend("", path)),
			})
		}
	}
	if !j.allReported() {
		return
	}
	for _, name := range plan.Cases {
		if outcome := cases.of(name); outcome < casePassed {
			f := finding.Finding{
				Code: finding.RegisteredTestNotExecuted, Path: config.PlanPath(change.ID), Subject: name,
				Message: msg.Sprintf("the plan registers %s, but no required suite ran it", name),
				Fix:     msg.Sprintf("have a suite run it, or `%s`", mend(" --case", name)),
			}
			if outcome == caseSkipped {
				f.Message = msg.Sprintf("the plan registers %s, but it was skipped", name)
			} else if j.isVolatile(name) {
				f.Message = msg.Sprintf("the plan registers %s, but it is volatile, so no run records it", name)
				f.Fix = mend(" --case", name)
			}
			j.reportOn(change.ID, f)
		}
	}
}

// checkOrphans faults the diff's test files that no plan registers. A run
// registers those that a suite claims, so what remains is tests that nothing runs.
func (j *judge) checkOrphans(registered []string) {
	slices.Sort(registered)
	anyClaims := slices.ContainsFunc(j.Catalog.Suites, func(suite config.Suite) bool { return len(suite.Tests) > 0 })
	wasUnclaimed := renamed(j.head.deltas, func(path string) bool { return integrity.LooksLikeTest(path) && !j.wasOrIsTest(path) })
	for _, path := range paths(j.head.deltas, func(d git.Delta) bool {
		if _, ok := slices.BinarySearch(registered, d.Path); ok || !d.New.IsRegular() || config.IsOwn(d.Path) || j.hasLanded(d.Path) {
			return false
		}
		if j.Catalog.IsTest(d.Path) {
			// While a run is owed, that is the news.
			return len(j.Replays) == 0 && j.allReported() && slices.ContainsFunc(j.authored(), func(v *view) bool {
				return v.catalog != nil && v.catalog.IsTest(d.Path) && v.touches(d.Path)
			})
		}
		return anyClaims && !j.adopting && !d.Old.Exists() && integrity.LooksLikeTest(d.Path) && !wasUnclaimed(d)
	}) {
		f := finding.Finding{
			Code: finding.TestFileOrphan, Path: path, Subject: path, Fix: "git tenon run",
			Message: msg.T("the diff changes this test file, but no plan registers it"),
		}
		if !j.Catalog.IsTest(path) {
			f.Message = msg.T("this looks like a new test file, but no suite claims it")
			f.Fix = msg.Sprintf("add it to a suite's `tests` in .tenon/catalog.toml, or `git tenon plan add -- %s`", msg.ShellWord(path))
		}
		j.reportDiff(f)
	}
}

// authored returns the trees that the plans were written for: head, or the sides
// of a test merge, in which the base may have renamed a file that they name.
func (j *judge) authored() []*view {
	merged := slices.ContainsFunc(j.required, func(suite *config.Suite) bool { return j.evidence[suite.Name].inexact })
	views := []*view{j.head}
	for i := 0; merged && i < len(views); i++ {
		views = append(views, views[i].sides...)
	}
	if len(views) > 1 {
		return views[1:]
	}
	return views
}

// hasLanded reports whether the tip already has head's version of a path, as it
// does once the branch that this one is stacked on was squashed.
func (j *judge) hasLanded(path string) bool {
	return j.lookup(j.tipTree, path) == j.lookup(j.Tree, path)
}

func (j *judge) isVolatile(name string) bool {
	return slices.ContainsFunc(j.required, func(suite *config.Suite) bool { return volatileIn(suite, name) })
}

func volatileIn(suite *config.Suite, id string) bool {
	return slices.ContainsFunc(suite.Volatile, func(pattern string) bool { return result.MatchCase(pattern, id) })
}

// allReported reports whether every required suite's case list tells what ran on head.
func (j *judge) allReported() bool {
	return !slices.ContainsFunc(j.required, func(suite *config.Suite) bool {
		e := j.evidence[suite.Name]
		return e.summary.State != finding.SuiteUnaffected &&
			(len(e.matches) == 0 || slices.ContainsFunc(e.matches, func(m *match) bool { return m.Cases == "" }))
	})
}
