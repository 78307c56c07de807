package app

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/record"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
	"github.com/git-tenon/git-tenon/pkg/internal/rerun"
)

// VerifyOptions are the arguments of Verify.
type VerifyOptions struct {
	branch.Selection
	finding.Options
	With          []string // directories of run statements
	Approvals     []string // files
	ApprovedBy    string
	Fetch         bool
	Sample        float64
	ExpectVersion string

	Format string   // on standard output
	Files  []Output // besides
}

// Output is a report to be written to a file.
type Output struct{ Format, Path string }

// Verify re-derives the verdict and reports it.
func (e *Env) Verify(ctx context.Context, o VerifyOptions) error {
	if want := strings.TrimPrefix(o.ExpectVersion, "v"); o.ExpectVersion != "" && !strings.HasPrefix(Version+".", want+".") {
		return msg.Hint(msg.Errorf("this is git tenon %s, but %s was expected", Version, o.ExpectVersion),
			"install that version, or change --expect-version")
	}
	return e.within(ctx, func(w *workspace) error {
		s, err := w.verify(o)
		if err != nil {
			return err
		}
		if err := w.writeReports(s, o); err != nil || s.Verdict.Summary.Pass {
			return err
		}
		return ErrFailed
	})
}

func (w *workspace) verify(o VerifyOptions) (*branch.State, error) {
	if o.Fetch {
		if err := w.fetch(o.Selection); err != nil {
			return nil, err
		}
	}
	request, err := o.request()
	if err != nil {
		return nil, err
	}
	request.Options.Run = rerun.Sample(o.Run, o.Sample)
	s, err := w.judge(o.Selection, request)
	if err == nil && s.Head.Snapshot != nil {
		s, err = w.clone.WithoutStatements(s, o.With)
	}
	if err == nil && o.Fetch && !s.Verdict.Summary.Pass && w.repo.Shallow() {
		s, err = w.deepen(s, o.Selection)
	}
	if err != nil || o.Run == "" {
		return s, err
	}
	verifier := rerun.Verifier{Clone: w.clone, Env: os.Getenv(record.EnvVariable), Progress: w.Stderr, Live: isLive(w.Stderr)}
	if err := config.CheckEnvironment(verifier.Env); verifier.Env != "" && err != nil {
		return nil, err
	}
	return verifier.Complete(w.ctx, s)
}

// request reads the statements that the options name.
func (o VerifyOptions) request() (evidence.Request, error) {
	request := evidence.Request{Options: o.Options, ApprovedBy: o.ApprovedBy}
	for _, dir := range o.With {
		statements, err := ledger.ReadStatements(dir)
		if err != nil {
			return request, err
		}
		request.With = append(request.With, statements...)
	}
	var err error
	request.Approvals, err = ledger.ReadStatementFiles(o.Approvals)
	return request, err
}

// fetch gets what a CI checkout lacks: the base, enough history, and the notes.
func (w *workspace) fetch(want branch.Selection) error {
	h, err := branch.CommitHead(w.repo, cmp.Or(want.Head, "HEAD"))
	if err != nil {
		return err
	}
	ref := want.BaseRef(w.repo)
	if err := w.repo.Fetch(ref, h.Commit); err != nil {
		return err
	}
	// The verdict says what it costs to be without them.
	w.mender().RefreshNotes(cmp.Or(w.repo.RemoteOf(ref), "origin"))
	return nil
}

// deepen judges again with the commits that the evidence was measured from.
func (w *workspace) deepen(s *branch.State, want branch.Selection) (*branch.State, error) {
	bases := s.RecordedBases()
	if len(bases) == 0 {
		return s, nil
	}
	if err := w.repo.FetchBackTo(want.BaseRef(w.repo), bases); err != nil {
		return nil, err
	}
	return w.clone.Judge(s.Head, s.Base, s.Evidence.Request)
}

// writeReports writes every report that it can, and fails if any could not be written.
func (w *workspace) writeReports(s *branch.State, o VerifyOptions) error {
	failed := report.Write(w.Stdout, o.Format, s.Verdict, report.Options{Color: wantsColor(w.Stdout), Evidence: s.Evidence})
	for _, file := range o.Files {
		var data bytes.Buffer
		err := report.Write(&data, file.Format, s.Verdict, report.Options{Evidence: s.Evidence})
		if err == nil {
			err = emit(w.Stdout, file.Path, data.Bytes())
		}
		failed = cmp.Or(failed, err)
	}
	if failed != nil {
		return msg.Errorf("cannot write the report: %w", failed)
	}
	return nil
}
