package app

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// findChange returns the id that a unique prefix selects among the Changes of a tree.
func (w *workspace) findChange(tree git.ID, prefix string) (string, error) {
	ids, err := ledger.IDs(ledger.InTree(w.repo, tree))
	if err != nil || slices.Contains(ids, prefix) {
		return prefix, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, prefix) })
	switch len(ids) {
	case 0:
		return "", msg.Hint(msg.Errorf("no Change starts with %q", prefix), "`git tenon log --all` lists them")
	case 1:
		return ids[0], nil
	}
	return "", msg.Errorf("several Changes start with %q: %s", prefix, msg.List(ids, 5))
}

// namedChange loads the Change that a unique prefix selects in a tree.
func (w *workspace) namedChange(tree git.ID, prefix string) (*ledger.Change, error) {
	id, err := w.findChange(tree, prefix)
	if err != nil {
		return nil, err
	}
	return ledger.Load(ledger.InTree(w.repo, tree), id)
}

// holdsChange reports whether a commit has a Change.
func (w *workspace) holdsChange(commit git.ID, id string) (bool, error) {
	c, err := w.repo.Commit(commit)
	if err != nil {
		return false, err
	}
	dir, err := w.repo.Lookup(c.Tree, ledger.Dir(id))
	return dir.Exists(), err
}

// newestChange returns the Change that head or its history wrote to last, if head still holds it.
func (w *workspace) newestChange(h head) (*ledger.Change, error) {
	after, before := h.tree, h.parents[0]
	for {
		commit := git.Commit{}
		if before != "" {
			var err error
			if commit, err = w.repo.Commit(before); err != nil {
				return nil, err
			}
		}
		written, err := w.writtenChanges(commit.Tree, after, h.tree)
		if len(written) > 0 {
			return slices.MaxFunc(written, ledger.CompareAge), nil
		}
		if err != nil || before == "" {
			return nil, err
		}
		touched, err := w.repo.LastChange(before, "", config.ChangesDir)
		if err != nil || touched == "" {
			return nil, err
		}
		if commit, err = w.repo.Commit(touched); err != nil {
			return nil, err
		}
		if after, before = commit.Tree, ""; len(commit.Parents) > 0 {
			before = commit.Parents[0]
		}
	}
}

// writtenChanges loads, as a tree holds them, the Changes that differ between two others.
func (w *workspace) writtenChanges(before, after, from git.ID) ([]*ledger.Change, error) {
	was, err := w.repo.Subtree(before, config.ChangesDir)
	if err != nil {
		return nil, err
	}
	now, err := w.repo.Subtree(after, config.ChangesDir)
	if err != nil || now == "" {
		return nil, err
	}
	deltas, err := w.repo.Diff(was, now)
	if err != nil {
		return nil, err
	}
	var changes []*ledger.Change
	last := ""
	for _, d := range deltas {
		id, _, _ := strings.Cut(d.Path, "/")
		if id == last || !ledger.IsID(id) {
			continue
		}
		last = id
		change, err := ledger.Load(ledger.InTree(w.repo, from), id)
		if err != nil {
			return nil, err
		}
		if len(change.Chains) > 0 {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// broughtChanges returns the Changes that a head adds to its default base,
// oldest first. It reads only the ledger, so the commit hooks can afford it.
func (w *workspace) broughtChanges(h head) ([]*ledger.Change, error) {
	b, err := w.defaultBase(h)
	if err != nil {
		return nil, err
	}
	if b.own {
		newest, err := w.newestChange(h)
		if newest == nil {
			return nil, err
		}
		return []*ledger.Change{newest}, err
	}
	forks, err := w.repo.MergeBases(h.parents[0], b.tip)
	if err != nil {
		return nil, err
	}
	fork, forkErr := w.repo.Commit(append(forks, b.tip)[0])
	tip, err := w.repo.Commit(b.tip)
	if err = cmp.Or(forkErr, err); err != nil {
		return nil, err
	}
	changes, err := w.writtenChanges(fork.Tree, h.tree, h.tree)
	slices.SortFunc(changes, ledger.CompareAge)
	return slices.DeleteFunc(changes, func(change *ledger.Change) bool {
		landed, _ := w.repo.Lookup(tip.Tree, ledger.Dir(change.ID))
		return landed.Exists()
	}), err
}

// sameLedger reports whether two trees hold the same Changes.
func sameLedger(repo *git.Repo, a, b git.ID) bool {
	inA, _ := repo.Lookup(a, config.ChangesDir)
	inB, _ := repo.Lookup(b, config.ChangesDir)
	return inA == inB
}
