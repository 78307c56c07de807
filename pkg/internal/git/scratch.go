package git

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// TempDir makes a private directory, which the caller removes. A job whose TMPDIR
// cannot be written gets one in the git directory, or else in the system's usual places.
func (r *Repo) TempDir() (string, error) {
	var first error
	for _, parent := range []string{os.TempDir(), r.GitDir, "/tmp", "/var/tmp", "/dev/shm"} {
		dir, err := os.MkdirTemp(parent, "git-tenon-")
		if err == nil {
			return filepath.Abs(dir)
		}
		first = cmp.Or(first, err)
	}
	return "", msg.Hint(msg.Errorf("cannot make a temporary directory: %w", first), "set TMPDIR to a directory that can be written")
}

// Scratch is a temporary directory with an index and an object directory of its
// own. Git reads the repository's objects through it, and writes new ones only there.
type Scratch struct {
	repo *Repo
	dir  string
}

// NewScratch makes a Scratch, which the caller closes.
func (r *Repo) NewScratch() (*Scratch, error) { return r.newScratch(map[string]string{}) }

func (r *Repo) newScratch(files map[string]string) (*Scratch, error) {
	dir, err := r.TempDir()
	if err != nil {
		return nil, err
	}
	s := &Scratch{r, dir}
	files["objects/info/alternates"] = r.asAlternate()
	if err := writeFiles(dir, files); err != nil {
		s.Close()
		return nil, msg.Errorf("cannot make a temporary directory: %w", err)
	}
	return s, nil
}

// Close removes the directory.
func (s *Scratch) Close() { _ = os.RemoveAll(s.dir) }

func (s *Scratch) indexFile() string { return filepath.Join(s.dir, "index") }
func (s *Scratch) objectDir() string { return filepath.Join(s.dir, "objects") }

// Env returns the variables that make a git command use the scratch index and objects.
func (s *Scratch) Env() []string {
	return []string{"GIT_INDEX_FILE=" + s.indexFile(), "GIT_OBJECT_DIRECTORY=" + s.objectDir()}
}

// Keep makes the objects that git wrote readable through the Repo, from memory.
// It comes last, since git cannot see the repository's objects here afterwards.
func (s *Scratch) Keep() error {
	// Git writes nothing that the repository has, as when it repeats a merge.
	if entries, err := os.ReadDir(s.objectDir()); err == nil && len(entries) == 1 && entries[0].Name() == "info" {
		return nil
	}
	if err := os.Remove(filepath.Join(s.objectDir(), "info/alternates")); err != nil {
		return err
	}
	out, err := s.repo.Git("cat-file", "--batch-all-objects", "--batch", "--buffer").
		Env(s.Env()...).Env("GIT_ALTERNATE_OBJECT_DIRECTORIES=").Output()
	if err != nil {
		return err
	}
	answers := bufio.NewReader(bytes.NewReader(out))
	for {
		o, err := readAnswer(answers, "", noLimit)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		s.repo.remember(o)
	}
}

// asAlternate is the line by which another object directory borrows this one's objects.
func (r *Repo) asAlternate() string {
	dir := r.objectDir
	if strings.Contains(dir, "\n") {
		dir = Quote(dir)
	}
	return dir + "\n"
}

// shallowList is the shallow file for a repository that borrows this one's objects.
func (r *Repo) shallowList() string { return readLine(r.shallowFile()) + "\n" }

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}
