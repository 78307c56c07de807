package app

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// reportRuns says where each suite stands now, by the same judge as verify.
func (w *workspace) reportRuns(s *state, at *site, o RunOptions, replays []*verify.Replay) error {
	s, err := w.judgeRuns(s, at, o, replays)
	if err != nil {
		return err
	}
	concerns := func(suite string) bool { return len(o.Suites) == 0 || slices.Contains(o.Suites, suite) }
	suites := slices.DeleteFunc(slices.Clone(s.Verdict.Suites), func(suite finding.Suite) bool { return !concerns(suite.Suite) })
	w.printSuites(suites)
	for _, suite := range suites {
		if suite.State == finding.SuitePassed && s.Excused(suite.Suite) {
			w.say("what failed in suite %s is listed in %s", suite.Suite, config.KnownFailuresPath)
		}
	}
	w.show(errorsAmong(s.having(append(finding.LedgerDamage(),
		finding.TestFailed, finding.NoTestsRan, finding.ReportMissing, finding.ReportUnreadable, finding.ExitReportMismatch,
		finding.WorkspaceChanged, finding.KnownFailureExpired, finding.RegisteredTestNotExecuted,
		finding.CoverageBelow, finding.BenchmarkRegression, finding.FlakyOverLimit, finding.TestIntegrity,
		finding.RecordUnsigned, finding.SignatureInvalid, finding.SignerUnknown,
	)...)))
	// A suite may have written, or someone edited, the inputs of one that had already run.
	overtaken := slices.DeleteFunc(errorsAmong(s.having(finding.CandidateMismatch)), func(f finding.Finding) bool {
		return !concerns(f.Subject) || at.refusal(s, s.Catalog.Suite(f.Subject)) != nil
	})
	w.show(overtaken)
	if len(replays) == 0 {
		w.say("nothing to run; `git tenon run --force` runs the suites anyway")
	} else {
		w.say("the evidence is staged")
		if untracked := slices.DeleteFunc(slices.Clone(s.head.snapshot.Untracked), config.IsEvidence); len(untracked) > 0 {
			w.say("it includes untracked files, which must be committed with it: %s", msg.List(untracked, 10))
		}
	}
	w.warnOfOutputs(s)
	if len(overtaken) > 0 || slices.ContainsFunc(suites, func(suite finding.Suite) bool { return suite.State == finding.SuiteFailed }) {
		return ErrFailed
	}
	return nil
}

// warnOfOutputs names the outputs that the usual next command would commit.
func (w *workspace) warnOfOutputs(s *state) {
	if s.head.snapshot != nil && len(s.head.snapshot.Outputs) > 0 {
		w.note("warning: committing a suite's output makes its run stale; add to .gitignore, then run again: %s", msg.List(s.head.snapshot.Outputs, 5))
	}
}

// judgeRuns judges the working tree as the suites left it. If they left it as
// they found it, that needs no second look at it, unless who signed the new
// records has to be judged.
func (w *workspace) judgeRuns(s *state, at *site, o RunOptions, replays []*verify.Replay) (*state, error) {
	h, in := s.head, verify.Input{Replays: map[string]*verify.Replay{}}
	if at.tree != h.tree || len(replays) > 0 && s.RequiresSignatures() {
		var err error
		if h, err = w.worktreeHead(); err != nil {
			return nil, err
		}
		after, err := w.judge(h, s.base, verify.Input{})
		if err == nil {
			err = after.obstacle(finding.TestCatalogMissing, finding.ConfigInvalid)
		}
		if err != nil {
			return nil, err
		}
		s, replays = after, slices.DeleteFunc(slices.Clone(replays), func(replay *verify.Replay) bool {
			suite := after.Catalog.Suite(replay.Run.Name)
			return suite == nil || after.Fresh(suite) == nil && len(replay.Run.Changed) == 0
		})
	}
	in.Also = slices.DeleteFunc(slices.Clone(o.Suites), func(name string) bool { return s.Catalog.Suite(name) == nil })
	for _, replay := range replays {
		replay.Recorded, in.Replays[replay.Run.Name] = true, replay
	}
	return w.judge(h, s.base, in)
}
