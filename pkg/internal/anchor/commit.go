package anchor

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// maxTries bounds the retries after a lost race. Each loss means that another writer won.
const maxTries = 64

// edits are changes to a notes tree, in the language of git fast-import. That
// writes the blobs, the touched trees and the commit in one process, with no index.
type edits struct{ bytes.Buffer }

func (e *edits) put(path string, data []byte) {
	fmt.Fprintf(e, "M 100644 inline %s\ndata %d\n%s\n", git.Quote(path), len(data), data)
}

// set points a path at an existing file, or deletes it for an absent one.
func (e *edits) set(path string, file git.File) {
	if file.Exists() {
		fmt.Fprintf(e, "M %s %s %s\n", file.Mode, file.ID, git.Quote(path))
	} else {
		fmt.Fprintf(e, "D %s\n", git.Quote(path))
	}
}

// extend writes a commit on top of the notes, and moves no ref. With nothing to
// record it returns the notes' own commit.
func (n Notes) extend(e *edits, subject string, merged git.ID) (git.ID, error) {
	if e.Len() == 0 && merged == "" {
		return n.commit, nil
	}
	const scratch = "refs/tenon/scratch" // reset before the stream ends, so never written
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "commit %s\nmark :1\ncommitter %s now\ndata %d\n%s\n", scratch, identity(n.repo), len(subject)+1, subject)
	if n.commit != "" {
		fmt.Fprintf(&stream, "from %s\n", n.commit)
	}
	if merged != "" {
		fmt.Fprintf(&stream, "merge %s\n", merged)
	}
	fmt.Fprintf(&stream, "%s\nget-mark :1\nreset %s\n\ndone\n", e.Bytes(), scratch)
	id, err := n.repo.Git("fast-import", "--quiet", "--done", "--date-format=now").Stdin(stream.Bytes()).Line()
	return git.ID(id), err
}

// identity is the committer of the notes. A CI job often has none, and must still be able to merge.
func identity(repo *git.Repo) string {
	plain := strings.NewReplacer("<", "", ">", "", "\n", "").Replace
	name := cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), repo.Config("committer.name"), repo.Config("user.name"), "git tenon")
	email := cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), repo.Config("committer.email"), repo.Config("user.email"), "tenon@localhost")
	return plain(name) + " <" + plain(email) + ">"
}

// lock makes the processes of all worktrees take turns.
func lock(repo *git.Repo, name string) (unlock func(), err error) {
	file := flock.New(filepath.Join(repo.CommonDir, "tenon", name+".lock"), flock.SetPermissions(0o666))
	if err := os.MkdirAll(filepath.Dir(file.Path()), 0o777); err != nil {
		return nil, msg.Errorf("cannot write to the repository: %w", err)
	}
	if err := file.Lock(); err != nil {
		return nil, msg.Errorf("cannot write to the repository: %w", err)
	}
	return func() { _ = file.Unlock() }, nil
}

// update moves Ref to the commit that next derives from it. The lock only
// spares our own writers the retries; compare-and-swap guards against git's.
func update(repo *git.Repo, next func(Notes) (git.ID, error)) error {
	unlock, err := lock(repo, "notes")
	if err != nil {
		return err
	}
	defer unlock()
	for try := 1; ; try++ {
		old, err := Read(repo)
		if err != nil {
			return err
		}
		id, err := next(old)
		if err != nil || id == old.commit {
			return err
		}
		err = repo.Git("-c", "core.filesRefLockTimeout=2000", "-c", "reftable.lockTimeout=2000",
			"update-ref", "-m", "git tenon", Ref, string(id), string(old.commit)).Run()
		if err == nil {
			return nil
		}
		if now, _ := repo.Ref(Ref); now == old.commit || try == maxTries {
			return msg.Errorf("cannot update %s: %w", Ref, err)
		}
		pause(try)
	}
}

// pause spreads out the losers of a race.
func pause(try int) { time.Sleep(rand.N(time.Duration(min(try, 10)) * 40 * time.Millisecond)) }
