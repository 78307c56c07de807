package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// outlook is what pre-push has published in the hope that the server takes the
// branches too. Git runs no hook after a push, so it goes to a process that waits.
type outlook struct {
	Git         int // the process of git push
	Remote, URL string
	Earlier     git.ID      // the remote's notes before the hook added to them
	Updates     []refUpdate // of branches that the remote has already
}

// leave starts that process, with no terminal and none of git's streams.
func (o outlook) leave() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	text, err := json.Marshal(o)
	if err != nil {
		return err
	}
	cmd := exec.Command(program, "hook", "after-push", string(text))
	cmd.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

// Settle waits for a push to end, and withdraws the anchors of each branch that
// the server refused. They would make the tip that it still has look rewritten.
func Settle(ctx context.Context, text string) error {
	var o outlook
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	for o.Git > 1 && syscall.Kill(o.Git, 0) == nil && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return err
	}
	defer repo.Close()
	for _, update := range o.Updates {
		if !o.wasRefused(repo, update) {
			continue
		}
		if err := anchor.Withdraw(repo, anchor.Outgoing{Remote: o.Remote, URL: o.URL}, update.New, o.Earlier); err != nil {
			return err
		}
	}
	return nil
}

// wasRefused asks the remote only if git has no record that the commit arrived.
// That record outlasts a later push, so what did arrive is never withdrawn.
func (o outlook) wasRefused(repo *git.Repo, update refUpdate) bool {
	tracking := "refs/remotes/" + o.Remote + "/" + strings.TrimPrefix(update.Ref, "refs/heads/")
	seen, err := repo.Git("rev-list", "--walk-reflogs", tracking, "--").Line()
	if err != nil || seen == "" || strings.Contains(seen, string(update.New)) {
		return false
	}
	there, _ := repo.Git("ls-remote", "--", cmp.Or(o.URL, o.Remote), update.Ref).Line()
	return strings.Contains(there+"\n", string(update.Old)+"\t"+update.Ref+"\n")
}
