// Package hook owns git's hooks: putting the shims in place beside other tools'
// hooks, and what each then does to a commit or a push.
package hook

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-tenon/git-tenon/hooks"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// The hooks that git tenon uses.
const (
	CommitMsg  = "commit-msg"
	PostCommit = "post-commit"
	PrePush    = "pre-push"
)

func names() []string { return []string{CommitMsg, PostCommit, PrePush} }

const (
	shimMark      = "# git tenon shim"
	earlierSuffix = ".before-tenon" // the hook that a shim took the place of
	legacySuffix  = ".legacy"       // where pre-commit looks for a hook to run before its own
	programKey    = "tenon.program" // where a shim finds the binary when PATH lacks it
)

// State says whether git would run one of our hooks.
type State int

// Only Installed and Called hooks run.
const (
	Absent    State = iota // a shim can go here
	Installed              // our shim is in place
	Called                 // another tool's hook calls us
	Disabled               // the hook is there, but not executable
	Unhooked               // a manager's configuration calls us, but the manager's hook is not installed
	NeedsEdit              // the hook belongs to someone else, who must add a call
)

// Hook is the state of one hook.
type Hook struct {
	Name    string
	State   State
	Path    string // the shim, or else the file that calls us or should
	Earlier string // the hook that the shim runs first
	Lines   string // what to add to Path, when State is NeedsEdit
	Command string // what installs the manager's hooks, when State is Unhooked
}

// Runs reports whether git would run the hook.
func (h Hook) Runs() bool { return h.State == Installed || h.State == Called }

// Setup is the state of a repository's hooks.
type Setup struct {
	Dir      string // where git looks for hooks
	Shared   bool   // other repositories use Dir too
	Hooks    []Hook
	Wanted   bool   // `hooks install` was run here, or some hook mentions us
	Shadowed string // a directory with our shims that core.hooksPath hides
	LacksLFS bool   // a shim stands where Git LFS would have put its pre-push hook
}

// Inspect finds out which of our hooks git would run.
func Inspect(repo *git.Repo) (*Setup, error) {
	dir, err := repo.Git("rev-parse", "--path-format=absolute", "--git-path", "hooks").Line()
	if err != nil {
		return nil, err
	}
	s := &Setup{Dir: dir, Wanted: repo.Config(programKey) != ""}
	if named := repo.Config("core.hooksPath"); filepath.IsAbs(named) || strings.HasPrefix(named, "~") {
		scope, _ := repo.Git("config", "--show-scope", "core.hooksPath").Line()
		s.Shared = strings.HasPrefix(scope, "global") || strings.HasPrefix(scope, "system")
	}
	for _, name := range names() {
		h := s.inspect(repo, name)
		s.Hooks = append(s.Hooks, h)
		s.Wanted = s.Wanted || (h.State != Absent && h.State != NeedsEdit)
		if own := filepath.Join(defaultDir(repo), name); !h.Runs() && !sameFile(defaultDir(repo), dir) && isShim(read(own)) {
			s.Shadowed, s.Wanted = defaultDir(repo), true
		}
		if name == PrePush && h.State == Installed && exists(filepath.Join(repo.CommonDir, "lfs", "objects")) {
			s.LacksLFS = h.Path == filepath.Join(dir, name) && !bytes.Contains(read(h.Earlier), []byte("lfs"))
		}
	}
	return s, nil
}

func defaultDir(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "hooks") }

func (s *Setup) inspect(repo *git.Repo, name string) Hook {
	h := Hook{Name: name, Path: filepath.Join(s.Dir, name)}
	text := read(h.Path)
	owner := ownerOf(repo, h.Path, text)
	switch {
	case isShim(text):
		return h.asShim()
	case calls(text, name):
		return h.ifExecutable(h.Path, Called)
	case owner != nil:
		return owner.inspect(repo, h)
	case exists(h.Path) && (s.Shared || isTracked(repo, h.Path)):
		// Moving it aside would change it for other people.
		h.State, h.Lines = NeedsEdit, asset("snippets/"+name+".sh")
	case !exists(h.Path):
		for _, m := range managers() {
			if config, ok := m.caller(repo, name); ok {
				return Hook{Name: name, State: Unhooked, Path: config, Command: m.install}
			}
		}
	}
	return h
}

func (h Hook) asShim() Hook {
	if earlier := h.earlierPath(); exists(earlier) {
		h.Earlier = earlier
	}
	return h.ifExecutable(h.Path, Installed)
}

func (h Hook) ifExecutable(file string, state State) Hook {
	h.State = state
	if info, err := os.Stat(file); err != nil || info.Mode()&0o100 == 0 {
		h.State, h.Path = Disabled, file
	}
	return h
}

func isShim(text []byte) bool {
	_, rest, _ := bytes.Cut(text, []byte("\n"))
	return bytes.HasPrefix(rest, []byte(shimMark))
}

// calls reports whether a script or a configuration runs a hook of ours, outside its comments.
func calls(text []byte, name string) bool {
	for line := range strings.Lines(string(text)) {
		line = strings.Join(strings.Fields(line), " ")
		if !strings.HasPrefix(line, "#") && strings.Contains(line, "tenon hook "+name) {
			return true
		}
	}
	return false
}

func isTracked(repo *git.Repo, file string) bool {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		file = filepath.Join(dir, filepath.Base(file))
	}
	return repo.Git("--literal-pathspecs", "ls-files", "--error-unmatch", "--", file).Run() == nil
}

// shim returns a hook's script, with the lines that run an earlier hook if it has one.
func shim(name string, chained bool) []byte {
	text := asset(name)
	if chained {
		lines := strings.SplitAfterN(text, "\n", 3)
		text = lines[0] + lines[1] + strings.ReplaceAll(asset("chain.sh"), "@HOOK@", name) + lines[2]
	}
	return []byte(text)
}

func asset(name string) string {
	data, _ := hooks.Files.ReadFile(name) // embedded; a test reads each
	return string(data)
}

// read returns a file, or nothing if it cannot be read: such a hook is neither ours nor calls us.
func read(file string) []byte {
	data, _ := os.ReadFile(file)
	return data
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func cannotWrite(err error) error { return msg.Errorf("cannot change the hooks: %w", err) }
