// Package integrity finds tests that a change made weaker: facts from the case
// lists, and heuristics from the diff. It only reports; policy sets the severity.
package integrity

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

const (
	caseRemoved       = "case-removed"
	caseSkipped       = "case-skipped"
	testFileDeleted   = "test-file-deleted"
	testsRemoved      = "tests-removed"
	skipAdded         = "skip-added"
	focusAdded        = "focus-added"
	assertionsRemoved = "assertions-removed"
	snapshotRewritten = "snapshot-rewritten"
)

// Signal is one way in which the tests got weaker.
type Signal struct {
	Name string
	Fact bool // read from the case lists, not guessed from the diff
	Path string
	Line int // in the new file; 0 when there is none to point at
	// Subject is Name, ": " and the case or path. It holds no line or count and is
	// never translated, so that an approval can name it. With Path it is unique.
	Subject string
	Message string
}

// tally counts the cases that share an id.
type tally struct{ ran, skipped int }

func (t tally) total() int { return t.ran + t.skipped }

func tallies(cases []result.ListedCase) map[string]tally {
	counts := make(map[string]tally, len(cases))
	for _, c := range cases {
		t := counts[c.ID]
		if c.Skipped {
			t.skipped++
		} else {
			t.ran++
		}
		counts[c.ID] = t
	}
	return counts
}

// Facts compares a suite's sorted case list before and after a change. A case has
// only moved when its name newly appears in another group, or when elsewhere says that
// it does in another suite. One arrival accounts for one departure.
func Facts(listPath string, before, after []result.ListedCase, elsewhere func(name string) bool) []Signal {
	before, after = result.Differing(before, after)
	was, now := tallies(before), tallies(after)
	arrivals := map[string]tally{}
	for id, t := range now {
		if extra := t.total() - was[id].total(); extra > 0 {
			_, name := result.SplitID(id)
			ran, sum := min(extra, max(t.ran-was[id].ran, 0)), arrivals[name]
			arrivals[name] = tally{sum.ran + ran, sum.skipped + extra - ran}
		}
	}
	var changed []string
	for id, t := range was {
		if now[id].total() < t.total() || now[id].ran < t.ran {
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
		gone, stopped := max(was[id].total()-now[id].total(), 0), max(was[id].ran-now[id].ran, 0)
		goneRan := min(gone, stopped)
		goneSkipped, arrived := gone-goneRan, arrivals[name]
		settle(&goneRan, &arrived.ran)
		settle(&goneSkipped, &arrived.skipped)
		settle(&goneSkipped, &arrived.ran)
		movedAndSkipped := settle(&goneRan, &arrived.skipped)
		arrivals[name] = arrived

		if goneRan+goneSkipped > 0 && (elsewhere == nil || !elsewhere(name)) {
			if now[id].total() > 0 {
				add(caseRemoved, id, msg.Sprintf("the case %s is listed %d times, down from %d", id, now[id].total(), was[id].total()))
			} else {
				add(caseRemoved, id, msg.Sprintf("the case %s is no longer run", id))
			}
		}
		if stopped > gone || movedAndSkipped > 0 {
			add(caseSkipped, id, msg.Sprintf("the case %s ran before and is now skipped", id))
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
