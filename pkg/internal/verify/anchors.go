package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// checkAnchors holds each chain to the copy of its head in the notes, which a
// rewrite of the branch does not reach.
func checkAnchors(e *evidence.Evidence) (found []finding.Finding) {
	for _, s := range e.Subjects {
		if s.Change != nil {
			found = append(found, inChange(s.ID(), anchorsOf(e, s.Change))...)
		}
	}
	return found
}

func requiresAnchors(e *evidence.Evidence) bool {
	return e.Options.RequireAnchor || e.Trust.RequireAnchor
}

func anchorsOf(e *evidence.Evidence, change *ledger.Change) (found []finding.Finding) {
	anchoring, publish := e.Anchors[change.ID], msg.T("`git tenon anchor --push`; in CI, add `--fetch`")
	if anchoring.Err != nil {
		found = append(found, finding.Finding{
			Code: finding.AnchorUnverifiable, Path: ledger.Dir(change.ID), Fix: publish,
			Message: msg.Sprintf("the anchors of this Change cannot be read: %v", anchoring.Err),
		})
	}
	for _, a := range anchoring.Anchors {
		chain := change.Chain(a.User)
		f := finding.Finding{Path: ledger.Dir(change.ID), Subject: a.User, Fix: "git tenon repair"}
		if chain != nil {
			f.Path = chain.HeadPath()
		}
		switch state := compareAnchor(a, chain); {
		case state == finding.AnchorsUnverifiable:
			f.Code, f.Message = finding.AnchorUnverifiable, msg.Sprintf("the chain of %s is broken, so it cannot be held to its anchor", a.User)
		case state == finding.AnchorsMismatch:
			f.Code, f.Message = finding.AnchorMismatch, msg.Sprintf("the chain of %s lacks its anchored record %s", a.User, ledger.Short(a.Head))
			if a.Published {
				f.Fix = mendMismatch(a, chain, anchoring.StackedOn)
			} else {
				f.Remedy = finding.Publish // only a draft is lost, and the next anchor replaces it
			}
		case state == finding.AnchorsBehind && !e.Uncommitted:
			f.Code, f.Severity, f.Fix = finding.AnchorBehind, errorIf(requiresAnchors(e), finding.Warning), publish
			f.Message = msg.Sprintf("the chain of %s has grown since it was anchored", a.User)
		default:
			continue
		}
		found = append(found, f)
	}
	if !requiresAnchors(e) || e.Uncommitted {
		return found
	}
	for _, chain := range unanchored(e, change) {
		found = append(found, finding.Finding{
			Code: finding.AnchorMissing, Path: chain.HeadPath(), Subject: chain.User, Fix: publish,
			Message: msg.Sprintf("an anchor is required, and the chain of %s has none", chain.User),
		})
	}
	return found
}

func compareAnchor(a evidence.Anchor, chain *ledger.Chain) string {
	switch {
	case chain != nil && len(chain.Faults) > 0:
		return finding.AnchorsUnverifiable
	case a.Ahead:
		return finding.AnchorsMatch
	case chain == nil || chain.Find(a.Head) == nil:
		return finding.AnchorsMismatch
	case chain.Head != a.Head:
		return finding.AnchorsBehind
	}
	return finding.AnchorsMatch
}

// anchorState returns the gravest of the states of a Change's anchors.
func anchorState(e *evidence.Evidence, change *ledger.Change) string {
	states := map[string]bool{finding.AnchorsUnverifiable: e.Anchors[change.ID].Err != nil}
	for _, a := range e.Anchors[change.ID].Anchors {
		states[compareAnchor(a, change.Chain(a.User))] = true
	}
	for _, state := range []string{finding.AnchorsMismatch, finding.AnchorsUnverifiable, finding.AnchorsBehind, finding.AnchorsMatch} {
		if states[state] {
			return state
		}
	}
	return finding.AnchorsNone
}

func unanchored(e *evidence.Evidence, change *ledger.Change) []*ledger.Chain {
	return slices.DeleteFunc(slices.Clone(change.Chains), func(chain *ledger.Chain) bool {
		return slices.ContainsFunc(e.Anchors[change.ID].Anchors, func(a evidence.Anchor) bool { return a.User == chain.User })
	})
}

// allAnchored reports whether every chain of every judged Change ends at its anchor.
func allAnchored(e *evidence.Evidence) bool {
	return !slices.ContainsFunc(e.Subjects, func(s *evidence.Subject) bool {
		return s.Change != nil && (anchorState(e, s.Change) != finding.AnchorsMatch || len(unanchored(e, s.Change)) > 0)
	})
}

// mendMismatch says how a chain gets its published record. One that is merely
// shorter fails too: nothing tells it from one that was cut, and it would land so.
func mendMismatch(a evidence.Anchor, chain *ledger.Chain, parent string) string {
	// The clone that mends it may have neither the notes nor the record.
	const repair = "git fetch && git tenon-notes fetch && git tenon repair"
	switch {
	case a.Undone, chain != nil && len(chain.Entries) >= a.Records:
		return repair
	case parent != "":
		return msg.Sprintf("this branch is stacked on %s, which has moved on: rebase onto it, or merge it", parent)
	}
	return msg.Sprintf("push or pull commit %s, which has it; if that was dropped, run `%s`", a.Commit.Short(), repair)
}
