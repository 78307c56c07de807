package verify

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// A claim is a sentence under "Proved" or "Not proved", and whether it is made.
type claim struct {
	made bool
	text string
}

// proof lists what the checks that ran have shown, and what they have not.
func proof(e *evidence.Evidence, v *finding.Verdict) finding.Trust {
	t := finding.Trust{Verified: []string{}, Unverifiable: []string{}}
	for _, claims := range []func(*evidence.Evidence, *finding.Verdict) (proved, unproved []claim){
		claimsOnCases, claimsOnRuns, claimsOnMetrics, claimsOnProbes, claimsOnApprovals, claimsOnTrust,
	} {
		proved, unproved := claims(e, v)
		t.Verified = append(t.Verified, made(proved)...)
		t.Unverifiable = append(t.Unverifiable, made(unproved)...)
	}
	return t
}

func made(claims []claim) (texts []string) {
	for _, c := range claims {
		if c.made {
			texts = append(texts, c.text)
		}
	}
	return texts
}

// isClean reports whether a verdict has none of some codes, notes aside.
func isClean(v *finding.Verdict, codes ...finding.Code) bool {
	return !slices.ContainsFunc(v.Having(codes...), func(f finding.Finding) bool { return f.Severity != finding.Note })
}

func isWhole(v *finding.Verdict) bool {
	return len(v.Changes) > 0 && len(v.Needing(finding.Repair)) == 0
}

func claimsOnRuns(e *evidence.Evidence, v *finding.Verdict) (proved, unproved []claim) {
	var recorded, given, rerun, inexact, unwatched []string
	for i, suite := range e.Suites {
		name := suite.Name
		if v.Suites[i].Excused {
			name = msg.Sprintf("%s (but for its known failures)", name)
		}
		if v.Suites[i].State != finding.SuitePassed {
			continue
		}
		for _, standing := range suite.Standings {
			run, name := standing.Runs[0], nameIn(name, standing.Env)
			switch {
			case standing.Footing != evidence.Exact || len(standing.Drift.Files) > 0:
				inexact = append(inexact, name)
			case run.Unwatched:
				unwatched = append(unwatched, name)
			case run.Origin == evidence.Made:
				rerun = append(rerun, name)
			case run.Origin == evidence.Given:
				given = append(given, name)
			default:
				recorded = append(recorded, name)
			}
		}
	}
	merged := passedOnMerge(e)
	untestedMerge := e.Behind() && !isMergeTested(e)
	unlisted := unlistedSuites(e)
	allPassed := e.Catalog != nil && settled(e, config.Level{})
	blocksRemovals, _ := strictness(e)
	blocksRemovals = blocksRemovals && len(e.Head.Bases) > 0 && !e.Adopting && len(unlisted) == 0
	proved = []claim{
		{isWhole(v), msg.T("every chain of records is whole")},
		{len(v.Needing(finding.Repair)) == 0 && len(recorded) > 0, msg.Sprintf("recorded as passing on exactly these inputs: %s", strings.Join(recorded, ", "))},
		{len(rerun) > 0, msg.Sprintf("passed when run by this verifier: %s", strings.Join(rerun, ", "))},
		{len(given) > 0, msg.Sprintf("passed in the jobs that this verifier vouches for: %s", strings.Join(given, ", "))},
		{len(unwatched) > 0, msg.Sprintf("the report that a test step wrote has no failure: %s", strings.Join(unwatched, ", "))},
		{len(merged) > 0, msg.Sprintf("passed on the merge with the base when run by this verifier: %s", strings.Join(merged, ", "))},
		{allPassed && judgesCoverage(e) && isClean(v, finding.CoverageBelow), msg.T("coverage meets the policy")},
		{judgesBenchmarks(e) && isClean(v, finding.BenchmarkRegression, finding.BenchmarkNoisy), msg.T("no benchmark with a baseline regressed")},
		{allPassed && len(tracedScenarios(e)) > 0 && isClean(v, finding.ScenarioUncovered, finding.ScenarioFailing), msg.T("every scenario of the changed specs has its cases")},
		{allPassed && blocksRemovals && isClean(v, finding.TestIntegrity), msg.T("no case was removed or skipped without an approval")},
	}
	unproved = []claim{
		{len(inexact) > 0, msg.Sprintf("that these suites pass on exactly this tree: %s", strings.Join(inexact, ", "))},
		{len(unlisted) > 0, msg.Sprintf("that no case was removed or skipped, as the base has no case list for: %s", strings.Join(unlisted, ", "))},
		{len(unwatched) > 0, msg.Sprintf("that the report came from these files, since the run was not watched: %s", strings.Join(unwatched, ", "))},
		{untestedMerge && len(recorded)+len(given)+len(rerun)+len(unwatched) > 0, msg.T("that the suites pass together with the base's newer commits")},
		{len(recorded)+len(inexact)+len(unwatched) > 0, msg.T("that the recorded reports were not faked (--run all repeats them)")},
		{true, msg.T("which ignored files and environment the tests saw")},
	}
	return proved, unproved
}

func claimsOnTrust(e *evidence.Evidence, v *finding.Verdict) (proved, unproved []claim) {
	hasChange := len(v.Changes) > 0
	hasRecords := hasChange || len(e.Filed) > 0
	signed := hasRecords && len(v.Needing(finding.Repair)) == 0 && e.Trust.RequireSigned && !e.Adopting && isClean(v, finding.RecordUnsigned, finding.SignatureInvalid, finding.SignerUnknown)
	anchored := isWhole(v) && allAnchored(e)
	governed := len(e.Head.Bases) > 0 && !e.Adopting
	scope, _ := writeScope(e)
	proved = []claim{
		{governed && isClean(v, finding.ProtectedUnapproved, finding.ProtectedChangedAfterApproval), msg.T("no protected file changed without an approval")},
		{signed, msg.T("every record is signed by a key that the base lists for its user")},
		{anchored, msg.T("every chain ends at its anchor")},
		{governed && scope != nil && isClean(v, finding.WarrantScopeExceeded), msg.T("every changed file is within the warrant's write scope, or approved")},
	}
	unproved = []claim{
		{hasRecords && !signed, msg.T("who wrote the records")},
		{hasChange && (!requiresAnchors(e) || (e.Uncommitted && !anchored)), msg.T("that no anchor was left out")},
		{hasChange && !e.Trust.RequireWarrant, msg.T("that no agent's activity was left out")},
		{e.OwnTip && e.Tip != "", msg.Sprintf("anything up to commit %s, which the branch itself names as its base", e.Tip.Short())},
	}
	return proved, unproved
}

// unlistedSuites names the affected suites that a merge-base defines but never
// ran. With no list to compare, a case can go from them unnoticed.
func unlistedSuites(e *evidence.Evidence) (names []string) {
	for _, suite := range e.Suites {
		unlisted := slices.ContainsFunc(e.Head.Bases, func(base evidence.Base) bool {
			return base.Catalog != nil && base.Catalog.Suite(suite.Name) != nil && !e.Lookup(base.Tree, config.CasesPath(suite.Name)).Exists()
		})
		if unlisted && !ranOnBase(suite) && !suite.Rests(evidence.Unaffected) && suite.Report.Format != result.ExitCode {
			names = append(names, suite.Name)
		}
	}
	return names
}
