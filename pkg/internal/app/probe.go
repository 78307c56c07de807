package app

import (
	"context"
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/probe"
)

// ProbeOptions are the arguments of Probe.
type ProbeOptions struct {
	Suites []string
	Only   string
	Budget time.Duration
	Show   bool
}

// Probe makes the probes that the working tree's runs lack, records them, and says what they show.
func (e *Env) Probe(ctx context.Context, o ProbeOptions) error {
	return e.within(ctx, func(w *workspace) error { return w.probe(o) })
}

func (w *workspace) probe(o ProbeOptions) error {
	keeper, err := w.newKeeper("")
	if err != nil {
		return err
	}
	s, err := w.surveyToProbe(o.Suites)
	if err != nil {
		return err
	}
	keeper.State = s
	keeper.Change, err = branch.Current(w.repo, s, "")
	if err != nil {
		return err
	}
	made, stopped := probe.Run(w.ctx, w.repo, s.Evidence, probe.Request{
		Suites: o.Suites, Unasked: true, Retry: true,
		Options: probe.Options{Only: o.Only, Budget: o.Budget, Progress: w.Stderr, Live: isLive(w.Stderr)},
	})
	if err := keeper.KeepProbes(made); err != nil {
		return err
	}
	if stopped != nil {
		return stopped
	}
	request := s.Evidence.Request
	request.MadeProbes = made
	s, err = w.clone.Judge(s.Head, s.Base, request)
	if err != nil {
		return err
	}
	if len(s.Verdict.Probes)+len(s.Verdict.Having(finding.ProbeCodes()...)) == 0 {
		w.say("nothing to probe: the branch changes no code")
	}
	w.showProbes(s.Verdict.Probes)
	w.show(s.Verdict.Having(finding.ProbeCodes()...))
	if o.Show {
		if err := w.showSurvivors(s, o.Suites); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(finding.Errors(s.Verdict.Having(finding.ChangeUntested)), func(f finding.Finding) bool { return f.Mender == finding.Author }) {
		return ErrFailed
	}
	return nil
}

// surveyToProbe judges the working tree, and fails unless the suites have passed on it.
func (w *workspace) surveyToProbe(names []string) (*branch.State, error) {
	s, err := w.clone.Survey("", names...)
	if err != nil {
		return nil, err
	}
	if err := branch.Obstacle(s.Verdict.Needing(finding.SetUp)); err != nil {
		return nil, err
	}
	if _, err := s.Chosen(names); len(names) > 0 && err != nil {
		return nil, err
	}
	for _, suite := range s.Verdict.Suites {
		isChosen := len(names) == 0 || slices.Contains(names, suite.Suite)
		if isChosen && !suite.State.Settled() {
			return nil, msg.Hint(msg.Errorf("suite %s has not passed on these files, so it cannot be probed", suite.Suite), "run `git tenon run`")
		}
	}
	return s, nil
}
