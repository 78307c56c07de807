package branch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// isLower reports whether a Change is part of something below the work at hand,
// which is reviewed and lands by itself. What is on top must then not add to it.
func isLower(repo *git.Repo, s *State, change *ledger.Change) bool {
	if BelongsElsewhere(repo, change) || isOfLowerCommit(repo, s, change) {
		return true
	}
	// One that was begun while a rebase edited a lower branch bears the top branch's name.
	return slices.ContainsFunc(s.Evidence.Changes, func(other *ledger.Change) bool {
		if other.Start == nil || !BelongsElsewhere(repo, other) {
			return false
		}
		tip, _ := repo.Ref("refs/heads/" + string(other.Start.Branch)) // a branch that is gone holds nothing
		held, _ := HoldsChange(repo, tip, change.ID)
		below, _ := repo.IsAncestor(tip, s.Head.Parents[0])
		return held && below
	})
}

// isOfLowerCommit applies where each commit is reviewed alone. Nothing tells
// whether new work will amend HEAD or go on top of it, and a new Change is right
// for both. One that has left its first step is being tended by hand, and goes on.
func isOfLowerCommit(repo *git.Repo, s *State, change *ledger.Change) bool {
	head, err := repo.Commit(s.Head.Parents[0])
	if err != nil || !IsReviewedAlone(head) {
		return false
	}
	if len(head.Parents) > 0 {
		if held, _ := HoldsChange(repo, head.Parents[0], change.ID); held {
			return true
		}
	}
	held, _ := HoldsChange(repo, head.ID, change.ID)
	committed, _ := candidate.ID(repo, head.Tree)
	return held && committed != s.Evidence.Head.Candidate && change.Current().Step == change.Start.Workflow.First()
}

// IsReviewedAlone reports whether a commit has the trailer by which Gerrit makes it a review of its own.
func IsReviewedAlone(commit git.Commit) bool {
	return strings.Contains(commit.Message, "\nChange-Id: I")
}

func refHolds(repo *git.Repo, ref, id string) bool {
	tip, err := repo.Ref(ref)
	if err != nil {
		return false
	}
	held, _ := HoldsChange(repo, tip, id)
	return held
}

// BelongsElsewhere reports whether a Change is that of another branch, on which
// this one is stacked. Writing to it would conflict once that branch lands.
func BelongsElsewhere(repo *git.Repo, change *ledger.Change) bool {
	branch, here := string(change.Start.Branch), repo.Branch()
	if branch == here || branch == "" || here == "" {
		return false
	}
	if refHolds(repo, "refs/heads/"+branch, change.ID) {
		return true
	}
	// A rename leaves the old name behind on the remote.
	remote := cmp.Or(repo.Config("branch."+here+".remote"), "origin")
	return refHolds(repo, "refs/remotes/"+remote+"/"+branch, change.ID) && !repo.WasRenamed(branch, here)
}
