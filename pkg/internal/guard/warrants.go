package guard

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant/shell"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !os.IsNotExist(err)
}

// copyOf returns where the guard keeps its copy of one of the project's
// warrants, or "". A branch that lacks the warrant then leaves the agent
// neither unguarded nor refused at every call.
func (s *Setup) copyOf(path string) string {
	name, inside := strings.CutPrefix(path, s.project.Root+"/")
	if !inside || s.project.Root == "" {
		return ""
	}
	return filepath.Join(s.stateDir(), "warrants", url.PathEscape(name))
}

func (s *Setup) has(path string) bool { return exists(path) || s.CopyInForce(path) != "" }

// CopyInForce returns the copy that stands in for a missing warrant, or "".
func (s *Setup) CopyInForce(path string) string {
	if kept := s.copyOf(path); kept != "" && !exists(path) {
		if _, err := os.Stat(kept); err == nil {
			return kept
		}
	}
	return ""
}

// keep brings the copy of a warrant up to date. A warrant that refuses every
// call leaves none. A copy that cannot be written only makes a missing warrant refuse.
func (s *Setup) keep(path string, file *warrant.File) {
	kept := s.copyOf(path)
	if kept == "" || !exists(path) {
		return
	}
	if file == nil {
		_ = os.Remove(kept)
		return
	}
	_ = writeIfChanged(kept, file.Text())
	if s.KeyEnv != "" {
		signature, _ := os.ReadFile(path + warrant.SignatureSuffix)
		_ = writeIfChanged(kept+warrant.SignatureSuffix, signature)
	}
}

func writeIfChanged(path string, text []byte) error {
	if before, err := os.ReadFile(path); err == nil && bytes.Equal(before, text) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}

// Guards reports whether any warrant is in force.
func (s *Setup) Guards() bool {
	_, err := os.Stat(s.taskPath())
	return len(s.Warrants) > 0 || err == nil
}

func (s *Setup) key() ([]byte, error) {
	key := os.Getenv(s.KeyEnv)
	if key == "" {
		return nil, msg.Errorf("the variable %s, which should hold the warrant's key, is empty", s.KeyEnv)
	}
	return []byte(key), nil
}

// CheckSignature returns nil if the warrant is signed, or need not be.
func (s *Setup) CheckSignature(file *warrant.File) error {
	if s.KeyEnv == "" {
		return nil
	}
	key, err := s.key()
	if err != nil {
		return err
	}
	return file.CheckSignature(key)
}

// Sign writes a warrant's signature beside it.
func (s *Setup) Sign(path string) error {
	key, err := s.key()
	if err != nil {
		return err
	}
	file, err := warrant.Load(path, s.Name(path))
	if err != nil {
		return err
	}
	return writeIfChanged(path+warrant.SignatureSuffix, file.Signature(key))
}

// Read reads a warrant, or the copy that stands in for it.
func (s *Setup) Read(path string) (*warrant.File, error) {
	return warrant.Load(cmp.Or(s.CopyInForce(path), path), s.Name(path))
}

// Load reads a warrant, and checks its signature if one is required.
func (s *Setup) Load(path string) (*warrant.File, error) {
	file, err := s.Read(path)
	if err == nil {
		err = s.CheckSignature(file)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// WriteStarter writes a starter warrant that also lists the suites' commands, and returns its path.
func (s *Setup) WriteStarter(force bool) (string, error) {
	path := s.standard()
	if len(s.Warrants) > 0 {
		path = s.Warrants[len(s.Warrants)-1]
	} else if err := s.needWorktree(); err != nil {
		return "", err
	}
	if exists(path) && !force {
		return "", msg.Hint(msg.Errorf("%s already exists", s.Name(path)), "--force replaces it")
	}
	var lines []string
	// A warrant needs no catalog.
	data, _ := os.ReadFile(filepath.Join(s.Dir, config.CatalogPath))
	if catalog, err := config.ParseCatalog(data); err == nil {
		for _, suite := range catalog.Suites {
			lines = append(lines, suite.Command)
		}
	}
	if err := writeIfChanged(path, warrant.Starter(lines)); err != nil {
		return "", err
	}
	file, _ := s.Load(path) // It may still lack its signature.
	s.keep(path, file)
	return path, nil
}

func (s *Setup) needWorktree() error {
	if s.GitDir == "" {
		_, err := git.Locate(s.Dir)
		return err
	}
	return s.NeedWorktree()
}

// loaded is the warrants in force.
type loaded struct {
	*warrant.Guard
	paths, digests []string // those of Setup.Warrants, then the task's
}

// load reads the warrants. With keep it also brings their copies up to date.
func (s *Setup) load(ctx context.Context, keep bool) (*loaded, error) {
	l := &loaded{paths: slices.Clone(s.Warrants)}
	var files []*warrant.File
	reserved := s.reserved()
	for _, path := range s.Warrants {
		file, err := s.Load(path)
		if keep {
			s.keep(path, file)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	task, from, err := s.Task()
	if err != nil {
		return nil, err
	}
	if task != nil {
		files, l.paths, reserved = append(files, task), append(l.paths, from), append(reserved, from)
	}
	var warrants []*warrant.Warrant
	var definitions []string
	for _, file := range files {
		if file.Version > 1 {
			reserved = append(reserved, ".mcp.json", ".cursor/mcp.json") // They may start the proxy.
			definitions = agent.Definitions()
		}
		warrants, l.digests = append(warrants, file.Warrant), append(l.digests, file.Digest())
	}
	l.Guard, err = warrant.NewGuard(s.Dir, warrants, reserved, definitions)
	l.Moved = func(move shell.Move, paths []string) (string, error) { return s.moved(ctx, move, paths) }
	return l, err
}

// reserved returns the paths through which the guard could be switched off, or its evidence forged.
func (s *Setup) reserved() []string {
	paths := []string{config.WarrantPath, config.WarrantPath + warrant.SignatureSuffix, ".git", config.ChangesDir}
	paths = append(paths, agent.Reserved()...)
	if s.GitDir != "" {
		paths = append(paths, s.GitDir, s.CommonDir)
	}
	if s.AuditLog != "" {
		paths = append(paths, s.AuditLog, warrant.Log(s.AuditLog).HeadPath(), s.stateDir())
	}
	for _, path := range s.Warrants {
		paths = append(paths, path, path+warrant.SignatureSuffix)
	}
	if program, err := os.Executable(); err == nil {
		paths = append(paths, program)
	}
	return paths
}

// Check returns nil if a call would pass, and logs nothing. It knows no conversation, and so no budget.
func (s *Setup) Check(ctx context.Context, call warrant.Call, now time.Time) error {
	l, err := s.load(ctx, false)
	if err != nil {
		return err
	}
	d := l.Judge(&call, now)
	if d.Refusal != nil && d.Grantable && s.isGranted(l.Digest(&call), now) {
		return nil
	}
	return d.Refusal
}
