package app

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// head is what gets judged: the working tree, the index or a commit.
type head struct {
	name     string // as the verdict shows it
	tree     git.ID
	parents  []git.ID            // the commits whose history it has; HEAD first
	ref      string              // the ref that was named, if any
	commit   git.ID              // set when it is exactly this commit
	snapshot *candidate.Snapshot // of the working tree only
}

// commitHead returns a revision as a head.
func (w *workspace) commitHead(rev string) (head, error) {
	id, ref, err := w.repo.Resolve(rev)
	if errors.Is(err, git.ErrNotFound) && rev == "HEAD" {
		err = msg.Hint(msg.Errorf("this branch has no commits yet"),
			"evidence is measured from a commit: make one first, as with `git commit --allow-empty -m start`")
	}
	if err != nil {
		return head{}, err
	}
	commit, err := w.repo.Commit(id)
	return head{name: string(id), tree: commit.Tree, parents: []git.ID{id}, ref: ref, commit: id}, err
}

// indexHead returns what `git commit` would commit.
func (w *workspace) indexHead() (head, error) {
	return w.uncommittedHead(finding.HeadIndex, w.repo.IndexTree)
}

// worktreeHead returns what `git add -A && git commit` would commit.
func (w *workspace) worktreeHead() (head, error) {
	var snapshot *candidate.Snapshot
	h, err := w.uncommittedHead(finding.HeadWorktree, func() (tree git.ID, err error) {
		if snapshot, err = candidate.Take(w.repo, w.outputs()); err != nil {
			return "", err
		}
		return snapshot.Tree, nil
	})
	h.snapshot = snapshot
	return h, err
}

func (w *workspace) uncommittedHead(name string, read func() (git.ID, error)) (head, error) {
	if err := w.needWorktree(); err != nil {
		return head{}, err
	}
	h, err := w.commitHead("HEAD")
	if err != nil {
		return head{}, err
	}
	// The lock keeps a writer's half-done work out of sight. A reader that
	// cannot take it, in a read-only repository, has no writer to fear.
	if w.store == nil {
		if err := w.lock(); err != nil && ledger.Interrupted(w.repo) {
			return head{}, err
		}
		defer w.unlock()
	}
	tree, err := read()
	if tree != h.tree {
		h.commit = ""
	}
	h.name, h.tree = name, tree
	if _, statErr := os.Stat(filepath.Join(w.repo.GitDir, "MERGE_HEAD")); statErr == nil && err == nil {
		var merging git.ID
		merging, _, err = w.repo.Resolve("MERGE_HEAD")
		h.parents, h.commit = append(h.parents, merging), ""
	}
	return h, err
}

// chooseHead returns a revision, or without one the index or the working tree.
func (w *workspace) chooseHead(rev string, staged bool) (head, error) {
	switch {
	case rev != "":
		return w.commitHead(rev)
	case staged:
		return w.indexHead()
	}
	return w.worktreeHead()
}

// defaultRev is the revision that a reader takes when none is given: none, which
// means the working tree, unless the repository is bare.
func (w *workspace) defaultRev() string {
	if w.repo.Root == "" {
		return "HEAD"
	}
	return ""
}
