package verify

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// checkFreshness faults each suite that lacks a run on head's inputs.
func checkFreshness(e *evidence.Evidence) []finding.Finding {
	live := e.Live()
	hasChange := live[0].Change != nil
	var unproved []string
	found := eachSuite(e, func(suite *evidence.Suite) (found []finding.Finding) {
		for _, standing := range suite.Standings {
			switch {
			case standing.Partial != nil || lacksEnvironment(standing): // see checkCompleteness
			case !hasChange && (standing.Footing == evidence.NotRun || needsChange(e, suite, standing)):
				unproved = append(unproved, suite.Affected...)
			case standing.Footing != evidence.Exact:
				found = append(found, explainFooting(e, suite, standing))
			}
		}
		return found
	})
	if len(unproved) > 0 {
		unproved = slices.Compact(slices.Sorted(slices.Values(unproved)))
		f := finding.Finding{
			Code: finding.ChangeMissing, Path: unproved[0], Fix: "git tenon run",
			Message: msg.Sprintf("no Change holds test evidence for %s", msg.List(unproved, 10)),
		}
		if e.Store == config.StoreNotes && !e.NeedsChange() {
			f.Message = msg.Sprintf("the notes hold no test evidence for %s", msg.List(unproved, 10))
			f.Fix = msg.T("`git tenon run`; if it ran elsewhere, `git tenon-notes push` there, and add `--fetch` here")
		}
		found = append(found, f)
	}
	return found
}

// needsChange reports whether a suite rests on a statement where the rules ask
// for what only a Change has: a chain to anchor, or steps to go through.
func needsChange(e *evidence.Evidence, suite *evidence.Suite, standing evidence.Standing) bool {
	stated := slices.ContainsFunc(standing.Runs, func(run *evidence.Run) bool { return run.Origin == evidence.InNotes || run.Origin == evidence.Given })
	return stated && len(suite.Affected) > 0 && e.NeedsChange()
}

func explainFooting(e *evidence.Evidence, suite *evidence.Suite, standing evidence.Standing) finding.Finding {
	switch standing.Footing {
	case evidence.Unaffected:
		return finding.Finding{
			Code: finding.UnaffectedSuite, Path: config.CatalogPath, Fix: runFix(suite) + " --force",
			Message: msg.Sprintf("suite %s needs no run: the diff touches none of its inputs", suite.Name),
		}
	case evidence.NotRun:
		return finding.Finding{
			Code: finding.TestNotRun, Path: suite.Affected[0], Fix: runFix(suite),
			Message: msg.Sprintf("suite %s has not run, and the diff changes %s", suite.Name, msg.List(suite.Affected, 10)),
		}
	case evidence.OnSides, evidence.Rebased:
		f := finding.Finding{
			Code: finding.BaseMoved, Severity: errorIf(e.Trust.RequireUpToDate && !e.Options.Landed, finding.Warning), Path: placeOf(standing.Runs[0]),
			Message: msg.Sprintf("suite %s ran on the branch, but not on its merge with the base", nameIn(suite.Name, standing.Env)),
			Fix:     catchUpFix(),
		}
		if e.Options.Landed {
			f.Mender, f.Fix = finding.Maintainer, msg.T("to test the base as it is now, add `--run all`")
		}
		return f
	case evidence.Lenient:
		if e.Options.Candidate == evidence.CandidateOff {
			return finding.Finding{
				Code: finding.CandidateUnchecked, Path: placeOf(standing.Runs[0]), Fix: "git tenon verify --candidate error",
				Message: msg.Sprintf("the run of suite %s was not held to these files", suite.Name),
			}
		}
	}
	f := explainStale(suite, standing)
	f.Severity = errorIf(standing.Footing == evidence.Stale, finding.Warning)
	return f
}

// explainStale says why the likeliest run of a suite does not count.
func explainStale(suite *evidence.Suite, standing evidence.Standing) finding.Finding {
	last, drift := standing.Last, standing.Drift
	f := finding.Finding{Code: finding.CandidateMismatch, Path: placeOf(last), Fix: runFixIn(suite, last.Env)}
	switch {
	case standing.Redefined:
		f.Code, f.Path = finding.TestStale, config.CatalogPath
		f.Message = msg.Sprintf("the definition of suite %s changed after it ran", suite.Name)
	case len(last.Changed) > 0:
		return workspaceChanged(suite, last)
	case drift.Unknown && last.Tested.Truncated:
		f.Message = msg.Sprintf("files changed after suite %s ran; its record lists too many paths to say which", suite.Name)
	case drift.Unknown:
		f.Message = msg.Sprintf("files changed after suite %s ran; naming them takes commit %s, which this clone lacks",
			suite.Name, last.Tested.Base.Short())
	case len(drift.Files) > 0:
		f.Path, f.Fix = drift.Files[0], cmp.Or(untrackFix(suite, drift.Files), f.Fix)
		f.Message = msg.Sprintf("changed after suite %s ran: %s", suite.Name, msg.List(drift.Files, 20))
	default:
		return staleList(suite)
	}
	return f
}

func staleList(suite *evidence.Suite) finding.Finding {
	return finding.Finding{
		Code: finding.TestStale, Path: config.CasesPath(suite.Name), Fix: runFix(suite),
		Message: msg.Sprintf("the case list of suite %s is not the one that its run wrote", suite.Name),
	}
}

func workspaceChanged(suite *evidence.Suite, run *evidence.Run) finding.Finding {
	changed := make([]string, len(run.Changed))
	for i, path := range run.Changed {
		changed[i] = string(path)
	}
	return finding.Finding{
		Code: finding.WorkspaceChanged, Path: changed[0],
		Message: msg.Sprintf("changed while suite %s ran: %s", suite.Name, msg.List(changed, 20)),
		Fix: cmp.Or(untrackFix(suite, changed),
			msg.Sprintf("if the suite writes them, ignore them or list them in its `outputs`; then `%s`", runFix(suite))),
	}
}

// untrackFix is the fix when all the paths are the suite's own outputs, which
// count only because git tracks them. Otherwise it is "".
func untrackFix(suite *evidence.Suite, paths []string) string {
	const mostPaths = 20
	outputs := suite.AllOutputs()
	if slices.ContainsFunc(paths, func(path string) bool { return !outputs.Match(path) }) {
		return ""
	}
	untrack := "git rm -f --cached --"
	for _, path := range paths[:min(len(paths), mostPaths)] {
		untrack += " " + msg.ShellWord(path)
	}
	return msg.Sprintf("unless git should track what the suite writes, add it to .gitignore and `%s`; then `%s`", untrack, runFix(suite))
}
