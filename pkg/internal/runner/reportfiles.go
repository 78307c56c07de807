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

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// clockTick is longer than the steps in which the kernel's file times advance.
const clockTick = 20 * time.Millisecond

// reportFiles tells the reports that a command writes from those it found.
type reportFiles struct {
	root, pattern string
	old           map[string]stamp // matches that could not be removed
}

// stamp changes whenever a file is written, even with the same bytes.
type stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// expectReports clears the way for the files that match pattern. Old ones are
// removed where that is safe, which also makes build tools that skip up-to-date
// tasks write them again. The rest count only if they are rewritten.
func expectReports(root, pattern string, tracked func(string) bool) *reportFiles {
	f := &reportFiles{root: root, pattern: pattern, old: map[string]stamp{}}
	for _, name := range f.matches() {
		if tracked != nil && !tracked(name) && f.isOurs(name) && os.Remove(filepath.Join(root, name)) == nil {
			continue
		}
		f.old[name] = f.stamp(name)
	}
	if len(f.old) > 0 {
		time.Sleep(clockTick)
	}
	if tree, err := os.OpenRoot(root); err == nil {
		defer tree.Close()
		parent, _ := doublestar.SplitPattern(pattern)
		_ = tree.MkdirAll(parent, 0o777) // a courtesy: if it matters, the report will be missing
	}
	return f
}

// written returns the reports that are new since expectReports.
func (f *reportFiles) written() ([]string, *Problem) {
	all := f.matches()
	fresh := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		was, isOld := f.old[name]
		return isOld && was == f.stamp(name)
	})
	switch {
	case len(fresh) > 0:
		return fresh, nil
	case len(all) > 0:
		return nil, &Problem{Missing: true, Path: all[0], Err: msg.Errorf("the command did not rewrite %s, and an old report does not count", all[0])}
	}
	return nil, &Problem{Missing: true, Path: f.pattern, Err: msg.Errorf("the command did not write %s", f.pattern)}
}

// matches lists the regular files, or links to them, that the pattern names.
func (f *reportFiles) matches() []string {
	// The catalog has validated the pattern, and unreadable directories are skipped.
	names, _ := doublestar.Glob(searchFS(f.root), f.pattern, doublestar.WithNoFollow())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		info, err := os.Stat(filepath.Join(f.root, name))
		return err != nil || !info.Mode().IsRegular()
	})
}

// isOurs reports whether name lies in this working tree itself: not behind a
// symlink or in another repository, where we cannot tell what is tracked.
func (f *reportFiles) isOurs(name string) bool {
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

func (f *reportFiles) stamp(name string) stamp {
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
