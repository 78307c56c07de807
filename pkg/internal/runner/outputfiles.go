package runner

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sys/unix"
)

// ClockTick is twice the longest step in which the kernel's file times advance.
const ClockTick = 20 * time.Millisecond

// outputFiles tells the files that a command writes from those it found.
type outputFiles struct {
	root     string
	patterns []string
	old      map[string]stamp // the matches that were there before
}

// stamp changes whenever a file is written, even with the same bytes.
type stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// expectFiles notes the files that match some patterns now, after removing those
// that are spent. The rest will count only if they are rewritten.
func expectFiles(root string, patterns []string, isSpent func(name string) bool) *outputFiles {
	f := &outputFiles{root: root, patterns: patterns, old: map[string]stamp{}}
	for _, name := range f.matches() {
		if f.isOurs(name) && isSpent(name) && os.Remove(filepath.Join(root, name)) == nil {
			continue
		}
		f.old[name] = f.stamp(name)
	}
	if len(f.old) > 0 {
		time.Sleep(ClockTick)
	}
	return f
}

// written parts the matches into those that are new since expectFiles and the rest.
func (f *outputFiles) written() (fresh, stale []string) {
	for _, name := range f.matches() {
		if was, isOld := f.old[name]; isOld && was == f.stamp(name) {
			stale = append(stale, name)
		} else {
			fresh = append(fresh, name)
		}
	}
	return fresh, stale
}

// matches lists the regular files, or links to them, that the patterns name.
func (f *outputFiles) matches() []string {
	var names []string
	for _, pattern := range f.patterns {
		// The catalog has validated the pattern, and unreadable directories are skipped.
		found, _ := doublestar.Glob(searchFS(f.root), pattern, doublestar.WithNoFollow())
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		info, err := os.Stat(filepath.Join(f.root, name))
		return err != nil || !info.Mode().IsRegular()
	})
}

// isOurs reports whether name lies in this working tree itself: not behind a
// symlink or in another repository, where we cannot tell what is tracked.
func (f *outputFiles) isOurs(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		info, err := os.Lstat(filepath.Join(f.root, dir))
		if err != nil || !info.IsDir() || info.Name() == ".git" || info.Name() == ".." {
			return false
		}
		if _, err := os.Lstat(filepath.Join(f.root, dir, ".git")); err == nil {
			return false
		}
	}
	return true
}

func (f *outputFiles) stamp(name string) stamp {
	var stat unix.Stat_t
	if unix.Stat(filepath.Join(f.root, name), &stat) != nil {
		return stamp{}
	}
	return stamp{stat.Ino, stat.Size, stat.Ctim}
}

// searchFS is a working tree in which wildcards do not enter .git or
// node_modules: they are huge, and what matches there is not ours to delete.
// Unlike os.DirFS it takes names that are not UTF-8.
type searchFS string

func (s searchFS) Open(name string) (fs.File, error) {
	return os.Open(filepath.Join(string(s), name))
}

func (s searchFS) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(filepath.Join(string(s), name))
}

func (s searchFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(filepath.Join(string(s), name))
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Name() == ".git" || entry.Name() == "node_modules"
	}), err
}
