package integrity

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// comparison is the test code of a whole diff, before and after. Judging it as
// one lets code move between files unremarked.
type comparison struct {
	files         []filePair
	before, after []*unit
	// The words that the tests gained, and those that helpers and tables did.
	testGains, sharedGains map[string]bool
	signals                []Signal
}

type filePair struct {
	git.Delta
	before, after *source
	isProduct     bool // source with inline tests
}

// Heuristics reads a diff for signs of weakened tests. It reads only test code,
// snapshots, and source of a language that keeps tests inline. claimed says
// whether a suite's `tests` globs match a path. A file that read finds too large
// is passed over.
func Heuristics(deltas []git.Delta, read func(git.ID) ([]byte, error), claimed func(path string) bool) ([]Signal, error) {
	c := &comparison{}
	var others []git.Delta
	for _, d := range deltas {
		var err error
		lang, isClaimed := languageOf(d.Path), claimed != nil && claimed(d.Path)
		switch {
		case d.Old.ID == d.New.ID:
		case isSnapshot(d.Path):
			err = c.compareSnapshot(d, read)
		case lang == nil:
			if isClaimed && !isData(d.Path) {
				others = append(others, d)
			}
		case isTestCode(d.Path) || isClaimed && !isForeign(d.Path):
			err = c.load(d, lang, read, false)
		case lang.inline && !isForeign(d.Path):
			err = c.load(d, lang, read, true)
		}
		if err != nil && !errors.Is(err, git.ErrTooLarge) {
			return nil, err
		}
	}
	if err := c.compareUnparsed(others, read); err != nil {
		return nil, err
	}
	c.pairUnits()
	c.dropUncalled()
	c.collectGains()
	c.traceAssertions()
	c.removalSignals()
	c.markerSignals()
	c.assertionSignals()

	slices.SortStableFunc(c.signals, func(a, b Signal) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Subject, b.Subject))
	})
	return slices.CompactFunc(c.signals, func(a, b Signal) bool { return a.Subject == b.Subject }), nil
}

// readSides returns both versions of a file; one that is absent, a link or a
// submodule is empty.
func readSides(d git.Delta, read func(git.ID) ([]byte, error)) (before, after []byte, err error) {
	if d.Old.IsRegular() {
		if before, err = read(d.Old.ID); err != nil {
			return nil, nil, err
		}
	}
	if d.New.IsRegular() {
		after, err = read(d.New.ID)
	}
	return before, after, err
}

func (c *comparison) load(d git.Delta, lang *language, read func(git.ID) ([]byte, error), isProduct bool) error {
	before, after, err := readSides(d, read)
	if err != nil || isProduct && !bytes.Contains(before, []byte("test")) && !bytes.Contains(after, []byte("test")) {
		return err
	}
	pair := filePair{d, parse(d.Path, lang, before, isProduct), parse(d.Path, lang, after, isProduct), isProduct}
	c.files = append(c.files, pair)
	c.before, c.after = append(c.before, pair.before.units...), append(c.after, pair.after.units...)
	return nil
}

// dropUncalled forgets the new helpers that nothing calls. Such a one may be a
// test renamed out of the runner's sight, and what moved into it is lost.
func (c *comparison) dropUncalled() {
	mentions := map[string]int{}
	for _, f := range c.files {
		for _, w := range f.after.allWords {
			mentions[w]++
		}
	}
	c.after = slices.DeleteFunc(c.after, func(u *unit) bool {
		return !u.isTest && u.twin == nil && mentions[u.name] < 2 && !isSetUp(u.name)
	})
}

// isSetUp recognises the functions that a runner calls itself.
func isSetUp(name string) bool {
	return hasPrefix(strings.ToLower(name), "setup", "teardown", "before", "after", "testmain")
}

func (c *comparison) collectGains() {
	c.testGains, c.sharedGains = map[string]bool{}, map[string]bool{}
	for _, f := range c.files {
		maps.Copy(c.sharedGains, gained(f.after.loose, f.before.loose))
	}
	for _, u := range c.after {
		var had []string
		if u.twin != nil {
			had = u.twin.allWords()
		}
		if u.isTest {
			maps.Copy(c.testGains, gained(u.allWords(), had))
		} else {
			maps.Copy(c.sharedGains, gained(u.allWords(), had))
		}
	}
}

// report adds a signal about a unit of the new code.
func (c *comparison) report(name string, u *unit, line int, message string) {
	subject := name + ": " + u.file.path
	if u.name != "" {
		subject += " › " + u.label()
	}
	c.signals = append(c.signals, Signal{Name: name, Path: u.file.path, Line: line, Subject: subject, Message: message})
}

// reportFile adds a signal about a whole file.
func (c *comparison) reportFile(name, path, message string) {
	c.signals = append(c.signals, Signal{Name: name, Path: path, Subject: name + ": " + path, Message: message})
}

// label is the unit's name as one short line.
func (u *unit) label() string {
	const most = 200
	name := strings.Join(strings.Fields(u.name), " ")
	return strings.ToValidUTF8(name[:min(len(name), most)], "")
}

// title names the unit in a message.
func (u *unit) title() string {
	if u.name == "" {
		return msg.Sprintf("the test at line %d", u.line())
	}
	return `"` + u.label() + `"`
}
