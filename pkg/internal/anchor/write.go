package anchor

import (
	"bytes"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Written says what Write did.
type Written struct {
	Anchored []Anchor // those that are now their chain's newest
	Lost     []Anchor // published heads that a chain lacks; that chain was left out
	Foreign  bool     // the commit has a foreign note, so only the index was written
}

// Write anchors chains on the commit that holds them, in its note and in the
// index. It replaces a draft, and never a published head that a chain has lost.
func Write(repo *git.Repo, commit git.ID, anchors []Anchor) (Written, error) {
	var w Written
	known := newChains(repo)
	err := update(repo, func(n Notes) (git.ID, error) {
		w = Written{}
		var e edits
		var noted []Anchor
		for _, a := range anchors {
			old, _, err := n.anchorAt(a.path())
			if err != nil {
				return "", err
			}
			if old.Records > a.Records && repo.AnyRefContains("refs/heads/", old.Commit) && known.holds(old, a.Head) {
				noted = append(noted, a) // an earlier commit of living work
				continue
			}
			published, err := n.Published(a.Change)
			if err != nil {
				return "", err
			}
			if i := slices.IndexFunc(published, func(p Anchor) bool { return p.sameChain(a) && !known.holds(a, p.Head) }); i >= 0 {
				w.Lost = append(w.Lost, published[i])
				continue
			}
			noted, w.Anchored = append(noted, a), append(w.Anchored, a)
			if old.Head != a.Head {
				if err := markDraft(repo, a, old); err != nil {
					return "", err
				}
				e.markFailures(a, known.of(a))
			}
			if old.Head != a.Head || old.Commit != a.Commit {
				e.put(a.path(), a.bytes())
			}
		}
		var err error
		w.Foreign, err = n.annotate(&e, commit, entriesOf(noted, true))
		if err != nil {
			return "", err
		}
		return n.extend(&e, "Anchor "+string(commit), "")
	})
	return w, err
}

// Annotate describes chains in a commit's note, and anchors nothing.
func Annotate(repo *git.Repo, commit git.ID, anchors []Anchor) error {
	return update(repo, func(n Notes) (git.ID, error) {
		var e edits
		foreign, err := n.annotate(&e, commit, entriesOf(anchors, false))
		if err != nil {
			return "", err
		}
		if foreign {
			return "", msg.Hint(msg.Errorf("commit %s has a note that git tenon did not write, and keeps it", commit.Short()),
				"`git notes --ref=tenon show %s` shows it", commit.Short())
		}
		return n.extend(&e, "Annotate "+string(commit), "")
	})
}

// annotate adds entries to a commit's note, unless that is foreign.
func (n Notes) annotate(e *edits, commit git.ID, added []entry) (foreign bool, err error) {
	path, file, err := n.find(commit)
	if err != nil || len(added) == 0 {
		return false, err
	}
	old, ours, err := entriesIn(n.repo, file)
	if err != nil || (file.Exists() && !ours) {
		return true, err
	}
	// An entry that notes.rewriteRef copied from another commit may name another head.
	kept := slices.DeleteFunc(slices.Clone(old), func(o entry) bool {
		return slices.ContainsFunc(added, func(a entry) bool { return a.Change == o.Change && a.User == o.User && a.Chain != o.Chain })
	})
	if text := encode("", append(kept, added...)); !bytes.Equal(text, encode("", old)) {
		e.put(path, text)
	}
	return false, nil
}

// DropDrafts takes back each anchor that was never published and whose head a
// Change no longer holds. The published one that it had replaced returns.
func DropDrafts(repo *git.Repo, change *ledger.Change) error {
	if repo.ReadOnly() {
		return nil // the next anchor replaces them
	}
	return update(repo, func(n Notes) (git.ID, error) {
		local, err := n.Anchors(change.ID)
		if err != nil && !isUnreadable(err) {
			return "", err
		}
		published, err := n.Published(change.ID)
		if err != nil {
			return "", err
		}
		var e edits
		for _, a := range Lost(local, change) {
			e.withdraw(a, published)
		}
		return n.extend(&e, "Drop unpublished anchors of "+change.ID, "")
	})
}

// withdraw puts a chain's newest published anchor, or none, in the place of a draft.
func (e *edits) withdraw(a Anchor, published []Anchor) bool {
	if hasHead(published, a) {
		return false
	}
	for _, p := range slices.Backward(published) {
		if p.sameChain(a) {
			e.put(a.path(), p.bytes())
			return true
		}
	}
	e.set(a.path(), git.File{})
	return true
}
