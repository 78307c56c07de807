package git

import (
	"cmp"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// TreeEntry is one name in a directory.
type TreeEntry struct {
	Name string
	File
}

// Tree lists a directory in git's order; the empty ID is the empty tree. The
// result is shared, and must not be changed.
func (r *Repo) Tree(id ID) ([]TreeEntry, error) {
	if id == "" {
		return nil, nil
	}
	r.mu.Lock()
	entries, ok := r.trees[id]
	r.mu.Unlock()
	if ok {
		return entries, nil
	}
	data, err := r.objectOfKind(id, kindTree, noLimit)
	if err != nil {
		return nil, err
	}
	entries, ok = parseTree(string(data), r.idSize)
	if !ok {
		return nil, corruptObject(id)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trees[id] = entries
	return entries, nil
}

// parseTree refuses a tree that gives one path two meanings, since a checkout
// and a diff could then see different files.
func parseTree(data string, idSize int) ([]TreeEntry, bool) {
	entries := make([]TreeEntry, 0, len(data)/(idSize+16))
	var digits [64]byte
	for data != "" {
		header, rest, _ := strings.Cut(data, "\x00")
		octal, name, _ := strings.Cut(header, " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || name == "" || strings.Contains(name, "/") || len(rest) < idSize {
			return nil, false
		}
		id := ID(hex.AppendEncode(digits[:0], []byte(rest[:idSize])))
		entries = append(entries, TreeEntry{name, File{Mode: Mode(mode).Canonical(), ID: id}})
		data = rest[idSize:]
	}
	slices.SortFunc(entries, compareEntries)
	for i, e := range entries {
		// Whatever sorts between a file and a directory of one name starts with that name.
		if i > 0 && strings.HasPrefix(entries[i-1].Name, e.Name) &&
			(entries[i-1].Name == e.Name || (e.IsTree() && !findEntry(entries, e.Name).IsTree())) {
			return nil, false
		}
	}
	return slices.Clip(entries), true
}

// compareEntries is git's order, in which a directory's name ends in a slash.
// Walking trees in it yields whole paths in byte order.
func compareEntries(a, b TreeEntry) int {
	n := min(len(a.Name), len(b.Name))
	if order := strings.Compare(a.Name[:n], b.Name[:n]); order != 0 {
		return order
	}
	return cmp.Compare(a.byteAt(n), b.byteAt(n))
}

func (e TreeEntry) byteAt(i int) byte {
	switch {
	case i < len(e.Name):
		return e.Name[i]
	case e.IsTree():
		return '/'
	}
	return 0
}

func findEntry(entries []TreeEntry, name string) File {
	for _, mode := range [...]Mode{ModeFile, ModeTree} {
		if i, ok := slices.BinarySearchFunc(entries, TreeEntry{name, File{Mode: mode}}, compareEntries); ok {
			return entries[i].File
		}
	}
	return File{}
}

// Lookup returns what tree holds at path, or the zero File. It follows no symlink.
func (r *Repo) Lookup(tree ID, path string) (File, error) {
	file := File{Mode: ModeTree, ID: tree}
	for name := range strings.SplitSeq(path, "/") {
		if !file.IsTree() {
			return File{}, nil
		}
		if name == "" {
			continue
		}
		entries, err := r.Tree(file.ID)
		if err != nil {
			return File{}, err
		}
		file = findEntry(entries, name)
	}
	return file, nil
}

// Subtree returns the directory that tree holds at path, or the empty ID if there is none.
func (r *Repo) Subtree(tree ID, path string) (ID, error) {
	dir, err := r.Lookup(tree, path)
	if !dir.IsTree() {
		return "", err
	}
	return dir.ID, nil
}

// ReadFile returns the regular file at path: nil if absent, and not nil if empty.
func (r *Repo) ReadFile(tree ID, path string, limit int64) ([]byte, error) {
	file, err := r.Lookup(tree, path)
	if err != nil || !file.Exists() {
		return nil, err
	}
	if !file.IsRegular() {
		return nil, msg.Errorf("%s is not a regular file", msg.Clean(path))
	}
	data, err := r.Blob(file.ID, limit)
	switch {
	case errors.Is(err, ErrTooLarge) && limit > 0 && limit%(1<<20) == 0:
		return nil, because(ErrTooLarge, msg.Errorf("%s is over the limit of %d MiB", msg.Clean(path), limit>>20))
	case err != nil:
		return nil, msg.Errorf("cannot read %s: %w", msg.Clean(path), err)
	}
	return data, nil
}

// maxTreeDepth is git's own default limit.
const maxTreeDepth = 4096

// Diff returns the files that differ, sorted by path, with no rename detection.
// Equal subtrees are never read, so the cost follows the change.
func (r *Repo) Diff(oldTree, newTree ID) ([]Delta, error) {
	return r.appendDiff(nil, "", oldTree, newTree)
}

func (r *Repo) appendDiff(deltas []Delta, dir string, oldTree, newTree ID) ([]Delta, error) {
	if oldTree == newTree {
		return deltas, nil
	}
	if strings.Count(dir, "/") > maxTreeDepth {
		return nil, because(ErrTooLarge, msg.Errorf("directories are nested over the limit of %d levels", maxTreeDepth))
	}
	before, err := r.Tree(oldTree)
	if err != nil {
		return nil, err
	}
	after, err := r.Tree(newTree)
	if err != nil {
		return nil, err
	}
	for len(before) > 0 || len(after) > 0 {
		order := cmp.Compare(len(after), len(before))
		if len(before) > 0 && len(after) > 0 {
			order = compareEntries(before[0], after[0])
		}
		var name string
		var was, now File
		if order <= 0 {
			name, was, before = before[0].Name, before[0].File, before[1:]
		}
		if order >= 0 {
			name, now, after = after[0].Name, after[0].File, after[1:]
		}
		switch {
		case was == now:
		case was.IsTree() || now.IsTree():
			deltas, err = r.appendDiff(deltas, dir+name+"/", was.ID, now.ID)
			if err != nil {
				return nil, err
			}
		default:
			deltas = append(deltas, Delta{Path: dir + name, Old: was, New: now})
		}
	}
	return deltas, nil
}
