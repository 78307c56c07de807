// Package verify owns the one judge: a pure function from the evidence to a
// verdict. It imports no git, starts no process and reads no clock.
//
// A check is a function from the evidence to findings, in a file named for what
// it checks. Checks share no state, so their order changes nothing. To add a
// finding, give it a code and a row in package finding, and return it from a
// function that is listed in checks. The tests of package msg then ask for its Chinese.
package verify

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
)

// A check returns what it finds, approved or not: Judge applies the approvals.
type check func(*evidence.Evidence) []finding.Finding

func checks() []check {
	return []check{
		checkRules, checkSuiteNames, checkChains, checkIdentity, checkSteps, checkFreshness, checkRuns, checkRepeats,
		checkCompleteness, checkUpToDate, checkMerge, checkFlakiness, checkCoverage, checkBenchmarks, checkPlans, checkOrphans, checkScenarios,
		checkIntegrity, checkCasesNotRun, checkProtected, checkActivity, checkWriteScope, checkAnchors, checkProbes, checkNotes,
	}
}

// Judge returns the verdict on some evidence. It stands only if the evidence's
// Err is still nil afterwards, since checks read files as they need them.
func Judge(e *evidence.Evidence) *finding.Verdict { return judge(e, checks()) }

func judge(e *evidence.Evidence, checks []check) *finding.Verdict {
	var found []finding.Finding
	for _, check := range checks {
		found = append(found, check(e)...)
	}
	found, approvals := applyApprovals(e, settle(found))
	found = settle(append(found, remarks(e, found)...))

	v := &finding.Verdict{
		Schema: finding.Schema, Tenon: e.Version, Head: e.HeadName, Selector: e.Selector, Options: e.Options,
		Suites: summaries(e), Tests: testsChanged(e), Approvals: approvals, Probes: probeSummaries(e),
	}
	if len(e.Head.Bases) > 0 {
		v.Base = string(e.Head.Bases[0].ID)
	}
	v.Changes, v.Findings = attribute(e, v.Suites, found)
	v.Summary = count(v)
	v.Trust = proof(e, v)
	v.Review = review(e, v)
	return v
}

// settle fills in what checks leave to the table, and gives the findings one
// order and no repeats, whichever check came first.
func settle(found []finding.Finding) []finding.Finding {
	for i, f := range found {
		rule, _ := f.Code.Rule()
		found[i].Severity = cmp.Or(f.Severity, rule.Severity)
		found[i].Mender = cmp.Or(f.Mender, rule.Mender)
		found[i].Remedy = cmp.Or(f.Remedy, rule.Remedy)
	}
	slices.SortStableFunc(found, func(a, b finding.Finding) int {
		return cmp.Or(a.Code.Compare(b.Code), cmp.Compare(a.Change, b.Change), cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Line, b.Line), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(found)
}

func count(v *finding.Verdict) finding.Summary {
	of := map[finding.Severity]int{}
	for _, f := range v.All() {
		of[f.Severity]++
	}
	return finding.Summary{
		Changes: len(v.Changes), Errors: of[finding.Error], Warnings: of[finding.Warning], Notes: of[finding.Note],
		Pass: of[finding.Error] == 0,
	}
}

// isError reports whether a finding fails the verdict, also before it is settled.
func isError(f finding.Finding) bool { return cmp.Or(f.Severity, f.Code.Severity()) == finding.Error }

// errorIf returns the severity of a finding that a policy can make an error.
func errorIf(blocking bool, otherwise finding.Severity) finding.Severity {
	if blocking {
		return finding.Error
	}
	return otherwise
}

// inChange gives findings to a Change.
func inChange(id string, found []finding.Finding) []finding.Finding {
	found = slices.Clone(found)
	for i := range found {
		found[i].Change = id
	}
	return found
}

func withReason(message string, reason error) string {
	if reason == nil {
		return message
	}
	return message + "; " + reason.Error()
}
