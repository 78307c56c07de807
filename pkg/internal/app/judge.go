package app

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// state is a head, its base and the verdict on them.
type state struct {
	head head
	base base
	*verify.Result
}

// judge asks the one judge. It fills in what the options in `in` leave out.
func (w *workspace) judge(h head, b base, in verify.Input) (*state, error) {
	in.Repo, in.Now = w.repo, w.Now()
	in.Tree, in.Parents, in.Commit, in.Uncommitted = h.tree, h.parents, h.commit, h.commit == ""
	in.Tip, in.Genesis = b.tip, b.genesis
	result, err := verify.Judge(in)
	if err != nil {
		return nil, err
	}
	v := result.Verdict
	v.Tenon, v.Head, v.Selector = Version, h.name, finding.Selector{Kind: "since", Value: b.name}
	return &state{h, b, result}, nil
}

// survey judges the working tree against a ref, or against the default base if that is "".
func (w *workspace) survey(since string) (*state, error) {
	h, err := w.worktreeHead()
	if err != nil {
		return nil, err
	}
	b, err := w.baseOf(h, since)
	if err != nil {
		return nil, err
	}
	return w.judge(h, b, verify.Input{})
}

// surveyToWrite locks the ledger and surveys. It fails where no entry could be right.
func (w *workspace) surveyToWrite() (*state, error) {
	if err := w.lock(); err != nil {
		return nil, err
	}
	s, err := w.survey("")
	if err != nil {
		return nil, err
	}
	return s, s.obstacle(setupFaults()...)
}

// setupFaults returns the codes which say that there are no rules or no base to judge by.
func setupFaults() []finding.Code {
	return []finding.Code{finding.TestCatalogMissing, finding.ConfigInvalid, finding.ProtectedDiffUnavailable}
}

// having returns the verdict's findings with any of some codes.
func (s *state) having(codes ...finding.Code) []finding.Finding {
	return slices.DeleteFunc(s.Verdict.All(), func(f finding.Finding) bool { return !slices.Contains(codes, f.Code) })
}

// obstacle returns the first finding with one of some codes as an error.
func (s *state) obstacle(codes ...finding.Code) error {
	found := s.having(codes...)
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

func errorsAmong(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Severity != finding.Error })
}
