package source

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/lines"
)

// Mutant is one way to break the changed code of a file.
type Mutant struct {
	Line    int // of the new file, from 1
	EndLine int // the last line that the edit touches
	Kind    Kind
	Edit    Edit
	// Was and Now show the edit to a reader, each as one short line. Now is
	// empty when code is deleted.
	Was, Now string
	// Fallback holds another edit of the line, to try if this one does not build.
	Fallback []Mutant
}

// Kind is the sort of fault that a mutant imitates. Ledgers store it.
type Kind string

// The kinds of mutant.
const (
	Boundary  Kind = "boundary"  // < for <=
	Condition Kind = "condition" // a condition is negated or made constant
	Operator  Kind = "operator"  // - for +, || for &&
	Constant  Kind = "constant"  // another number or truth value
	Return    Kind = "return"    // another value is returned
	Deletion  Kind = "deletion"  // a call or an assignment is gone
	Undo      Kind = "undo"      // a whole hunk is as it was before; a refactoring survives this
)

// Edit replaces the bytes [Start, End) of a file with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns the content of the file with the edit made.
func (e Edit) Apply(content []byte) []byte {
	return slices.Concat(content[:e.Start], []byte(e.Text), content[e.End:])
}

// File is one file of a change. A side that is absent is empty.
type File struct {
	Path          string
	Before, After []byte
}

// MutantsOf returns ways to break the changed lines of each file, by path: at most
// one a line, the most fault-like first. Given the deleted files too, it leaves
// out code that only moved between files.
func MutantsOf(files []File) map[string][]Mutant {
	var edits []*editedFile
	var unread []File
	goneLines := map[string]int{}
	for _, f := range slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Path, b.Path) }) {
		switch lang := LanguageOf(f.Path); {
		case IsGenerated(f.Path, f.After) || isTooling(f.Path):
		case lang != nil:
			edits = append(edits, newEditedFile(lang, f))
		case isProgram(f):
			countRemoved(f, goneLines)
			unread = append(unread, f)
		}
	}
	mutants, gone := map[string][]Mutant{}, newRemovals(edits)
	for _, e := range edits {
		mutants[e.Path] = e.mutants(gone)
	}
	for _, f := range unread {
		mutants[f.Path] = undoings(f, goneLines)
	}
	maps.DeleteFunc(mutants, func(_ string, some []Mutant) bool { return len(some) == 0 })
	return mutants
}

// editedFile is both versions of a file in a language that is read.
type editedFile struct {
	File
	before, after  *file
	removed, added map[int]bool // lines
}

func newEditedFile(lang *Language, f File) *editedFile {
	e := &editedFile{File: f, before: parse(lang, string(f.Before)), after: parse(lang, string(f.After)), removed: map[int]bool{}, added: map[int]bool{}}
	for _, h := range lines.Diff(lines.Split(f.Before), lines.Split(f.After)) {
		for n := range h.OldLines {
			e.removed[h.OldStart+n] = true
		}
		for n := range h.NewLines {
			e.added[h.NewStart+n] = true
		}
	}
	return e
}

func (e *editedFile) mutants(gone *removals) []Mutant {
	m := &mutator{file: e.after, changed: maps.Clone(e.added), gone: gone, offers: map[int][]offer{}}
	exempt := exemptLines(e.Path, e.After)
	maps.DeleteFunc(m.changed, func(line int, _ bool) bool { return exempt[line] > 0 })
	quiet := map[*statement]bool{}
	for _, s := range m.all {
		quiet[s] = quiet[s.parent] || m.isQuiet(s)
		if !quiet[s] && m.touches(s, m.changed) && !gone.claim(m.file, s) {
			m.mutate(s)
		}
	}
	var mutants []Mutant
	for _, offers := range m.offers {
		slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(a.rank, b.rank) })
		best := offers[0].Mutant
		for _, o := range offers[1:] {
			// An edit of the same kind would fail to build for the same reason.
			if o.Kind != best.Kind && len(best.Fallback) == 0 {
				best.Fallback = append(best.Fallback, o.Mutant)
			}
		}
		mutants = append(mutants, best)
	}
	order := []Kind{Boundary, Operator, Constant, Deletion, Return, Condition}
	slices.SortFunc(mutants, func(a, b Mutant) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), cmp.Compare(a.Line, b.Line))
	})
	return mutants
}
