package app

import (
	"cmp"
	"context"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/export"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// ExportOptions are the arguments of `git tenon export`.
type ExportOptions struct {
	Change      string // "" selects the current Change
	Out         string // "" is standard output
	Commit      string
	Contributor string // human, ai or mixed; "" asserts nothing
	Model       string
	Apply       bool
	Anchor      bool
}

// ExportAgentTrace writes the lines that a Change added, as an Agent Trace record.
func (e *Env) ExportAgentTrace(ctx context.Context, o ExportOptions) error {
	return e.exportWith(ctx, o, func(s export.Source) ([]byte, error) {
		untested, err := s.Untested()
		if err != nil {
			return nil, err
		}
		if len(untested) > 0 {
			e.note("warning: left out, since they changed after the last run: %s", msg.List(untested, 5))
		}
		return export.AgentTrace(s, export.Contributor{Type: o.Contributor, Model: o.Model})
	})
}

// ExportOTel writes a Change as an OpenTelemetry trace.
func (e *Env) ExportOTel(ctx context.Context, o ExportOptions) error {
	return e.exportWith(ctx, o, export.OTel)
}

// ExportInToto writes a Change's test results as an in-toto statement.
func (e *Env) ExportInToto(ctx context.Context, o ExportOptions) error {
	return e.exportWith(ctx, o, export.InToto)
}

func (e *Env) exportWith(ctx context.Context, o ExportOptions, translate func(export.Source) ([]byte, error)) error {
	return e.within(ctx, func(w *workspace) error {
		source, err := w.exportSource(o)
		if err != nil {
			return err
		}
		data, err := translate(source)
		if err != nil {
			return err
		}
		return w.writeExport(o.Out, data)
	})
}

// exportSource finds the evidence to export, which must be whole.
func (w *workspace) exportSource(o ExportOptions) (export.Source, error) {
	source, err := export.Choose(w.clone, o.Change, o.Commit)
	if err != nil {
		return source, err
	}
	if source.IsOlder {
		w.note("this branch adds no Change, so this is the last one in its history: %s", source.Change.ID)
	}
	return source, w.needWhole(source.Change)
}

func (w *workspace) writeExport(out string, data []byte) error {
	if err := emit(w.Stdout, out, data); err != nil {
		return msg.Errorf("cannot write the export: %w", err)
	}
	return nil
}

// ExportNotes writes a Change's note, and with Apply attaches it to the commit.
func (e *Env) ExportNotes(ctx context.Context, o ExportOptions) error {
	return e.within(ctx, func(w *workspace) error {
		change, commit, err := w.changeToAttach(o)
		if err != nil {
			return err
		}
		anchors := anchor.Of(change, commit)
		switch {
		case o.Apply && o.Anchor:
			_, err = w.anchorWhole(commit, []*ledger.Change{change}, branch.NotesRemote(w.repo, true))
		case o.Apply:
			err = anchor.Annotate(w.repo, commit, anchors)
		}
		if err != nil {
			return err
		}
		return w.writeExport(o.Out, anchor.NoteText(anchors, o.Anchor))
	})
}

// changeToAttach returns the Change to export. What is applied to a commit is
// read from that commit, so that it never names evidence which the commit lacks.
func (w *workspace) changeToAttach(o ExportOptions) (*ledger.Change, git.ID, error) {
	if o.Apply {
		o.Commit = cmp.Or(o.Commit, "HEAD")
	}
	source, err := w.exportSource(o)
	if err != nil {
		return nil, "", err
	}
	change, err := source.InTree()
	return change, source.Commit, err
}
