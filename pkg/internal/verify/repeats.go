package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// checkRepeats holds the record and the case list to each run that the verifier made or was given.
func checkRepeats(e *evidence.Evidence) []finding.Finding {
	return eachSuite(e, func(suite *evidence.Suite) (found []finding.Finding) {
		for _, standing := range suite.Standings {
			if standing.Footing == evidence.Exact && standing.Runs[0].Vouched() && !e.Recorded {
				found = append(found, contradictions(e, suite, standing)...)
			}
		}
		return found
	})
}

func contradictions(e *evidence.Evidence, suite *evidence.Suite, standing evidence.Standing) (found []finding.Finding) {
	if moved := standing.Drift.Files; len(moved) > 0 {
		found = append(found, finding.Finding{
			Code: finding.WorkspaceChanged, Path: moved[0],
			Message: msg.Sprintf("changed before suite %s ran here: %s", suite.Name, msg.List(moved, 20)),
			Fix:     msg.T("if another suite writes them, ignore them or list them in its `outputs`"),
		})
	}
	if standing.Record == nil {
		if misstatesList(e, suite) {
			// The list would land as the measure of the next pull request.
			found = append(found, staleList(suite))
		}
		return found
	}
	if difference := replayDifference(e, standing.Record, standing.Runs[0]); difference != "" {
		found = append(found, finding.Finding{
			Code: finding.ReplayMismatch, Path: placeOf(standing.Record), Message: difference,
			Fix: msg.Sprintf("`%s --force`; list cases that differ between machines as `volatile`", runFix(suite)),
		})
	}
	return found
}

// misstatesList reports whether the diff's edits to a case list disagree with
// what ran. Lines that the base already had wrong are not this diff's fault.
func misstatesList(e *evidence.Evidence, suite *evidence.Suite) bool {
	committed := e.CaseList(e.Tree, suite.Name)
	wrong := differingCases(committed, suite.List)
	return len(wrong) > 0 && slices.ContainsFunc(e.Head.Bases, func(base evidence.Base) bool {
		return slices.ContainsFunc(differingCases(e.CaseList(base.Tree, suite.Name), committed), func(id string) bool {
			_, found := slices.BinarySearch(wrong, id)
			return found
		})
	})
}

// differingCases returns, sorted, the cases that two lists do not have alike.
func differingCases(a, b result.CaseList) []string {
	inA, inB := result.Differing(a, b)
	var ids []string
	for _, listed := range slices.Concat(inA, inB) {
		ids = append(ids, listed.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// replayDifference says how a repeat contradicts a record. Durations, flakiness
// and figures vary honestly; the repeat's own are the ones judged.
func replayDifference(e *evidence.Evidence, was, now *evidence.Run) string {
	switch {
	case (was.ExitCode == 0) != (now.ExitCode == 0):
		return msg.Sprintf("suite %s is recorded as exiting %d, but exited %d when run again", was.Name, was.ExitCode, now.ExitCode)
	case !slices.Equal(was.Failed, now.Failed):
		return msg.Sprintf("suite %s failed other cases when run again than its record says", was.Name)
	case (was.Cases == "") != (now.Cases == ""):
		return msg.Sprintf("suite %s left a readable report in only one of its record and its repeat", was.Name)
	}
	var disputed []string
	if was.Cases != now.Cases {
		disputed = disputedCases(e, was, now)
	}
	// Whoever asks for every run to be repeated is not content with a case that only the record has seen pass.
	if e.Options.Run == evidence.RunAll && now.OnBase != nil {
		disputed = append(disputed, slices.DeleteFunc(slices.Clone(now.OnBase.NotRun), func(id string) bool {
			return slices.Contains(disputed, id) || (was.OnBase != nil && slices.Contains(was.OnBase.NotRun, id))
		})...)
	}
	if len(disputed) > 0 {
		return msg.Sprintf("suite %s had other cases when run again than its record says: %s", was.Name, msg.List(disputed, 10))
	}
	return ""
}
