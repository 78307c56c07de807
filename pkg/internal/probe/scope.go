package probe

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// scope is some of a suite's tests. The zero scope is all of them.
type scope struct {
	files []string
	names []string // of cases in those files; none for all
}

func (s scope) isWhole() bool { return len(s.files) == 0 && len(s.names) == 0 }

func (s scope) key() string { return fmt.Sprintf("%q %q", s.files, s.names) }

func (s scope) equal(other scope) bool {
	return slices.Equal(s.files, other.files) && slices.Equal(s.names, other.names)
}

// narrowTo returns the scope of some test files, or the whole suite if it cannot run them alone.
func (l *lab) narrowTo(files []string) scope {
	if !l.Suite.SelectsFiles() && !l.Suite.SelectsDirs() {
		return scope{}
	}
	return scope{files: slices.Compact(slices.Sorted(slices.Values(files)))}
}

// nearest returns the scope of the tests that the change edits, or that go with its code.
func (l *lab) nearest() (scope, error) {
	var files []string
	for _, d := range l.change.tests {
		if d.New.IsRegular() && l.Suite.Tests.Match(d.Path) {
			files = append(files, d.Path)
		}
	}
	own, err := l.testsOf(pathsOf(l.change.code)...)
	return l.narrowTo(append(files, own...)), err
}

// testsOf returns the test files that convention pairs with some files of code:
// those named after one, and those of its directory if that is what select takes.
func (l *lab) testsOf(code ...string) ([]string, error) {
	stems, dirs := map[string]bool{}, map[string]bool{}
	for _, file := range code {
		stems[stemOf(file)], dirs[path.Dir(file)] = true, true
	}
	all, err := l.files()
	var tests []string
	for _, file := range all {
		isPaired := stems[stemOf(file)]
		if !l.Suite.SelectsFiles() && path.Ext(file) == ".go" {
			isPaired = dirs[path.Dir(file)]
		}
		if isPaired && l.Suite.Tests.Match(file) {
			tests = append(tests, file)
		}
	}
	return tests, err
}

// stemOf returns what a file and its test have in common in their names.
func stemOf(file string) string {
	name, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	if slices.Contains([]string{"index", "__init__", "mod"}, name) {
		name = strings.ToLower(path.Base(path.Dir(file)))
	}
	for _, affix := range []string{"tests", "test", "spec"} {
		name = strings.TrimSuffix(strings.TrimPrefix(name, affix), affix)
	}
	return strings.Trim(name, "_-")
}

// nearestThatPasses returns the nearest scope and its control, or the whole
// suite and its own if the nearest tests do not pass by themselves.
func (l *lab) nearestThatPasses(ctx context.Context) (scope, *trial, error) {
	in, err := l.nearest()
	if err != nil {
		return in, nil, err
	}
	control, err := l.control(ctx, l.main, in)
	if control != nil || err != nil {
		return in, control, err
	}
	control, err = l.control(ctx, l.main, scope{})
	return scope{}, control, err
}

// ranEverything reports whether a control ran as many cases as the whole suite has.
func (l *lab) ranEverything(control *trial) bool {
	ran, all := result.Count(control.outcome.Cases), l.Run.Totals
	return l.Run.Shard.Total == 0 && all.Passed > 0 && ran.Passed+ran.Flaky >= all.Passed+all.Flaky
}

// on returns the scope less the files that a tree lacks. That may widen it to the whole suite.
func (l *lab) on(tree git.ID, in scope) scope {
	return scope{files: slices.DeleteFunc(slices.Clone(in.files), func(path string) bool {
		file, _ := l.Repo.Lookup(tree, path) // the run will meet the same error
		return !file.Exists()
	})}
}

// locator finds the test file that a case is written in, among some candidates.
type locator struct {
	paths    []string
	contents [][]byte
}

func (l *lab) newLocator(files versions) *locator {
	found := &locator{}
	for _, path := range files.paths() {
		if len(l.Suite.Tests) > 0 && !l.Suite.Tests.Match(path) {
			continue
		}
		if text, _ := content(l.Repo, files[path]); len(text) > 0 { // an unreadable file is no candidate
			found.paths, found.contents = append(found.paths, path), append(found.contents, text)
		}
	}
	return found
}

// find returns "" for a case that is in none of the files. Few reports name a
// case's file, so its name is sought in them, and its group settles a tie.
func (f *locator) find(id string) string {
	group, name := result.SplitID(id)
	best, bestScore := "", 0
	for i, file := range f.paths {
		score := 0
		if declares(f.contents[i], name) {
			score = 2
		}
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		if strings.Contains("."+strings.ReplaceAll(group, "/", ".")+".", "."+stem+".") {
			score += 3
		} else if score > 0 && strings.HasSuffix(group, path.Dir(file)) {
			score++
		}
		if score > bestScore {
			best, bestScore = file, score
		}
	}
	return best
}

// declares reports whether a source has a case's name as a word or a text of its
// own, less the parameters and the subtests that a runner appends.
func declares(text []byte, name string) bool {
	if i := strings.LastIndex(name, " > "); i >= 0 {
		name = name[i+len(" > "):]
	}
	word := name
	if i := strings.IndexAny(name, "/[("); i > 0 {
		word = name[:i]
	}
	if i := strings.LastIndex(word, "::"); i >= 0 {
		word = word[i+len("::"):]
	}
	return slices.ContainsFunc([]string{" " + word + "(", name + `"`, name + "'", name + "`"}, func(spelling string) bool {
		return bytes.Contains(text, []byte(spelling))
	})
}
