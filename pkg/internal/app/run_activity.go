package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// activityCursor remembers how far a Change has recorded this worktree's audit
// log, so that the next Change does not count the same decisions.
type activityCursor struct {
	Change string      `json:"change"`
	Branch ledger.Text `json:"branch"`
	Last   time.Time   `json:"last"`
}

func (w *workspace) activityCursorPath() string {
	return filepath.Join(w.repo.GitDir, "tenon", "activity.json")
}

// newActivity sums up the warrant's decisions that no Change holds yet.
func (w *workspace) newActivity(s *state, change *ledger.Change) (*ledger.Activity, error) {
	base, err := w.repo.Commit(s.baseCommit())
	if err != nil {
		return nil, err
	}
	if user, _ := w.user(); change.Chain(user) != nil {
		if e := change.Chain(user).Newest(ledger.KindActivity); e != nil {
			return w.activitySince(w.repo, e.Body.(*ledger.Activity), base.Time)
		}
	}
	since := base.Time
	// A rebase moves the base past work that was already done.
	if first, ok := w.repo.BranchPoint(); ok && !s.base.own && first.Time.Before(since) {
		since = first.Time
	}
	if last := w.recordedElsewhere(s, change); !last.Before(since) {
		since = last.Add(time.Nanosecond)
	}
	return w.activitySince(w.repo, nil, since)
}

// recordedElsewhere returns the time of the last decision that another Change holds.
func (w *workspace) recordedElsewhere(s *state, change *ledger.Change) time.Time {
	var cursor activityCursor
	data, _ := os.ReadFile(w.activityCursorPath())
	if json.Unmarshal(data, &cursor) != nil || cursor.Change == change.ID {
		return time.Time{}
	}
	// A Change that was reset away took its record with it.
	if dir, _ := w.repo.Lookup(s.head.tree, ledger.Dir(cursor.Change)); !dir.Exists() && string(cursor.Branch) == w.repo.Branch() {
		return time.Time{}
	}
	return cursor.Last
}

// markRecorded moves the cursor past an activity. If that fails, its decisions are at worst counted twice.
func (w *workspace) markRecorded(change string, activity *ledger.Activity) {
	cursor := activityCursor{Change: change, Branch: ledger.Text(w.repo.Branch())}
	for _, conversation := range activity.Conversations {
		if conversation.Last.After(cursor.Last) {
			cursor.Last = conversation.Last
		}
	}
	if data, err := json.Marshal(cursor); err == nil {
		_ = os.WriteFile(w.activityCursorPath(), data, 0o666)
	}
}
