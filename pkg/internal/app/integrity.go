package app

import (
	"context"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
)

// Integrity shows the signs that the working tree's tests are weaker than the base's.
func (e *Env) Integrity(ctx context.Context, since string) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.survey(since)
		if err == nil {
			err = s.obstacle(setupFaults()...)
		}
		if err != nil {
			return err
		}
		signals := s.having(finding.TestIntegrity)
		if w.show(signals); len(signals) == 0 {
			w.say("no sign of weakened tests since %s", s.base.name)
		}
		for _, suite := range s.Verdict.Suites {
			if suite.State != finding.SuitePassed && suite.State != finding.SuiteUnaffected {
				w.note("the cases of suite %s are known only after a fresh, passing `git tenon run`", suite.Suite)
			}
		}
		if len(errorsAmong(signals)) > 0 {
			return ErrFailed
		}
		return nil
	})
}
