package evidence

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// Anchoring is what the notes say of a Change.
type Anchoring struct {
	Anchors   []Anchor
	Err       error  // why they cannot be read
	StackedOn string // the branch that the Change began on, if head has a later Change from another
}

// Anchor is the copy of a chain's head. The flags are set only where the chain lacks that record.
type Anchor struct {
	anchor.Anchor
	Ahead     bool // it is a draft of the branch below, which CI will not see
	Published bool // what the chain lacks, others have seen
	Undone    bool // head's history has the anchored commit, as after a revert
}

func (l *loader) loadAnchors() {
	l.Anchors = map[string]Anchoring{}
	for _, s := range l.Subjects {
		if s.Change != nil {
			l.Anchors[s.ID()] = l.anchoring(s.Change)
		}
	}
}

func (l *loader) anchoring(change *ledger.Change) Anchoring {
	anchors, err := l.notes.Anchors(change.ID)
	all := Anchoring{Err: err, StackedOn: l.stackedOn(change)}
	for _, found := range anchors {
		a, chain := Anchor{Anchor: found}, change.Chain(found.User)
		if chain == nil || chain.Find(a.Head) == nil {
			published, _ := l.notes.Published(change.ID)
			a.Ahead = all.StackedOn != "" && chain != nil && anchor.IsDraftAhead(l.repo, found, chain, all.StackedOn)
			a.Published = slices.ContainsFunc(anchor.Lost(published, change), func(lost anchor.Anchor) bool { return lost.User == a.User })
			a.Undone = slices.ContainsFunc(l.Parents, func(id git.ID) bool {
				held, _ := l.repo.IsAncestor(a.Commit, id) // a commit that is gone is no ancestor
				return held
			})
		}
		all.Anchors = append(all.Anchors, a)
	}
	return all
}

func (l *loader) stackedOn(change *ledger.Change) string {
	for _, other := range l.Changes {
		if change.Start != nil && other.Start != nil && other.Start.Branch != change.Start.Branch && ledger.CompareAge(change, other) < 0 {
			return string(change.Start.Branch)
		}
	}
	return ""
}
