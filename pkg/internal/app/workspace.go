package app

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// workspace is one command's hold on a repository.
type workspace struct {
	*Env
	ctx   context.Context
	repo  *git.Repo
	store *ledger.Store // set while the ledger is locked
}

// open finds the repository, which may be bare.
func (e *Env) open(ctx context.Context) (*workspace, error) {
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	return &workspace{Env: e, ctx: ctx, repo: repo}, nil
}

// within runs a use case in the repository.
func (e *Env) within(ctx context.Context, use func(*workspace) error) error {
	w, err := e.open(ctx)
	if err != nil {
		return err
	}
	defer w.close()
	return use(w)
}

func (w *workspace) close() {
	w.unlock()
	w.repo.Close()
}

func (w *workspace) needWorktree() error {
	if w.repo.Root == "" && w.repo.Config("core.bare") == "false" {
		return msg.Errorf("this command works in the working tree, not in the git directory")
	}
	if w.repo.Root == "" {
		return msg.Hint(msg.Errorf("this repository is bare, so it has no working tree"),
			"`git tenon verify --head REV --since REF` works here")
	}
	return nil
}

// lock takes the ledger until unlock or close, finishing any interrupted write.
func (w *workspace) lock() error {
	if w.store != nil {
		return nil
	}
	err := w.needWorktree()
	if err == nil {
		w.store, err = ledger.Lock(w.ctx, w.repo)
	}
	return err
}

func (w *workspace) unlock() {
	if w.store != nil {
		w.store.Unlock()
		w.store = nil
	}
}

// user returns whose chain this command writes to.
func (w *workspace) user() (string, error) {
	// Containers and bots often tell git who they are only through the last three.
	user := strings.ToLower(strings.TrimSpace(cmp.Or(os.Getenv("TENON_USER"), w.repo.Config("user.email"),
		os.Getenv("GIT_AUTHOR_EMAIL"), w.repo.Config("author.email"), os.Getenv("EMAIL"))))
	if user == "" {
		return "", msg.Hint(msg.Errorf("git does not know who you are"), "run `git config user.email you@example.com`, or set TENON_USER")
	}
	return user, nil
}

// author returns who writes entries now, with their signing key if they have one.
func (w *workspace) author() (ledger.Author, error) {
	user, err := w.user()
	if err != nil {
		return ledger.Author{}, err
	}
	by := ledger.Author{User: user, Now: w.Now()}
	key, err := signer.FromConfig(w.repo)
	if key != nil {
		err = key.Check() // now, or a long run would be lost to it
		// An interrupt must not lose the results that came before it.
		ctx := context.WithoutCancel(w.ctx)
		by.Sign = func(namespace string, message []byte) (string, error) { return key.Sign(ctx, namespace, message) }
	}
	return by, err
}

// show prints findings as the text report does.
func (w *workspace) show(findings []finding.Finding) {
	report.Findings(w.Stdout, findings, report.Options{Color: wantsColor(w.Stdout)})
}
