package app

import (
	"cmp"
	"errors"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// base is what a head is measured against.
type base struct {
	name    string
	tip     git.ID // "" if this clone lacks it, or genesis is set
	genesis bool   // the history starts with the Change itself
	own     bool   // the branch is its own base, so tip is what its newest Change recorded
}

// baseOf returns the base that --since names, or else the default one.
func (w *workspace) baseOf(h head, since string) (base, error) {
	if since != "" {
		return w.sinceBase(since)
	}
	return w.defaultBase(h)
}

// sinceBase resolves the REF of --since.
func (w *workspace) sinceBase(ref string) (base, error) {
	tip, _, err := w.resolveRef(ref)
	if errors.Is(err, git.ErrNotFound) {
		err = msg.Hint(err, "fetch it first; `git tenon verify --fetch` does so")
	}
	return base{name: ref, tip: tip}, err
}

// resolveRef is Resolve, but does not let a tag or a branch that anyone can
// push stand in for a remote's branch that this clone lacks.
func (w *workspace) resolveRef(ref string) (git.ID, string, error) {
	tip, full, err := w.repo.Resolve(ref)
	if err == nil && w.remoteOf(ref) != "" && (full == "refs/tags/"+ref || full == "refs/heads/"+ref) {
		err = msg.Hint(msg.Errorf("%s is ambiguous: here it means %s, not the remote's branch", ref, full),
			"name it in full: refs/remotes/%s", ref)
	}
	return tip, full, err
}

// remoteOf returns the remote that a name such as origin/main starts with, if any.
func (w *workspace) remoteOf(ref string) string {
	remote, _, ok := strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
	if ok && (remote == "origin" || w.repo.HasRemote(remote)) {
		return remote
	}
	return ""
}

// defaultBase finds the base when none is given. It never comes from a
// committed file, which the branch could edit.
func (w *workspace) defaultBase(h head) (base, error) {
	b, ref, err := w.namedBase()
	switch {
	case err != nil && w.repo.Config("tenon.base") != "":
		return base{}, msg.Hint(err, "git config tenon.base names it")
	case err != nil:
		return base{}, err
	case ref == "" || w.isOnBranch(h, ref, b.tip):
		return w.ownBase(h)
	}
	return b, nil
}

// usualBases returns the names that a base has when git config names none, likeliest first.
func usualBases() []string {
	return []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}
}

// namedBase is the default base whichever branch is checked out. Its ref is "" if there is none.
func (w *workspace) namedBase() (b base, full string, err error) {
	names := usualBases()
	configured := w.repo.Config("tenon.base")
	if configured != "" {
		names = []string{configured}
	}
	for _, name := range names {
		tip, full, err := w.resolveRef(name)
		if configured == "" && (errors.Is(err, git.ErrNotFound) || err == nil && strings.HasPrefix(full, "refs/tags/")) {
			continue
		}
		if name == "origin/HEAD" {
			name = strings.TrimPrefix(full, "refs/remotes/")
		}
		return base{name: name, tip: tip}, cmp.Or(full, name), err
	}
	return base{}, "", nil
}

// isOnBranch reports whether head belongs to a local branch, which is then no base for it.
func (w *workspace) isOnBranch(h head, ref string, tip git.ID) bool {
	if h.ref == ref || ref != "refs/heads/"+w.repo.Branch() {
		return h.ref == ref && strings.HasPrefix(ref, "refs/heads/")
	}
	// Another commit may be judged from here, and a rebase has left the tip behind.
	current, _, _ := w.repo.Resolve("HEAD")
	held, _ := w.repo.IsAncestor(h.parents[0], tip)
	return held || h.parents[0] == current
}

// ownBase is the base of a branch with nothing to merge into: the one that its newest Change recorded.
func (w *workspace) ownBase(h head) (base, error) {
	change, err := w.newestChange(h)
	if err != nil {
		return base{}, err
	}
	if change == nil {
		return w.lastEvidenceBase(h)
	}
	b, err := w.recordedBase(h, change)
	b.own = true
	return b, err
}

// lastEvidenceBase is the last commit that touched the ledger, or else HEAD.
func (w *workspace) lastEvidenceBase(h head) (base, error) {
	tip, err := w.repo.LastChange(h.parents[0], "", config.ChangesDir)
	if tip == "" {
		tip = h.parents[0]
	}
	return base{name: tip.Short(), tip: tip, own: true}, err
}

// recordedBase returns the base that a Change started from. If an amend or a
// squash took that commit out of the history, the last one without the Change serves.
func (w *workspace) recordedBase(h head, change *ledger.Change) (base, error) {
	tip := h.parents[0]
	if change.Start != nil {
		if _, err := w.repo.Commit(change.Start.Base); err == nil {
			if held, err := w.repo.IsAncestor(change.Start.Base, tip); held || err != nil {
				return base{name: change.Start.Base.Short(), tip: change.Start.Base}, err
			}
		}
	}
	if w.repo.Shallow() {
		return base{}, nil
	}
	for {
		touched, err := w.repo.LastChange(tip, "", ledger.Dir(change.ID))
		if err != nil || touched == "" {
			return base{name: tip.Short(), tip: tip}, err
		}
		commit, err := w.repo.Commit(touched)
		if err != nil || len(commit.Parents) == 0 {
			return base{genesis: true}, err
		}
		tip = commit.Parents[0]
	}
}
