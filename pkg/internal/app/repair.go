package app

import (
	"context"
	"errors"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// Repair restores damaged or missing entries, and joins forked chains.
func (e *Env) Repair(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		by, err := w.author()
		if err == nil {
			err = w.lock()
		}
		if err != nil {
			return err
		}
		before, err := w.survey("")
		if errors.Is(err, git.ErrNotFound) && w.store.StoreAgain() == nil {
			if before, err = w.survey(""); err == nil {
				w.say("stored again the files whose objects git had lost")
			}
		}
		if err != nil {
			return err
		}
		if err := w.resetIntruders(before, by); err != nil {
			return err
		}
		for _, change := range before.Changes {
			if err := w.repairChange(before, change, by); err != nil {
				return err
			}
		}
		return w.reportRepair(before)
	})
}

// resetIntruders undoes edits of landed Changes, and takes out what is no Change at all.
func (w *workspace) resetIntruders(s *state, by ledger.Author) error {
	for _, f := range s.having(finding.RecordChainBroken, finding.ChangeUnreadable) {
		name, ok := ledger.ChangeOf(f.Path)
		if !ok || f.Change != "" {
			continue
		}
		// As the merge-base has it, so that the diff no longer touches it; else as it landed.
		from, err := w.repo.Commit(s.baseCommit())
		if held, _ := w.repo.Lookup(from.Tree, f.Path); err == nil && !held.Exists() && s.base.tip != "" {
			from, err = w.repo.Commit(s.base.tip)
		}
		if err != nil {
			return err
		}
		mended, err := w.store.Reset(name, by, from)
		if err != nil {
			return err
		}
		w.printMended(name, mended)
	}
	return nil
}

func (w *workspace) repairChange(s *state, judged *ledger.Change, by ledger.Author) error {
	id, mended := judged.ID, &ledger.Mended{}
	if len(judged.Faults()) > 0 || len(s.having(finding.SignatureInvalid)) > 0 {
		var err error
		if mended, err = w.store.Repair(id, by, nil); err != nil {
			return err
		}
		w.printMended(id, mended)
	}
	change, err := w.store.Load(id)
	if err != nil || len(change.Faults()) > 0 {
		return err
	}
	if err := w.repairPlan(s, change, by, len(mended.Joined) > 0); err != nil {
		return err
	}
	return w.reconcileAnchors(id)
}

// repairPlan brings back a plan that is gone or unreadable, and unites the two
// sides of a fork. One that was merely edited by hand is left for `plan seal`.
func (w *workspace) repairPlan(s *state, change *ledger.Change, by ledger.Author, joined bool) error {
	plan, sealed, err := w.readPlan(change)
	path := config.PlanPath(change.ID)
	if sealed || err == nil && !plan.IsEmpty() && !joined {
		return nil
	}
	d := newDraft(change)
	if err != nil || plan.IsEmpty() {
		if plan = w.sparePlan(s, change); plan == nil {
			return nil
		}
		if err := w.store.SetAside(path, by); err != nil {
			return err
		}
	}
	if d.seal(plan); slices.Contains(verify.Seals(change), plan.Digest()) {
		d.bodies = nil
	}
	w.say("restored %s", path)
	return w.record(d, by)
}

// sparePlan returns the sealed plan from the git directory or HEAD, or in a merge all that either side has.
func (w *workspace) sparePlan(s *state, change *ledger.Change) *config.Plan {
	path, copies := config.PlanPath(change.ID), [][]byte{w.store.Copy(config.PlanPath(change.ID))}
	for _, id := range s.head.parents {
		commit, _ := w.repo.Commit(id)
		data, _ := w.repo.ReadFile(commit.Tree, path, config.MaxSize)
		copies = append(copies, data)
	}
	var all *config.Plan
	for _, data := range copies {
		plan, err := config.ParsePlan(path, data)
		switch {
		case data == nil || err != nil:
		case len(s.head.parents) == 1 && slices.Contains(verify.Seals(change), plan.Digest()):
			return plan
		case all == nil:
			all = plan
		default:
			unite(all, plan)
		}
	}
	return all
}

func unite(all, other *config.Plan) {
	for _, file := range other.Files {
		all.Files = including(all.Files, file)
	}
	for _, name := range other.Cases {
		all.Cases = including(all.Cases, name)
	}
	for _, scenario := range other.Scenarios {
		for _, name := range scenario.Cases {
			cover(all, scenario.Name, name)
		}
	}
}

func (w *workspace) printMended(id string, m *ledger.Mended) {
	for _, path := range m.Moved {
		w.say("moved %s to %s", path, m.AsideDir)
	}
	for _, path := range m.Restored {
		w.say("restored %s", path)
	}
	for _, dir := range m.Joined {
		w.say("joined the ends of %s", dir)
	}
	for _, user := range m.Foreign {
		w.say("the chain of %s forks, and only they can join it", user)
	}
	for _, digest := range m.Lost {
		w.say("record %s of %s is in no copy and no commit here", ledger.Short(digest), id)
	}
}

// reportRepair judges again, and says what is still wrong with the ledger.
func (w *workspace) reportRepair(before *state) error {
	s, err := w.survey("")
	if err != nil {
		return err
	}
	remaining := s.having(append(finding.LedgerDamage(), finding.SignatureInvalid, finding.TestPlanMissing, finding.AnchorMismatch)...)
	for i, f := range remaining {
		// An anchor's finding may be about another branch's Change, and has its own advice.
		if id, ok := ledger.ChangeOf(f.Path); ok && (f.Code != finding.AnchorMismatch || !w.isStackedOn(s, id)) {
			remaining[i].Fix = msg.Sprintf("repair where the records were written, or start over: `git rm -rf %s && git tenon run`", msg.ShellWord(ledger.Dir(id)))
		}
	}
	w.show(remaining)
	switch {
	case len(remaining) > 0:
		return ErrFailed
	case sameLedger(w.repo, before.head.tree, s.head.tree):
		w.say("the ledger needs no repair")
	default:
		w.say("the ledger is whole, and staged")
		w.say("next: %s", w.nextStep(s))
	}
	return nil
}

func (w *workspace) isStackedOn(s *state, id string) bool {
	return slices.ContainsFunc(s.Changes, func(c *ledger.Change) bool { return c.ID == id && c.Start != nil && w.belongsElsewhere(c) })
}
