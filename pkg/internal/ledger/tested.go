package ledger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// mostRepeated is the longest list of tested files that every run stores whole.
// Release 0.1 takes an abridged list for a truncated one, and so accepts that run
// only on the very tree that it tested; ordinary branches are spared that.
const mostRepeated = 100

// abridged returns the run as it is stored after some entries of its chain. A long
// list of files is told as its difference from the newest earlier run's.
func (r *Run) abridged(earlier []*Entry) *Run {
	if r.Tested.Truncated || len(r.Tested.Files) <= mostRepeated {
		return r
	}
	for _, e := range slices.Backward(earlier) {
		model, ok := e.Body.(*Run)
		if !ok || model.Tested.Truncated {
			continue
		}
		short := Tested{Candidate: r.Tested.Candidate, Base: r.Tested.Base, Files: []TestedFile{}, Truncated: true, Like: model.Tested.Candidate}
		before := versionsOf(model.Tested.Files)
		for _, file := range r.Tested.Files {
			if version, listed := before[file.Path]; !listed || version != file.Version {
				short.Edits = append(short.Edits, file)
			}
			delete(before, file.Path)
		}
		short.Gone = slices.Sorted(maps.Keys(before))
		if model.Tested.Base != r.Tested.Base || len(short.Edits)+len(short.Gone) > len(r.Tested.Files)/2 {
			return r
		}
		abridged := *r
		abridged.Tested = short
		return &abridged
	}
	return r
}

// expandRuns undoes abridged for the entries of a chain, oldest first. A run
// whose model is gone stays truncated, and so counts for its own tree alone.
func expandRuns(entries []*Entry) {
	type measure struct{ base, candidate git.ID }
	whole := map[measure][]TestedFile{}
	for _, e := range entries {
		run, ok := e.Body.(*Run)
		if !ok {
			continue
		}
		t := &run.Tested
		if model, found := whole[measure{t.Base, t.Like}]; found && t.Like != "" {
			*t = Tested{Candidate: t.Candidate, Base: t.Base, Files: t.edited(model)}
			t.Truncated = len(t.Files) > MaxListed
		}
		if !t.Truncated {
			whole[measure{t.Base, t.Candidate}] = t.Files
		}
	}
}

// edited returns a list of files with the edits of an abridged one.
func (t *Tested) edited(model []TestedFile) []TestedFile {
	replaced := versionsOf(t.Edits)
	for _, path := range t.Gone {
		replaced[path] = Version{}
	}
	files := append(make([]TestedFile, 0, len(model)+len(t.Edits)), t.Edits...)
	for _, file := range model {
		if _, isReplaced := replaced[file.Path]; !isReplaced {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b TestedFile) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

func versionsOf(files []TestedFile) map[Text]Version {
	versions := make(map[Text]Version, len(files))
	for _, file := range files {
		versions[file.Path] = file.Version
	}
	return versions
}
