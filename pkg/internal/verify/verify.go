// Package verify owns the one judge: a function from git trees, anchors and the
// time to a verdict. It never reads the working directory and runs no test.
// Each check is in a file named for what it checks.
package verify

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// How a run on other inputs is treated.
const (
	CandidateError = "error"
	CandidateWarn  = "warn"
	CandidateOff   = "off"
)

// Input is all that a verdict depends on.
type Input struct {
	Repo    *git.Repo
	Tree    git.ID   // head
	Parents []git.ID // the commits whose history head has
	Commit  git.ID   // the commit that head is exactly, if any: it may be a test merge
	Tip     git.ID   // the commit that trust comes from; "" if this clone lacks it
	Genesis bool     // there is no tip: head is measured from the empty tree
	Now     time.Time

	Only          string   // judge just this Change
	Also          []string // suites to judge even if no level requires them
	Step          string   // judge as if in this step
	Candidate     string   // CandidateError when empty
	RequireAnchor bool
	Uncommitted   bool               // anchors are written after the commit, so they may lag
	Replays       map[string]*Replay // by suite: runs just made on head
}

// Replay is a run that the caller made on head, judged in place of any record.
type Replay struct {
	Tested   ledger.Tested
	Run      ledger.SuiteRun
	Cases    result.CaseList
	Recorded bool // it is the ledger's newest record, not a check on one
}

// Result is the verdict, and what the commands that act on it need to know.
type Result struct {
	Verdict *finding.Verdict
	Catalog *config.Catalog // nil if it is missing or invalid
	Policy  *config.Policy  // the one whose levels applied
	Changes []*ledger.Change
	Deltas  []git.Delta // from the merge-base to head

	Unapproved []git.Delta // protected edits that await an approval
	Waivable   []Waivable

	j *judge
}

// judge holds the state of one verification.
type judge struct {
	Input
	*Result
	rules
	head *view

	subjects  []*subject // the Changes being judged, or one that stands for none
	required  []*config.Suite
	claimants []*config.Suite // the required suites, less those of Also
	evidence  map[string]*evidence
	approvals []*approval
	signed    map[*ledger.Entry]signature
	diffs     map[[2]git.ID][]git.Delta
	lists     map[git.ID]result.CaseList
	anchored  int // the Changes whose every chain is anchored at its head
	checked   checked
	err       error // the first failure to read the repository
}

// Judge returns the verdict on a head. Its error means that there is none: the
// repository could not be read, or a limit was passed.
func Judge(in Input) (*Result, error) {
	in.Candidate = cmp.Or(in.Candidate, CandidateError)
	j := &judge{
		Input: in, Result: &Result{Verdict: emptyVerdict()},
		evidence: map[string]*evidence{}, diffs: map[[2]git.ID][]git.Delta{}, lists: map[git.ID]result.CaseList{},
	}
	j.j = j
	for _, check := range []func(){
		j.viewHead, j.readRules, j.selectChanges, j.checkIdentity, j.gatherApprovals, j.checkSteps,
		j.checkSuites, j.checkUpToDate, j.checkPlans, j.checkIntegrity, j.checkProtected, j.checkWarrant, j.checkAnchors, j.conclude,
	} {
		if check(); j.err != nil {
			return nil, j.err
		}
	}
	return j.Result, nil
}

// failed notes a failure to read the repository. Checks carry on with empty
// values, and Judge throws their findings away.
func (j *judge) failed(err error) bool {
	j.err = cmp.Or(j.err, err)
	return err != nil
}

// report adds a finding of no single Change.
func (j *judge) report(f finding.Finding) { add(&j.Verdict.Findings, f) }

// reportDiff adds a finding on the whole diff, which is the Change's own when there is only one.
func (j *judge) reportDiff(f finding.Finding) {
	if live := j.live(); len(live) == 1 {
		live[0].report(f)
	} else {
		j.report(f)
	}
}

func add(list *[]finding.Finding, f finding.Finding) {
	f.Severity = cmp.Or(f.Severity, f.Code.Severity())
	*list = append(*list, f)
}

func emptyVerdict() *finding.Verdict {
	return &finding.Verdict{
		Schema: finding.Schema, Changes: []finding.Change{}, Suites: []finding.Suite{},
		Tests:     finding.Tests{Added: []finding.TestCase{}, Removed: []finding.TestCase{}},
		Approvals: []finding.Approval{}, Findings: []finding.Finding{},
	}
}

// conclude assembles the verdict.
func (j *judge) conclude() {
	v := j.Verdict
	for _, s := range j.subjects {
		if s.change == nil {
			v.Findings = append(v.Findings, s.Findings...)
			continue
		}
		s.noteFinished()
		v.Changes = append(v.Changes, s.Change)
	}
	shareFindings(v)
	j.noteNothingToVerify()
	for _, a := range j.approvals {
		if a.used {
			v.Approvals = append(v.Approvals, a.Approval)
		}
	}
	for _, f := range v.All() {
		switch f.Severity {
		case finding.Error:
			v.Summary.Errors++
		case finding.Warning:
			v.Summary.Warnings++
		case finding.Note:
			v.Summary.Notes++
		}
	}
	v.Summary.Changes, v.Summary.Pass = len(v.Changes), v.Summary.Errors == 0
	v.Trust = j.proof()
}

// shareFindings says once, of no single Change, what several have in common.
// One run serves them all, and so does what is wrong with it.
func shareFindings(v *finding.Verdict) {
	if len(v.Changes) < 2 {
		return
	}
	shared := func(f finding.Finding) finding.Finding {
		f.Change = ""
		return f
	}
	holders := map[finding.Finding]int{}
	for _, change := range v.Changes {
		for _, f := range change.Findings {
			if holders[shared(f)]++; holders[shared(f)] == 2 {
				v.Findings = append(v.Findings, shared(f))
			}
		}
	}
	for i, change := range v.Changes {
		v.Changes[i].Findings = slices.DeleteFunc(change.Findings, func(f finding.Finding) bool { return holders[shared(f)] > 1 })
	}
}

func hasError(findings []finding.Finding) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
}
