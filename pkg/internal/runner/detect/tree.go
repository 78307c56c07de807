package detect

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// toolTimeout bounds a project's tool that is asked something or writes a lock file.
const toolTimeout = 2 * time.Minute

// Tree is a working tree, less what is ignored or is not the project's own.
type Tree struct {
	ctx   context.Context
	root  string
	files []string            // sorted
	names map[string][]string // of the files in each directory that may be a project
	dirs  []string            // those directories, each before the ones inside it
}

// NewTree takes the root-relative paths of the files that git sees under root.
func NewTree(ctx context.Context, root string, files []string) *Tree {
	t := &Tree{ctx: ctx, root: root, names: map[string][]string{}, dirs: []string{"."}}
	for _, file := range files {
		dirs := strings.Split(file, "/")
		dirs = dirs[:len(dirs)-1]
		if file == "" || slices.ContainsFunc(dirs, isForeign) || !utf8.ValidString(file) {
			continue
		}
		t.files = append(t.files, file)
		if dir := path.Dir(file); len(dirs) <= maxDepth {
			if t.names[dir] == nil && dir != "." {
				t.dirs = append(t.dirs, dir)
			}
			t.names[dir] = append(t.names[dir], path.Base(file))
		}
	}
	slices.Sort(t.files)
	slices.Sort(t.dirs[1:])
	return t
}

// isForeign reports whether a directory of this name holds other people's code,
// or projects that are only data or illustrations.
func isForeign(name string) bool {
	switch name {
	case "node_modules", "vendor", "third_party", "testdata", "fixtures", "__fixtures__", "examples", "venv", "site-packages":
		return true
	}
	return strings.HasPrefix(name, ".")
}

// named returns the files in dir itself that match one of the globs.
func (t *Tree) named(dir string, globs ...string) []string {
	var found []string
	for _, name := range t.names[dir] {
		if matchesAny(globs, name) {
			found = append(found, path.Join(dir, name))
		}
	}
	return found
}

func (t *Tree) has(dir string, globs ...string) bool { return len(t.named(dir, globs...)) > 0 }

// matching returns the files beneath dir that match one of the globs.
func (t *Tree) matching(dir string, globs []string) []string {
	prefix := strings.TrimPrefix(dir+"/", "./")
	first, _ := slices.BinarySearch(t.files, prefix)
	var found []string
	for _, file := range t.files[first:] {
		rest, isBeneath := strings.CutPrefix(file, prefix)
		if !isBeneath {
			break
		}
		if matchesAny(globs, rest) {
			found = append(found, file)
		}
	}
	return found
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// exists looks at the disk, and so sees ignored files too.
func (t *Tree) exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(t.root, dir, name))
	return err == nil
}

// read returns the start of a file, or "" if it cannot be read.
func (t *Tree) read(file string) string {
	f, err := os.Open(filepath.Join(t.root, file))
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, config.MaxSize))
	return strings.TrimPrefix(string(data), "\ufeff")
}

// anyHolds reports whether one of the files holds one of the texts.
func (t *Tree) anyHolds(files []string, texts ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		content := t.read(file)
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(content, text) })
	})
}

// ask runs a shell line in dir and returns what it printed.
func (t *Tree) ask(dir, line string) (string, error) {
	ctx, cancel := context.WithTimeout(t.ctx, toolTimeout)
	defer cancel()
	tool := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	tool.Dir, tool.Env, tool.WaitDelay = filepath.Join(t.root, dir), git.CleanEnv(os.Environ()), time.Second
	output, err := tool.CombinedOutput()
	return string(output), err
}

// missingLock returns how to create a lock file, or nil if it exists.
func (t *Tree) missingLock(dir, name string, command ...string) *Lock {
	if t.exists(dir, name) {
		return nil
	}
	return &Lock{path.Join(dir, name), command}
}

// CreateLock has the project's own tool write its lock file.
func (t *Tree) CreateLock(lock *Lock) error {
	line := strings.Join(lock.Command, " ")
	if _, err := t.ask(path.Dir(lock.Path), "exec "+line); err != nil {
		return msg.Errorf("`%s` could not create %s: %w", line, lock.Path, err)
	}
	return nil
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// contains reports whether file is dir or lies beneath it.
func contains(dir, file string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

// under turns globs relative to dir into root-relative ones.
func under(dir string, globs []string) []string {
	var rooted []string
	for _, glob := range globs {
		rooted = append(rooted, path.Join(quoteGlob(dir), glob))
	}
	return rooted
}

// quoteGlob makes a path literal, for doublestar and for .gitignore.
func quoteGlob(literal string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "\n", "?").Replace(literal)
}

// fromDir spells a root-relative path as one shell word for a command in dir.
// It is absolute, because runners differ in what they take a path to be relative to.
func fromDir(dir, file string) string {
	relative, _ := filepath.Rel(dir, file) // cannot fail: both are relative
	return `"$PWD"/` + msg.ShellWord(relative)
}
