package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

// The values of --on-denial and tenon.onDenial.
const (
	denialBlock = "block"
	denialLog   = "log"
)

// WarrantOptions are the flags that the warrant commands share. What is nil
// comes from git config; an empty string means the default.
type WarrantOptions struct {
	Warrants                   []string
	KeyEnv, AuditLog, OnDenial *string
	// Project is a directory of the repository, if not the current one. The
	// flags' relative paths then start at its root.
	Project string
}

// warrantSetup is the settings in force, with absolute paths.
type warrantSetup struct {
	git.Location        // zero outside a repository
	root         string // Root, or else the directory itself
	warrants     []string
	keyEnv       string
	auditLog     string // "" is the default
	onDenial     string
}

// newWarrantSetup finds the repository and the settings. With every setting
// given, as in an installed hook, it reads no configuration and starts nothing.
func newWarrantSetup(ctx context.Context, o WarrantOptions) (*warrantSetup, error) {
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
	s := &warrantSetup{Location: location, root: cmp.Or(location.Root, dir)}
	if s.GitDir != "" && (o.Warrants == nil || o.KeyEnv == nil || o.AuditLog == nil || o.OnDenial == nil) {
		repo, err := git.Open(ctx, dir)
		if err != nil {
			return nil, err
		}
		defer repo.Close()
		s.configure(repo)
	}
	if o.Project != "" {
		dir = s.root
	}
	s.override(o, dir)
	if s.onDenial = cmp.Or(s.onDenial, denialBlock); s.onDenial != denialBlock && s.onDenial != denialLog {
		return nil, msg.Errorf("--on-denial and tenon.onDenial take block or log, not %q", s.onDenial)
	}
	if len(s.warrants) == 0 {
		standard := filepath.Join(s.root, config.WarrantPath)
		if _, err := os.Lstat(standard); !os.IsNotExist(err) {
			s.warrants = []string{standard}
		}
	}
	return s, nil
}

func (s *warrantSetup) configure(repo *git.Repo) {
	s.warrants = settingPaths(s.root, repo.ConfigAll("tenon.warrant"))
	s.auditLog = settingPath(s.root, repo.Config("tenon.auditLog"))
	s.keyEnv, s.onDenial = repo.Config("tenon.keyEnv"), repo.Config("tenon.onDenial")
}

func (s *warrantSetup) override(o WarrantOptions, dir string) {
	if o.Warrants != nil {
		s.warrants = settingPaths(dir, o.Warrants)
	}
	if o.AuditLog != nil {
		s.auditLog = settingPath(dir, *o.AuditLog)
	}
	s.keyEnv, s.onDenial = *cmp.Or(o.KeyEnv, &s.keyEnv), *cmp.Or(o.OnDenial, &s.onDenial)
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

// name returns a path relative to the root if it lies beneath it.
func (s *warrantSetup) name(path string) string { return shorten(s.root, path) }

// follow moves to the worktree that an agent works in, if that is another of
// the same repository. The warrants stay those of the project.
func (s *warrantSetup) follow(dir string) {
	if dir == "" || dir == s.root {
		return
	}
	if other, err := git.Locate(dir); err == nil && other.CommonDir == s.CommonDir && other.Root != "" {
		s.Location, s.root = other, other.Root
	}
}

func (s *warrantSetup) log() (warrant.Log, error) {
	if s.auditLog == "" && s.GitDir == "" {
		return "", msg.Errorf("outside a git repository the audit log needs --audit-log")
	}
	return warrant.Log(cmp.Or(s.auditLog, filepath.Join(s.GitDir, "tenon", "audit.jsonl"))), nil
}

func (s *warrantSetup) history() (*warrant.History, error) {
	log, err := s.log()
	if err != nil {
		return nil, err
	}
	return log.Open()
}

func (s *warrantSetup) key() ([]byte, error) {
	key := os.Getenv(s.keyEnv)
	if key == "" {
		return nil, msg.Errorf("the variable %s, which should hold the warrant's key, is empty", s.keyEnv)
	}
	return []byte(key), nil
}

func (s *warrantSetup) checkSignature(file *warrant.File) error {
	if s.keyEnv == "" {
		return nil
	}
	key, err := s.key()
	if err != nil {
		return err
	}
	return file.CheckSignature(key)
}

// load reads a warrant, and checks its signature if one is required.
func (s *warrantSetup) load(path string) (*warrant.File, error) {
	file, err := warrant.Load(path, s.name(path))
	if err != nil {
		return nil, err
	}
	return file, s.checkSignature(file)
}

// guard loads the warrants, and returns their digests too.
func (s *warrantSetup) guard() (*warrant.Guard, []string, error) {
	reserved := append(agent.Reserved(), ".git", config.ChangesDir, config.WarrantPath, config.WarrantPath+warrant.SignatureSuffix)
	if s.GitDir != "" {
		reserved = append(reserved, s.GitDir, s.CommonDir)
	}
	if s.auditLog != "" {
		reserved = append(reserved, s.auditLog, warrant.Log(s.auditLog).HeadPath())
	}
	var warrants []*warrant.Warrant
	var digests []string
	for _, path := range s.warrants {
		file, err := s.load(path)
		if err != nil {
			return nil, nil, err
		}
		warrants, digests = append(warrants, file.Warrant), append(digests, file.Digest())
		reserved = append(reserved, path, path+warrant.SignatureSuffix)
	}
	guard, err := warrant.NewGuard(s.root, warrants, reserved)
	return guard, digests, err
}
