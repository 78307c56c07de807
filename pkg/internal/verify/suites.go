package verify

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// evidence is what is known of one required suite.
type evidence struct {
	suite    *config.Suite
	summary  finding.Suite
	cases    result.CaseList // head's
	matches  []*match        // the runs that count: one, or one for each side of a merge
	affected []string        // why it needs a run, when it has none that is fresh
	findings []finding.Finding
	excused  bool // it passed only by its known failures
	inexact  bool // its runs were on another tree than head
}

func (e *evidence) report(f finding.Finding) {
	f.Subject = cmp.Or(f.Subject, e.suite.Name)
	add(&e.findings, f)
}

func (e *evidence) runFix() string { return "git tenon run " + msg.ShellWord(e.suite.Name) }

// untrackFix is the fix when all the paths are the suite's own outputs, which
// count only because git tracks them. Otherwise it is "".
func (e *evidence) untrackFix(paths []string) string {
	const mostPaths = 20
	outputs := e.suite.AllOutputs()
	if slices.ContainsFunc(paths, func(path string) bool { return !outputs.Match(path) }) {
		return ""
	}
	untrack := "git rm -f --cached --"
	for _, path := range paths[:min(len(paths), mostPaths)] {
		untrack += " " + msg.ShellWord(path)
	}
	return msg.Sprintf("unless git should track what the suite writes, add it to .gitignore and `%s`; then `%s`", untrack, e.runFix())
}

// checkSuites judges each required suite once, and then each Change by its levels.
func (j *judge) checkSuites() {
	for _, suite := range j.required {
		j.evidence[suite.Name] = j.gather(suite)
	}
	coverage := j.measureChangedLines()
	for _, suite := range j.required {
		j.Verdict.Suites = append(j.Verdict.Suites, j.evidence[suite.Name].summary)
	}
	for _, s := range j.live() {
		var unproved []string
		for _, suite := range j.required {
			e := j.evidence[suite.Name]
			if !s.requires(suite.Name) {
				continue
			}
			s.Suites = append(s.Suites, e.summary)
			if s.change == nil && e.summary.State == finding.SuiteNotRun {
				unproved = append(unproved, e.affected...)
				continue
			}
			for _, f := range e.findings {
				if !s.damaged() || e.summary.State != finding.SuiteNotRun && e.summary.State != finding.SuiteStale {
					s.report(f)
				}
			}
			if !j.isOwnRun(e) {
				s.EvaluatedUser = e.summary.User
			}
		}
		if len(unproved) > 0 {
			unproved = slices.Compact(slices.Sorted(slices.Values(unproved)))
			s.report(finding.Finding{
				Code: finding.ChangeMissing, Path: unproved[0], Fix: "git tenon run",
				Message: msg.Sprintf("no Change holds test evidence for %s", msg.List(unproved, 10)),
			})
		}
		for _, level := range s.levels {
			j.checkFigures(s, level, coverage)
		}
	}
}

func (j *judge) isOwnRun(e *evidence) bool {
	return len(e.matches) == 0 || e.matches[0].entry == nil || e.matches[0].owned
}

// gather finds the runs that count for a suite, and judges them.
func (j *judge) gather(suite *config.Suite) *evidence {
	e := &evidence{suite: suite, summary: finding.Suite{Suite: suite.Name}, cases: j.caseList(j.Tree, suite.Name)}
	recorded, replay := j.freshIn(j.head, suite, e.cases, false), j.Replays[suite.Name]
	if recorded == nil && replay == nil {
		e.affected = j.affecting(j.head, suite, e.cases)
	}
	switch {
	case replay != nil:
		j.useReplay(e, replay, recorded)
	case recorded != nil:
		e.matches = []*match{recorded}
	case len(e.affected) == 0:
		e.summary.State = finding.SuiteUnaffected
		e.report(finding.Finding{
			Code: finding.UnaffectedSuite, Path: config.CatalogPath,
			Message: msg.Sprintf("suite %s needs no run: the diff touches none of its inputs", suite.Name),
			Fix:     e.runFix() + " --force",
		})
		return e
	default:
		j.gatherInexact(e)
	}
	if len(e.matches) == 0 {
		return e
	}
	before := len(e.findings)
	for _, m := range e.matches {
		j.checkRun(e, m)
		j.checkProvenance(e, m)
	}
	e.summarize(hasError(e.findings[before:]))
	return e
}

