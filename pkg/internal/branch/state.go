package branch

import (
	"cmp"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// State is a head, its base, the evidence on them and the verdict.
type State struct {
	Head     Head
	Base     Base
	Evidence *evidence.Evidence
	Verdict  *finding.Verdict
}

// Judge loads the evidence on a head and asks the one judge. It fills in the head and the base of the request.
func (c *Clone) Judge(h Head, b Base, request evidence.Request) (*State, error) {
	request.Tree, request.Parents, request.Commit, request.Uncommitted = h.Tree, h.Parents, h.Commit, h.Commit == ""
	request.Tip, request.Genesis = b.Tip, b.Genesis
	request.Now, request.Version, request.HeadName = c.Now(), c.Version, h.Name
	request.Selector = cmp.Or(request.Selector, finding.Selector{Kind: "since", Value: b.Name})
	e, err := evidence.Load(c.Repo, request)
	if err != nil {
		return nil, err
	}
	verdict := verify.Judge(e)
	if err := e.Err(); err != nil {
		return nil, err
	}
	return &State{h, b, e, verdict}, nil
}

// Survey judges the working tree against a ref, or against the default base if that is "".
// It judges the suites of also even if no level requires them.
func (c *Clone) Survey(since string, also ...string) (*State, error) {
	h, err := c.WorktreeHead()
	if err != nil {
		return nil, err
	}
	b, err := baseOf(c.Repo, h, since)
	if err != nil {
		return nil, err
	}
	return c.Judge(h, b, evidence.Request{Also: also})
}

// SurveyToWrite locks the ledger and surveys. It fails where no entry could be right.
func (c *Clone) SurveyToWrite(also ...string) (*State, error) {
	if err := c.Lock(); err != nil {
		return nil, err
	}
	s, err := c.Survey("", also...)
	if err != nil {
		return nil, err
	}
	return s, Obstacle(s.Verdict.Needing(finding.SetUp))
}

// Obstacle returns the first of some findings as an error, or nil if there is none.
func Obstacle(found []finding.Finding) error {
	switch {
	case len(found) == 0:
		return nil
	case found[0].Code == finding.TestCatalogMissing:
		return msg.Hint(msg.Errorf("%s does not exist", found[0].Path), "run `git tenon init`")
	case found[0].Code == finding.ProtectedDiffUnavailable:
		return msg.Hint(msg.Errorf("this clone holds no commit that the branch shares with its base"),
			"run `git fetch --unshallow`, or name another base with `git config tenon.base REF`")
	}
	return msg.Hint(msg.Errorf("%s", found[0].Message), "%s", found[0].Fix)
}

// BaseCommit returns the commit that new entries are measured from.
func (s *State) BaseCommit() git.ID { return cmp.Or(git.ID(s.Verdict.Base), s.Head.Parents[0]) }

// Advance moves a branch that is its own base past its committed Changes, which
// then count as landed. Unless forced, it does not move past evidence that was
// failing when it was committed: that would make the failure vanish.
func (c *Clone) Advance(s *State, force bool) (*State, error) {
	next, err := lastEvidenceBase(c.Repo, s.Head)
	if err != nil || next.Tip == s.Base.Tip {
		return s, err
	}
	committed, err := CommitHead(c.Repo, string(next.Tip))
	if err != nil {
		return nil, err
	}
	if uncommitted, err := WrittenChanges(c.Repo, committed.Tree, s.Head.Tree, s.Head.Tree); err != nil || len(uncommitted) > 0 {
		return s, err
	}
	if !force {
		committed.Commit = "" // its anchors are no reason to stay
		if then, err := c.Judge(committed, s.Base, evidence.Request{}); err != nil || !then.Verdict.Summary.Pass {
			return s, err
		}
	}
	return c.Judge(s.Head, next, evidence.Request{Also: s.Evidence.Also})
}
