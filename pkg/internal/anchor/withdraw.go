package anchor

import "github.com/git-tenon/git-tenon/pkg/internal/git"

// Withdraw takes back the anchors that were published ahead of a commit, which
// the remote then refused. The work that the remote does have would otherwise
// look rewritten. Each anchor on that commit becomes what it was in the remote's
// earlier notes, and here it is a draft again.
func Withdraw(repo *git.Repo, o Outgoing, refused, earlier git.ID) error {
	unlock, err := lock(repo, "notes-remote")
	if err != nil {
		return err
	}
	defer unlock()
	before, err := at(repo, earlier)
	if err != nil {
		return err
	}
	tracking, target := TrackingRef(repo, o.Remote), o.target(repo)
	const tries = 5
	for try := 1; ; try++ {
		theirs, err := download(repo, target, tracking)
		if err != nil {
			return err
		}
		id, err := theirs.without(refused, before)
		if err != nil || id == theirs.commit {
			return err
		}
		err = upload(repo, target, id)
		if err == nil {
			return Track(repo, o.Remote, id)
		}
		if try == tries {
			return err
		}
		pause(try)
	}
}

// without returns notes in which the anchors on a commit are as in earlier notes.
func (n Notes) without(commit git.ID, earlier Notes) (git.ID, error) {
	added, err := n.anchorsSince(earlier)
	if err != nil {
		return "", err
	}
	var e edits
	for _, a := range added {
		if a.Commit != commit {
			continue
		}
		old, err := n.repo.Lookup(earlier.tree, a.path())
		if err != nil {
			return "", err
		}
		e.set(a.path(), old)
	}
	return n.extend(&e, "Withdraw the anchors of the refused commit "+string(commit), "")
}
