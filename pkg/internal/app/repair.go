package app

import (
	"context"

	"github.com/git-tenon/git-tenon/pkg/internal/repair"
)

// Repair restores damaged or missing entries, and joins forked chains.
func (e *Env) Repair(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		outcome, err := w.mender().All()
		if err != nil {
			return err
		}
		w.show(outcome.Remaining)
		switch {
		case len(outcome.Remaining) > 0:
			return ErrFailed
		case outcome.Changed:
			w.say("the ledger is whole, and staged")
			w.say("next: %s", w.nextStep(outcome.State))
		default:
			w.say("the ledger needs no repair")
		}
		return nil
	})
}

func (w *workspace) mender() repair.Mender {
	return repair.Mender{Clone: w.clone, Say: func(line string) { w.say("%s", line) }, Note: w.noteLine}
}
