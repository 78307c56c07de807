package integrity

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/object"
)

// removalSignals reports, once for each file, the tests that the new code has
// neither kept nor absorbed.
func (c *comparison) removalSignals() {
	homes := map[string]string{}
	for _, u := range c.after {
		if u.isTest {
			homes[u.identity()] = u.file.path
		}
	}
	for _, f := range c.files {
		kept, uses := map[string]bool{}, map[string]int{}
		for _, u := range f.before.units {
			for _, a := range u.assertions {
				uses[a.key()]++
			}
			if u.twin != nil {
				for _, w := range u.words {
					kept[w] = true
				}
			}
		}
		var lost []string
		tests := 0
		for _, u := range f.before.units {
			if !u.isTest {
				continue
			}
			tests++
			// A copy in the same file may run under another group's set-up, and is no substitute.
			home, isCopy := homes[u.identity()]
			if u.twin == nil && len(u.words) > 0 && (!isCopy || home == f.Path) && !c.absorbed(u, kept, uses) {
				lost = append(lost, u.title())
			}
		}
		switch {
		case len(lost) == 0:
		case !f.New.Exists() && !f.before.isProduct && len(lost) == tests:
			c.reportFile(TestFileDeleted, f.Path, msg.Sprintf("%s was deleted, and its tests are nowhere else in the change: %s", f.Path, msg.List(lost, 3)))
		default:
			c.reportFile(TestsRemoved, f.Path, msg.Sprintf("tests were removed from %s, and are nowhere else in the change: %s", f.Path, msg.List(lost, 3)))
		}
	}
}

// absorbed reports whether what set a test apart from those that were kept has
// turned up elsewhere, as when tests are merged, split or made rows of a table.
// kept holds the words of those others, and uses counts each assertion of the file.
func (c *comparison) absorbed(u *unit, kept map[string]bool, uses map[string]int) bool {
	stayedBehind := func(a *assertion) bool { return !a.moved }
	isItsOwn := func(a *assertion) bool { return uses[a.key()] == 1 }
	if !slices.ContainsFunc(u.assertions, stayedBehind) && slices.ContainsFunc(u.assertions, isItsOwn) {
		return true
	}
	words := slices.Compact(slices.Sorted(slices.Values(u.words)))
	if own := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return kept[w] }); len(own) > 0 {
		words = own
	}
	return share(words, c.testGains, c.sharedGains) >= alike
}

// compareUnparsed handles the test files that a suite claims in a language that
// is not read here. All that can be seen is whether a deleted one lives on.
func (c *comparison) compareUnparsed(deltas []object.Delta) error {
	if !slices.ContainsFunc(deltas, func(d object.Delta) bool { return !d.New.Exists() }) {
		return nil
	}
	arrived, deleted := map[string]bool{}, map[string][]string{}
	for _, d := range deltas {
		before, after, err := c.readSides(d)
		if isCostly(before) || isCostly(after) {
			before, after, err = nil, nil, object.ErrTooLarge
		}
		if err := c.nameIfUnread(d, err); err != nil {
			return err
		}
		words := strings.Fields(string(before))
		if !d.New.Exists() && len(words) > 0 {
			deleted[d.Path] = words
		}
		maps.Copy(arrived, gained(strings.Fields(string(after)), words))
	}
	for path, words := range deleted {
		if share(words, arrived) < mostly {
			c.reportFile(TestFileDeleted, path, msg.Sprintf("%s was deleted, and its content is nowhere else in the change", path))
		}
	}
	return nil
}
