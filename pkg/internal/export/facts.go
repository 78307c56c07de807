package export

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// suiteResult is one run of one suite, with the entry that holds it.
type suiteResult struct {
	*ledger.SuiteRun
	entry *ledger.Entry
	tree  git.ID // the candidate that it ran on
}

// suiteFacts is what the outside formats have no field for.
type suiteFacts struct {
	Suite     text   `json:"suite"`
	Env       text   `json:"env,omitempty"`
	Shard     string `json:"shard,omitempty"`
	User      text   `json:"user"`
	Record    string `json:"record"`
	Candidate git.ID `json:"candidate"`
	ExitCode  int    `json:"exitCode"`
	result.Totals
	Coverage *finding.Ratio `json:"coverage,omitempty"`
}

// results returns every run of every suite, oldest first.
func results(c *ledger.Change) []suiteResult {
	var all []suiteResult
	for _, e := range c.Entries() {
		if run, ok := e.Body.(*ledger.Run); ok {
			for i := range run.Suites {
				all = append(all, suiteResult{&run.Suites[i], e, run.Tested.Candidate})
			}
		}
	}
	return all
}

// newestResults returns the last run of each suite in each environment, or of each of its shards, by name.
func newestResults(c *ledger.Change) []suiteResult {
	var newest []suiteResult
	for _, r := range results(c) {
		newest = append(slices.DeleteFunc(newest, r.replaces), r)
	}
	slices.SortFunc(newest, func(a, b suiteResult) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Env, b.Env), a.Shard.Index-b.Shard.Index)
	})
	return newest
}

func (r suiteResult) replaces(earlier suiteResult) bool {
	isSibling := r.Shard.Total == earlier.Shard.Total && r.Shard.Index != earlier.Shard.Index
	return r.Name == earlier.Name && r.Env == earlier.Env && !isSibling
}

func (r suiteResult) facts() suiteFacts {
	facts := suiteFacts{
		Suite: text(r.Name), Env: text(r.Env), Shard: r.Shard.String(), User: text(r.entry.User),
		Record: r.entry.Digest, Candidate: r.tree, ExitCode: r.ExitCode, Totals: r.Totals,
	}
	if r.Coverage != nil {
		facts.Coverage = &finding.Ratio{Covered: r.Coverage.Covered, Total: r.Coverage.Total}
	}
	return facts
}

// failure names what went wrong with the run, or is empty.
func (r suiteResult) failure() finding.Code {
	switch {
	case r.Clean():
		return ""
	case len(r.Changed) > 0:
		return finding.WorkspaceChanged
	case r.HasFailed():
		return finding.TestFailed
	case len(r.Problems) == 0:
		return finding.NoTestsRan
	case r.Problems[0].Missing:
		return finding.ReportMissing
	}
	return finding.ReportUnreadable
}

// conversation is all that the Change's entries say of one agent conversation.
type conversation struct {
	ledger.Conversation
	entry *ledger.Entry // the first that mentions it
}

// conversations joins the parts of each conversation, which are recorded run by run.
func conversations(c *ledger.Change) []*conversation {
	var all []*conversation
	known := map[[2]string]*conversation{}
	for _, e := range c.Entries() {
		activity, ok := e.Body.(*ledger.Activity)
		if !ok {
			continue
		}
		for _, part := range activity.Conversations {
			whole := known[[2]string{part.Host, part.ID}]
			if whole == nil {
				whole = &conversation{ledger.Conversation{ID: part.ID, Host: part.Host, First: part.First, Last: part.Last}, e}
				known[[2]string{part.Host, part.ID}], all = whole, append(all, whole)
			}
			whole.Model = cmp.Or(part.Model, whole.Model)
			whole.First, whole.Last = earlier(whole.First, part.First), later(whole.Last, part.Last)
			whole.Tools = append(whole.Tools, part.Tools...)
		}
	}
	return all
}
