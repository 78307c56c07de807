package app

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Transition moves a Change along an edge of its workflow.
func (e *Env) Transition(ctx context.Context, name, event string) error {
	return e.within(ctx, func(w *workspace) error {
		var id string
		var move *ledger.Transition
		err := w.amend(name, func(s *state, d *draft) (err error) {
			move, err = w.planMove(s, d, event)
			id, d.bodies = d.change.ID, append(d.bodies, move)
			return err
		})
		if err == nil {
			w.say("%s moved from %s to %s", id, move.From, move.To)
		}
		return err
	})
}

func (w *workspace) planMove(s *state, d *draft, event string) (*ledger.Transition, error) {
	start, from := d.change.Start, d.change.Current().Step
	if d.start != nil {
		start, from = d.start, d.start.Workflow.First()
		// Repeating the last event must not open a Change just to move it.
		if ended := w.lastEnded(s); ended != nil {
			return nil, msg.Hint(msg.Errorf("%s has ended in step %s", ended.ID, ended.Current().Step), "`git tenon start NAME` opens another")
		}
		if start.Workflow.IsAbandon(from, event) {
			return nil, msg.Errorf("there is no open Change to abandon")
		}
	}
	step, _ := start.Workflow.Step(from)
	to, declared := step.On[event]
	switch user, _ := w.user(); {
	case user != string(start.Owner):
		return nil, msg.Errorf("only %s, who owns %s, can move it", start.Owner, d.change.ID)
	case len(step.On) == 0:
		return nil, msg.Errorf("%s has ended in step %s", d.change.ID, from)
	case !declared:
		return nil, msg.Hint(msg.Errorf("step %s has no event %q", from, event),
			"its events are %s", strings.Join(slices.Sorted(maps.Keys(step.On)), ", "))
	case step.Review && !start.Workflow.IsAbandon(from, event) &&
		(d.start != nil || slices.Contains(s.Unreviewed(d.change), d.change.Current())):
		return nil, msg.Hint(msg.Errorf("leaving step %s needs an acknowledged review", from),
			"ask with `git tenon review request`; a reviewer answers with `git tenon review acknowledge`")
	}
	return &ledger.Transition{Event: event, From: from, To: to}, nil
}

// lastEnded returns the newest Change if it began on this branch and is finished or abandoned.
func (w *workspace) lastEnded(s *state) *ledger.Change {
	if len(s.Changes) == 0 {
		return nil
	}
	if last := s.Changes[len(s.Changes)-1]; last.Start != nil && !last.Open() && !w.belongsElsewhere(last) {
		return last
	}
	return nil
}
