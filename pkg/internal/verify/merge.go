package verify

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const maxMergeDepth = 256

// mergedSides returns the parents of a view that the base does not contain, if
// the view is exactly git's clean merge of its parents. Most CI systems check
// out such a merge, which no author ever ran.
func (j *judge) mergedSides(v *view) []*view {
	if v.sidesSeen || v.commit == "" || len(v.bases) == 0 || j.Genesis {
		return v.sides
	}
	v.sidesSeen = true
	commit, err := j.Repo.Commit(v.commit)
	if j.failed(err) || len(commit.Parents) != 2 {
		return nil
	}
	tree, clean, err := j.Repo.CleanMerge(commit.Parents[0], commit.Parents[1])
	if j.failed(err) || !clean || tree != commit.Tree {
		return nil
	}
	for _, id := range commit.Parents {
		contained, err := j.Repo.IsAncestor(id, j.Tip)
		if j.failed(err) || contained {
			continue
		}
		parent, err := j.Repo.Commit(id)
		j.failed(err)
		side := j.newView(parent.Tree, id, []git.ID{id})
		side.catalog = j.catalogIn(parent.Tree)
		v.sides = append(v.sides, side)
	}
	return v.sides
}

// matchSides finds a suite's evidence on each side of a test merge. If one side
// lacks it, that side is returned instead.
func (j *judge) matchSides(v *view, name string) (matches []*match, lacking *view) {
	walk := sideWalk{judge: j, suite: name, seen: map[git.ID]bool{}}
	if lacking = walk.descend(v, 0); lacking == nil && len(walk.matches) == 0 {
		lacking = v
	}
	if lacking != nil {
		return nil, lacking
	}
	return walk.matches, nil
}

// sideWalk gathers one suite's runs below a merge. It visits a commit once,
// since a ladder of merges has exponentially many paths.
type sideWalk struct {
	*judge
	suite   string
	seen    map[git.ID]bool
	matches []*match
}

// descend returns the first view at or below v that lacks evidence, or nil.
func (w *sideWalk) descend(v *view, depth int) (lacking *view) {
	sides := w.mergedSides(v)
	if len(sides) > 0 && depth >= maxMergeDepth {
		w.failed(msg.Errorf("merges nest deeper than the limit of %d", maxMergeDepth))
	}
	if len(sides) == 0 || w.err != nil {
		return v
	}
	for _, side := range sides {
		if w.seen[side.commit] {
			continue
		}
		w.seen[side.commit] = true
		if side.catalog == nil {
			return side
		}
		if w.setsOwnBar(side) {
			return w.head
		}
		suite := side.catalog.Suite(w.suite)
		if suite == nil {
			// The base gained the suite after this side left it, so it never ran here.
			if w.touchesInputs(side, w.Catalog.Suite(w.suite)) {
				return side
			}
			continue
		}
		cases := w.caseList(side.tree, w.suite)
		if m := w.freshIn(side, suite, cases, false); m != nil {
			w.matches = append(w.matches, m)
		} else if len(w.affecting(side, suite, cases)) > 0 {
			if lacking := w.descend(side, depth+1); lacking != nil {
				return lacking
			}
		}
	}
	return nil
}

// setsOwnBar reports whether a side has a protected edit that nobody approved
// and that head does not show. One side could otherwise run under a catalog of
// its own making, which the other side takes back.
func (j *judge) setsOwnBar(side *view) bool {
	return slices.ContainsFunc(side.deltas, func(d git.Delta) bool {
		if !j.needsApproval(d) || j.lookup(j.Tree, d.Path) == d.New {
			return false
		}
		a, _ := j.approvalFor(approves(EditOf(d)))
		return a == nil
	})
}

// checkUpToDate enforces require_up_to_date where CI checks out the author's
// commit, or a test merge that the base has since left behind.
func (j *judge) checkUpToDate() {
	if !j.trust.RequireUpToDate || j.Catalog == nil || j.Tip == "" || len(j.head.bases) == 0 || j.head.bases[0].ID == j.Tip {
		return
	}
	catalog := cmp.Or(j.catalogIn(j.tipTree), j.Catalog)
	for i := range catalog.Suites {
		suite := &catalog.Suites[i]
		required := slices.ContainsFunc(j.live(), func(s *subject) bool { return s.requires(suite.Name) })
		if missed := j.missedBy(suite); required && len(missed) > 0 && j.touchesInputs(j.head, suite) {
			j.reportDiff(finding.Finding{
				Code: finding.BaseMoved, Severity: finding.Error, Path: missed[0],
				Message: msg.Sprintf("the base has changed inputs of suite %s that this branch lacks: %s", suite.Name, msg.List(missed, 10)),
				Fix:     msg.T("merge or rebase onto the base, then `git tenon run`"),
			})
		}
	}
}

// missedBy returns the files in which the base has changed a suite since head left it.
func (j *judge) missedBy(suite *config.Suite) []string {
	missed := paths(j.diff(j.head.bases[0].Tree, j.tipTree), func(d git.Delta) bool {
		return j.isInput(suite, d.Path) && j.lookup(j.Tree, d.Path) != d.New
	})
	if !defines(j.Catalog, suite) && !slices.ContainsFunc(j.head.catalogs, func(c *config.Catalog) bool { return defines(c, suite) }) {
		missed = append(missed, config.CatalogPath)
	}
	return missed
}

func (j *judge) touchesInputs(v *view, suite *config.Suite) bool {
	return slices.ContainsFunc(v.deltas, func(d git.Delta) bool { return j.isInput(suite, d.Path) })
}
