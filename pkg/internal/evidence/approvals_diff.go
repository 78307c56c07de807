package evidence

import (
	"errors"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// pullRequest is head, or a side of a test merge that could have been proposed by itself.
type pullRequest struct {
	view  *View
	alone bool // head has nothing but it and the base
}

// weighStatement weighs the approval of a diff.
func (l *loader) weighStatement(entry *ledger.Entry) *Approval {
	a := &Approval{Review: *entry.Approval(), Entry: entry, User: string(entry.User)}
	place, difference := l.placeDiff(&a.Review)
	a.Whole, a.Other = place.alone, difference != nil
	if a.Other {
		a.Refusal = msg.Errorf("the approval of %s is for another diff: %w", a.User, difference)
		return a
	}
	a.Refusal = l.refuseSignature(entry)
	if a.Refusal == nil {
		a.Refusal = l.refuseOwn(a.User, l.Signatures[entry].Signature, l.workIn(place.view))
	}
	if place.alone {
		return a
	}
	for _, edit := range ledger.EditsOf(place.view.Deltas) {
		if l.isOnlyEditOfItsFile(edit) {
			a.Paths = append(a.Paths, string(edit.Path))
		}
	}
	return a
}

// isOnlyEditOfItsFile reports whether head changes a file by an edit and by nothing else.
func (l *loader) isOnlyEditOfItsFile(edit ledger.Edit) bool {
	d, found := l.Head.Delta(string(edit.Path))
	same, _ := l.isRebased(edit, ledger.EditOf(d))
	return found && same && len(l.Head.Bases) == 1
}

// placeDiff finds the pull request whose diff a review is about, or says how head's differs.
func (l *loader) placeDiff(review *ledger.Review) (pullRequest, error) {
	difference := l.compareDiff(review.Files, l.Head)
	if difference == nil {
		return pullRequest{l.Head, true}, nil
	}
	for _, place := range l.pullRequests() {
		if l.compareDiff(review.Files, place.view) == nil {
			return place, nil
		}
	}
	return pullRequest{}, difference
}

// compareDiff says how a view's diff differs from a reviewed one, or returns nil
// if it is the same, perhaps cleanly rebased.
func (l *loader) compareDiff(reviewed []ledger.Edit, v *View) error {
	if len(v.Bases) == 0 {
		return msg.Errorf("the merge-base cannot be found")
	}
	now := ledger.EditsOf(v.Deltas)
	var differing []int
	for i := range max(len(reviewed), len(now)) {
		switch {
		case i == len(reviewed) || (i < len(now) && now[i].Path < reviewed[i].Path):
			return msg.Errorf("this one also changes %s", now[i].Path)
		case i == len(now) || reviewed[i].Path < now[i].Path:
			return msg.Errorf("that one also changes %s", reviewed[i].Path)
		}
		same, known := l.isRebased(reviewed[i], now[i])
		if !known && l.Shallow {
			return msg.Errorf("this clone is too shallow to compare %s, so add `--fetch`", now[i].Path)
		}
		if !same {
			differing = append(differing, i)
		}
	}
	// Where the diff moves a file that the base then edits, a rebase alters both ends of the move.
	for len(differing) > 0 {
		first, rest := differing[0], differing[1:]
		at := slices.IndexFunc(rest[:min(len(rest), maxMoves)], func(other int) bool {
			return l.isRebasedMove(reviewed, now, first, other) || l.isRebasedMove(reviewed, now, other, first)
		})
		if at < 0 {
			return msg.Errorf("%s differs", now[first].Path)
		}
		differing = slices.Delete(rest, at, at+1)
	}
	return nil
}

// maxMoves bounds the search for the other end of a move.
const maxMoves = 100

// isRebasedMove reports whether two diffs delete one file and add another, and
// make the same edit on the way from the first to the second.
func (l *loader) isRebasedMove(reviewed, now []ledger.Edit, from, to int) bool {
	var moves [2]ledger.Edit
	for i, diff := range [][]ledger.Edit{reviewed, now} {
		if diff[from].New.File().Exists() || diff[to].Old.File().Exists() {
			return false
		}
		moves[i] = ledger.Edit{Old: diff[from].Old, New: diff[to].New}
	}
	same, _ := l.isRebased(moves[0], moves[1])
	return same
}

// isRebased reports whether now is an earlier edit on another base. That is not
// known if this clone lacks the file that the earlier one began from.
func (l *loader) isRebased(earlier, now ledger.Edit) (same, known bool) {
	same, err := earlier.IsRebasedAs(now, l.readBlob)
	// The edit is anybody's word, so an id of it that names no blob must not stop the verdict.
	return same, !errors.Is(err, git.ErrNotFound)
}

// pullRequests returns the sides below head, as far down as they are independent.
// A side that forked from its neighbour could take back part of it in the merge.
func (l *loader) pullRequests() []pullRequest {
	found := []pullRequest{{l.Head, true}}
	for i := 0; i < len(found) && i < maxMergeDepth; i++ {
		sides := l.mergedSides(found[i].view)
		if len(sides) == 2 && !l.meetOnlyInBase(sides[0], sides[1]) {
			continue
		}
		for _, side := range sides {
			found = append(found, pullRequest{side, found[i].alone && len(sides) == 1})
		}
	}
	return found[1:]
}

func (l *loader) meetOnlyInBase(a, b *View) bool {
	shared, err := l.repo.MergeBases(a.Commit, b.Commit)
	return !l.failed(err) && !slices.ContainsFunc(shared, func(id git.ID) bool {
		contained, err := l.repo.IsAncestor(id, l.Tip)
		return l.failed(err) || !contained
	})
}
