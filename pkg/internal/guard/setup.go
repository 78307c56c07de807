// Package guard owns what stands between a coding agent and its tools: the
// settings in force, the hooks and their installation, and the MCP tools.
package guard

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

// The values of --on-denial and tenon.onDenial.
const (
	denialBlock = "block"
	DenialLog   = "log"
)

// Options are the flags that the warrant commands share. What is nil
// comes from git config; an empty string means the default.
type Options struct {
	Warrants                   []string
	KeyEnv, AuditLog, OnDenial *string
	// Project is a directory of the repository, if not the current one. The
	// flags' relative paths then start at its root.
	Project string
	// User marks a hook in the user's settings, which runs in every repository.
	User bool
}

// Setup is the settings in force, with absolute paths.
type Setup struct {
	git.Location        // zero outside a repository
	Dir          string // Root, or else the directory itself
	Warrants     []string
	KeyEnv       string
	AuditLog     string // "" is the default
	OnDenial     string

	project git.Location // where the warrants are, even after the agent has moved to another worktree
}

// Open finds the repository and the settings. With every setting
// given, as in an installed hook, it reads no configuration and starts nothing.
func Open(ctx context.Context, o Options) (*Setup, error) {
	dir, err := filepath.Abs(o.Project)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	location, err := git.Locate(dir)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return nil, err
	}
	s := &Setup{Location: location, Dir: cmp.Or(location.Root, dir), project: location}
	pinned := o.Warrants != nil && o.KeyEnv != nil && o.AuditLog != nil && o.OnDenial != nil
	if s.GitDir != "" && !pinned && (!o.User || s.mayBeConfigured()) {
		repo, err := git.Open(ctx, dir)
		if err != nil && o.User && !s.has(s.standard()) {
			return s, nil // A repository that git refuses is no concern of ours.
		}
		if err != nil {
			return nil, err
		}
		defer repo.Close()
		s.configure(repo)
	}
	if o.Project != "" {
		dir = s.Dir
	}
	s.override(o, dir)
	s.OnDenial = cmp.Or(s.OnDenial, denialBlock)
	if s.OnDenial != denialBlock && s.OnDenial != DenialLog {
		return nil, msg.Errorf("--on-denial and tenon.onDenial take block or log, not %q", s.OnDenial)
	}
	if len(s.Warrants) == 0 && s.has(s.standard()) {
		s.Warrants = []string{s.standard()}
	}
	return s, nil
}

// openAt is the set-up for an agent that works in dir. A host may start its
// hooks outside the repository; the agent's directory then names it.
func openAt(ctx context.Context, o Options, dir string) (*Setup, error) {
	s, err := Open(ctx, o)
	if err != nil {
		return nil, err
	}
	if !s.Guards() && (s.GitDir == "" || o.User) {
		// An agent can make its own directory look like a bare repository.
		if s.GitDir != "" && filepath.Base(s.GitDir) != ".git" && strings.HasPrefix(dir+"/", s.GitDir+"/") {
			dir = filepath.Dir(s.GitDir)
		}
		if dir != "" && dir != s.Dir {
			o.Project = dir
			if there, err := Open(ctx, o); !errors.Is(err, fs.ErrNotExist) {
				return there, err
			}
		}
	}
	s.follow(dir)
	return s, nil
}

func (s *Setup) standard() string { return filepath.Join(s.Dir, config.WarrantPath) }

// stateDir holds what the guard remembers: grants, conversations and copies of the warrants.
func (s *Setup) stateDir() string {
	if s.CommonDir == "" {
		return s.AuditLog + ".d"
	}
	return filepath.Join(s.CommonDir, "tenon")
}

// mayBeConfigured reports whether git's configuration could hold one of our
// settings. The user's hook runs at every call in every repository, and asking
// git makes it two and a half times as slow.
func (s *Setup) mayBeConfigured() bool {
	home := os.Getenv("HOME")
	text := os.Getenv("GIT_CONFIG_PARAMETERS")
	for _, path := range []string{
		s.CommonDir + "/config", s.GitDir + "/config.worktree", cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), home+"/.gitconfig"), cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config") + "/git/config",
	} {
		data, _ := os.ReadFile(path) // Most are absent.
		text += string(data)
	}
	text = strings.ToLower(text)
	mentioned := slices.ContainsFunc([]string{"warrant", "keyenv", "auditlog", "ondenial", "[include"}, func(key string) bool { return strings.Contains(text, key) })
	return mentioned || os.Getenv("GIT_CONFIG_COUNT") != ""
}

func (s *Setup) configure(repo *git.Repo) {
	s.Warrants = settingPaths(s.Dir, repo.ConfigAll("tenon.warrant"))
	s.AuditLog = settingPath(s.Dir, repo.Config("tenon.auditLog"))
	s.KeyEnv, s.OnDenial = repo.Config("tenon.keyEnv"), repo.Config("tenon.onDenial")
}

func (s *Setup) override(o Options, dir string) {
	if o.Warrants != nil {
		s.Warrants = settingPaths(dir, o.Warrants)
	}
	if o.AuditLog != nil {
		s.AuditLog = settingPath(dir, *o.AuditLog)
	}
	s.KeyEnv, s.OnDenial = *cmp.Or(o.KeyEnv, &s.KeyEnv), *cmp.Or(o.OnDenial, &s.OnDenial)
}

func settingPath(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func settingPaths(dir string, paths []string) []string {
	var absolute []string
	for _, path := range paths {
		if path != "" {
			absolute = append(absolute, settingPath(dir, path))
		}
	}
	return absolute
}

// Name returns a path relative to the root if it lies beneath it.
func (s *Setup) Name(path string) string { return strings.TrimPrefix(path, s.Dir+"/") }

// follow moves to the worktree that an agent works in, if that is another of
// the same repository. The warrants stay those of the project.
func (s *Setup) follow(dir string) {
	if dir == "" || dir == s.Dir {
		return
	}
	if other, err := git.Locate(dir); err == nil && other.CommonDir == s.CommonDir && other.Root != "" {
		s.Location, s.Dir = other, other.Root
	}
}

// Log returns the audit log.
func (s *Setup) Log() (warrant.Log, error) {
	if s.AuditLog == "" && s.GitDir == "" {
		return "", msg.Errorf("outside a git repository the audit log needs --audit-log")
	}
	return warrant.Log(cmp.Or(s.AuditLog, filepath.Join(s.GitDir, "tenon", "audit.jsonl"))), nil
}

// History opens the audit log of a repository that is open already.
func History(repo *git.Repo) (*warrant.History, error) {
	s := &Setup{Location: repo.Location, Dir: repo.Root}
	s.configure(repo)
	return s.History()
}

// History opens the audit log.
func (s *Setup) History() (*warrant.History, error) {
	log, err := s.Log()
	if err != nil {
		return nil, err
	}
	return log.Open()
}
