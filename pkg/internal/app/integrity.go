package app

import (
	"context"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
)

// Integrity shows the signs that the working tree's tests are weaker than the base's.
func (e *Env) Integrity(ctx context.Context, since string) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.clone.Survey(since)
		if err != nil {
			return err
		}
		if err := branch.Obstacle(s.Verdict.Needing(finding.SetUp)); err != nil {
			return err
		}
		signals := s.Verdict.Having(finding.TestIntegrity)
		w.show(signals)
		if len(signals) == 0 {
			w.say("no sign of weakened tests since %s", s.Base.Name)
		}
		for _, suite := range s.Verdict.Suites {
			if !suite.State.Settled() {
				w.note("the cases of suite %s are known only after a fresh, passing `git tenon run`", suite.Suite)
			}
		}
		if len(finding.Errors(signals)) > 0 {
			return ErrFailed
		}
		return nil
	})
}
