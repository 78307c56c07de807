package verify

import (
	"errors"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// record is a suite's part of a run.
type record struct {
	*ledger.SuiteRun
	tested *ledger.Tested
	entry  *ledger.Entry // nil for a replay
	owned  bool          // by its Change's owner
}

// match is a record that counts for a view.
type match struct {
	record
	view  *view
	cases result.CaseList
}

// staleness says how the inputs of a tested tree differ from a view's. It is zero if they do not.
type staleness struct {
	files   []string // the inputs that differ
	unknown bool     // the trees differ, but the record cannot say where
}

func (s staleness) inputs() bool { return len(s.files) > 0 || s.unknown }

// records returns the runs of a suite, chain by chain, each chain's newest first.
// A run in any Change that is not abandoned serves them all.
func (j *judge) records(suite string) [][]record {
	var all [][]record
	for _, change := range j.Changes {
		if change.Abandoned() {
			continue
		}
		for _, chain := range change.Chains {
			var runs []record
			for _, e := range slices.Backward(chain.Entries) {
				if run, ok := e.Body.(*ledger.Run); ok && run.Suite(suite) != nil {
					runs = append(runs, record{run.Suite(suite), &run.Tested, e, change.Start != nil && change.Start.Owner == e.User})
				}
			}
			if len(runs) > 0 {
				all = append(all, runs)
			}
		}
	}
	return all
}

// byPrecedence puts owners' records before others', and newer before older.
func byPrecedence(a, b record) int {
	switch {
	case a.owned && !b.owned:
		return -1
	case b.owned && !a.owned:
		return 1
	}
	return b.entry.At.Compare(a.entry.At)
}

// freshIn returns the record that counts for a view, or nil. Only each chain's
// newest run on these inputs may count, so that putting an old case list back
// cannot bring back an old result.
func (j *judge) freshIn(v *view, suite *config.Suite, cases result.CaseList, anyInputs bool) *match {
	var fresh []record
	definition, digest := suite.Digest(), cases.Digest()
	for _, runs := range j.records(suite.Name) {
		at := slices.IndexFunc(runs, func(r record) bool {
			return r.Definition == definition && (anyInputs || !j.compare(v, suite, r.tested).inputs())
		})
		if at >= 0 && (runs[at].Cases == digest || runs[at].Cases == "") {
			fresh = append(fresh, runs[at])
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	// Of two runs at one instant, the later Change's.
	slices.Reverse(fresh)
	return &match{slices.MinFunc(fresh, byPrecedence), v, cases}
}

// compare names the inputs of a suite that differ between a tested tree and a
// view. Both are known by their difference from the run's base, so this takes
// one diff and no walk.
func (j *judge) compare(v *view, suite *config.Suite, tested *ledger.Tested) staleness {
	if tested.Candidate == v.candidate {
		return staleness{}
	}
	base, err := j.Repo.Commit(tested.Base)
	if errors.Is(err, git.ErrNotFound) || j.failed(err) || tested.Truncated {
		return staleness{unknown: true}
	}
	then := make(map[string]ledger.Version, len(tested.Files))
	for _, file := range tested.Files {
		then[string(file.Path)] = file.Version
	}
	var differ []string
	for _, d := range j.diff(base.Tree, v.tree) {
		if version, ok := then[d.Path]; !ok || version != ledger.VersionOf(d.New) {
			differ = append(differ, d.Path)
		}
		delete(then, d.Path)
	}
	for path := range then {
		differ = append(differ, path)
	}
	differ = slices.DeleteFunc(differ, func(path string) bool { return !j.isInput(suite, path) })
	slices.Sort(differ)
	return staleness{files: differ}
}

// affecting returns the paths by which a view's diff calls for a run of a suite.
func (j *judge) affecting(v *view, suite *config.Suite, cases result.CaseList) []string {
	changed := paths(v.deltas, func(d git.Delta) bool { return j.isInput(suite, d.Path) })
	if len(v.bases) == 0 || slices.ContainsFunc(v.catalogs, func(c *config.Catalog) bool { return !defines(c, suite) }) {
		changed = append(changed, config.CatalogPath)
	}
	if j.listEdited(v, suite.Name, cases) {
		changed = append(changed, config.CasesPath(suite.Name))
	}
	return changed
}

// defines reports whether a catalog, which may be nil, has a suite with this very definition.
func defines(c *config.Catalog, suite *config.Suite) bool {
	return c != nil && c.Suite(suite.Name) != nil && c.Suite(suite.Name).Digest() == suite.Digest()
}

// listEdited reports whether a view's case list says something else than its base's.
func (j *judge) listEdited(v *view, suite string, cases result.CaseList) bool {
	return slices.ContainsFunc(baseTrees(v), func(tree git.ID) bool {
		path := config.CasesPath(suite)
		return j.lookup(tree, path) != j.lookup(v.tree, path) && !slices.Equal(j.caseList(tree, suite), cases)
	})
}

// Fresh returns the recorded run of a suite that counts for head itself, or nil.
// The suite need not be a required one.
func (r *Result) Fresh(suite *config.Suite) *ledger.SuiteRun {
	if m := r.j.freshIn(r.j.head, suite, r.j.caseList(r.j.Tree, suite.Name), false); m != nil {
		return m.SuiteRun
	}
	return nil
}
