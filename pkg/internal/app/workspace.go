package app

import (
	"context"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
)

// workspace is what a command has at hand in a repository.
type workspace struct {
	*Env
	ctx   context.Context
	clone *branch.Clone
	repo  *git.Repo // the clone's
}

// within runs a use case in the repository, which may be bare.
func (e *Env) within(ctx context.Context, use func(*workspace) error) error {
	clone, err := branch.Open(ctx, ".", e.Now, Version)
	if err != nil {
		return err
	}
	defer clone.Close()
	return use(&workspace{Env: e, ctx: ctx, clone: clone, repo: clone.Repo})
}

// judge returns the verdict on a selection.
func (w *workspace) judge(want branch.Selection, request evidence.Request) (*branch.State, error) {
	h, b, err := w.clone.Select(want, &request)
	if err != nil {
		return nil, err
	}
	return w.clone.Judge(h, b, request)
}

// show prints findings as the text report does.
func (w *workspace) show(findings []finding.Finding) {
	report.Findings(w.Stdout, findings, report.Options{Color: wantsColor(w.Stdout)})
}

// advise prints findings that are not a command's result.
func (w *workspace) advise(findings []finding.Finding) {
	report.Findings(w.Stderr, findings, report.Options{Color: wantsColor(w.Stderr)})
}

// record writes a draft to the ledger and stages it.
func (w *workspace) record(d *branch.Draft, by ledger.Author) error {
	err := w.clone.Record(d, by)
	if err == nil && d.Start != nil {
		w.say("started Change %s", d.Change.ID)
	}
	return err
}

// amend is the frame of a command that adds to the current Change, starting one if need be.
func (w *workspace) amend(name string, fill func(*branch.State, *branch.Draft) error) error {
	by, err := w.clone.Author()
	if err != nil {
		return err
	}
	s, err := w.clone.SurveyToWrite()
	if err != nil {
		return err
	}
	change, err := branch.Current(w.repo, s, name)
	if err != nil {
		return err
	}
	d, err := w.clone.DraftOn(s, change)
	if err == nil {
		err = fill(s, d)
	}
	if err != nil {
		return err
	}
	return w.record(d, by)
}
