package result

import (
	"iter"
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Tree is the repository that a report was written in. Its paths are relative
// to the root.
type Tree struct {
	Root   string // absolute
	Dir    string // where the suite ran
	Exists func(path string) bool
	Read   func(path string) []byte // nil if absent
	All    func() []string          // costly, so asked only when nothing else finds a file
}

// Located is a suite's coverage by the repository's own paths.
type Located struct {
	Covered, Total int // a file counts once, however many reports name it and in whichever way

	files    map[string]*fileCoverage
	unplaced map[string]*fileCoverage // by names that are no paths of the repository
	read     func(path string) []byte
}

// Locate finds the files that the reports name. A path that fits two files
// credits neither. It is an error if no path fits any: those reports measure
// something else than this tree.
func (c *Coverage) Locate(t Tree) (*Located, error) {
	if c.blank {
		return nil, msg.Errorf("the report is empty")
	}
	m := newMapper(t, c.files)
	certain, guessed, unplaced := map[string]*fileCoverage{}, map[string]*fileCoverage{}, map[string]*fileCoverage{}
	fitsAny, example := false, ""
	for key, file := range c.files {
		found, into := m.find(key), certain
		if len(found) == 0 {
			found, into = m.guess(key), guessed
		}
		fitsAny = fitsAny || len(found) > 0
		if len(found) == 1 {
			into[found[0]] = into[found[0]].joined(file)
		} else {
			name := "/" + key.origin.Value().group + "/" + stableName(plainPath(key.path), m.roots)
			unplaced[name], example = unplaced[name].joined(file), max(example, key.path)
		}
	}
	if c.Total > 0 && !fitsAny {
		return nil, msg.Hint(msg.Errorf("the coverage report names no file of this repository, but such paths as %s", example),
			"have the tool measure the sources in the working tree, and check the suite's `dir`")
	}
	for name, file := range guessed {
		if certain[name] == nil {
			certain[name] = file
		} else {
			unplaced["/"+name] = file // another file, since that one is named outright
		}
	}
	covered, total := sum(certain)
	coveredElsewhere, elsewhere := sum(unplaced)
	return &Located{covered + coveredElsewhere, total + elsewhere, certain, unplaced, t.Read}, nil
}

// Lines returns the lines of one file, and whether a report lists it.
func (l *Located) Lines(path string) (Lines, bool) {
	file := l.files[path]
	switch {
	case file == nil:
		return Lines{}, false
	case file.blocks != nil:
		return linesOf(onGoCode(file.blockMarks(), l.read(path))), true
	}
	return linesOf(file.marks), true
}

// Units yields all that the totals count, so that the parts of a sharded run can
// be joined. A file has the same name on every machine. Where the totals do not
// count lines, its statements are numbered in their place.
func (l *Located) Units() iter.Seq2[string, Lines] {
	return func(yield func(string, Lines) bool) {
		for _, files := range []map[string]*fileCoverage{l.files, l.unplaced} {
			for _, name := range slices.Sorted(maps.Keys(files)) {
				if !yield(name, files[name].units()) {
					return
				}
			}
		}
	}
}

func (f *fileCoverage) units() Lines {
	marks := slices.Clone(f.marks)
	add := func(count int, covered bool) {
		for range min(count, maxCoverage-len(marks)) {
			marks = append(marks, newMark(len(marks)+1, covered))
		}
	}
	add(f.summary.covered, true)
	add(f.summary.total-f.summary.covered, false)
	byPlace := func(a, b goBlock) int {
		return slices.Compare([]int32{a.startLine, a.startColumn, a.endLine, a.endColumn}, []int32{b.startLine, b.startColumn, b.endLine, b.endColumn})
	}
	for _, block := range slices.SortedFunc(maps.Keys(f.blocks), byPlace) {
		add(f.blocks[block].statements, f.blocks[block].covered)
	}
	return linesOf(marks)
}