// gatherInexact looks for evidence when no run is fresh for head itself.
func (j *judge) gatherInexact(e *evidence) {
	name := e.suite.Name
	if len(j.records(name)) == 0 {
		e.summary.State = finding.SuiteNotRun
		e.report(finding.Finding{
			Code: finding.TestNotRun, Path: e.affected[0], Fix: e.runFix(),
			Message: msg.Sprintf("suite %s has not run, and the diff changes %s", name, msg.List(e.affected, 10)),
		})
		return
	}
	e.inexact = true
	var lacking *view
	if e.matches, lacking = j.matchSides(j.head, name); lacking == nil {
		moved := finding.Finding{
			Code: finding.BaseMoved, Path: e.matches[0].entry.Path(),
			Message: msg.Sprintf("suite %s ran on the branch, but not on its merge with the base", name),
			Fix:     msg.T("merge or rebase onto the base, then `git tenon run`"),
		}
		if j.trust.RequireUpToDate {
			moved.Severity = finding.Error
		}
		e.report(moved)
		return
	}
	stale := j.explainStale(e, lacking)
	var m *match
	if j.Candidate != CandidateError {
		m = j.freshIn(j.head, e.suite, e.cases, true)
	}
	if m != nil {
		e.matches = []*match{m}
		if stale.Severity = finding.Warning; j.Candidate == CandidateOff {
			stale = finding.Finding{
				Code: finding.CandidateUnchecked, Path: m.entry.Path(), Fix: "git tenon verify --candidate error",
				Message: msg.Sprintf("the run of suite %s was not held to these files", name),
			}
		}
	} else {
		e.summary.State = finding.SuiteStale
	}
	e.report(stale)
}

// explainStale says why the likeliest run of a suite does not count for a view.
func (j *judge) explainStale(e *evidence, v *view) finding.Finding {
	name, suite := e.suite.Name, e.suite
	if v.catalog != nil && v.catalog.Suite(name) != nil {
		suite = v.catalog.Suite(name)
	}
	var newest []record
	for _, runs := range j.records(name) {
		newest = append(newest, runs[0])
	}
	slices.Reverse(newest)
	last := slices.MaxFunc(newest, func(a, b record) int { return a.entry.At.Compare(b.entry.At) })
	f := finding.Finding{Code: finding.CandidateMismatch, Path: last.entry.Path(), Fix: e.runFix()}
	switch stale := j.compare(v, suite, last.tested); {
	case last.Definition != suite.Digest():
		f.Code, f.Path = finding.TestStale, config.CatalogPath
		f.Message = msg.Sprintf("the definition of suite %s changed after it ran", name)
	case len(last.Changed) > 0:
		return workspaceChanged(e, last)
	case stale.unknown && last.tested.Truncated:
		f.Message = msg.Sprintf("files changed after suite %s ran; its record lists too many paths to say which", name)
	case stale.unknown:
		f.Message = msg.Sprintf("files changed after suite %s ran; naming them takes commit %s, which this clone lacks",
			name, last.tested.Base.Short())
	case len(stale.files) > 0:
		f.Path, f.Fix = stale.files[0], cmp.Or(e.untrackFix(stale.files), f.Fix)
		f.Message = msg.Sprintf("changed after suite %s ran: %s", name, msg.List(stale.files, 20))
	default:
		f.Code, f.Path = finding.TestStale, config.CasesPath(name)
		f.Message = msg.Sprintf("the case list of suite %s is not the one that its run wrote", name)
	}
	return f
}

// checkProvenance remarks on who made a run, and on what came before it.
func (j *judge) checkProvenance(e *evidence, m *match) {
	if m.entry == nil {
		return
	}
	if !m.owned {
		e.report(finding.Finding{
			Code: finding.OwnerChainMissing, Path: m.entry.Path(),
			Message: msg.Sprintf("the fresh run of suite %s is by %s, not by the Change's owner", m.Name, m.entry.User),
			Fix:     msg.T("the owner may run `git tenon run --force`"),
		})
	}
	if !m.Clean() {
		return
	}
	for _, other := range slices.Concat(j.records(m.Name)...) {
		if (other.Totals.Failed > 0 || other.TimedOut) && other.Definition == m.Definition && !j.compare(m.view, e.suite, other.tested).inputs() {
			e.report(finding.Finding{
				Code: finding.EarlierRunFailed, Path: other.entry.Path(), Fix: "git tenon log " + other.entry.Change,
				Message: msg.Sprintf("another run of suite %s failed on these same inputs", m.Name),
			})
			return
		}
	}
}

func (e *evidence) summarize(failed bool) {
	m := e.matches[len(e.matches)-1]
	s := &e.summary
	if s.State = finding.SuitePassed; failed {
		s.State = finding.SuiteFailed
	}
	s.Passed, s.Failed, s.Skipped, s.Flaky = m.Totals.Passed, m.Totals.Failed, m.Totals.Skipped, m.Totals.Flaky
	s.DurationMS, s.Rerun = m.DurationMS, m.entry == nil
	if m.entry != nil {
		s.User, s.Record = string(m.entry.User), m.entry.Digest
	}
	if m.Coverage != nil {
		s.Coverage = &finding.Ratio{Covered: m.Coverage.Covered, Total: m.Coverage.Total}
	}
}

// place returns the file that a finding on a run points to.
func (r record) place() string {
	switch {
	case r.entry != nil:
		return r.entry.Path()
	case r.Totals.Failed > 0 && r.ExitCode != 0 && r.Cases != "":
		return config.CasesPath(r.Name) // the tests are at fault, not the catalog
	}
	return config.CatalogPath
}

func texts(list []ledger.Text) []string {
	out := make([]string, len(list))
	for i, text := range list {
		out[i] = string(text)
	}
	return out
}
