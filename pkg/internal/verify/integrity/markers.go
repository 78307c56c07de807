package integrity

import (
	"slices"
	"sort"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// findMarkers gives each unit the skips and focuses that act on it.
func (s *testFile) findMarkers() {
	// A marker can act on every unit, so a file made of markers needs a bound.
	for i, budget := 0, 20_000_000; i < len(s.code) && budget > 0; i++ {
		skips, wholeFile := s.lang.Skips.Match(s.code, i) > 0, s.lang.FileSkips.Match(s.code, i) > 0
		focuses := s.lang.Focuses.Match(s.code, i) > 0
		if !skips && !wholeFile && !focuses {
			continue
		}
		units := s.actedOn(i, wholeFile)
		budget -= maxHeader + len(units)
		for _, u := range units {
			if focuses && len(u.focuses) < maxMarkers {
				u.focuses = append(u.focuses, i)
			} else if !focuses && len(u.skips) < maxMarkers {
				u.skips = append(u.skips, i)
			}
		}
	}
}

// maxMarkers bounds what a unit remembers.
const maxMarkers = 16

// actedOn returns the unit that the marker at i stands in, or else those in the
// function, class or group that it marks.
func (s *testFile) actedOn(i int, wholeFile bool) []*unit {
	first := sort.Search(len(s.units), func(n int) bool { return s.units[n].end > i })
	var end int
	switch t := s.code[i]; {
	case first < len(s.units) && s.units[first].start <= i:
		return s.units[first : first+1]
	case wholeFile:
		return s.units
	case t.Is("@") || t.Is("#") || t.Is("["):
		end = s.blockEnd(s.declaredName(i))
	default:
		end, _ = s.callEnd(i)
	}
	return s.units[first:max(first, sort.Search(len(s.units), func(n int) bool { return s.units[n].start >= end }))]
}

// markerSignals reports each new skip or focus once, under the first test that
// it acts on. A test that is born skipped weakens nothing, but a focus silences
// the others even from a new test.
func (c *comparison) markerSignals() {
	for _, f := range c.files {
		seen := map[int]bool{}
		report := func(name string, u *unit, marker int, message string) {
			if !seen[marker] {
				seen[marker] = true
				c.report(name, u, int(f.after.code[marker].Line), message)
			}
		}
		for _, u := range f.after.units {
			if u.twin != nil && len(u.skips) > len(u.twin.skips) && !u.isRewrite() {
				report(SkipAdded, u, u.newSkip(), msg.Sprintf("a skip or an expected failure was added to %s", u.title()))
			}
			if u.isTest && len(u.focuses) > 0 && (u.twin == nil || len(u.twin.focuses) == 0) {
				report(FocusAdded, u, u.focuses[0], msg.Sprintf("a focus was added to %s, which keeps other tests from running", u.title()))
			}
		}
	}
}

// newSkip returns the first of the unit's skips that reads unlike any it had.
func (u *unit) newSkip() int {
	const compared = 10 // tokens
	for _, now := range u.skips {
		words := u.file.words(now, now+compared)
		if !slices.ContainsFunc(u.twin.skips, func(was int) bool { return slices.Equal(words, u.twin.file.words(was, was+compared)) }) {
			return now
		}
	}
	return u.skips[len(u.skips)-1]
}
