package verify

import (
	"github.com/git-tenon/git-tenon/pkg/internal/config"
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
func (j *judge) matchSides(v *view, name string, depth int) (matches []*match, lacking *view) {
	sides := j.mergedSides(v)
	if depth >= maxMergeDepth {
		j.failed(msg.Errorf("merges nest deeper than the limit of %d", maxMergeDepth))
	}
	if len(sides) == 0 || j.err != nil {
		return nil, v
	}
	for _, side := range sides {
		if side.catalog == nil {
			return nil, side
		}
		suite := side.catalog.Suite(name)
		if suite == nil {
			// The base gained the suite after this side left it, so it never ran here.
			if j.touchesInputs(side, j.Catalog.Suite(name)) {
				return nil, side
			}
			continue
		}
		cases := j.caseList(side.tree, name)
		if m := j.freshIn(side, suite, cases, false); m != nil {
			matches = append(matches, m)
		} else if len(j.affecting(side, suite, cases)) > 0 {
			deeper, lacking := j.matchSides(side, name, depth+1)
			if lacking != nil {
				return nil, lacking
			}
			matches = append(matches, deeper...)
		}
	}
	if len(matches) == 0 {
		return nil, v
	}
	return matches, nil
}

func (j *judge) touchesInputs(v *view, suite *config.Suite) bool {
	return len(paths(v.deltas, func(d git.Delta) bool { return j.isInput(suite, d.Path) })) > 0
}
