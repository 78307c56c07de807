// Package integrity finds tests that a change made weaker: facts from the case
// lists, and heuristics from the diff. It only reports; policy sets the severity.
package integrity

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// The names of the signals.
const (
	CaseRemoved       = "case-removed"
	CaseRenamed       = "case-renamed"
	FileUnread        = "file-unread"
	CaseSkipped       = "case-skipped"
	TestFileDeleted   = "test-file-deleted"
	TestsRemoved      = "tests-removed"
	SkipAdded         = "skip-added"
	FocusAdded        = "focus-added"
	AssertionsRemoved = "assertions-removed"
	SnapshotRewritten = "snapshot-rewritten"
)

// Signal is one way in which the tests got weaker.
type Signal struct {
	Name string
	Fact bool // it is a loss that the case lists show
	Path string
	Line int // in the new file; 0 when there is none to point at
	// Subject is Name, ": " and the case or path. It holds no line or count and is
	// never translated, so that an approval can name it. With Path it is unique.
	Subject string
	Message string
}

// Facts compares a suite's sorted case list before and after a change. A case has
// only moved when its name newly appears in another group, or when elsewhere says that
// it does in another suite. One arrival accounts for one departure.
func Facts(listPath string, before, after result.CaseList, elsewhere func(name string) bool) []Signal {
	before, after = result.Differing(before, after)
	was, now := before.Tallies(), after.Tallies()
	arrivals := map[string]result.Tally{}
	for id, t := range now {
		if extra := t.Total() - was[id].Total(); extra > 0 {
			_, name := result.SplitID(id)
			ran, sum := min(extra, max(t.Ran-was[id].Ran, 0)), arrivals[name]
			arrivals[name] = result.Tally{Ran: sum.Ran + ran, Skipped: sum.Skipped + extra - ran}
		}
	}
	var changed []string
	for id, t := range was {
		if now[id].Total() < t.Total() || now[id].Ran < t.Ran {
			changed = append(changed, id)
		}
	}
	slices.Sort(changed)

	var signals []Signal
	add := func(name, id, message string) {
		signals = append(signals, Signal{Name: name, Fact: true, Path: listPath, Subject: name + ": " + id, Message: message})
	}
	for _, id := range changed {
		_, name := result.SplitID(id)
		gone, stopped := max(was[id].Total()-now[id].Total(), 0), max(was[id].Ran-now[id].Ran, 0)
		goneRan := min(gone, stopped)
		goneSkipped, arrived := gone-goneRan, arrivals[name]
		settle(&goneRan, &arrived.Ran)
		settle(&goneSkipped, &arrived.Skipped)
		settle(&goneSkipped, &arrived.Ran)
		movedAndSkipped := settle(&goneRan, &arrived.Skipped)
		arrivals[name] = arrived

		if goneRan+goneSkipped > 0 && (elsewhere == nil || !elsewhere(name)) {
			if now[id].Total() > 0 {
				add(CaseRemoved, id, msg.Sprintf("the case %s is listed %d times, down from %d", id, now[id].Total(), was[id].Total()))
			} else {
				add(CaseRemoved, id, msg.Sprintf("the case %s is no longer run", id))
			}
		}
		if stopped > gone || movedAndSkipped > 0 {
			add(CaseSkipped, id, msg.Sprintf("the case %s ran before and is now skipped", id))
		}
	}
	return signals
}

// settle takes as much as it can from both counts, and returns how much.
func settle(a, b *int) int {
	n := min(*a, *b)
	*a, *b = *a-n, *b-n
	return n
}
