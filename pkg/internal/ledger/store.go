package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// scratchDir holds files on their way into the ledger. It must be on the
// working tree's file system, which the git directory need not be.
const scratchDir = config.Dir + "/.writing"

// Store is the locked ledger of a working tree.
type Store struct {
	repo *git.Repo
	lock *flock.Flock
}

// LockFile takes the lock of a name in the git directory, calling waiting once if another process has it.
func LockFile(ctx context.Context, repo *git.Repo, name string, waiting func()) (*flock.Flock, error) {
	file := filepath.Join(repo.GitDir, "tenon", name+".lock")
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return nil, msg.Errorf("cannot write to the repository: %w", err)
	}
	lock := flock.New(file, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, msg.Errorf("cannot write to the repository: %w", err)
	}
	return lock, nil
}

// Lock waits for the ledger, and finishes or discards a write that a crash cut short.
func Lock(ctx context.Context, repo *git.Repo) (*Store, error) {
	lock, err := LockFile(ctx, repo, "ledger", func() {})
	if err != nil {
		return nil, err
	}
	s := &Store{repo, lock}
	if err := s.recover(); err != nil {
		s.Unlock()
		return nil, err
	}
	return s, nil
}

// Unlock lets other commands at the ledger.
func (s *Store) Unlock() { _ = s.lock.Unlock() }

// Interrupted reports whether a write is under way, or was cut short.
func Interrupted(repo *git.Repo) bool {
	_, err := os.Stat(journalPath(repo))
	return err == nil
}

// Load reads a Change from the working tree.
func (s *Store) Load(id string) (*Change, error) { return Load(OnDisk(s.repo.Root), id) }

// journal is a write that must happen whole. It is on disk before any of it is.
type journal struct {
	Files  []journalFile `json:"files"` // in the order of writing
	Staged []Text        `json:"staged"`
}

type journalFile struct {
	Path Text   `json:"path"`
	Data []byte `json:"data"`
}

func journalPath(repo *git.Repo) string { return filepath.Join(repo.GitDir, "tenon", "journal.json") }

// copiesRoot mirrors the ledger in the git directory, where no checkout or reset reaches.
func copiesRoot(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "tenon", "copies") }

// Copy returns a file of a Change as this repository last wrote it, or nil.
func (s *Store) Copy(name string) []byte {
	data, _ := os.ReadFile(filepath.Join(copiesRoot(s.repo), name))
	return data
}

// Remove deletes Changes and their copies, and stages that.
func (s *Store) Remove(ids []string) error {
	dirs := make([]string, len(ids))
	for i, id := range ids {
		dirs[i] = Dir(id)
		if err := errors.Join(os.RemoveAll(filepath.Join(s.repo.Root, dirs[i])), os.RemoveAll(filepath.Join(copiesRoot(s.repo), dirs[i]))); err != nil {
			return err
		}
	}
	return s.repo.Stage(dirs...)
}

// Write replaces files below .tenon and stages them, all or none.
func (s *Store) Write(files map[string][]byte) error { return s.write(nil, files) }

// write stores entries, then the heads that name them and any other files.
func (s *Store) write(entries []*Entry, files map[string][]byte) error {
	var j journal
	for _, e := range entries {
		j.Files = append(j.Files, journalFile{Text(e.Path()), e.stored})
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		j.Files = append(j.Files, journalFile{Text(name), files[name]})
	}
	if len(j.Files) == 0 {
		return nil
	}
	for _, f := range j.Files {
		staged := f.Path
		if id, ok := ChangeOf(string(f.Path)); ok {
			// The whole Change, in case a reset unstaged its earlier entries.
			staged = Text(Dir(id))
			if err := replace(filepath.Join(copiesRoot(s.repo), string(f.Path)), f.Data, filepath.Dir(copiesRoot(s.repo))); err != nil {
				return msg.Errorf("cannot write the evidence: %w", err)
			}
		}
		if !slices.Contains(j.Staged, staged) {
			j.Staged = append(j.Staged, staged)
		}
	}
	data, err := json.Marshal(j)
	if err == nil {
		err = replace(journalPath(s.repo), data, filepath.Dir(journalPath(s.repo)))
	}
	if err != nil {
		return msg.Errorf("cannot write the evidence: %w", err)
	}
	return s.apply(j)
}

// apply carries out a journal. Doing so twice is harmless.
func (s *Store) apply(j journal) error {
	scratch := filepath.Join(s.repo.Root, scratchDir)
	var err error
	for _, f := range j.Files {
		if err = s.refuseLinks(string(f.Path)); err != nil {
			return errors.Join(err, os.RemoveAll(scratch), os.Remove(journalPath(s.repo)))
		}
		if err = replace(filepath.Join(s.repo.Root, string(f.Path)), f.Data, scratch); err != nil {
			break
		}
	}
	_ = os.RemoveAll(scratch)
	if err == nil {
		staged := make([]string, len(j.Staged))
		for i, name := range j.Staged {
			staged[i] = string(name)
		}
		err = s.repo.Stage(staged...)
	}
	if err != nil {
		return msg.Hint(msg.Errorf("cannot write the evidence: %w", err),
			"nothing is lost: mend the cause, and the next command finishes this write")
	}
	return os.Remove(journalPath(s.repo))
}

// refuseLinks keeps a committed symbolic link from steering a write out of the repository.
func (s *Store) refuseLinks(file string) error {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(s.repo.Root, dir)); err == nil && !info.IsDir() {
			return msg.Errorf("%s must be a directory, not a file or a symbolic link", dir)
		}
	}
	return nil
}

func (s *Store) recover() error {
	data, err := os.ReadFile(journalPath(s.repo))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var j journal
	if json.Unmarshal(data, &j) != nil || len(j.Files) == 0 || !s.stillApplies(j) {
		return errors.Join(os.RemoveAll(filepath.Join(s.repo.Root, scratchDir)), os.Remove(journalPath(s.repo)))
	}
	return s.apply(j)
}

// stillApplies reports whether the working tree is still the one that a journal
// was meant for: a checkout, a pull or a clean may have come between.
func (s *Store) stillApplies(j journal) bool {
	first := j.Files[0]
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(s.repo.Root, name))
		return err == nil
	}
	e, err := parseEntry(first.Data)
	if err != nil {
		return exists(string(first.Path))
	}
	head, _ := os.ReadFile(filepath.Join(s.repo.Root, path.Dir(e.Path()), headFile))
	return exists(e.Path()) || slices.Contains(e.Prev, strings.TrimSpace(string(head)))
}

// replace writes a file atomically and durably, by way of a scratch directory.
func replace(file string, data []byte, scratch string) error {
	if err := errors.Join(os.MkdirAll(scratch, 0o777), os.MkdirAll(filepath.Dir(file), 0o777)); err != nil {
		return err
	}
	return renameio.WriteFile(file, data, 0o666, renameio.WithTempDir(scratch))
}
