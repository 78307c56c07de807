package verify

import (
	"errors"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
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
			states[anchorMismatch], f.Code = true, finding.AnchorMismatch
			f.Message = msg.Sprintf("the chain of %s no longer holds its anchored record %s", a.User, ledger.Short(a.Head))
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
