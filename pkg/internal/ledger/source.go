package ledger

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// item is one name in a ledger directory.
type item struct {
	name  string
	isDir bool
	read  func() ([]byte, error) // nil unless it is a regular file
}

// Source lists a directory of the ledger. An absent directory is empty.
type Source func(dir string) ([]item, error)

// InTree is the ledger that a git tree holds.
func InTree(repo *git.Repo, tree git.ID) Source {
	return func(dir string) ([]item, error) {
		found, err := repo.Subtree(tree, dir)
		if err != nil {
			return nil, err
		}
		entries, err := repo.Tree(found)
		items := make([]item, len(entries))
		for i, entry := range entries {
			items[i] = item{name: entry.Name, isDir: entry.IsTree()}
			if entry.IsRegular() {
				items[i].read = func() ([]byte, error) { return repo.Blob(entry.ID, maxEntrySize) }
			}
		}
		return items, err
	}
}

// OnDisk is the ledger below a directory, such as the working tree's root.
func OnDisk(root string) Source {
	return func(dir string) ([]item, error) {
		entries, err := os.ReadDir(filepath.Join(root, dir))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return nil, nil
		}
		var items []item
		for _, entry := range entries {
			found := item{name: entry.Name(), isDir: entry.IsDir()}
			if entry.Type().IsRegular() {
				found.read = func() ([]byte, error) {
					if info, err := entry.Info(); err == nil && info.Size() > maxEntrySize {
						return nil, git.ErrTooLarge
					}
					return os.ReadFile(filepath.Join(root, dir, entry.Name()))
				}
			}
			items = append(items, found)
		}
		return items, err
	}
}
