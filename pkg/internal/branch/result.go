package branch

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/record"
)

// Result is the part of a verdict that concerns someone who has just run suites.
type Result struct {
	Suites []finding.Suite // as they stand in the wished environment
	// Findings are the errors that the author mends by an edit. They are warnings
	// here unless a suite failed, since only then does the command fail.
	Findings []finding.Finding
	Failed   bool

	Probes []finding.Probes
	Advice []finding.Finding // what else the probes found, which is no fault of the author's
}

// ResultOf picks from the verdict what follows from a wish and the facts that it made at a site.
func (s *State) ResultOf(wish Wish, made []ledger.Facts, site *record.Site) Result {
	var r Result
	concerns := func(suite string) bool { return len(wish.Suites) == 0 || slices.Contains(wish.Suites, suite) }
	isPartial := false
	for _, suite := range s.Verdict.Suites {
		at := slices.IndexFunc(made, func(facts ledger.Facts) bool { return facts.Run.Name == suite.Suite })
		if !concerns(suite.Suite) || (at < 0 && !wish.Shard.IsZero()) {
			continue
		}
		suite = inEnvironment(suite, wish.Env)
		if at >= 0 && !made[at].Run.Shard.IsZero() {
			isPartial = true
			suite.Suite, suite.Passed = suite.Suite+" "+made[at].Run.Shard.String(), made[at].Run.Totals.Passed
		}
		r.Suites = append(r.Suites, suite)
		r.Failed = r.Failed || suite.State == finding.SuiteFailed
	}
	for _, f := range finding.Errors(s.Verdict.All()) {
		// A suite may have written, or someone edited, the inputs of one that had already run.
		isOvertaken := f.Code == finding.CandidateMismatch && concerns(f.Subject) && s.freshIn(f.Subject, wish.Env) == nil && wish.Shard.IsZero() &&
			site.Refusal(s.Evidence.Catalog.Suite(f.Subject), s.Evidence.IsInput) == nil
		// The verdict may be of the plan as it was before the run dropped the deleted files from it.
		takesEdit := f.Mender == finding.Author && f.Remedy != finding.Run && f.Remedy != finding.Publish && f.Code != finding.PlanFileMissing
		if isOvertaken || takesEdit {
			r.Findings = append(r.Findings, f)
			r.Failed = r.Failed || isOvertaken
		}
	}
	if isPartial && !r.Failed {
		return Result{Suites: r.Suites} // only all the shards together can say more
	}
	r.Probes = s.Verdict.Probes
	for _, f := range s.Verdict.Having(finding.ProbeCodes()...) {
		if !slices.Contains(r.Findings, f) {
			if f.Severity == finding.Error {
				f.Severity = finding.Warning
			}
			r.Advice = append(r.Advice, f)
		}
	}
	if !r.Failed {
		for i := range r.Findings {
			r.Findings[i].Severity = finding.Warning
		}
	}
	return r
}

// inEnvironment narrows a suite's summary to one environment, if it ran there.
func inEnvironment(suite finding.Suite, name string) finding.Suite {
	for _, e := range suite.Environments {
		if e.Name == name {
			suite.State, suite.Passed, suite.Failed, suite.Skipped, suite.Flaky = e.State, e.Passed, e.Failed, e.Skipped, e.Flaky
		}
	}
	return suite
}
