package app

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// current returns the Change that a command writes to: the named one, or else
// the newest open one that this branch adds to its base. It is nil if there is none.
func (w *workspace) current(s *state, name string) (*ledger.Change, error) {
	if name != "" {
		id, err := w.findChange(s.head.tree, name)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(s.Changes, func(change *ledger.Change) bool { return change.ID == id })
		if at < 0 {
			return nil, msg.Hint(msg.Errorf("%s has landed, and cannot be added to", id), "leave out --change to start a new one")
		}
		return s.Changes[at], s.Changes[at].Err()
	}
	for _, change := range slices.Backward(s.Changes) {
		if change.Start == nil || change.Open() && !w.belongsElsewhere(change) {
			return change, change.Err()
		}
	}
	return nil, nil
}

// belongsElsewhere reports whether a Change is that of another branch, on which
// this one is stacked. Writing to it would conflict once that branch lands.
func (w *workspace) belongsElsewhere(change *ledger.Change) bool {
	branch, here := string(change.Start.Branch), w.repo.Branch()
	if branch == here || branch == "" || here == "" {
		return false
	}
	holds := func(ref string) bool {
		tip, err := w.repo.Ref(ref)
		if err != nil {
			return false
		}
		held, _ := w.holdsChange(tip, change.ID)
		return held
	}
	// A rename leaves the old name behind on the remote.
	return holds("refs/heads/"+branch) ||
		holds("refs/remotes/"+cmp.Or(w.repo.Config("branch."+here+".remote"), "origin")+"/"+branch) && !w.repo.WasRenamed(branch, here)
}
