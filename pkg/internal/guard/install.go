package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Installation is the hooks of one host, in the project's settings or the user's.
type Installation struct {
	*Setup
	Host *agent.Host
	User bool
}

// InstallationOf finds where a host's hooks go.
func InstallationOf(ctx context.Context, hostName string, o Options) (*Installation, error) {
	host := agent.Find(hostName)
	if host == nil || host.Name == agent.Generic {
		names := agent.Names()
		return nil, msg.Errorf("HOST is one of %s, not %q", strings.Join(names[:len(names)-1], ", "), hostName)
	}
	s, err := Open(ctx, o)
	switch {
	case err != nil:
	case !o.User:
		err = s.needWorktree()
	case !filepath.IsAbs(host.UserSettingsPath()):
		err = msg.Errorf("HOME is not set, so the user's settings cannot be found")
	}
	return &Installation{s, host, o.User}, err
}

// Path returns the settings file.
func (in *Installation) Path() string {
	if in.User {
		return in.Host.UserSettingsPath()
	}
	return filepath.Join(in.Dir, in.Host.SettingsPath())
}

// Install puts the guard, and the stop hook if wanted, in the settings.
func (in *Installation) Install(withStop bool) (changed bool, err error) {
	// The user's hook serves every repository, so it takes the settings from each.
	hooks := in.Host.Hooks([]string{"--user"}, []string{"--user"})
	if !in.User {
		if len(in.Warrants) == 0 {
			in.Warrants = []string{in.standard()}
		}
		hooks = in.Host.Hooks(in.pins().flags(), nil)
	}
	if !withStop {
		hooks.Stop = ""
	}
	repinned := false
	changed, err = in.edit(func(settings []byte) ([]byte, error) {
		installed, err := in.Host.Installed(settings)
		if err == nil && in.Host.PinsPath() != "" && !in.User {
			// The host trusts the command as it stands, and would skip another in silence.
			trusted := cmp.Or(installed.Guard, hooks.Guard)
			repinned, err = in.repin(trusted != hooks.Guard)
			hooks.Guard = trusted
		}
		if err != nil {
			return nil, err
		}
		return in.Host.Install(settings, hooks)
	})
	return changed || repinned, err
}

// Obstacle returns why every call would be refused, if it would.
func (in *Installation) Obstacle(ctx context.Context) error {
	_, err := in.load(ctx, true)
	return err
}

// Uninstall takes our hooks out of the settings.
func (in *Installation) Uninstall() (changed bool, err error) {
	if in.Host.PinsPath() != "" && !in.User {
		if _, err := in.repin(false); err != nil {
			return false, err
		}
	}
	return in.edit(in.Host.Uninstall)
}

// pins are all the settings, the empty ones too, so that git config has no
// say. Paths are relative to the root, so that they hold in any clone.
type pins struct {
	Warrants []string `json:"warrants"`
	KeyEnv   string   `json:"key_env"`
	AuditLog string   `json:"audit_log"`
	OnDenial string   `json:"on_denial"`
}

func (s *Setup) pins() pins {
	p := pins{KeyEnv: s.KeyEnv, AuditLog: s.Name(s.AuditLog), OnDenial: s.OnDenial}
	for _, path := range s.Warrants {
		p.Warrants = append(p.Warrants, s.Name(path))
	}
	return p
}

func (p pins) flags() []string {
	var flags []string
	for _, path := range p.Warrants {
		flags = append(flags, "--warrant", msg.ShellWord(path))
	}
	return append(flags, "--key-env", msg.ShellWord(p.KeyEnv), "--audit-log", msg.ShellWord(p.AuditLog), "--on-denial", p.OnDenial)
}

// repin writes the file of pins that outrank the command's, or removes it if it is not needed.
func (in *Installation) repin(needed bool) (changed bool, err error) {
	path := filepath.Join(in.Dir, in.Host.PinsPath())
	before, err := os.ReadFile(path)
	switch {
	case needed:
		after, _ := json.Marshal(in.pins()) // Strings always encode.
		after = append(after, '\n')
		return !bytes.Equal(before, after), writeIfChanged(path, after)
	case os.IsNotExist(err):
		return false, nil
	}
	return true, os.Remove(path)
}

// openForHook is openAt with the pins that a later install left for the host.
func openForHook(ctx context.Context, host *agent.Host, o Options, dir string) (*Setup, error) {
	s, err := openAt(ctx, o, dir)
	if err != nil || host.PinsPath() == "" || o.User || s.project.Root == "" {
		return s, err
	}
	data, err := os.ReadFile(filepath.Join(s.project.Root, host.PinsPath()))
	if os.IsNotExist(err) {
		return s, nil
	}
	var p pins
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), &p)
	}
	if err != nil {
		return nil, msg.Errorf("%s cannot be read: %w", host.PinsPath(), err)
	}
	return openAt(ctx, Options{Warrants: p.Warrants, KeyEnv: &p.KeyEnv, AuditLog: &p.AuditLog, OnDenial: &p.OnDenial, Project: s.project.Root}, dir)
}

// edit rewrites the settings, and removes the file if nothing is left. It
// writes through a symbolic link, as people keep dotfiles so.
func (in *Installation) edit(rewrite func([]byte) ([]byte, error)) (changed bool, err error) {
	path := in.Path()
	_, err = os.Readlink(path)
	isLink := err == nil
	if target, err := filepath.EvalSymlinks(path); err == nil && isLink {
		path = target
	}
	before, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		return false, err
	}
	after, err := rewrite(before)
	switch {
	case err != nil:
		return false, msg.Hint(msg.Errorf("%s cannot be edited: %w", in.Name(in.Path()), err), "it was left as it is")
	case bytes.Equal(before, after):
		return false, nil
	case after == nil && isLink:
		after = []byte("{}\n")
	case after == nil:
		err := os.Remove(path)
		for dir := filepath.Dir(path); !in.User && dir != in.Dir && syscall.Rmdir(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return true, err
	}
	return true, writeIfChanged(path, after)
}
