package app

import (
	"cmp"
	"context"
	"os"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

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
			_, err = w.anchorWhole(commit, []*ledger.Change{change}, w.notesRemote(true))
		case o.Apply:
			err = anchor.Annotate(w.repo, commit, anchors)
		}
		if err != nil {
			return err
		}
		return w.emit(o.Out, anchor.NoteText(anchors, o.Anchor))
	})
}

// changeToAttach returns the Change to export. What is applied to a commit is
// read from that commit, so that it never names evidence which the commit lacks.
func (w *workspace) changeToAttach(o ExportOptions) (*ledger.Change, git.ID, error) {
	if o.Apply {
		o.Commit = cmp.Or(o.Commit, "HEAD")
	}
	source, err := w.exportSource(o)
	return source.Change, source.Commit, err
}

func (w *workspace) emit(out string, data []byte) (err error) {
	if out == "" || out == "-" {
		_, err = w.Stdout.Write(data)
	} else {
		err = os.WriteFile(out, data, 0o666)
	}
	if err != nil {
		return msg.Errorf("cannot write the export: %w", err)
	}
	return nil
}
