// Package anchor owns refs/notes/tenon: the notes that copy a chain's head out
// of the branch, the index that finds a Change's newest anchors, the statements
// that are filed beside them, and keeping all of it in step between clones.
package anchor

import (
	"errors"
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// Ref is the notes ref.
const Ref = "refs/notes/tenon"

// indexDir is no hexadecimal name, so git keeps it and sees no note in it.
const indexDir = "anchors"

// unreadable is the error for an anchor that is damaged, or from a later release.
type unreadable struct{ error }

func isUnreadable(err error) bool { return errors.As(err, new(unreadable)) }

// Anchor is a chain's head as some commit had it.
type Anchor struct {
	Change  string
	User    string
	Head    string
	Records int
	Commit  git.ID    // the annotated commit, which may be gone
	At      time.Time // when the head was recorded
}

// Of returns an anchor for each chain of a Change that a commit holds.
func Of(change *ledger.Change, commit git.ID) []Anchor {
	var anchors []Anchor
	for _, chain := range change.Chains {
		if head := chain.Find(chain.Head); head != nil {
			anchors = append(anchors, Anchor{change.ID, chain.User, chain.Head, len(chain.Entries), commit, head.At})
		}
	}
	return anchors
}

func changeDir(change string) string {
	return indexDir + "/" + change[max(len(change)-2, 0):] + "/" + change
}

func (a Anchor) path() string { return changeDir(a.Change) + "/" + ledger.UserDir(a.User) }

func (a Anchor) sameChain(b Anchor) bool { return a.Change == b.Change && a.User == b.User }

// Published returns the anchors of a Change that other clones may have seen:
// all that this clone knows of, except its own drafts.
func Published(repo *git.Repo, change string) ([]Anchor, error) {
	n, err := Read(repo)
	if err != nil {
		return nil, err
	}
	return n.Published(change)
}

// Published is the function of that name, for notes that were read already.
func (n Notes) Published(change string) ([]Anchor, error) {
	anchors, err := onRemotes(n.repo, change)
	if err != nil {
		return nil, err
	}
	local, err := n.Anchors(change)
	if err != nil && !isUnreadable(err) {
		return nil, err
	}
	for _, a := range local {
		if d, ok := readDraft(n.repo, a); !ok {
			anchors = append(anchors, a)
		} else if over, ok := d.over(); ok {
			anchors = append(anchors, over)
		}
	}
	distinct := addHeads(nil, anchors)
	slices.SortStableFunc(distinct, func(a, b Anchor) int { return a.Records - b.Records })
	return distinct, nil
}

// onRemotes returns a Change's anchors as each remote last had them.
func onRemotes(repo *git.Repo, change string) ([]Anchor, error) {
	refs, err := Tracked(repo)
	if err != nil {
		return nil, err
	}
	var all []Anchor
	for _, ref := range refs {
		notes, err := at(repo, ref.ID)
		if err != nil {
			return nil, err
		}
		anchors, err := notes.Anchors(change)
		if err != nil && !isUnreadable(err) {
			return nil, err
		}
		all = append(all, anchors...)
	}
	return all, nil
}

func hasHead(anchors []Anchor, a Anchor) bool {
	return slices.ContainsFunc(anchors, func(b Anchor) bool { return a.sameChain(b) && a.Head == b.Head })
}

// addHeads adds to some anchors each of more whose head they lack.
func addHeads(anchors, more []Anchor) []Anchor {
	for _, a := range more {
		if !hasHead(anchors, a) {
			anchors = append(anchors, a)
		}
	}
	return anchors
}

// Lost returns the anchors whose head the Change does not hold.
func Lost(anchors []Anchor, change *ledger.Change) []Anchor {
	return slices.DeleteFunc(slices.Clone(anchors), func(a Anchor) bool {
		chain := change.Chain(a.User)
		return chain != nil && chain.Find(a.Head) != nil
	})
}

// chains reads the chain behind each anchor once.
type chains struct {
	repo *git.Repo
	read map[Anchor]*ledger.Chain
}

func newChains(repo *git.Repo) chains { return chains{repo, map[Anchor]*ledger.Chain{}} }

// of returns the whole chain that ends in an anchor's head, or nil if this
// clone lacks the annotated commit or the commit does not bear the anchor out.
func (c chains) of(a Anchor) *ledger.Chain {
	if chain, ok := c.read[a]; ok {
		return chain
	}
	c.read[a] = nil
	commit, err := c.repo.Commit(a.Commit)
	if err != nil {
		return nil
	}
	change, err := ledger.Load(ledger.InTree(c.repo, commit.Tree), a.Change)
	if err != nil {
		return nil
	}
	if chain := change.Chain(a.User); chain != nil && chain.Head == a.Head && len(chain.Faults) == 0 {
		c.read[a] = chain
	}
	return c.read[a]
}

// holds reports whether an anchor's chain is proved to contain a head.
func (c chains) holds(a Anchor, head string) bool {
	if a.Head == head {
		return true
	}
	chain := c.of(a)
	return chain != nil && chain.Find(head) != nil
}

// Follows reports whether this clone can prove that an anchor's chain contains a head.
func Follows(repo *git.Repo, a Anchor, head string) bool { return newChains(repo).holds(a, head) }

// IsDraftAhead reports whether an anchor only continues a chain, on a local
// branch, by records that nobody else has seen.
func IsDraftAhead(repo *git.Repo, a Anchor, chain *ledger.Chain, branch string) bool {
	tip, err := repo.Ref("refs/heads/" + branch)
	if _, isDraft := readDraft(repo, a); err != nil || !isDraft || !Follows(repo, a, chain.Head) {
		return false
	}
	published, err := Published(repo, a.Change)
	living, _ := repo.IsAncestor(a.Commit, tip)
	return err == nil && living && !slices.ContainsFunc(published, func(p Anchor) bool { return p.sameChain(a) && chain.Find(p.Head) == nil })
}
