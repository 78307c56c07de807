package branch

import (
	"cmp"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// AnchorsOf returns an anchor for each chain of the Changes that are whole.
func AnchorsOf(changes []*ledger.Change, commit git.ID) []anchor.Anchor {
	var anchors []anchor.Anchor
	for _, change := range changes {
		if len(change.Faults()) == 0 {
			anchors = append(anchors, anchor.Of(change, commit)...)
		}
	}
	return anchors
}

// LostAnchors returns the anchors here whose head a Change lacks. Verify reports any that cannot be read.
func LostAnchors(repo *git.Repo, change *ledger.Change) []anchor.Anchor {
	notes, err := anchor.Read(repo)
	if err != nil {
		return nil
	}
	anchors, _ := notes.Anchors(change.ID)
	return anchor.Lost(anchors, change)
}

// Mismatches says of each anchor's chain what verify would, once it has the published notes.
func Mismatches(anchors []anchor.Anchor) []finding.Finding {
	findings := make([]finding.Finding, len(anchors))
	for i, a := range anchors {
		findings[i] = finding.Finding{
			Code: finding.AnchorMismatch, Severity: finding.Error, Change: a.Change, Subject: a.User,
			Path:    ledger.Dir(a.Change) + "/" + ledger.UserDir(a.User),
			Message: msg.Sprintf("the chain of %s does not hold its published head, so it is not anchored", a.User),
			Fix:     "git fetch && git tenon repair",
		}
	}
	return findings
}

// NotesRemote returns the remote that the current branch pushes to, or fetches from.
func NotesRemote(repo *git.Repo, toPush bool) string {
	branch := "branch." + repo.Branch()
	remote := repo.Config(branch + ".remote")
	if toPush {
		remote = cmp.Or(repo.Config(branch+".pushRemote"), repo.Config("remote.pushDefault"), remote)
	}
	if remote == "" || remote == "." {
		return "origin"
	}
	return remote
}
