package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// useReplay judges a suite by a run just made, and holds any record to it.
func (j *judge) useReplay(e *evidence, replay *Replay, recorded *match) {
	committed, name := e.cases, e.suite.Name
	if replay.Run.Cases != "" {
		e.cases = replay.Cases
	}
	e.matches = []*match{{record{SuiteRun: &replay.Run, tested: &replay.Tested, owned: true}, j.head, e.cases}}
	if replay.Recorded {
		return
	}
	// An earlier suite may have rewritten this one's inputs.
	if moved := j.compare(j.head, e.suite, &replay.Tested).files; len(moved) > 0 {
		e.inexact = true
		e.report(finding.Finding{
			Code: finding.WorkspaceChanged, Path: moved[0],
			Message: msg.Sprintf("changed before suite %s ran here: %s", name, msg.List(moved, 20)),
			Fix:     msg.T("if another suite writes them, ignore them or list them in its `outputs`"),
		})
	}
	switch {
	case recorded != nil:
		if difference := replayDifference(recorded, e.matches[0]); difference != "" {
			e.report(finding.Finding{
				Code: finding.ReplayMismatch, Path: recorded.entry.Path(), Message: difference,
				Fix: msg.Sprintf("`%s --force`; list cases that differ between machines as `volatile`", e.runFix()),
			})
		}
	case j.misstatesList(name, committed, e.cases):
		// The list would land as the measure of the next pull request.
		e.report(finding.Finding{
			Code: finding.TestStale, Path: config.CasesPath(name), Fix: e.runFix(),
			Message: msg.Sprintf("the case list of suite %s is not the one that its run wrote", name),
		})
	}
}

// misstatesList reports whether the diff's edits to a case list disagree with
// what ran. Lines that the base already had wrong are not this diff's fault.
func (j *judge) misstatesList(suite string, committed, ran result.CaseList) bool {
	if slices.Equal(committed, ran) {
		return false
	}
	absent, unlisted := listDifference(committed, ran, true)
	wrong := slices.Sorted(slices.Values(slices.Concat(absent, unlisted)))
	return slices.ContainsFunc(baseTrees(j.head), func(tree git.ID) bool {
		dropped, added := listDifference(j.caseList(tree, suite), committed, true)
		return slices.ContainsFunc(slices.Concat(dropped, added), func(id string) bool {
			_, found := slices.BinarySearch(wrong, id)
			return found
		})
	})
}

// replayDifference says how a repeat contradicts a record. Durations, flakiness
// and figures vary honestly; the repeat's own are the ones judged.
func replayDifference(was, now *match) string {
	switch {
	case (was.ExitCode == 0) != (now.ExitCode == 0):
		return msg.Sprintf("suite %s is recorded as exiting %d, but exited %d when run again", was.Name, was.ExitCode, now.ExitCode)
	case !slices.Equal(was.Failed, now.Failed):
		return msg.Sprintf("suite %s failed other cases when run again than its record says", was.Name)
	case (was.Cases == "") != (now.Cases == ""):
		return msg.Sprintf("suite %s left a readable report in only one of its record and its repeat", was.Name)
	case was.Cases != now.Cases:
		gone, added := listDifference(was.cases, now.cases, true)
		return msg.Sprintf("suite %s had other cases when run again than its record says: %s", was.Name, msg.List(append(gone, added...), 10))
	}
	return ""
}
