package hook

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Runner does the work of the hooks in a clone.
type Runner struct {
	*branch.Clone
	Note   func(line string)
	Warn   func(error) // of what went wrong, but stops nothing
	Advise func([]finding.Finding)
}

// governedHead returns HEAD, and whether the commit hooks have a ledger to look at.
func (r Runner) governedHead() (branch.Head, bool, error) {
	h, err := branch.CommitHead(r.Repo, "HEAD")
	if err != nil {
		if _, unborn := r.Repo.Ref("HEAD"); errors.Is(unborn, git.ErrNotFound) {
			return h, false, nil // evidence is measured from a commit, so the first has none
		}
		return h, false, err
	}
	// A sparse checkout may have the ledger in HEAD only.
	committed, err := r.Repo.Lookup(h.Tree, config.ChangesDir)
	return h, err == nil && (committed.Exists() || exists(filepath.Join(r.Repo.Root, config.ChangesDir))), err
}

// CommitMsg adds the trailers to a message. They come from the index, so no amend is needed.
func (r Runner) CommitMsg(file string) error {
	h, governed, err := r.governedHead()
	if !governed {
		return err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	comment := r.commentChar()
	// Git sets GIT_EDITOR to ":" for the hooks of a commit that opens no editor.
	edited := os.Getenv("GIT_EDITOR") != ":" || r.Repo.Config("commit.cleanup") == "strip"
	message := parseMessage(string(text), comment, edited)
	if len(message.words()) == 0 || r.isTemplate(message, comment) {
		return nil
	}
	h.Tree, err = r.Repo.IndexTree()
	if err != nil {
		return err
	}
	changes, err := branch.BroughtChanges(r.Repo, h)
	if err != nil {
		return err
	}
	trailers, err := r.trailersFor(changes)
	if err != nil || trailers == nil {
		return err
	}
	return renameio.WriteFile(file, []byte(message.with(trailers, isTrailerBlock(r.Repo))), 0o666, renameio.WithTempDir(filepath.Dir(file)))
}

// PostCommit anchors the new commit, after adding any trailers that commit-msg had no chance to.
func (r Runner) PostCommit() error {
	h, governed, err := r.governedHead()
	if !governed {
		return err
	}
	changes, err := branch.BroughtChanges(r.Repo, h)
	if err != nil || len(changes) == 0 {
		return err
	}
	commit, err := r.completeTrailers(h.Commit, changes)
	if err != nil {
		r.Warn(err)
	}
	written, err := anchor.Write(r.Repo, commit, branch.AnchorsOf(changes, commit))
	// Part of the way through a rebase, a chain is expected to be short.
	if err != nil || len(written.Lost) == 0 || r.Repo.IsMidOperation() {
		return err
	}
	lost := written.Lost[0]
	return msg.Hint(msg.Errorf("%s lacks its published record %s, so it is not anchored", lost.Change, ledger.Short(lost.Head)),
		"run `git tenon repair`")
}

// isTemplate reports whether a message is the untouched template, on which git aborts.
func (r Runner) isTemplate(message commitMessage, comment string) bool {
	file := callingTemplate()
	switch {
	case file == "" && r.Repo.Config("commit.template") != "":
		file, _ = r.Repo.Git("config", "--type=path", "commit.template").Line()
	case file != "" && !filepath.IsAbs(file):
		file = filepath.Join(os.Getenv("GIT_PREFIX"), file) // hooks start at the top, wherever the command did
	}
	text, err := os.ReadFile(file)
	return err == nil && slices.Equal(message.words(), parseMessage(string(text), comment, true).words())
}

// completeTrailers amends trailers into an ordinary commit that has none, and returns its id.
func (r Runner) completeTrailers(id git.ID, changes []*ledger.Change) (git.ID, error) {
	commit, err := r.Repo.Commit(id)
	if err != nil || len(commit.Parents) > 1 || r.Repo.IsMidOperation() || parseMessage(commit.Message, r.commentChar(), false).hasTrailers() {
		return id, err
	}
	// By now git has removed the files that mark a single cherry-pick or revert.
	action := r.Repo.LastAction("HEAD")
	if action != "" && !strings.HasPrefix(action, "commit: ") && !strings.HasPrefix(action, "commit (amend): ") {
		return id, nil
	}
	trailers, err := r.trailersFor(changes)
	if err != nil || trailers == nil {
		return id, err
	}
	return r.AmendTrailers(id, trailers)
}
