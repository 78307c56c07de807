package verify

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// checkUpToDate enforces require_up_to_date where CI checks out the author's
// commit, or a test merge that the base has since left behind.
func checkUpToDate(e *evidence.Evidence) (found []finding.Finding) {
	if !e.Trust.RequireUpToDate {
		return nil
	}
	for _, missed := range e.Missed() {
		found = append(found, finding.Finding{
			Code: finding.BaseMoved, Severity: finding.Error, Change: e.SoleChange(), Path: missed.Paths[0],
			Message: msg.Sprintf("the base has changed inputs of suite %s that this branch lacks: %s", missed.Suite.Name, msg.List(missed.Paths, 10)),
			Fix:     catchUpFix(),
		})
	}
	return found
}

func catchUpFix() string { return msg.T("merge or rebase onto the base, then `git tenon run`") }

// checkMerge judges the runs that the verifier made on head's merge with a base that has moved.
func checkMerge(e *evidence.Evidence) (found []finding.Finding) {
	for _, facts := range e.OnMerge {
		found = append(found, faultsOnMerge(e, facts)...)
	}
	return found
}

func faultsOnMerge(e *evidence.Evidence, facts ledger.Facts) []finding.Finding {
	suite := &evidence.Suite{Suite: &config.Suite{Name: facts.Run.Name}}
	found := faultsOf(e, suite, &evidence.Run{SuiteRun: &facts.Run, Tested: &facts.Tested, Origin: evidence.Made, List: facts.Cases})
	found = slices.DeleteFunc(found, func(f finding.Finding) bool { return !isError(f) })
	for i, f := range found {
		found[i].Change, found[i].Subject = e.SoleChange(), cmp.Or(f.Subject, suite.Name)
		found[i].Message = msg.Sprintf("on the merge with the base, %s", f.Message)
		found[i].Fix = catchUpFix()
	}
	return found
}

// isMergeTested reports whether the verifier ran head's merge with the base for
// every suite that calls for it, in each environment that the suite requires.
func isMergeTested(e *evidence.Evidence) bool {
	passed := passedOnMerge(e)
	for _, missed := range e.Missed() {
		if suite := e.Suite(missed.Suite.Name); suite != nil && slices.ContainsFunc(suite.Standings, func(s evidence.Standing) bool {
			return s.Required && !slices.Contains(passed, nameIn(suite.Name, s.Env))
		}) {
			return false
		}
	}
	return len(passed) > 0 && len(passed) == len(e.Missed())
}

// passedOnMerge names the suites that the verifier saw pass on head's merge with the base.
func passedOnMerge(e *evidence.Evidence) (names []string) {
	for _, facts := range e.OnMerge {
		if len(faultsOnMerge(e, facts)) == 0 {
			names = append(names, nameIn(facts.Run.Name, facts.Run.Env))
		}
	}
	return names
}
