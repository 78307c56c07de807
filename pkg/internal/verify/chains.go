package verify

import (
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// checkChains faults damage to the ledger, and remarks on each judged Change's history.
func checkChains(e *evidence.Evidence) (found []finding.Finding) {
	for _, name := range e.Strays {
		found = append(found, finding.Finding{
			Code: finding.ChangeUnreadable, Path: ledger.Dir(name),
			Message: msg.T("this is not a Change, and nothing else belongs here"), Fix: "git tenon repair",
		})
	}
	for _, id := range e.Rewritten {
		found = append(found, finding.Finding{
			Code: finding.RecordChainBroken, Path: ledger.Dir(id), Subject: id,
			Message: msg.Sprintf("Change %s has landed, and may be pruned but not edited", id),
			Fix:     "git tenon repair && git tenon run",
		})
	}
	for _, change := range e.Changes {
		found = append(found, inChange(change.ID, change.Findings())...)
	}
	for _, s := range e.Subjects {
		if s.Change != nil {
			found = append(found, inChange(s.ID(), historyOf(s.Change))...)
		}
	}
	return found
}

func historyOf(change *ledger.Change) (found []finding.Finding) {
	for _, chain := range change.Chains {
		if chainState(chain) == finding.StateRepaired {
			found = append(found, finding.Finding{
				Code: finding.ChainRepaired, Path: chain.Newest(ledger.KindRepair).Path(), Subject: chain.User,
				Message: msg.Sprintf("the chain of %s forked and was joined again", chain.User), Fix: "git tenon log " + change.ID,
			})
		}
	}
	if change.Abandoned() {
		found = append(found, finding.Finding{
			Code: finding.ChangeAbandoned, Path: change.Current().Entered.Path(),
			Message: msg.T("this Change was abandoned, so its runs count for nothing"),
			Fix:     msg.T("to carry on, `git tenon run` starts a new Change"),
		})
	}
	return found
}

func chainState(chain *ledger.Chain) string {
	switch {
	case len(chain.Faults) > 0:
		return finding.StateBroken
	case chain.Newest(ledger.KindRepair) != nil:
		return finding.StateRepaired
	}
	return finding.StateIntact
}
