package hook

import (
	"bytes"
	"cmp"
	"os"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// MayAmend refuses whatever would make an amend do more than change HEAD's message.
func (r Runner) MayAmend(rev string) error {
	if err := r.Repo.NeedWorktree(); err != nil {
		return err
	}
	h, err := branch.CommitHead(r.Repo, "HEAD")
	if err != nil {
		return err
	}
	named, err := branch.CommitHead(r.Repo, cmp.Or(rev, "HEAD"))
	if err != nil {
		return err
	}
	switch index, err := r.Repo.IndexTree(); {
	case err != nil:
		return err
	case named.Commit != h.Commit:
		return msg.Hint(msg.Errorf("only HEAD can be amended, and %s is another commit", rev), "leave out --apply to see its trailers")
	case index != h.Tree:
		return msg.Hint(msg.Errorf("HEAD is not amended while changes are staged"), "commit or unstage them first")
	case r.Repo.IsMidOperation():
		return msg.Errorf("HEAD is not amended during a rebase, merge or cherry-pick")
	}
	return nil
}

func (r Runner) commentChar() string {
	return cmp.Or(r.Repo.Config("core.commentString"), r.Repo.Config("core.commentChar"), "#")
}

// TrailersOf names a whole Change, and the head of the user's chain in it or else of the owner's.
func (r Runner) TrailersOf(change *ledger.Change) []string {
	user, _ := r.User()
	return trailerLines(change.ID, cmp.Or(change.Chain(user), change.Chains[0]).Head)
}

// trailersFor picks the Change that a commit works on, and returns nothing if there is none.
func (r Runner) trailersFor(changes []*ledger.Change) ([]string, error) {
	var chosen *ledger.Change
	for _, change := range changes {
		if err := change.Err(); err != nil {
			return nil, err
		}
		if !branch.BelongsElsewhere(r.Repo, change) && (chosen == nil || change.Open() || !chosen.Open()) {
			chosen = change
		}
	}
	if chosen == nil {
		return nil, nil
	}
	return r.TrailersOf(chosen), nil
}

// AmendTrailers gives HEAD, which is id, these trailers, and returns its new id. Its
// tree and author stay, and so does its being signed. No hook runs a second time.
func (r Runner) AmendTrailers(id git.ID, trailers []string) (git.ID, error) {
	raw, err := r.Repo.Git("cat-file", "commit", string(id)).Output()
	if err != nil {
		return id, err
	}
	headers, message, _ := bytes.Cut(raw, []byte("\n\n"))
	text := parseMessage(string(message), r.commentChar(), false).with(trailers, isTrailerBlock(r.Repo))
	if text == string(message) {
		return id, nil
	}
	signing := "--no-gpg-sign"
	if bytes.Contains(headers, []byte("\ngpgsig")) {
		signing = "--gpg-sign"
	}
	err = r.Repo.Git("-c", "core.hooksPath="+os.DevNull, "commit", "--quiet", "--amend", "--only", "--allow-empty",
		"--cleanup=verbatim", "--file=-", signing).Stdin([]byte(text)).Env("GIT_REFLOG_ACTION=git tenon (trailers)").Run()
	if err != nil {
		return id, msg.Errorf("cannot amend the trailers in: %w", err)
	}
	amended, _, err := r.Repo.Resolve("HEAD")
	if err != nil {
		return id, err
	}
	r.Note(msg.Sprintf("git tenon: added the trailers, so commit %s is now %s", id.Short(), amended.Short()))
	return amended, nil
}

// isTrailerBlock returns a test of whether git reads a last paragraph as trailers.
// That depends on the configuration, and on how many of its lines are none.
func isTrailerBlock(repo *git.Repo) func(paragraph string) bool {
	return func(paragraph string) bool {
		found, _ := repo.Git("interpret-trailers", "--parse", "--no-divider").Stdin([]byte("Subject\n\n" + paragraph)).Line()
		return found != ""
	}
}
