package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// AnchorOptions are the arguments of Anchor.
type AnchorOptions struct {
	Commit string
	Change string // "" is every Change that the commit brings
	Push   bool
	Remote string
}

// Anchor copies the heads of a commit's chains into the notes. A push takes the commit's runs in the notes along.
func (e *Env) Anchor(ctx context.Context, o AnchorOptions) error {
	return e.within(ctx, func(w *workspace) error {
		h, err := branch.CommitHead(w.repo, cmp.Or(o.Commit, "HEAD"))
		if err != nil {
			return err
		}
		changes, err := w.changesToAnchor(h, o)
		if err != nil {
			return err
		}
		noted, err := w.statementsOn(h.Commit)
		if err != nil {
			return err
		}
		runs := slices.DeleteFunc(noted, func(s *ledger.Statement) bool { return s.Run() == nil })
		if len(changes)+len(runs) == 0 {
			return msg.Hint(msg.Errorf("commit %s brings no Change to anchor", h.Commit.Short()), "run `git tenon run`, and commit the evidence first")
		}
		remote := cmp.Or(o.Remote, branch.NotesRemote(w.repo, true))
		anchors, err := w.anchorWhole(h.Commit, changes, remote)
		if err != nil {
			return err
		}
		for _, a := range anchors {
			w.say("anchored %s of %s at record %s, on commit %s", a.Change, a.User, ledger.Short(a.Head), a.Commit.Short())
		}
		if !o.Push {
			return nil
		}
		return w.pushNotes(anchor.Outgoing{Remote: remote, Only: anchors, Statements: runs})
	})
}

func (w *workspace) changesToAnchor(h branch.Head, o AnchorOptions) ([]*ledger.Change, error) {
	if o.Change != "" {
		change, err := branch.NamedChange(w.repo, h.Tree, o.Change)
		return []*ledger.Change{change}, err
	}
	staged := false
	if o.Commit == "" {
		index, err := w.repo.IndexTree()
		staged = err == nil && !branch.SameLedger(w.repo, h.Tree, index)
	}
	changes, err := branch.ChangesToAnchor(w.repo, h, staged)
	if staged && len(changes) > 0 {
		w.note("warning: the staged evidence is not anchored, since it is not committed")
	}
	return changes, err
}

// anchorWhole anchors Changes on a commit, and fails if any is broken or has lost a published head.
func (w *workspace) anchorWhole(commit git.ID, changes []*ledger.Change, remote string) ([]anchor.Anchor, error) {
	if err := w.needWhole(changes...); err != nil {
		return nil, err
	}
	// Plain git may have published what looks like a draft, so ask before replacing one.
	if slices.ContainsFunc(changes, func(change *ledger.Change) bool { return len(branch.LostAnchors(w.repo, change)) > 0 }) {
		w.mender().RefreshNotes(remote)
	}
	anchors := branch.AnchorsOf(changes, commit)
	written, err := anchor.Write(w.repo, commit, anchors)
	if err != nil {
		return nil, err
	}
	if written.Foreign {
		w.note("commit %s keeps its note, which git tenon did not write; the anchor is in the index of the notes", commit.Short())
	}
	if len(written.Lost) > 0 {
		w.advise(branch.Mismatches(written.Lost))
		return nil, ErrFailed
	}
	return anchors, nil
}

// needWhole prints what is broken in some Changes, and then fails.
func (w *workspace) needWhole(changes ...*ledger.Change) error {
	var problems []finding.Finding
	for _, change := range changes {
		problems = append(problems, change.Findings()...)
	}
	if len(problems) == 0 {
		return nil
	}
	w.advise(problems)
	return ErrFailed
}
