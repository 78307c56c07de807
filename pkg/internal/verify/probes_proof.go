package verify

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// claimsOnProbes says what the probes have shown, and what they left open.
func claimsOnProbes(e *evidence.Evidence, v *finding.Verdict) (proved, unproved []claim) {
	var all finding.Probes
	var mixed []string
	passed, isPartial, isBroken := 0, false, false
	for _, p := range probings(e) {
		all.Lines, all.NewCases = append(all.Lines, linesOf(p)...), append(all.NewCases, newCases(p)...)
		for _, facts := range p.of[ledger.ProbeBaseTests].All() {
			passed += facts.BaseTests.Passed
			isPartial, isBroken = isPartial || facts.BaseTests.Partial, isBroken || len(facts.BaseTests.Broken) > 0
			for _, path := range facts.BaseTests.Mixed {
				mixed = append(mixed, string(path))
			}
		}
	}
	all.Mutants = finding.CountMutants(finding.JoinRuns(all.Lines))
	unprobed := v.Having(finding.ProbeMissing, finding.ProbeInconclusive)
	shown := strings.Join(shownBy(all), msg.T("; "))
	proved = []claim{
		{passed > 0 && !isPartial && !isBroken && len(mixed)+len(unprobed) == 0, msg.T("the base's tests pass on the new code")},
		{shown != "", shown},
	}
	unproved = []claim{
		{len(unprobed) > 0, msg.T("that the tests hold the whole change, as a probe is missing or inconclusive")},
		{isPartial, msg.T("that the base's tests far from the change pass on the new code, for lack of time")},
		{len(mixed) > 0, msg.Sprintf("how the tests that share a file with their code fare across the change: %s", msg.List(slices.Compact(slices.Sorted(slices.Values(mixed))), 3))},
		{all.Mutants.Untried > 0, msg.Count(all.Mutants.Untried,
			"that a test holds %d changed line, which the budget left untried", "that tests hold %d changed lines, which the budget left untried")},
	}
	return proved, unproved
}

// ShownBy says in one sentence how far some probes show that the tests hold the change, or is "".
func ShownBy(probes finding.Probes) string {
	shown := shownBy(probes)
	neverRun := slices.DeleteFunc(slices.Clone(probes.Lines), func(line finding.ProbedLine) bool { return line.State != finding.LineNeverRun })
	if len(neverRun) > 0 {
		shown = append(shown, msg.Count(len(neverRun), "%d of those lines never runs", "%d of those lines never run"))
	}
	if untried := probes.Mutants.Untried; untried > 0 {
		shown = append(shown, msg.Sprintf("the budget left %d untried", untried))
	}
	return strings.Join(shown, msg.T("; "))
}

func shownBy(probes finding.Probes) []string {
	outcomes := map[finding.CaseOutcome]int{}
	for _, c := range probes.NewCases {
		outcomes[c.Outcome]++
	}
	added, mutants := len(probes.NewCases), probes.Mutants
	var shown []string
	if n := outcomes[finding.CaseFails]; n > 0 {
		shown = append(shown, msg.Sprintf("%d of %d new cases fail without this change", n, added))
	}
	if n := outcomes[finding.CaseDoesNotBuild]; n > 0 {
		shown = append(shown, msg.Sprintf("%d of %d new cases do not build without this change", n, added))
	}
	if tried := mutants.Killed + mutants.Survived; tried > 0 {
		shown = append(shown, msg.Sprintf("%d of %d breaks of the changed lines were noticed", mutants.Killed, tried))
	}
	return shown
}
