package integrity

import (
	"slices"
	"strings"
)

// pairUnits finds each old unit again in the new code, wherever in the diff it
// went and whatever it is now called. The surest evidence goes first.
func (c *comparison) pairUnits() {
	body := func(u *unit) string { return strings.Join(u.words, " ") }
	c.pairBy(func(u *unit) string { return u.file.path + "\x00" + u.name + "\x00" + body(u) })
	c.pairBy(func(u *unit) string { return u.name + "\x00" + body(u) })
	c.pairBy(func(u *unit) string { return u.file.path + "\x00" + body(u) })
	c.pairBy(body)
	// Titles repeat within a file, so those that do are told apart by likeness.
	c.pairAlike(func(was, now *unit, _ float64) bool { return was.name == now.name && was.file.path == now.file.path })
	c.pairBy(func(u *unit) string { return u.file.path + "\x00" + u.name })
	c.pairAlike(func(was, now *unit, score float64) bool {
		return score >= alike || score >= related && (was.name == now.name || was.file.path == now.file.path)
	})
	c.pairBy(func(u *unit) string { return u.name })
}

func unpaired(units []*unit) []*unit {
	return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.twin != nil })
}

// pairBy pairs units with equal keys, in order. A test pairs only with a test:
// one that became a plain function no longer runs.
func (c *comparison) pairBy(key func(*unit) string) {
	type slot struct {
		key    string
		isTest bool
	}
	waiting := map[slot][]*unit{}
	for _, u := range unpaired(c.after) {
		s := slot{key(u), u.isTest}
		waiting[s] = append(waiting[s], u)
	}
	for _, u := range unpaired(c.before) {
		if s := (slot{key(u), u.isTest}); len(waiting[s]) > 0 {
			u.twin, waiting[s] = waiting[s][0], waiting[s][1:]
			u.twin.twin = u
		}
	}
}

func (c *comparison) pairAlike(accept func(was, now *unit, score float64) bool) {
	before, after := unpaired(c.before), unpaired(c.after)
	bags := func(units []*unit) [][]string {
		words := make([][]string, len(units))
		for i, u := range units {
			words[i] = u.words
		}
		return words
	}
	for _, r := range resemblances(bags(before), bags(after)) {
		was, now := before[r.before], after[r.after]
		if was.twin == nil && now.twin == nil && was.isTest == now.isTest && accept(was, now, r.score) {
			was.twin, now.twin = now, was
		}
	}
}
