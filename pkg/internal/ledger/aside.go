package ledger

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// SetAside moves a file, if it exists, out of the ledger and into the git directory.
func (s *Store) SetAside(name string, by Author) error { return s.newRepairer("", by).setAside(name) }

// setAside moves a file or directory out of the ledger and into the git directory.
func (r *repairer) setAside(name string) error {
	from, to := filepath.Join(r.repo.Root, name), filepath.Join(r.AsideDir, name)
	if _, err := os.Lstat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err := cmp.Or(r.refuseLinks(name), os.MkdirAll(filepath.Dir(to), 0o777))
	if err == nil {
		err = move(from, to)
	}
	if err != nil {
		return msg.Errorf("cannot set %s aside: %w", name, err)
	}
	r.Moved = append(r.Moved, name)
	return nil
}

// move renames a file or a directory, or copies it if the git directory is on another file system.
func move(from, to string) error {
	err := os.Rename(from, to)
	if !errors.Is(err, syscall.EXDEV) {
		return err
	}
	info, err := os.Lstat(from)
	switch {
	case err != nil:
	case info.IsDir():
		err = os.CopyFS(to, os.DirFS(from))
	case info.Mode().IsRegular():
		var data []byte
		if data, err = os.ReadFile(from); err == nil {
			err = os.WriteFile(to, data, 0o666)
		}
	default:
		var target string
		if target, err = os.Readlink(from); err == nil {
			err = os.Symlink(target, to)
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(from)
}
