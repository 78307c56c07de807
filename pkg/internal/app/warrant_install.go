package app

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// WarrantInstall puts the guard, and the stop hook if wanted, in a host's
// project settings.
func (e *Env) WarrantInstall(ctx context.Context, hostName string, withStop bool, o WarrantOptions) error {
	host, s, err := hostSetup(ctx, hostName, o)
	if err != nil {
		return err
	}
	if len(s.warrants) == 0 {
		s.warrants = []string{filepath.Join(s.root, config.WarrantPath)}
	}
	changed, err := s.editSettings(host, func(settings []byte) ([]byte, error) {
		return host.Install(settings, s.pinnedFlags(), withStop)
	})
	if err != nil {
		return err
	}
	if changed {
		e.say("installed the hooks in %s", host.SettingsPath())
	} else {
		e.say("the hooks in %s are up to date", host.SettingsPath())
	}
	if _, _, err := s.guard(); err != nil {
		e.note("warning: every call will be refused, because %s", err)
		e.note("hint: `git tenon warrant init` writes a starter, and `git tenon warrant sign` signs it")
	}
	if _, err := exec.LookPath("git-tenon"); err != nil {
		e.note("warning: every call will be refused until git-tenon is on the host's PATH")
	}
	if o.AuditLog != nil && s.auditLog != "" {
		e.note("hint: `git tenon run` finds this log only through `git config tenon.auditLog %s`", msg.ShellWord(s.name(s.auditLog)))
	}
	if host.Name == "codex" {
		e.note("hint: Codex skips a new or edited hook until you trust it in /hooks")
	}
	return nil
}

// WarrantUninstall takes our hooks out of a host's project settings.
func (e *Env) WarrantUninstall(ctx context.Context, hostName string) error {
	// No setting matters here, so a bad one must not stand in the way.
	host, s, err := hostSetup(ctx, hostName, WarrantOptions{OnDenial: new("")})
	if err != nil {
		return err
	}
	changed, err := s.editSettings(host, host.Uninstall)
	if err != nil {
		return err
	}
	if changed {
		e.say("removed the hooks from %s", host.SettingsPath())
	} else {
		e.say("there are no hooks of ours in %s", host.SettingsPath())
	}
	return nil
}

func hostSetup(ctx context.Context, hostName string, o WarrantOptions) (*agent.Host, *warrantSetup, error) {
	host := agent.Find(hostName)
	if host == nil || host.SettingsPath() == "" {
		names := agent.Names()
		return nil, nil, msg.Errorf("HOST is one of %s, not %q", strings.Join(names[:len(names)-1], ", "), hostName)
	}
	s, err := newWarrantSetup(ctx, o)
	if err == nil && s.Root == "" {
		err = errNeedsWorktree()
	}
	return host, s, err
}

// pinnedFlags gives every setting, the empty ones too, so that git config has
// no say. Paths are relative to the root, so that they hold in any clone.
func (s *warrantSetup) pinnedFlags() []string {
	var flags []string
	for _, path := range s.warrants {
		flags = append(flags, "--warrant", msg.ShellWord(s.name(path)))
	}
	return append(flags, "--key-env", msg.ShellWord(s.keyEnv), "--audit-log", msg.ShellWord(s.name(s.auditLog)), "--on-denial", s.onDenial)
}

// editSettings rewrites a host's settings, and removes the file if edit leaves
// nothing. It writes through a symbolic link, as people keep dotfiles so.
func (s *warrantSetup) editSettings(host *agent.Host, edit func([]byte) ([]byte, error)) (changed bool, err error) {
	link := filepath.Join(s.root, host.SettingsPath())
	path := link
	if target, err := filepath.EvalSymlinks(link); err == nil {
		path = target
	}
	before, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		return false, err
	}
	after, err := edit(before)
	switch {
	case err != nil:
		return false, msg.Hint(msg.Errorf("%s cannot be edited: %w", host.SettingsPath(), err), "it was left as it is; it must be plain JSON, without comments")
	case bytes.Equal(before, after):
		return false, nil
	case after == nil && path != link:
		after = []byte("{}\n")
	case after == nil:
		err := os.Remove(path)
		for dir := filepath.Dir(path); dir != s.root && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return true, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return false, err
	}
	return true, renameio.WriteFile(path, after, 0o666)
}
