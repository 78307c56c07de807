package app

import (
	"cmp"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// draft is what a command is about to add to a Change.
type draft struct {
	change *ledger.Change
	start  *ledger.Start // set if the Change begins with this draft
	bodies []ledger.Body
	files  map[string][]byte
}

func newDraft(change *ledger.Change) *draft {
	return &draft{change: change, files: map[string][]byte{}}
}

// draftOn begins a draft on a Change, or on a new one if that is nil.
func (w *workspace) draftOn(s *state, change *ledger.Change) (*draft, error) {
	if change != nil {
		return newDraft(change), nil
	}
	return w.draftNew(s, w.repo.Branch(), "")
}

// draftNew begins a new Change.
func (w *workspace) draftNew(s *state, name, workflowName string) (*draft, error) {
	workflowName = cmp.Or(workflowName, s.Policy.DefaultWorkflow)
	workflow, ok := s.Policy.Workflow(workflowName)
	if !ok {
		return nil, msg.Errorf("there is no workflow %q; the policy has %s", workflowName, strings.Join(s.Policy.WorkflowNames(), ", "))
	}
	user, err := w.user()
	start := &ledger.Start{Owner: ledger.Text(user), Branch: ledger.Text(w.repo.Branch()), Base: s.baseCommit(), Workflow: workflow}
	return &draft{&ledger.Change{ID: ledger.NewID(name)}, start, []ledger.Body{start}, map[string][]byte{}}, err
}

// baseCommit returns the commit that new entries are measured from.
func (s *state) baseCommit() git.ID { return cmp.Or(git.ID(s.Verdict.Base), s.head.parents[0]) }

// record writes a draft to the ledger and stages it.
func (w *workspace) record(d *draft, by ledger.Author) error {
	if err := w.lock(); err != nil {
		return err
	}
	// Read it again under the lock: another command may have added to it.
	change, err := w.store.Load(d.change.ID)
	switch {
	case err != nil:
		return err
	case d.start == nil && len(change.Chains) == 0:
		return msg.Hint(msg.Errorf("Change %s left the working tree before this could be recorded", change.ID),
			"go back to its branch, and repeat the command")
	case d.start == nil && change.Err() != nil:
		return change.Err()
	}
	by.Now = w.Now()
	if err := w.store.Append(change, by, d.bodies, d.files); err != nil {
		return err
	}
	if d.start != nil {
		w.say("started Change %s", d.change.ID)
	}
	return nil
}

// amend is the frame of a command that adds to the current Change, starting one if need be.
func (w *workspace) amend(name string, fill func(*state, *draft) error) error {
	by, err := w.author()
	if err != nil {
		return err
	}
	s, err := w.surveyToWrite()
	if err != nil {
		return err
	}
	change, err := w.current(s, name)
	if err != nil {
		return err
	}
	d, err := w.draftOn(s, change)
	if err == nil {
		err = fill(s, d)
	}
	if err != nil {
		return err
	}
	return w.record(d, by)
}
