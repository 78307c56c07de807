package anchor

import (
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// failuresDir names, for each tree on which an anchored run failed, the Changes
// that hold such a run. An anchor is found only by its Change's id, and a branch
// that drops the whole Change no longer gives that.
const failuresDir = indexDir + "/failures"

func failuresOn(candidate git.ID) string { return failuresDir + "/" + spreadPath(string(candidate)) }

func isFailure(file string) bool { return strings.HasPrefix(file, failuresDir+"/") }

// markFailures marks the failed runs of an anchor's chain, which may be nil.
func (e *edits) markFailures(a Anchor, chain *ledger.Chain) {
	if chain == nil {
		return
	}
	for _, entry := range chain.Entries {
		run, ok := entry.Body.(*ledger.Run)
		if !ok {
			continue
		}
		for _, suite := range run.Suites {
			if suite.HasFailed() {
				e.put(failuresOn(run.Tested.Candidate)+"/"+a.Change+"/"+ledger.UserDir(suite.Name), nil)
			}
		}
	}
}

// Failure says that an anchored Change holds a failed run of a suite.
type Failure struct{ Change, Suite string }

// Failures returns the anchored failures on a tree.
func (n Notes) Failures(candidate git.ID) ([]Failure, error) {
	dir, err := n.repo.Subtree(n.tree, failuresOn(candidate))
	if err != nil {
		return nil, err
	}
	marks, err := n.repo.Diff("", dir)
	var failures []Failure
	for _, mark := range marks {
		change, name, _ := strings.Cut(mark.Path, "/")
		var suite ledger.Text
		if suite.UnmarshalText([]byte(name)) == nil && ledger.IsID(change) {
			failures = append(failures, Failure{change, string(suite)})
		}
	}
	return failures, err
}
