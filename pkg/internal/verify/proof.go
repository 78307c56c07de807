package verify

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// checked notes which optional checks had something to check.
type checked struct {
	coverage, changedCoverage, benchmarks, scenarios, integrity, protected, warrant bool
}

// proof lists what the checks that ran have shown, and what they have not.
func (j *judge) proof() finding.Trust {
	t := finding.Trust{Verified: []string{}, Unverifiable: []string{}}
	raised := map[finding.Code]bool{}
	for _, f := range j.Verdict.All() {
		raised[f.Code] = raised[f.Code] || f.Severity != finding.Note
	}
	clean := func(codes ...finding.Code) bool {
		return !slices.ContainsFunc(codes, func(code finding.Code) bool { return raised[code] })
	}
	proved := func(holds bool, text string) {
		if holds {
			t.Verified = append(t.Verified, text)
		}
	}
	unproved := func(holds bool, text string) {
		if holds {
			t.Unverifiable = append(t.Unverifiable, text)
		}
	}

	var recorded, rerun, inexact []string
	for _, suite := range j.required {
		e, name := j.evidence[suite.Name], suite.Name
		if e.excused {
			name = msg.Sprintf("%s (but for its known failures)", name)
		}
		switch {
		case e.summary.State != finding.SuitePassed:
		case e.inexact:
			inexact = append(inexact, name)
		case e.summary.Rerun:
			rerun = append(rerun, name)
		default:
			recorded = append(recorded, name)
		}
	}
	unlisted := j.unlistedSuites()
	behind := j.Tip != "" && len(j.head.bases) > 0 && j.head.bases[0].ID != j.Tip
	changes := len(j.Verdict.Changes)
	whole := changes > 0 && clean(finding.LedgerDamage()...)
	settled := j.Catalog != nil && j.settled(func(string) bool { return true })
	signed := whole && j.trust.RequireSigned && !j.adopting && clean(finding.RecordUnsigned, finding.SignatureInvalid, finding.SignerUnknown)
	anchored := whole && j.anchored == changes
	approved := len(j.Verdict.Approvals) > 0
	bound := approved && clean(finding.ProtectedApprovalUnbound)
	protected := j.checked.protected && clean(finding.ProtectedUnapproved, finding.ProtectedChangedAfterApproval)

	proved(whole, msg.T("every chain of records is whole"))
	proved(whole && len(recorded) > 0, msg.Sprintf("recorded as passing on exactly these inputs: %s", strings.Join(recorded, ", ")))
	proved(len(rerun) > 0, msg.Sprintf("passed when run by this verifier: %s", strings.Join(rerun, ", ")))
	proved(settled && (j.checked.coverage || j.checked.changedCoverage) && clean(finding.CoverageBelow), msg.T("coverage meets the policy"))
	proved(j.checked.benchmarks && clean(finding.BenchmarkRegression, finding.BenchmarkNoisy), msg.T("no benchmark with a baseline regressed"))
	proved(settled && j.checked.scenarios && clean(finding.ScenarioUncovered, finding.ScenarioFailing), msg.T("every scenario of the changed specs has its cases"))
	proved(settled && j.checked.integrity && !j.adopting && len(unlisted) == 0 && clean(finding.TestIntegrity), msg.T("no case was removed or skipped without an approval"))
	proved(protected, msg.T("no protected file changed without an approval"))
	proved(bound, msg.T("each approval is signed by a key that the base lists"))
	proved(bound && !j.trust.SelfApproval, msg.T("no approval is signed by the key that recorded the work"))
	proved(bound && j.trust.RequireTouch, msg.T("each approver's key reports that it was touched"))
	proved(signed, msg.T("every record is signed by a key that the base lists for its user"))
	proved(anchored, msg.T("every chain ends at its anchor"))
	proved(j.checked.warrant && !j.adopting && clean(finding.WarrantScopeExceeded), msg.T("every changed file is within the warrant's write scope, or approved"))

	unproved(len(inexact) > 0, msg.Sprintf("that these suites pass on exactly this tree: %s", strings.Join(inexact, ", ")))
	unproved(len(unlisted) > 0, msg.Sprintf("that no case was removed or skipped, as the base has no case list for: %s", strings.Join(unlisted, ", ")))
	unproved(behind && len(recorded)+len(rerun) > 0, msg.T("that the suites pass together with the base's newer commits"))
	unproved(len(recorded)+len(inexact) > 0, msg.T("that the recorded reports were not faked (--run all repeats them)"))
	unproved(true, msg.T("which ignored files and environment the tests saw"))
	unproved(changes > 0 && !signed, msg.T("who wrote the records"))
	unproved(approved && !bound, msg.T("who gave the approvals"))
	unproved(changes > 0 && !j.RequireAnchor && !j.trust.RequireAnchor || j.Uncommitted && changes > 0 && !anchored, msg.T("that no anchor was left out"))
	unproved(changes > 0 && !j.trust.RequireWarrant, msg.T("that no agent's activity was left out"))
	return t
}

// unlistedSuites names the affected suites that a merge-base defines but never
// ran. With no list to compare, a case can go from them unnoticed.
func (j *judge) unlistedSuites() (names []string) {
	for _, suite := range j.required {
		if j.evidence[suite.Name].summary.State == finding.SuiteUnaffected || suite.Report.Format == result.ExitCode {
			continue
		}
		for i, base := range j.head.bases {
			catalog := j.head.catalogs[i]
			if catalog != nil && catalog.Suite(suite.Name) != nil && !j.lookup(base.Tree, config.CasesPath(suite.Name)).Exists() {
				names = append(names, suite.Name)
				break
			}
		}
	}
	return names
}
