// Package branch owns a command's place in a repository: which head and which
// base it works on, the verdict on them, which suites are due, and the Change
// or the notes in which it keeps what they did.
package branch

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// Clone is one command's hold on a repository, which may be bare.
type Clone struct {
	Repo    *git.Repo
	Store   *ledger.Store // set while the ledger is locked
	Now     func() time.Time
	Version string // of this program
	ctx     context.Context
}

// Open finds the repository that holds a directory.
func Open(ctx context.Context, dir string, now func() time.Time, version string) (*Clone, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Clone{Repo: repo, Now: now, Version: version, ctx: ctx}, nil
}

// Close lets go of the ledger and the repository.
func (c *Clone) Close() {
	c.Unlock()
	c.Repo.Close()
}

// Lock takes the ledger until Unlock or Close, finishing any interrupted write.
func (c *Clone) Lock() error {
	if c.Store != nil {
		return nil
	}
	err := c.Repo.NeedWorktree()
	if err == nil {
		c.Store, err = ledger.Lock(c.ctx, c.Repo)
	}
	return err
}

// Unlock lets other commands at the ledger.
func (c *Clone) Unlock() {
	if c.Store != nil {
		c.Store.Unlock()
		c.Store = nil
	}
}

// User returns whose chain this command writes to.
func (c *Clone) User() (string, error) {
	// Containers and bots often tell git who they are only through the last three.
	user := strings.ToLower(strings.TrimSpace(cmp.Or(os.Getenv("TENON_USER"), c.Repo.Config("user.email"),
		os.Getenv("GIT_AUTHOR_EMAIL"), c.Repo.Config("author.email"), os.Getenv("EMAIL"))))
	if user == "" {
		return "", msg.Hint(msg.Errorf("git does not know who you are"), "run `git config user.email you@example.com`, or set TENON_USER")
	}
	return user, nil
}

// Author returns who writes entries now, with their signing key if they have one.
func (c *Clone) Author() (ledger.Author, error) {
	user, err := c.User()
	if err != nil {
		return ledger.Author{}, err
	}
	by := ledger.Author{User: user, Now: c.Now()}
	key, err := signer.FromConfig(c.Repo)
	if key != nil {
		err = key.Check() // now, or a long run would be lost to it
		// An interrupt must not lose the results that came before it.
		ctx := context.WithoutCancel(c.ctx)
		by.Sign = func(namespace string, message []byte) (string, error) { return key.Sign(ctx, namespace, message) }
	}
	return by, err
}
