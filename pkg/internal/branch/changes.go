package branch

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// findChange returns the id that a unique prefix selects among the Changes of a tree.
func findChange(repo *git.Repo, tree git.ID, prefix string) (string, error) {
	ids, err := ledger.IDs(ledger.InTree(repo, tree))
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

// NamedChange loads the Change that a unique prefix selects in a tree.
func NamedChange(repo *git.Repo, tree git.ID, prefix string) (*ledger.Change, error) {
	id, err := findChange(repo, tree, prefix)
	if err != nil {
		return nil, err
	}
	return ledger.Load(ledger.InTree(repo, tree), id)
}

// HoldsChange reports whether a commit has a Change.
func HoldsChange(repo *git.Repo, commit git.ID, id string) (bool, error) {
	c, err := repo.Commit(commit)
	if err != nil {
		return false, err
	}
	dir, err := repo.Lookup(c.Tree, ledger.Dir(id))
	return dir.Exists(), err
}

// NewestChange returns the Change that head or its history wrote to last, if head still holds it.
func NewestChange(repo *git.Repo, h Head) (*ledger.Change, error) {
	after, before := h.Tree, h.Parents[0]
	for {
		var commit git.Commit // a first commit is compared with nothing
		if before != "" {
			var err error
			commit, err = repo.Commit(before)
			if err != nil {
				return nil, err
			}
		}
		written, err := WrittenChanges(repo, commit.Tree, after, h.Tree)
		if len(written) > 0 {
			return slices.MaxFunc(written, ledger.CompareAge), nil
		}
		if err != nil || before == "" {
			return nil, err
		}
		touched, err := repo.LastChange(before, "", config.ChangesDir)
		if err != nil || touched == "" {
			return nil, err
		}
		commit, err = repo.Commit(touched)
		if err != nil {
			return nil, err
		}
		after, before = commit.Tree, ""
		if len(commit.Parents) > 0 {
			before = commit.Parents[0]
		}
	}
}

// WrittenChanges loads, as a tree holds them, the Changes that differ between two others.
func WrittenChanges(repo *git.Repo, before, after, from git.ID) ([]*ledger.Change, error) {
	was, err := repo.Subtree(before, config.ChangesDir)
	if err != nil {
		return nil, err
	}
	now, err := repo.Subtree(after, config.ChangesDir)
	if err != nil || now == "" {
		return nil, err
	}
	deltas, err := repo.Diff(was, now)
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
		change, err := ledger.Load(ledger.InTree(repo, from), id)
		if err != nil {
			return nil, err
		}
		if len(change.Chains) > 0 {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// BroughtChanges returns the Changes that a head adds to its default base,
// oldest first. It reads only the ledger, so the commit hooks can afford it.
func BroughtChanges(repo *git.Repo, h Head) ([]*ledger.Change, error) {
	b, err := DefaultBase(repo, h)
	if err != nil {
		return nil, err
	}
	if b.Own {
		return newestAlone(repo, h)
	}
	forks, err := repo.MergeBases(h.Parents[0], b.Tip)
	if err != nil {
		return nil, err
	}
	// With no history in common, the tip stands in for the fork.
	fork, err := repo.Commit(append(forks, b.Tip)[0])
	if err != nil {
		return nil, err
	}
	changes, err := WrittenChanges(repo, fork.Tree, h.Tree, h.Tree)
	slices.SortFunc(changes, ledger.CompareAge)
	return slices.DeleteFunc(changes, func(change *ledger.Change) bool {
		landed, _ := HoldsChange(repo, b.Tip, change.ID)
		return landed
	}), err
}

// ChangesToAnchor returns the Changes that a commit brings. If it brings none,
// its newest may have landed already, as after a push straight to the base;
// but evidence that is only staged shows that the user means another.
func ChangesToAnchor(repo *git.Repo, h Head, staged bool) ([]*ledger.Change, error) {
	changes, err := BroughtChanges(repo, h)
	if err != nil || len(changes) > 0 || staged {
		return changes, err
	}
	return newestAlone(repo, h)
}

// newestAlone returns the newest Change as a list of one, or of none.
func newestAlone(repo *git.Repo, h Head) ([]*ledger.Change, error) {
	newest, err := NewestChange(repo, h)
	if newest == nil {
		return nil, err
	}
	return []*ledger.Change{newest}, err
}

// SameLedger reports whether two trees hold the same Changes.
func SameLedger(repo *git.Repo, a, b git.ID) bool {
	inA, _ := repo.Lookup(a, config.ChangesDir)
	inB, _ := repo.Lookup(b, config.ChangesDir)
	return inA == inB
}
