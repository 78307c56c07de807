package branch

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

// Head is what gets judged: the working tree, the index or a commit.
type Head struct {
	Name     string // as the verdict shows it
	Tree     git.ID
	Parents  []git.ID            // the commits whose history it has; HEAD first
	Ref      string              // the ref that was named, if any
	Commit   git.ID              // set when it is exactly this commit
	Snapshot *candidate.Snapshot // of the working tree only
}

// CommitHead returns a revision as a head.
func CommitHead(repo *git.Repo, rev string) (Head, error) {
	id, ref, err := repo.Resolve(rev)
	if errors.Is(err, git.ErrNotFound) && rev == "HEAD" {
		err = msg.Hint(msg.Errorf("this branch has no commits yet"),
			"evidence is measured from a commit: make one first, as with `git commit --allow-empty -m start`")
	}
	if err != nil {
		return Head{}, err
	}
	commit, err := repo.Commit(id)
	return Head{Name: string(id), Tree: commit.Tree, Parents: []git.ID{id}, Ref: ref, Commit: id}, err
}

// WorktreeHead returns what `git add -A && git commit` would commit.
func (c *Clone) WorktreeHead() (Head, error) {
	var snapshot *candidate.Snapshot
	h, err := c.uncommittedHead(finding.HeadWorktree, func() (tree git.ID, err error) {
		snapshot, err = candidate.Take(c.Repo, declaredOutputs(c.Repo))
		if err != nil {
			return "", err
		}
		return snapshot.Tree, nil
	})
	h.Snapshot = snapshot
	return h, err
}

func (c *Clone) uncommittedHead(name string, read func() (git.ID, error)) (Head, error) {
	if err := c.Repo.NeedWorktree(); err != nil {
		return Head{}, err
	}
	h, err := CommitHead(c.Repo, "HEAD")
	if err != nil {
		return Head{}, err
	}
	// The lock keeps a writer's half-done work out of sight. A reader that
	// cannot take it, in a read-only repository, has no writer to fear.
	if c.Store == nil {
		if err := c.Lock(); err != nil && ledger.Interrupted(c.Repo) {
			return Head{}, err
		}
		defer c.Unlock()
	}
	tree, err := read()
	if tree != h.Tree {
		h.Commit = ""
	}
	h.Name, h.Tree = name, tree
	if _, statErr := os.Stat(filepath.Join(c.Repo.GitDir, "MERGE_HEAD")); statErr == nil && err == nil {
		var merging git.ID
		merging, _, err = c.Repo.Resolve("MERGE_HEAD")
		h.Parents, h.Commit = append(h.Parents, merging), ""
	}
	return h, err
}

// ChooseHead returns a revision, or without one the index or the working tree.
func (c *Clone) ChooseHead(rev string, staged bool) (Head, error) {
	switch {
	case rev != "":
		return CommitHead(c.Repo, rev)
	case staged:
		return c.uncommittedHead(finding.HeadIndex, c.Repo.IndexTree)
	}
	return c.WorktreeHead()
}

// DefaultRev is the revision that a reader takes when none is given: none, which
// means the working tree, unless the repository is bare.
func DefaultRev(repo *git.Repo) string {
	if repo.Root == "" {
		return "HEAD"
	}
	return ""
}
