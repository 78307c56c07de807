package probe

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// testFiles tells which of some edited files holds a case. A case list names no
// files, so it goes by a case's group and by the words of its name.
type testFiles struct {
	all    func() []*testFile
	groups map[string]groupFiles
}

// groupFiles are the files that may hold the cases of one group.
type groupFiles struct {
	files   []*testFile
	isNamed bool // the group names its one file
}

// testFile is read only when a name has to be sought in it.
type testFile struct {
	path string
	read func() (before, after []byte)

	before, after phrases
	gainedSkip    bool
}

// phrases is each word of a text, and each pair of neighbouring words.
type phrases map[[2]string]bool

func newTestFiles(e *evidence.Evidence, base *config.Catalog, deltas []git.Delta) *testFiles {
	return &testFiles{groups: map[string]groupFiles{}, all: sync.OnceValue(func() (files []*testFile) {
		for _, d := range deltas {
			if isTestFile(e, base, d) {
				files = append(files, &testFile{path: d.Path, read: func() (before, after []byte) {
					before, _ = e.Read(d.Old, maxSource) // a larger file is data
					after, _ = e.Read(d.New, maxSource)
					return before, after
				}})
			}
		}
		return files
	})}
}

func (f *testFile) loaded() *testFile {
	if f.before != nil {
		return f
	}
	skips := func(text []byte) int {
		lower := bytes.ToLower(text)
		return bytes.Count(lower, []byte("skip")) + bytes.Count(lower, []byte("ignore")) + bytes.Count(lower, []byte("disabled"))
	}
	before, after := f.read()
	f.before, f.after, f.gainedSkip = phrasesOf(string(before)), phrasesOf(string(after)), skips(after) > skips(before)
	return f
}

// dropped reports whether the edit of a file took a case's name out of it. The
// words of that name may live on in a longer one, or in a comment.
func (f *testFile) dropped(id string) bool {
	_, name := result.SplitID(id)
	before, after := f.read()
	return !f.loaded().after.has(declaredName(id)) || (declares(before, name) && !declares(after, name))
}

// isTestFile reports whether a changed file is on the test side, or has tests among its code.
func isTestFile(e *evidence.Evidence, base *config.Catalog, d git.Delta) bool {
	if e.Catalog.IsTestSide(d.Path) || base.IsTestSide(d.Path) || source.LooksLikeTest(d.Path) {
		return true
	}
	lang := source.LanguageOf(d.Path)
	return lang != nil && lang.Inline && (source.HasInlineTests(d.Path, e.Source(d.Old)) || source.HasInlineTests(d.Path, e.Source(d.New)))
}

func phrasesOf(text string) phrases {
	found, last := phrases{}, ""
	for word := range strings.FieldsFuncSeq(text, isBetweenWords) {
		found[[2]string{"", word}], found[[2]string{last, word}] = true, true
		last = word
	}
	return found
}

func isBetweenWords(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (p phrases) has(name string) bool {
	last := ""
	for word := range strings.FieldsFuncSeq(name, isBetweenWords) {
		if !p[[2]string{last, word}] {
			return false
		}
		last = word
	}
	return last != ""
}

// declaredName is the part of a case's name that its author wrote, less the
// modules before it and the parameters and subtests that a runner appends.
func declaredName(id string) string {
	_, name := result.SplitID(id)
	if i := strings.IndexAny(name, "/[({"); i > 0 && !strings.Contains(name[:i], " ") {
		name = name[:i]
	}
	for _, separator := range []string{" > ", "::"} {
		if i := strings.LastIndex(name, separator); i >= 0 {
			name = name[i+len(separator):]
		}
	}
	return name
}

// holding returns the file that holds a case before or after its edit, or "".
func (t *testFiles) holding(id string) string {
	if f := t.find(id); f != nil {
		return f.path
	}
	return ""
}

func (t *testFiles) find(id string) *testFile {
	group, _ := result.SplitID(id)
	if _, isKnown := t.groups[group]; !isKnown {
		t.groups[group] = t.filesOf(group)
	}
	name := declaredName(id)
	for _, f := range t.groups[group].files {
		if t.groups[group].isNamed || f.loaded().before.has(name) || f.after.has(name) {
			return f
		}
	}
	return nil
}

func (t *testFiles) filesOf(group string) groupFiles {
	if at := slices.IndexFunc(t.all(), func(f *testFile) bool { return namesFile(group, f.path) }); at >= 0 {
		return groupFiles{t.all()[at : at+1], true}
	}
	if namesAnyFile(group) {
		return groupFiles{}
	}
	return groupFiles{files: slices.DeleteFunc(slices.Clone(t.all()), func(f *testFile) bool {
		dir := path.Dir(f.path)
		return path.Ext(f.path) == ".go" && dir != "." && !strings.HasSuffix(group, path.Base(dir))
	})}
}

// namesFile reports whether a group is a file's path, its module or its class.
func namesFile(group, file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if !strings.Contains(group, stem) {
		return false
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune("./$+ ", r) }
	isNamed := source.LooksLikeTest(file) && slices.Contains(strings.FieldsFunc(group, isSeparator), stem)
	return isNamed || strings.HasPrefix(group+" ", file+" ") || strings.Contains(group+" ", "/"+file+" ") || (group != "" && strings.HasSuffix(file, "/"+group))
}

// namesAnyFile reports whether a group is the path of a file of tests, or such a module of Python.
func namesAnyFile(group string) bool {
	first, _, _ := strings.Cut(group, " ")
	return source.LooksLikeTest(first) || slices.ContainsFunc(strings.Split(first, "."), func(module string) bool { return strings.HasPrefix(module, "test_") })
}

// lostBy returns a test of whether the edits of the files removed or skipped a
// case, given the cases that ran after them. Otherwise its lack is a machine's.
func (t *testFiles) lostBy(run result.CaseList) func(id string) bool {
	tallies := sync.OnceValue(run.Tallies)
	stillRun := sync.OnceValue(func() map[[2]string]bool {
		tests := map[[2]string]bool{}
		for _, id := range running(run) {
			group, _ := result.SplitID(id)
			tests[[2]string{group, declaredName(id)}] = true
		}
		return tests
	})
	return func(id string) bool {
		group, _ := result.SplitID(id)
		switch f := t.find(id); {
		case f == nil:
			return false
		case tallies()[id].Skipped > 0:
			return f.loaded().gainedSkip
		default:
			return f.dropped(id) || stillRun()[[2]string{group, declaredName(id)}]
		}
	}
}
