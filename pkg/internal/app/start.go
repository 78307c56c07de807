package app

import (
	"context"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// Start opens a new Change.
func (e *Env) Start(ctx context.Context, name, workflow string) error {
	if strings.TrimSpace(name) == "" {
		return msg.Errorf("%s is missing", "NAME")
	}
	return e.within(ctx, func(w *workspace) error {
		by, err := w.author()
		if err != nil {
			return err
		}
		s, err := w.surveyToWrite()
		if err == nil && s.base.own {
			s, err = w.advance(s, true)
		}
		if err != nil {
			return err
		}
		d, err := w.draftNew(s, name, workflow)
		if err != nil {
			return err
		}
		return w.record(d, by)
	})
}

// advance moves a branch that is its own base past its committed Changes, which
// then count as landed. Unless forced, it does not move past evidence that was
// failing when it was committed: that would make the failure vanish.
func (w *workspace) advance(s *state, force bool) (*state, error) {
	next, err := w.lastEvidenceBase(s.head)
	if err != nil || next.tip == s.base.tip {
		return s, err
	}
	committed, err := w.commitHead(string(next.tip))
	if err != nil {
		return nil, err
	}
	if uncommitted, err := w.writtenChanges(committed.tree, s.head.tree, s.head.tree); err != nil || len(uncommitted) > 0 {
		return s, err
	}
	if !force {
		committed.commit = "" // its anchors are no reason to stay
		if then, err := w.judge(committed, s.base, verify.Input{}); err != nil || !then.Verdict.Summary.Pass {
			return s, err
		}
	}
	return w.judge(s.head, next, verify.Input{})
}
