package app

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/record"
)

// reportRuns says where each suite stands now, by the same judge as verify. It fails if a suite did.
func (w *workspace) reportRuns(s *branch.State, keeper *branch.Keeper, site *record.Site, wish branch.Wish, made []ledger.Facts) error {
	result := s.ResultOf(wish, made, site)
	w.printSuites(result.Suites)
	for _, suite := range result.Suites {
		if suite.State == finding.SuitePassed && suite.Excused {
			w.say("what failed in suite %s is listed in %s", suite.Suite, config.KnownFailuresPath)
		}
	}
	w.showProbes(result.Probes)
	w.show(result.Advice)
	if !result.Failed && len(result.Findings) > 0 {
		w.say("no suite failed, but `git tenon verify` will fail until this is mended:")
	}
	w.show(result.Findings)
	w.sayWhereKept(s, keeper, made)
	for _, f := range s.Verdict.Having(finding.EnvironmentMissing) {
		if wish.Env == "" && len(made) > 0 {
			w.note("warning: %s; name this one with --env or TENON_ENV", f.Message)
		}
	}
	w.warnOfOutputs(s)
	if result.Failed {
		return ErrFailed
	}
	return nil
}

func (w *workspace) sayWhereKept(s *branch.State, keeper *branch.Keeper, made []ledger.Facts) {
	switch {
	case len(made) == 0 && len(s.Evidence.MadeProbes) == 0:
		w.say("nothing to run; `git tenon run --force` runs the suites anyway")
		return
	case keeper.Out != "":
		w.say("the evidence is in %s", keeper.Out)
	case keeper.InNotes():
		w.say("the evidence is in the notes; a push or `git tenon-notes push` publishes it")
	case len(made) > 0 && !slices.ContainsFunc(made, func(facts ledger.Facts) bool { return facts.Run.Shard.IsZero() }):
		w.say("the shard is kept until the others have run here too; elsewhere, use --out")
	case w.repo.ReadOnly():
		w.say("the evidence is written but not staged, since .git is read-only here; `git add .tenon` stages it")
	default:
		w.say("the evidence is staged")
	}
	if untracked := slices.DeleteFunc(slices.Clone(s.Head.Snapshot.Untracked), config.IsEvidence); len(untracked) > 0 {
		w.say("it includes untracked files, which must be committed with it: %s", msg.List(untracked, 10))
	}
}

// warnOfOutputs names the outputs that the usual next command would commit.
func (w *workspace) warnOfOutputs(s *branch.State) {
	if s.Head.Snapshot != nil && len(s.Head.Snapshot.Outputs) > 0 {
		w.note("warning: committing a suite's output makes its run stale; add to .gitignore, then run again: %s", msg.List(s.Head.Snapshot.Outputs, 5))
	}
}
