package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// useReplay judges a suite by a run just made, and holds any record to it.
func (j *judge) useReplay(e *evidence, replay *Replay, recorded *match) {
	committed, name := e.cases, e.suite.Name
	if replay.Run.Cases != "" {
		e.cases = replay.Cases
	}
	e.matches = []*match{{record{SuiteRun: &replay.Run, tested: &replay.Tested, owned: true}, j.head, e.cases}}
	switch {
	case replay.Recorded:
	case recorded != nil:
		if difference := replayDifference(recorded, e.matches[0]); difference != "" {
			e.report(finding.Finding{
				Code: finding.ReplayMismatch, Path: recorded.entry.Path(), Message: difference,
				Fix: msg.Sprintf("`%s --force`; list cases that differ between machines as `volatile`", e.runFix()),
			})
		}
	case !slices.Equal(committed, e.cases) && j.listEdited(j.head, name, committed):
		// The list would land as the measure of the next pull request.
		e.report(finding.Finding{
			Code: finding.TestStale, Path: config.CasesPath(name), Fix: e.runFix(),
			Message: msg.Sprintf("the case list of suite %s is not the one that its run wrote", name),
		})
	}
}

// replayDifference says how a repeat contradicts a record. Durations, flakiness
// and figures vary honestly; the repeat's own are the ones judged.
func replayDifference(was, now *match) string {
	switch {
	case (was.ExitCode == 0) != (now.ExitCode == 0):
		return msg.Sprintf("suite %s is recorded as exiting %d, but exited %d when run again", was.Name, was.ExitCode, now.ExitCode)
	case !slices.Equal(was.Failed, now.Failed):
		return msg.Sprintf("suite %s failed other cases when run again than its record says", was.Name)
	case was.Cases != now.Cases:
		gone, added := listDifference(was.cases, now.cases, true)
		return msg.Sprintf("suite %s had other cases when run again than its record says: %s", was.Name, msg.List(append(gone, added...), 10))
	}
	return ""
}
