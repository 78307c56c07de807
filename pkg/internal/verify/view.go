package verify

import (
	"errors"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// maxSource is the largest file whose lines are read. Larger ones are generated.
const maxSource = 16 << 20

// view is a tree seen against the base: head, or a parent of a test merge.
type view struct {
	tree      git.ID
	commit    git.ID
	candidate git.ID
	bases     []git.Commit // its merge-bases with the tip; none if they are hidden
	deltas    []git.Delta  // from each of them, sorted by path
	catalog   *config.Catalog
	catalogs  []*config.Catalog // of each base; nil where it has none that is valid
	sides     []*view           // see mergedSides
	sidesSeen bool
}

func (j *judge) viewHead() {
	j.head = j.newView(j.Tree, j.Commit, j.Parents)
	j.Deltas = j.head.deltas
	if len(j.head.bases) > 0 {
		j.Verdict.Base = string(j.head.bases[0].ID)
	}
}

func (j *judge) newView(tree, commit git.ID, parents []git.ID) *view {
	v := &view{tree: tree, commit: commit}
	var err error
	v.candidate, err = candidate.ID(j.Repo, tree)
	if j.Genesis {
		v.bases, v.catalogs, v.deltas = []git.Commit{{}}, []*config.Catalog{nil}, j.diff("", tree)
	}
	if j.failed(err) || j.Tip == "" {
		return v
	}
	bases, err := j.Repo.MergeBasesOfAll(j.Tip, parents)
	j.failed(err)
	for _, parent := range parents {
		// In a shallow clone, a base that is visible need not be the true one.
		if hidden, err := j.Repo.HidesHistory(parent, bases); j.failed(err) || hidden {
			return v
		}
	}
	for _, id := range bases {
		base, err := j.Repo.Commit(id)
		j.failed(err)
		v.bases = append(v.bases, base)
		v.catalogs = append(v.catalogs, j.catalogIn(base.Tree))
		v.deltas = append(v.deltas, j.diff(base.Tree, tree)...)
	}
	slices.SortStableFunc(v.deltas, func(a, b git.Delta) int { return strings.Compare(a.Path, b.Path) })
	v.deltas = slices.Compact(v.deltas)
	return v
}

// diff is Repo.Diff, remembered: the runs of a chain mostly share one base.
func (j *judge) diff(from, to git.ID) []git.Delta {
	key := [2]git.ID{from, to}
	deltas, ok := j.diffs[key]
	if !ok {
		var err error
		deltas, err = j.Repo.Diff(from, to)
		j.failed(err)
		j.diffs[key] = deltas
	}
	return deltas
}

func (j *judge) lookup(tree git.ID, path string) git.File {
	file, err := j.Repo.Lookup(tree, path)
	j.failed(err)
	return file
}

// source returns a file's content, or nothing if it is absent, special or huge.
func (j *judge) source(file git.File) []byte {
	if !file.IsRegular() {
		return nil
	}
	data, err := j.Repo.Blob(file.ID, maxSource)
	if !errors.Is(err, git.ErrTooLarge) {
		j.failed(err)
	}
	return data
}

// caseList returns a suite's committed cases; none if the tree has no list.
// The result is shared, and must not be changed.
func (j *judge) caseList(tree git.ID, suite string) result.CaseList {
	file := j.lookup(tree, config.CasesPath(suite))
	if !file.IsRegular() {
		return nil
	}
	list, ok := j.lists[file.ID]
	if !ok {
		data, err := j.Repo.Blob(file.ID, 2<<30)
		j.failed(err)
		list = result.ParseCaseList(data)
		j.lists[file.ID] = list
	}
	return list
}

// catalogIn returns the catalog of a tree other than head, whose faults are not head's to mend.
func (j *judge) catalogIn(tree git.ID) *config.Catalog {
	data := j.source(j.lookup(tree, config.CatalogPath))
	if data == nil {
		return nil
	}
	catalog, err := config.ParseCatalog(data)
	if err != nil {
		return nil
	}
	return catalog
}

// paths returns the distinct paths of the sorted deltas that keep accepts.
func paths(deltas []git.Delta, keep func(git.Delta) bool) []string {
	var kept []string
	for _, d := range deltas {
		if keep(d) {
			kept = append(kept, d.Path)
		}
	}
	return slices.Compact(kept)
}

// delta returns the view's first delta at a path, and whether there is one.
func (v *view) delta(path string) (git.Delta, bool) {
	at, found := slices.BinarySearchFunc(v.deltas, path, func(d git.Delta, path string) int { return strings.Compare(d.Path, path) })
	if !found {
		return git.Delta{}, false
	}
	return v.deltas[at], true
}

func (v *view) touches(path string) bool {
	_, found := v.delta(path)
	return found
}

func baseTrees(v *view) []git.ID {
	trees := make([]git.ID, len(v.bases))
	for i, base := range v.bases {
		trees[i] = base.Tree
	}
	return trees
}
