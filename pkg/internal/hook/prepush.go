package hook

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// PrePush verifies what a push sends, anchors it and publishes its notes. It
// takes git's own arguments and input, and reports whether the push may go on.
func (r Runner) PrePush(remote, url string, input io.Reader) (bool, error) {
	mode := cmp.Or(r.Repo.Config("tenon.prePush"), "block")
	if mode != "block" && mode != "warn" {
		return false, msg.Errorf("git config tenon.prePush takes block or warn, not %q", mode)
	}
	p := &pushCheck{Runner: r, pushMode: callingPush(), lenient: mode == "warn"}
	err := p.run(remote, url, input)
	switch {
	case err != nil && p.lenient:
		r.Warn(err)
	case err != nil:
		return false, msg.Hint(err, "`git push --no-verify` skips this check")
	case p.failed && p.lenient:
		r.Note(msg.T("git tenon: pushing anyway, since git config tenon.prePush is warn"))
	case p.failed:
		r.Note(msg.T("git tenon: the push is stopped; mend this and commit, or use `git push --no-verify`"))
		return false, nil
	}
	return true, nil
}

// pushCheck is the state of one pre-push hook.
type pushCheck struct {
	Runner
	*pushInput
	pushMode
	lenient bool
	failed  bool
	tips    []tip
}

// tip is a pushed commit whose notes are to be published.
type tip struct {
	refUpdate
	*branch.State
}

func (p *pushCheck) run(remote, url string, input io.Reader) (err error) {
	if ref := os.Getenv("PRE_COMMIT_REMOTE_BRANCH"); remote == "" && ref != "" {
		p.pushInput, err = pushFromPreCommit(p.Repo, ref)
	} else {
		p.pushInput, err = readPush(cmp.Or(remote, branch.NotesRemote(p.Repo, true)), url, input)
	}
	if err != nil {
		return err
	}
	for _, update := range p.Updates {
		if name, ok := strings.CutPrefix(update.Ref, "refs/heads/"); ok {
			err = p.verifyTip(name, update)
		} else if strings.HasPrefix(update.Ref, reviewPrefix) {
			err = p.verifyReview(update)
		}
		if err != nil {
			return err
		}
	}
	if (p.failed && !p.lenient) || p.DryRun {
		return nil
	}
	// Evidence can travel in other ways, so the push goes on without its notes.
	if err := p.publish(); err != nil {
		p.Warn(err)
	}
	return nil
}

func (p *pushCheck) verifyTip(name string, update refUpdate) error {
	h, err := branch.CommitHead(p.Repo, string(update.New))
	if err != nil {
		return err
	}
	b, found, err := p.baseOfTip(h, name, update.Old)
	if err != nil || !found {
		return err
	}
	s, err := p.Judge(h, b, evidence.Request{})
	if err != nil {
		return err
	}
	if below, stacked := p.branchBelow(name, s); stacked {
		s, err = p.Judge(h, below, evidence.Request{})
		if err != nil {
			return err
		}
		p.Note(msg.Sprintf("git tenon: %s is judged against %s, since the branches below it have moved on", name, below.Name))
	}
	if !p.willBeRejected(update) {
		p.tips = append(p.tips, tip{update, s})
	}
	p.report(name, s)
	return nil
}

// report says how a pushed commit fares. It fails the push, and returns false, if the author has something to mend.
func (p *pushCheck) report(name string, s *branch.State) bool {
	mendable, others := sortFindings(s)
	awaits := func(mender finding.Mender) bool {
		return slices.ContainsFunc(finding.Errors(others), func(f finding.Finding) bool { return f.Mender == mender })
	}
	switch commit := s.Head.Commit.Short(); {
	case len(mendable) > 0:
		p.failed = true
		p.Note(msg.Sprintf("git tenon: %s (%s) fails against %s", name, commit, s.Base.Name))
	case awaits(finding.Reviewer):
		p.Note(msg.Sprintf("git tenon: %s (%s) awaits an approval", name, commit))
	case awaits(finding.Maintainer):
		p.Note(msg.Sprintf("git tenon: %s (%s) awaits what only CI or a maintainer can add", name, commit))
	default:
		p.Note(msg.Sprintf("git tenon: %s (%s) is verified", name, commit))
	}
	user, _ := p.User() // without one, no approval is theirs
	if slices.ContainsFunc(s.Verdict.Approvals, func(a finding.Approval) bool { return a.Source == finding.FromStatement && a.User == user }) {
		p.Note(msg.T("git tenon: this push does not publish your approval; if CI lacks it, run `git tenon-notes push`"))
	}
	for i := range others {
		others[i].Severity = finding.Warning
	}
	p.Advise(append(mendable, others...))
	return len(mendable) == 0
}

// sortFindings parts the errors that the author can mend from what is only
// mentioned: others' errors, and the reviewer's warnings. It leaves out what
// the push itself will mend.
func sortFindings(s *branch.State) (mendable, others []finding.Finding) {
	for _, f := range s.Verdict.All() {
		switch {
		case f.Severity == finding.Warning && f.Mender == finding.Reviewer:
			others = append(others, f)
		case f.Severity != finding.Error, f.Remedy == finding.Publish:
		case f.Mender != finding.Author && f.Remedy != finding.SetUp:
			others = append(others, f)
		case f.Excuse.By == finding.ByWaiver:
			// No reviewer can approve what was never pushed.
			f.Fix = msg.T("undo it, or put it before a reviewer: run `git tenon review request` and commit")
			if s.Evidence.Store == config.StoreNotes {
				f.Fix = msg.T("undo it, or put it before a reviewer: run `git tenon review request`")
			}
			mendable = append(mendable, f)
		default:
			mendable = append(mendable, f)
		}
	}
	return mendable, others
}
