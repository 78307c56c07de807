// Package evidence owns all that the judge may know. Load reads it once from
// git and from the runs that the caller brings, and nothing changes it after
// that. It works out the plain values that several checks share, such as which
// runs are fresh and which approvals count, and raises no finding.
package evidence

import (
	"cmp"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// How a run on other inputs is treated.
const (
	CandidateError = "error"
	CandidateWarn  = "warn"
	CandidateOff   = "off"
)

// Which suites the verifier runs itself.
const (
	RunMissing = "missing"
	RunAll     = "all"
)

// Request says what to judge, against what, and how.
type Request struct {
	Tree        git.ID   // head
	Parents     []git.ID // the commits whose history head has
	Commit      git.ID   // the commit that head is exactly, if any: it may be a test merge
	Uncommitted bool     // anchors are written after the commit, so they may lag
	Tip         git.ID   // the commit that trust comes from; "" if this clone lacks it
	Genesis     bool     // there is no tip: head is measured from the empty tree
	OwnTip      bool     // the branch itself named the tip
	Now         time.Time

	Only    string   // judge just this Change
	Also    []string // suites to judge even if no level requires them
	Options finding.Options

	Made     []ledger.Facts // runs just made on head, which outrank any record
	Recorded bool           // Made are the ledger's newest records, not a check on them

	OnMerge    []ledger.Facts  // runs just made on head's merge with the tip
	MadeProbes []ledger.Probes // probes just made on head

	With       []*ledger.Statement // runs that the caller vouches for, as for those that it made
	Approvals  []*ledger.Statement // approvals and rejections that the caller brings
	ApprovedBy string              // who, by the caller's word, approved this very commit

	// The verdict repeats these.
	Version  string
	HeadName string
	Selector finding.Selector
}

// Evidence is all that a verdict depends on.
type Evidence struct {
	Request
	*Files
	Statements
	Rules
	Head    *View
	Shallow bool // this clone lacks some of its history

	Changes    []*ledger.Change // those that the diff brings, oldest first
	Strays     []string         // names among the Changes that are none
	Rewritten  []string         // Changes that have landed, and that the diff edits
	Plans      map[string]Plan  // by Change
	Anchors    map[string]Anchoring
	Signatures map[*ledger.Entry]Signature
	Approvals  []*Approval         // from every source, weighed
	Filed      []*ledger.Statement // the runs in the notes that bear on the diff, and that the base accepts; oldest first

	Subjects []*Subject
	Suites   []*Suite // the required ones, then those of Also
}

// loader fills in an Evidence. Each of its steps reads only what those before it filled in.
type loader struct {
	*Evidence
	repo   *git.Repo
	notes  anchor.Notes
	sides  map[*View][]*View // see mergedSides
	onBase map[git.ID]bool   // see mergesBase
	inBase map[git.ID]bool   // see isInBase
}

// Load reads the evidence on a head. Its error means that there can be no
// verdict: the repository could not be read, or a limit was passed.
func Load(repo *git.Repo, request Request) (*Evidence, error) {
	request.Options.Candidate = cmp.Or(request.Options.Candidate, CandidateError)
	e := &Evidence{Request: request, Files: NewFiles(repo), Shallow: repo.Shallow()}
	l := &loader{Evidence: e, repo: repo, sides: map[*View][]*View{}, onBase: map[git.ID]bool{}, inBase: map[git.ID]bool{}}
	e.Head = l.view(e.Tree, e.Commit, e.Parents)
	for _, step := range []func(){l.loadRules, l.loadChanges, l.loadStatements, l.loadApprovals, l.loadSubjects, l.loadSuites, l.loadAnchors} {
		if e.Err() == nil {
			step()
		}
	}
	return e, e.Err()
}

// Behind reports whether the base has commits that head lacks.
func (e *Evidence) Behind() bool {
	return e.Tip != "" && len(e.Head.Bases) > 0 && e.Head.Bases[0].ID != e.Tip
}

// HasLanded reports whether the tip already has head's version of a path, as it
// does once the branch that this one is stacked on was squashed.
func (e *Evidence) HasLanded(path string) bool {
	return e.Lookup(e.TipTree, path) == e.Lookup(e.Tree, path)
}
