package branch

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Current returns the Change that a command writes to: the named one, or else
// the newest open one that this branch adds to its base. It is nil if there is none.
func Current(repo *git.Repo, s *State, name string) (*ledger.Change, error) {
	if name != "" {
		id, err := findChange(repo, s.Head.Tree, name)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(s.Evidence.Changes, func(change *ledger.Change) bool { return change.ID == id })
		if at < 0 {
			return nil, msg.Hint(msg.Errorf("%s has landed, and cannot be added to", id), "leave out --change to start a new one")
		}
		return s.Evidence.Changes[at], s.Evidence.Changes[at].Err()
	}
	for _, change := range slices.Backward(s.Evidence.Changes) {
		if change.Start == nil || (change.Open() && !isLower(repo, s, change) && !landedElsewhere(repo, s, change.ID)) {
			return change, change.Err()
		}
	}
	return nil, nil
}

// LastEnded returns the newest Change if it began on this branch and is finished or abandoned.
func LastEnded(repo *git.Repo, s *State) *ledger.Change {
	if len(s.Evidence.Changes) == 0 {
		return nil
	}
	if last := s.Evidence.Changes[len(s.Evidence.Changes)-1]; last.Start != nil && !last.Open() && !isLower(repo, s, last) {
		return last
	}
	return nil
}
