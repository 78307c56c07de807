package integrity

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// markerSignals reports each new skip or focus once, under the first test that
// it acts on. A test that is born skipped weakens nothing, but a focus silences
// the others even from a new test.
func (c *comparison) markerSignals() {
	for _, f := range c.files {
		seen := map[int]bool{}
		report := func(name string, u *unit, marker int, message string) {
			if !seen[marker] {
				seen[marker] = true
				c.report(name, u, int(f.after.code[marker].line), message)
			}
		}
		for _, u := range f.after.units {
			if u.twin != nil && len(u.skips) > len(u.twin.skips) {
				report(skipAdded, u, u.newSkip(), msg.Sprintf("a skip or an expected failure was added to %s", u.title()))
			}
			if u.isTest && len(u.focuses) > 0 && (u.twin == nil || len(u.twin.focuses) == 0) {
				report(focusAdded, u, u.focuses[0], msg.Sprintf("a focus was added to %s, which keeps other tests from running", u.title()))
			}
		}
	}
}

// newSkip returns the first of the unit's skips that reads unlike any it had.
func (u *unit) newSkip() int {
	const compared = 10 // tokens
	for _, now := range u.skips {
		words := u.file.code.words(now, now+compared)
		if !slices.ContainsFunc(u.twin.skips, func(was int) bool { return slices.Equal(words, u.twin.file.code.words(was, was+compared)) }) {
			return now
		}
	}
	return u.skips[len(u.skips)-1]
}
