package app

import (
	"math/rand/v2"
	"os"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// Which suites verify runs itself.
const (
	RunMissing = "missing"
	RunAll     = "all"
)

// sampled returns which suites to run this time. The dice are the verifier's
// own, so that an author cannot know beforehand.
func sampled(o VerifyOptions) string {
	if o.Run == RunMissing && rand.Float64()*100 < o.Sample {
		return RunAll
	}
	return o.Run
}

// rerun runs suites on head and judges again by those results, recording nothing.
func (w *workspace) rerun(s *state, in verify.Input, which string) (*state, error) {
	outdated := errorsAmong(s.having(finding.BaseMoved))
	var suites []*config.Suite
	for _, suite := range s.Verdict.Suites {
		missing := suite.State == finding.SuiteStale || suite.State == finding.SuiteNotRun ||
			slices.ContainsFunc(outdated, func(f finding.Finding) bool { return f.Subject == suite.Suite })
		if missing || which == RunAll {
			suites = append(suites, s.Catalog.Suite(suite.Suite))
		}
	}
	if len(suites) == 0 || s.Verdict.Base == "" && !s.base.genesis {
		return s, nil
	}
	at, err := w.siteFor(s, suites)
	if at != nil && at.snapshot == nil {
		defer os.RemoveAll(at.root)
	}
	if err != nil {
		return nil, err
	}
	replays, err := w.execute(s, at, suites)
	if err != nil {
		return nil, err
	}
	in.Replays = map[string]*verify.Replay{}
	for _, replay := range replays {
		in.Replays[replay.Run.Name] = replay
	}
	return w.judge(s.head, s.base, in)
}

// siteFor returns a directory that holds head. The working tree is best, since
// it has the dependencies that CI installed, but only if it has head's inputs.
func (w *workspace) siteFor(s *state, suites []*config.Suite) (*site, error) {
	if s.head.snapshot != nil {
		return &site{w.repo.Root, s.head.tree, s.head.snapshot}, nil
	}
	if w.repo.Root != "" {
		here, err := w.worktreeHead()
		if err != nil {
			return nil, err
		}
		deltas, err := w.repo.Diff(s.head.tree, here.tree)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(deltas, func(d git.Delta) bool {
			return slices.ContainsFunc(suites, func(suite *config.Suite) bool { return s.IsInput(suite, d.Path) })
		})
		switch {
		case at < 0:
			return &site{w.repo.Root, here.tree, here.snapshot}, nil
		case s.head.commit == "":
			return nil, msg.Hint(msg.Errorf("the suites cannot run on the index, since %s differs in the working tree", deltas[at].Path),
				"stage it, or leave out --staged")
		}
		w.note("%s differs in the working tree, so the suites run in a fresh checkout, without ignored files", deltas[at].Path)
	}
	dir, err := os.MkdirTemp("", "tenon-checkout-")
	if err != nil {
		return nil, err
	}
	return &site{root: dir, tree: s.head.tree}, w.repo.Checkout(s.head.commit, dir)
}
