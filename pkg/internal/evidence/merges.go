package evidence

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const maxMergeDepth = 256

// mergedSides returns the parents of a view that the base does not contain, if
// the view is a test merge: exactly git's clean merge of a branch with the base,
// or in a queue with another test merge. Most CI systems check out such a merge,
// which no author ever ran. An author's merge of two branches is none.
func (l *loader) mergedSides(v *View) []*View {
	if _, seen := l.sides[v]; !seen && v.Commit != "" && len(v.Bases) > 0 && !l.Genesis {
		l.sides[v] = l.findSides(l.commit(v.Commit))
	}
	return l.sides[v]
}

func (l *loader) findSides(merge git.Commit) []*View {
	if !l.mergesBase(merge, 0) {
		return nil
	}
	tree, clean, err := l.repo.CleanMerge(merge.Parents[0], merge.Parents[1])
	if l.failed(err) || !clean || tree != merge.Tree {
		return nil
	}
	var sides []*View
	for _, id := range merge.Parents {
		if l.isInBase(id) {
			continue
		}
		side := l.view(l.commit(id).Tree, id, []git.ID{id})
		side.Catalog = l.catalogIn(side.Tree)
		sides = append(sides, side)
	}
	return sides
}

// mergesBase reports whether a commit has two parents, of which one is in the base or in turn such a merge.
func (l *loader) mergesBase(merge git.Commit, depth int) bool {
	if len(merge.Parents) != 2 {
		return false
	}
	if _, seen := l.onBase[merge.ID]; !seen {
		// Too deep a ladder is for the walk of the sides to refuse.
		l.onBase[merge.ID] = depth > maxMergeDepth || slices.ContainsFunc(merge.Parents, l.isInBase) ||
			slices.ContainsFunc(merge.Parents, func(id git.ID) bool { return l.mergesBase(l.commit(id), depth+1) })
	}
	return l.onBase[merge.ID]
}

func (l *loader) isInBase(commit git.ID) bool {
	if _, seen := l.inBase[commit]; !seen {
		contained, err := l.repo.IsAncestor(commit, l.Tip)
		l.inBase[commit] = l.failed(err) || contained
	}
	return l.inBase[commit]
}

// runsOnSides finds a suite's evidence on each side of a test merge. If one side
// lacks it, that side is returned instead.
func (l *loader) runsOnSides(suite, env string) (runs []*Run, lacking *View) {
	walk := sideWalk{loader: l, suite: suite, env: env, seen: map[git.ID]bool{}}
	lacking = walk.descend(l.Head, 0)
	if lacking != nil || len(walk.runs) == 0 {
		return nil, cmp.Or(lacking, l.Head)
	}
	return walk.runs, nil
}

// sideWalk gathers one suite's runs below a merge. It visits a commit once,
// since a ladder of merges has exponentially many paths.
type sideWalk struct {
	*loader
	suite string
	env   string
	seen  map[git.ID]bool
	runs  []*Run
}

// descend returns the first view at or below v that lacks evidence, or nil.
func (w *sideWalk) descend(v *View, depth int) (lacking *View) {
	sides := w.mergedSides(v)
	if len(sides) > 0 && depth >= maxMergeDepth {
		w.failed(msg.Errorf("merges nest deeper than the limit of %d", maxMergeDepth))
	}
	if len(sides) == 0 || w.Err() != nil {
		return v
	}
	for _, side := range sides {
		if w.seen[side.Commit] {
			continue
		}
		w.seen[side.Commit] = true
		if lacking := w.visit(side, depth+1); lacking != nil {
			return lacking
		}
	}
	return nil
}

func (w *sideWalk) visit(side *View, depth int) (lacking *View) {
	if side.Catalog == nil {
		return side
	}
	if w.setsOwnBar(side) {
		return w.Head
	}
	suite := side.Catalog.Suite(w.suite)
	if suite == nil {
		// The base gained the suite after this side left it, so it never ran here.
		if w.TouchesInputs(side, w.Catalog.Suite(w.suite)) {
			return side
		}
		return nil
	}
	if run := w.freshIn(side, suite, w.env); run != nil {
		w.runs = append(w.runs, run)
	} else if len(w.affecting(side, suite)) > 0 {
		return w.descend(side, depth)
	}
	return nil
}

// setsOwnBar reports whether a side has a protected edit that nobody approved
// and that head does not show. One side could otherwise run under a catalog of
// its own making, which the other side takes back.
func (l *loader) setsOwnBar(side *View) bool {
	return slices.ContainsFunc(side.Deltas, func(d git.Delta) bool {
		return l.NeedsApproval(d) && l.Lookup(l.Tree, d.Path) != d.New && !l.isApproved(d)
	})
}

// Authored returns the trees that the authors wrote: head, or the sides of a
// test merge, in which the base may have renamed a file that they name.
func (e *Evidence) Authored() []*View {
	var views []*View
	for _, suite := range e.Suites {
		for _, run := range suite.Runs() {
			if run.View != e.Head && !slices.Contains(views, run.View) {
				views = append(views, run.View)
			}
		}
	}
	if len(views) == 0 {
		return []*View{e.Head}
	}
	return views
}

// Missed is a suite whose inputs both head and the base have changed since they parted.
type Missed struct {
	Suite *config.Suite // as the tip defines it
	Paths []string      // what the base changed
}

// Missed returns the required suites for which head's merge with the base is a tree that nobody tested.
func (e *Evidence) Missed() []Missed {
	if e.Catalog == nil || !e.Behind() {
		return nil
	}
	var all []Missed
	catalog := cmp.Or(e.catalogIn(e.TipTree), e.Catalog)
	for i := range catalog.Suites {
		suite := &catalog.Suites[i]
		if !e.IsRequired(suite.Name) || !e.TouchesInputs(e.Head, suite) {
			continue
		}
		paths := Paths(e.Diff(e.Head.Bases[0].Tree, e.TipTree), func(d git.Delta) bool {
			return e.IsInput(suite, d.Path) && e.Lookup(e.Tree, d.Path) != d.New
		})
		if !Defines(e.Catalog, suite) && !e.Head.baseDefines(suite) {
			paths = append(paths, config.CatalogPath)
		}
		if len(paths) > 0 {
			all = append(all, Missed{suite, paths})
		}
	}
	return all
}
