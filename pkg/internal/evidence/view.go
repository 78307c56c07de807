package evidence

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// View is a tree seen against the base: head, or a parent of a test merge.
type View struct {
	Tree      git.ID
	Commit    git.ID
	Candidate git.ID
	Catalog   *config.Catalog // nil if it is missing or invalid
	Bases     []Base          // its merge-bases with the tip; none if they are hidden
	Deltas    []git.Delta     // from each of them, sorted by path
}

// Base is a merge-base.
type Base struct {
	git.Commit
	Catalog *config.Catalog // nil if it has none that is valid
}

func (l *loader) view(tree, commit git.ID, parents []git.ID) *View {
	id, err := candidate.ID(l.repo, tree)
	l.failed(err)
	v := &View{Tree: tree, Commit: commit, Candidate: id}
	if l.Genesis {
		v.Bases = []Base{{}}
	} else if l.Tip != "" {
		v.Bases = l.basesOf(parents)
	}
	for _, base := range v.Bases {
		v.Deltas = append(v.Deltas, l.Diff(base.Tree, tree)...)
	}
	slices.SortStableFunc(v.Deltas, func(a, b git.Delta) int { return strings.Compare(a.Path, b.Path) })
	v.Deltas = slices.Compact(v.Deltas)
	return v
}

func (l *loader) basesOf(parents []git.ID) []Base {
	ids, err := l.repo.MergeBasesOfAll(l.Tip, parents)
	l.failed(err)
	for _, parent := range parents {
		// In a shallow clone, a base that is visible need not be the true one.
		if hidden, err := l.repo.HidesHistory(parent, ids); l.failed(err) || hidden {
			return nil
		}
	}
	var bases []Base
	for _, id := range ids {
		commit := l.commit(id)
		bases = append(bases, Base{commit, l.catalogIn(commit.Tree)})
	}
	return bases
}

func (l *loader) commit(id git.ID) git.Commit {
	commit, err := l.repo.Commit(id)
	l.failed(err)
	return commit
}

// Paths returns the distinct paths of the sorted deltas that keep accepts.
func Paths(deltas []git.Delta, keep func(git.Delta) bool) []string {
	var kept []string
	for _, d := range deltas {
		if keep(d) {
			kept = append(kept, d.Path)
		}
	}
	return slices.Compact(kept)
}

// Delta returns the view's first delta at a path, and whether there is one.
func (v *View) Delta(path string) (git.Delta, bool) {
	at, found := slices.BinarySearchFunc(v.Deltas, path, func(d git.Delta, path string) int { return strings.Compare(d.Path, path) })
	if !found {
		return git.Delta{}, false
	}
	return v.Deltas[at], true
}

// Touches reports whether the view's diff changes a path.
func (v *View) Touches(path string) bool {
	_, found := v.Delta(path)
	return found
}

// AnyBaseCatalog reports whether some merge-base has a valid catalog that holds accepts.
func (v *View) AnyBaseCatalog(holds func(*config.Catalog) bool) bool {
	return slices.ContainsFunc(v.Bases, func(base Base) bool { return base.Catalog != nil && holds(base.Catalog) })
}

// baseDefines reports whether some merge-base has a suite with this very definition.
func (v *View) baseDefines(suite *config.Suite) bool {
	return slices.ContainsFunc(v.Bases, func(base Base) bool { return Defines(base.Catalog, suite) })
}
