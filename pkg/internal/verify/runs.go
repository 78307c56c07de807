package verify

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// checkRun judges the facts of a run that counts.
func (j *judge) checkRun(e *evidence, m *match) {
	report := func(code finding.Code, message, fix string) {
		e.report(finding.Finding{Code: code, Path: m.place(), Message: message, Fix: fix})
	}
	mendCommand := msg.Sprintf("correct the suite in .tenon/catalog.toml, then `%s`", e.runFix())
	mendTests := msg.Sprintf("mend the tests, then `%s`", e.runFix())
	if len(m.Changed) > 0 {
		e.report(workspaceChanged(e, m.record))
	}
	if m.TimedOut {
		report(finding.TestFailed, msg.Sprintf("suite %s ran out of time", m.Name),
			msg.Sprintf("mend what hangs, or raise the suite's `timeout` in .tenon/catalog.toml; then `%s`", e.runFix()))
		return
	}
	for _, problem := range m.Problems {
		// A run that fails often leaves no figures, and the failure is the news.
		if problem.Of == ledger.OfReport || m.ExitCode == 0 || j.explains(m) {
			code, message := describeProblem(m.SuiteRun, problem)
			report(code, message, mendCommand)
		}
	}
	if m.Cases == "" {
		return
	}
	switch totals := m.Totals; {
	case totals.Passed+totals.Failed+totals.Flaky == 0:
		report(finding.NoTestsRan, msg.Sprintf("suite %s ran no tests", m.Name), mendCommand)
	case m.ExitCode == 0 && totals.Failed > 0:
		report(finding.ExitReportMismatch, msg.Sprintf("suite %s exited 0, but its report has failures", m.Name), mendCommand)
	case m.ExitCode != 0 && totals.Failed == 0:
		report(finding.ExitReportMismatch, msg.Sprintf("suite %s exited %d, but its report has no failure", m.Name, m.ExitCode), mendTests)
	}
	if unexplained := j.checkKnownFailures(e, m); len(unexplained) > 0 {
		report(finding.TestFailed, msg.Sprintf("failed in suite %s: %s", m.Name, msg.List(unexplained, 10)), mendTests)
	}
}

func describeProblem(run *ledger.SuiteRun, problem ledger.Problem) (finding.Code, string) {
	where := cmp.Or(string(problem.Path), msg.T("standard output"))
	switch {
	case problem.Missing && problem.Of == ledger.OfCoverage:
		return finding.ReportMissing, msg.Sprintf("suite %s exited %d and wrote no coverage to %s", run.Name, run.ExitCode, where)
	case problem.Missing && problem.Of == ledger.OfBenchmark:
		return finding.ReportMissing, msg.Sprintf("suite %s exited %d and wrote no benchmarks to %s", run.Name, run.ExitCode, where)
	case problem.Missing:
		return finding.ReportMissing, msg.Sprintf("suite %s exited %d and wrote no report to %s", run.Name, run.ExitCode, where)
	}
	return finding.ReportUnreadable, msg.Sprintf("suite %s exited %d and wrote an unreadable report to %s", run.Name, run.ExitCode, where)
}

func workspaceChanged(e *evidence, r record) finding.Finding {
	return finding.Finding{
		Code: finding.WorkspaceChanged, Path: string(r.Changed[0]),
		Message: msg.Sprintf("changed while suite %s ran: %s", r.Name, msg.List(texts(r.Changed), 20)),
		Fix: cmp.Or(e.untrackFix(texts(r.Changed)),
			msg.Sprintf("if the suite writes them, ignore them or list them in its `outputs`; then `%s`", e.runFix())),
	}
}

// knownFailure returns the listing of a case, preferring one that has not expired.
func (j *judge) knownFailure(suite, id string) (found *config.KnownFailure) {
	for i, known := range j.known {
		if known.Suite == suite && known.Case == id && (found == nil || found.Expired(j.Now)) {
			found = &j.known[i]
		}
	}
	return found
}

// explains reports whether known failures account for every failed case of a run.
func (j *judge) explains(m *match) bool {
	return len(m.Failed) > 0 && !m.Truncated &&
		!slices.ContainsFunc(m.Failed, func(id string) bool { return j.knownFailure(m.Name, id) == nil })
}

// checkKnownFailures returns the failed cases that nothing excuses.
func (j *judge) checkKnownFailures(e *evidence, m *match) (unexplained []string) {
	for i, known := range j.known {
		if known.Suite != m.Name || j.knownFailure(m.Name, known.Case) != &j.known[i] {
			continue
		}
		f := finding.Finding{Path: config.KnownFailuresPath, Line: known.Line, Subject: known.Case}
		switch failed := slices.Contains(m.Failed, known.Case); {
		case failed && known.Expired(j.Now):
			f.Code, f.Fix = finding.KnownFailureExpired, msg.T("mend the test, or have a later `expires` approved")
			f.Message = msg.Sprintf("%s still fails, and its excuse expired on %s", known.Case, known.Expires.Format(time.DateOnly))
		case !failed && !m.Truncated && slices.Contains(m.cases, result.ListedCase{ID: known.Case}):
			f.Code, f.Fix = finding.KnownFailureFixed, msg.T("remove it from .tenon/known-failures.toml")
			f.Message = msg.Sprintf("%s is listed as a known failure, but passes", known.Case)
		default:
			continue
		}
		e.report(f)
	}
	if j.explains(m) {
		e.excused = true
		return nil
	}
	unexplained = slices.DeleteFunc(slices.Clone(m.Failed), func(id string) bool { return j.knownFailure(m.Name, id) != nil })
	if len(unexplained) == 0 {
		return m.Failed // a truncated list excuses nothing
	}
	return unexplained
}

// Excused reports whether known failures account for a suite's failed cases.
func (r *Result) Excused(suite string) bool {
	e := r.j.evidence[suite]
	return e != nil && e.excused
}
