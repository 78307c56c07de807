package branch

import (
	"cmp"
	"errors"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Base is what a head is measured against.
type Base struct {
	Name    string
	Tip     git.ID // "" if this clone lacks it, or Genesis is set
	Genesis bool   // the history starts with the Change itself
	Own     bool   // the branch is its own base, so Tip is what its newest Change recorded
}

// baseOf returns the base that --since names, or else the default one.
func baseOf(repo *git.Repo, h Head, since string) (Base, error) {
	if since == "" {
		return DefaultBase(repo, h)
	}
	tip, _, err := repo.Resolve(since)
	if errors.Is(err, git.ErrNotFound) {
		err = msg.Hint(err, "fetch it first; `git tenon verify --fetch` does so")
	}
	return Base{Name: since, Tip: tip}, err
}

// DefaultBase finds the base when none is given. It never comes from a
// committed file, which the branch could edit.
func DefaultBase(repo *git.Repo, h Head) (Base, error) {
	b, ref, err := NamedBase(repo)
	switch {
	case err != nil && repo.Config("tenon.base") != "":
		return Base{}, msg.Hint(err, "git config tenon.base names it")
	case err != nil:
		return Base{}, err
	case ref == "" || isOnBranch(repo, h, ref, b.Tip):
		return OwnBase(repo, h)
	}
	return PastFork(repo, h, b), nil
}

// UsualBases returns the names that a base has when git config names none, likeliest first.
func UsualBases() []string {
	return []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}
}

// NamedBase is the default base whichever branch is checked out. Its ref is "" if there is none.
func NamedBase(repo *git.Repo) (b Base, full string, err error) {
	names := UsualBases()
	configured := repo.Config("tenon.base")
	if configured != "" {
		names = []string{configured}
	}
	for _, name := range names {
		tip, full, err := repo.Resolve(name)
		if configured == "" && (errors.Is(err, git.ErrNotFound) || (err == nil && strings.HasPrefix(full, "refs/tags/"))) {
			continue
		}
		if name == "origin/HEAD" {
			name = strings.TrimPrefix(full, "refs/remotes/")
		}
		return Base{Name: name, Tip: tip}, cmp.Or(full, name), err
	}
	return Base{}, "", nil
}

// isOnBranch reports whether head belongs to a local branch, which is then no base for it.
func isOnBranch(repo *git.Repo, h Head, ref string, tip git.ID) bool {
	name, isLocal := strings.CutPrefix(ref, "refs/heads/")
	if isLocal && h.Ref == ref {
		return true
	}
	if !isLocal || name != repo.Branch() {
		return false
	}
	// Another commit may be judged from here, and a rebase has left the tip behind.
	current, _, _ := repo.Resolve("HEAD")
	held, _ := repo.IsAncestor(h.Parents[0], tip)
	return held || h.Parents[0] == current
}

// OwnBase is the base of a branch with nothing to merge into: the one that its newest evidence recorded.
func OwnBase(repo *git.Repo, h Head) (Base, error) {
	if run, found, err := lastNotedRun(repo, h); err != nil || found {
		return ownBaseAt(run.base), err
	}
	change, err := NewestChange(repo, h)
	if err != nil {
		return Base{}, err
	}
	if change == nil {
		return lastEvidenceBase(repo, h)
	}
	b, err := recordedBase(repo, h, change)
	b.Own = true
	return b, err
}

func ownBaseAt(commit git.ID) Base { return Base{Name: commit.Short(), Tip: commit, Own: true} }

// lastEvidenceBase is the last commit that touched the ledger or has a run in the notes, or else HEAD.
func lastEvidenceBase(repo *git.Repo, h Head) (Base, error) {
	if run, found, err := lastNotedRun(repo, Head{Commit: h.Parents[0]}); err != nil || found {
		return ownBaseAt(run.commit), err
	}
	tip, err := repo.LastChange(h.Parents[0], "", config.ChangesDir)
	if tip == "" {
		tip = h.Parents[0]
	}
	return ownBaseAt(tip), err
}

// recordedBase returns the base that a Change started from. If an amend or a
// squash took that commit out of the history, the last one without the Change serves.
func recordedBase(repo *git.Repo, h Head, change *ledger.Change) (Base, error) {
	tip := h.Parents[0]
	if change.Start != nil {
		if _, err := repo.Commit(change.Start.Base); err == nil {
			if held, err := repo.IsAncestor(change.Start.Base, tip); held || err != nil {
				return Base{Name: change.Start.Base.Short(), Tip: change.Start.Base}, err
			}
		}
	}
	if repo.Shallow() {
		return Base{}, nil
	}
	for {
		touched, err := repo.LastChange(tip, "", ledger.Dir(change.ID))
		if err != nil || touched == "" {
			return Base{Name: tip.Short(), Tip: tip}, err
		}
		commit, err := repo.Commit(touched)
		if err != nil || len(commit.Parents) == 0 {
			return Base{Genesis: true}, err
		}
		tip = commit.Parents[0]
	}
}
