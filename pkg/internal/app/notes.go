package app

import (
	"cmp"
	"context"
	"fmt"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/lines"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// NotesList prints a line for each noted chain, each foreign note and each statement.
func (e *Env) NotesList(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		notes, err := anchor.List(w.repo)
		if err != nil {
			return err
		}
		noted, err := anchor.Statements(w.repo)
		if err != nil {
			return err
		}
		if len(notes)+len(noted.Statements) == 0 {
			w.note("there are no notes; `git tenon-notes fetch` gets a remote's")
		}
		table := msg.NewTable(w.Stdout, 2)
		for _, note := range notes {
			if len(note.Chains) == 0 {
				fmt.Fprintf(table, "%s\t%s\n", note.Commit, msg.T("(a foreign note)"))
			}
			for _, a := range note.Chains {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\n", note.Commit, a.Change, msg.Clean(a.User), ledger.Short(a.Head), a.Records)
			}
		}
		if err := table.Flush(); err != nil {
			return err
		}
		w.printStatements(noted)
		return nil
	})
}

// NotesShow prints the note on a commit and the statements on its diff, or the statement whose digest starts with rev.
func (e *Env) NotesShow(ctx context.Context, rev string) error {
	return e.within(ctx, func(w *workspace) error {
		text, err := w.notedOn(cmp.Or(rev, "HEAD"))
		if err != nil {
			return err
		}
		if isTerminal(w.Stdout) {
			for _, line := range lines.Split(text) {
				fmt.Fprintln(w.Stdout, msg.Clean(line))
			}
			return nil
		}
		_, err = w.Stdout.Write(text)
		return err
	})
}

func (w *workspace) notedOn(rev string) ([]byte, error) {
	// A whole id needs no commit behind it: a force-push may have dropped that.
	commit, _, unresolved := w.repo.Resolve(rev)
	if id, whole := git.ParseID(rev); unresolved != nil && whole {
		commit = id
	}
	var text []byte
	var statements []*ledger.Statement
	var err error
	if commit != "" {
		text, err = anchor.Show(w.repo, commit)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case unresolved == nil:
		statements, err = w.statementsOn(commit)
	case text == nil:
		statements, err = anchor.WithDigest(w.repo, rev)
	}
	for _, s := range statements {
		text = append(text, s.Bytes()...)
	}
	switch {
	case err != nil || text != nil:
		return text, err
	case commit == "":
		return nil, unresolved
	}
	return nil, msg.Hint(msg.Errorf("commit %s has no note", commit.Short()), "`git tenon-notes fetch` gets a remote's, and `git tenon anchor` writes one")
}

func (w *workspace) statementsOn(commit git.ID) ([]*ledger.Statement, error) {
	some, err := anchor.HasStatements(w.repo)
	if err != nil || !some {
		return nil, err
	}
	s, err := w.judge(branch.Selection{Head: string(commit)}, evidence.Request{})
	if err != nil {
		return nil, err
	}
	return s.Evidence.Noted, nil
}

// NotesFetch gets a remote's notes and merges them.
func (e *Env) NotesFetch(ctx context.Context, remote string) error {
	return e.within(ctx, func(w *workspace) error {
		remote = cmp.Or(remote, branch.NotesRemote(w.repo, false))
		found, displaced, err := anchor.Fetch(w.repo, remote)
		if err != nil {
			return err
		}
		w.warnDisplaced(displaced)
		if found {
			w.say("fetched the notes of %s", remote)
		} else {
			w.say("%s has no notes", remote)
		}
		return nil
	})
}

func (w *workspace) warnDisplaced(anchors []anchor.Anchor) {
	for _, a := range anchors {
		w.note("warning: the anchor of %s in %s gave way to a head that its chain does not hold; run `git tenon repair`", a.User, a.Change)
	}
}

// NotesPush publishes all notes.
func (e *Env) NotesPush(ctx context.Context, remote string) error {
	return e.within(ctx, func(w *workspace) error {
		return w.pushNotes(anchor.Outgoing{Remote: cmp.Or(remote, branch.NotesRemote(w.repo, true))})
	})
}

func (w *workspace) pushNotes(o anchor.Outgoing) error {
	pushed, err := anchor.Push(w.repo, o)
	switch {
	case err != nil:
		if some, _ := anchor.HasStatements(w.repo); some {
			return anchor.OtherWays(err)
		}
		return err
	case len(pushed.Refused) > 0:
		w.advise(branch.Mismatches(pushed.Refused))
		return ErrFailed
	case pushed.Sent:
		w.say("published the notes to %s", o.Remote)
	default:
		w.say("there are no new notes for %s", o.Remote)
	}
	return nil
}

// NotesMerge merges the notes at a ref, or else those last fetched from each remote.
func (e *Env) NotesMerge(ctx context.Context, ref string) error {
	return e.within(ctx, func(w *workspace) error {
		sources, err := w.notesToMerge(ref)
		if err != nil {
			return err
		}
		if len(sources) == 0 {
			w.say("there is nothing to merge; `git tenon-notes fetch` gets a remote's notes")
		}
		for _, source := range sources {
			displaced, err := anchor.Merge(w.repo, source.ID)
			if err != nil {
				return err
			}
			w.warnDisplaced(displaced)
			w.say("merged %s", source.Name)
		}
		return nil
	})
}

func (w *workspace) notesToMerge(ref string) ([]git.Ref, error) {
	if ref == "" {
		return anchor.Tracked(w.repo)
	}
	// As in `git notes merge`, a short name means a notes ref first; then a remote's notes.
	id, err := w.repo.Ref("refs/notes/" + ref)
	if err != nil {
		id, err = w.repo.Ref(anchor.TrackingRef(w.repo, ref))
	}
	if err != nil {
		id, _, err = w.repo.Resolve(ref)
	}
	if err != nil {
		return nil, err
	}
	isNotes, err := anchor.IsNotes(w.repo, id)
	if err == nil && !isNotes {
		err = msg.Errorf("%s holds files, not notes", ref)
	}
	return []git.Ref{{Name: ref, ID: id}}, err
}

// NotesPrune removes the notes on commits that are gone, and the unpublished runs of branches that are.
func (e *Env) NotesPrune(ctx context.Context, dryRun bool) error {
	return e.within(ctx, func(w *workspace) error {
		user, _ := w.clone.User() // with none, no note is the user's own
		pruned, err := anchor.Prune(w.repo, user, dryRun)
		if err != nil {
			return err
		}
		for _, commit := range pruned.Notes {
			if dryRun {
				w.say("would prune the note on %s", commit)
			} else {
				w.say("pruned the note on %s", commit)
			}
		}
		for _, a := range pruned.Drafts {
			if dryRun {
				w.say("would prune the unpublished anchor of %s in %s", a.User, a.Change)
			} else {
				w.say("pruned the unpublished anchor of %s in %s", a.User, a.Change)
			}
		}
		runs, err := w.pruneRuns(dryRun)
		if err == nil && len(pruned.Notes)+runs == 0 {
			w.say("there is nothing to prune")
		}
		return err
	})
}
