package verify

import (
	"errors"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Where a Change stands with its anchors.
const (
	anchorNone         = "none"
	anchorMatch        = "match"
	anchorBehind       = "behind"
	anchorMismatch     = "mismatch"
	anchorUnverifiable = "unverifiable"
)

// checkAnchors holds each chain to the copy of its head in the notes, which a
// rewrite of the branch does not reach.
func (j *judge) checkAnchors() {
	for _, s := range j.subjects {
		if s.change != nil {
			j.checkAnchorsOf(s, j.RequireAnchor || j.trust.RequireAnchor)
		}
	}
}

func (j *judge) checkAnchorsOf(s *subject, required bool) {
	dir := ledger.Dir(s.change.ID)
	publish := msg.T("`git tenon anchor --push`; in CI, add `--fetch`")
	anchors, err := anchor.Lookup(j.Repo, s.change.ID)
	if err != nil && !errors.Is(err, anchor.ErrNoNotes) {
		s.Anchor = anchorUnverifiable
		s.report(finding.Finding{
			Code: finding.AnchorUnverifiable, Path: dir, Fix: publish,
			Message: msg.Sprintf("the anchors of this Change cannot be read: %v", err),
		})
	}
	states := map[string]bool{}
	for _, a := range anchors {
		chain := s.change.Chain(a.User)
		f := finding.Finding{Path: dir, Subject: a.User, Fix: "git tenon repair"}
		if chain != nil {
			f.Path = chain.HeadPath()
		}
		switch {
		case chain != nil && len(chain.Faults) > 0:
			states[anchorUnverifiable], f.Code = true, finding.AnchorUnverifiable
			f.Message = msg.Sprintf("the chain of %s is broken, so it cannot be held to its anchor", a.User)
		case chain == nil || chain.Find(a.Head) == nil:
			parent := j.stackedOn(s.change)
			if parent != "" && chain != nil && anchor.IsDraftAhead(j.Repo, a, chain, parent) {
				states[anchorMatch] = true // CI will not see that anchor
				continue
			}
			states[anchorMismatch], f.Code, f.Fix = true, finding.AnchorMismatch, j.mendMismatch(a, chain, parent)
			f.Message = msg.Sprintf("the chain of %s lacks its anchored record %s", a.User, ledger.Short(a.Head))
		case chain.Head != a.Head:
			if states[anchorBehind] = true; j.Uncommitted {
				continue
			}
			f.Code, f.Fix = finding.AnchorBehind, publish
			f.Message = msg.Sprintf("the chain of %s has grown since it was anchored", a.User)
			if required {
				f.Severity = finding.Error
			}
		default:
			states[anchorMatch] = true
			continue
		}
		s.report(f)
	}
	for _, state := range []string{anchorMatch, anchorBehind, anchorUnverifiable, anchorMismatch} {
		if states[state] {
			s.Anchor = state
		}
	}
	unanchored := slices.DeleteFunc(slices.Clone(s.change.Chains), func(chain *ledger.Chain) bool {
		return slices.ContainsFunc(anchors, func(a anchor.Anchor) bool { return a.User == chain.User })
	})
	if s.Anchor == anchorMatch && len(unanchored) == 0 {
		j.anchored++
	}
	for _, chain := range unanchored {
		if required && !j.Uncommitted {
			s.report(finding.Finding{
				Code: finding.AnchorMissing, Path: chain.HeadPath(), Subject: chain.User, Fix: publish,
				Message: msg.Sprintf("an anchor is required, and the chain of %s has none", chain.User),
			})
		}
	}
}

// stackedOn returns the branch that a Change began on, if head has a later Change from another.
func (j *judge) stackedOn(change *ledger.Change) string {
	for _, other := range j.Changes {
		if change.Start != nil && other.Start != nil && other.Start.Branch != change.Start.Branch && ledger.CompareAge(change, other) < 0 {
			return string(change.Start.Branch)
		}
	}
	return ""
}

// mendMismatch says how a chain gets its anchored record. One that is merely
// shorter fails too: nothing tells it from one that was cut, and it would land so.
func (j *judge) mendMismatch(a anchor.Anchor, chain *ledger.Chain, parent string) string {
	// The clone that mends it may have neither the notes nor the record.
	const repair = "git fetch && git tenon-notes fetch && git tenon repair"
	published, _ := anchor.Published(j.Repo, a.Change)
	undone := slices.ContainsFunc(j.Parents, func(id git.ID) bool {
		held, _ := j.Repo.IsAncestor(a.Commit, id) // as after a revert; a commit that is gone is no ancestor
		return held
	})
	switch {
	case !slices.ContainsFunc(published, func(p anchor.Anchor) bool { return p.User == a.User && (chain == nil || chain.Find(p.Head) == nil) }):
		return "git tenon repair" // only a draft is lost, and there may be no remote
	case undone, chain != nil && len(chain.Entries) >= a.Records:
		return repair
	case parent != "":
		return msg.Sprintf("this branch is stacked on %s, which has moved on: rebase onto it, or merge it", parent)
	}
	return msg.Sprintf("push or pull commit %s, which has it; if that was dropped, run `%s`", a.Commit.Short(), repair)
}
