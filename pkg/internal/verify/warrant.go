package verify

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

// checkWarrant reports an agent's activity, and holds the diff to the base's
// write scope. That catches what the guard cannot see: a write made by a script.
func (j *judge) checkWarrant() {
	guarded := j.trust.RequireWarrant
	for _, change := range j.Changes {
		last, denied := activityOf(change)
		guarded = guarded || last != nil
		switch {
		case last == nil && j.trust.RequireWarrant && !change.Abandoned() && len(change.Faults()) == 0:
			j.reportOn(change.ID, finding.Finding{
				Code: finding.WarrantActivityMissing, Path: ledger.Dir(change.ID),
				Message: msg.T("the policy requires a warrant, but this Change records no agent activity"),
				Fix:     msg.T("guard the agent with `git tenon warrant install HOST`, then `git tenon run`"),
			})
		case len(denied) > 0:
			j.reportOn(change.ID, finding.Finding{
				Code: finding.WarrantDenials, Path: last.Path(), Fix: "git tenon warrant audit --denied",
				Message: msg.Sprintf("the warrant refused some of the agent's calls: %s", msg.List(denied, 10)),
			})
		}
	}
	if guarded && len(j.head.bases) > 0 {
		j.checkWriteScope()
	}
}

// activityOf returns a Change's newest activity entry, and its refused calls counted by tool.
func activityOf(change *ledger.Change) (last *ledger.Entry, denied []string) {
	counts := map[string]int{}
	for _, e := range change.Entries() {
		activity, ok := e.Body.(*ledger.Activity)
		if !ok {
			continue
		}
		last = e
		for _, conversation := range activity.Conversations {
			for _, tool := range conversation.Tools {
				if tool.Deny > 0 {
					counts[tool.Tool] += tool.Deny
				}
			}
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(counts)) {
		denied = append(denied, fmt.Sprintf("%s (%d)", tool, counts[tool]))
	}
	return last, denied
}

func (j *judge) checkWriteScope() {
	scope := readConfig(j, j.trustTree, config.WarrantPath, func(data []byte) (*warrant.Warrant, error) {
		if data == nil && j.trust.RequireWarrant {
			return nil, msg.Errorf("the policy requires a warrant, but %s does not exist", config.WarrantPath)
		}
		if data == nil {
			return nil, nil
		}
		parsed, err := warrant.Parse(data)
		if errors.Is(err, warrant.ErrNewer) {
			j.failed(err)
		}
		return parsed, err
	})
	if scope == nil {
		return
	}
	j.checked.warrant = true
	for _, path := range paths(j.head.deltas, func(d git.Delta) bool {
		return !strings.HasPrefix(d.Path, config.Dir+"/") && !scope.MayWrite(d.Path) && j.lookup(j.tipTree, d.Path) != d.New
	}) {
		f := finding.Finding{
			Code: finding.WarrantScopeExceeded, Severity: finding.Error, Path: path, Subject: path,
			Message: msg.T("this file changed, but the base's warrant does not let an agent write it"),
			Fix:     msg.T("undo the change, or have a reviewer run `git tenon review acknowledge`"),
		}
		if j.adopting {
			f.Severity = finding.Note
		}
		j.reportUnlessWaived(f, ledger.VersionOf(j.lookup(j.Tree, path)))
	}
}
