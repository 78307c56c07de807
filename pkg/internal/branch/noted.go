package branch

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// maxUnproved bounds the search for a branch's last run, in commits.
const maxUnproved = 500

// notedRun is the last point of a branch that the notes hold a run of.
type notedRun struct {
	commit git.ID // "" for head, if that is uncommitted
	base   git.ID // what that run was measured from
}

// lastNotedRun walks back from head to a tree that has a run in the notes. It
// finds none if it first meets a write to a Change, which is then the newer evidence.
func lastNotedRun(repo *git.Repo, h Head) (run notedRun, found bool, err error) {
	notes, err := anchor.Read(repo)
	if err != nil {
		return notedRun{}, false, err
	}
	if some, err := notes.HasStatements(); err != nil || !some {
		return notedRun{}, false, err
	}
	at := git.Commit{Tree: h.Tree, Parents: h.Parents}
	if h.Commit != "" {
		at, err = repo.Commit(h.Commit)
	}
	if err != nil {
		return notedRun{}, false, err
	}
	for i := 0; len(at.Parents) > 0; i++ {
		// Whatever lies beyond the bound, the commits within it must not count as proved.
		if i == maxUnproved {
			return notedRun{at.ID, at.ID}, true, nil
		}
		base, err := notedBase(repo, notes, at)
		if err != nil || base != "" {
			return notedRun{at.ID, base}, err == nil, err
		}
		parent, err := repo.Commit(at.Parents[0])
		if err != nil || !SameLedger(repo, parent.Tree, at.Tree) {
			return notedRun{}, false, err
		}
		at = parent
	}
	return notedRun{}, false, nil
}

// notedBase returns the base of the newest run on a commit's tree, or "" if it has
// none. If an amend took that base out of the history, the commit's parent serves.
func notedBase(repo *git.Repo, notes anchor.Notes, commit git.Commit) (git.ID, error) {
	id, err := candidate.ID(repo, commit.Tree)
	if err != nil {
		return "", err
	}
	found, err := notes.Find(anchor.Query{Candidates: []git.ID{id}})
	for _, statement := range slices.Backward(found.Statements) {
		run := statement.Run()
		if run == nil {
			continue
		}
		if held, _ := repo.IsAncestor(run.Tested.Base, commit.Parents[0]); held {
			return run.Tested.Base, nil
		}
		return commit.Parents[0], nil
	}
	return "", err
}
