package anchor

import (
	"errors"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// fanOut is how many names a directory of notes holds before new ones go a level down.
const fanOut = 256

// Notes is one commit of a notes ref, read as a plain tree. Without a commit it is empty.
type Notes struct {
	repo         *git.Repo
	commit, tree git.ID
}

// Read returns this clone's notes as they stand now. Reading the ref may take a
// process, so a caller with several questions asks them all of one Notes.
func Read(repo *git.Repo) (Notes, error) { return load(repo, Ref) }

func load(repo *git.Repo, ref string) (Notes, error) {
	id, err := repo.Ref(ref)
	if err != nil && !errors.Is(err, git.ErrNotFound) {
		return Notes{}, err
	}
	return at(repo, id)
}

func at(repo *git.Repo, id git.ID) (Notes, error) {
	if id == "" {
		return Notes{repo: repo}, nil
	}
	commit, err := repo.Commit(id)
	return Notes{repo, id, commit.Tree}, err
}

// Anchors returns the newest anchor of each user of a Change. Its cost does not depend
// on the number of notes. If one is unreadable, it returns the others with the error.
func (n Notes) Anchors(change string) ([]Anchor, error) {
	dir, err := n.repo.Subtree(n.tree, changeDir(change))
	if err != nil {
		return nil, err
	}
	files, err := n.repo.Tree(dir)
	if err != nil {
		return nil, err
	}
	var anchors []Anchor
	var problem error
	for _, file := range files {
		switch a, err := readAnchor(n.repo, changeDir(change)+"/"+file.Name, file.File); {
		case isUnreadable(err):
			problem = err
		case err != nil:
			return nil, err
		default:
			anchors = append(anchors, a)
		}
	}
	return anchors, problem
}

// anchorAt returns the anchor at a path of the index, and whether a readable one is there.
func (n Notes) anchorAt(path string) (Anchor, bool, error) {
	file, err := n.repo.Lookup(n.tree, path)
	if err != nil {
		return Anchor{}, false, err
	}
	return anchorIn(n.repo, path, file)
}

func anchorIn(repo *git.Repo, path string, file git.File) (Anchor, bool, error) {
	a, err := readAnchor(repo, path, file)
	if isUnreadable(err) {
		return a, false, nil
	}
	return a, err == nil, err
}

func readAnchor(repo *git.Repo, path string, file git.File) (Anchor, error) {
	if !file.IsRegular() {
		return Anchor{}, damaged(path)
	}
	data, err := repo.Blob(file.ID, maxNoteSize)
	if errors.Is(err, git.ErrTooLarge) {
		return Anchor{}, damaged(path)
	}
	if err != nil {
		return Anchor{}, err
	}
	return parseAnchor(path, data)
}

// find returns where a commit's note is, under any fan-out, or else where a new one belongs.
func (n Notes) find(commit git.ID) (string, git.File, error) {
	dir, rest, tree := "", string(commit), n.tree
	for {
		entries, err := n.repo.Tree(tree)
		if err != nil {
			return "", git.File{}, err
		}
		if i := slices.IndexFunc(entries, func(e git.TreeEntry) bool { return e.Name == rest }); i >= 0 {
			return dir + rest, entries[i].File, nil
		}
		i := slices.IndexFunc(entries, func(e git.TreeEntry) bool { return e.Name == rest[:2] && e.IsTree() })
		switch {
		case i >= 0 && len(rest) > 4:
			dir, rest, tree = dir+rest[:2]+"/", rest[2:], entries[i].ID
		case dir == "" || len(entries) >= fanOut:
			return dir + rest[:2] + "/" + rest[2:], git.File{}, nil
		default:
			return dir + rest, git.File{}, nil
		}
	}
}

// annotated returns the commit that a path of the notes tree is a note on, if it is one.
func annotated(path string) (git.ID, bool) {
	return git.ParseID(strings.ReplaceAll(path, "/", ""))
}

func (n Notes) withoutIndex() (git.ID, error) {
	if n.tree == "" {
		return "", nil
	}
	return n.repo.EditTree(n.tree, map[string]git.File{indexDir: {}})
}

// entriesIn returns the entries of a note, and false if it is foreign.
func entriesIn(repo *git.Repo, file git.File) ([]entry, bool, error) {
	if !file.IsRegular() {
		return nil, false, nil
	}
	data, err := repo.Blob(file.ID, maxNoteSize)
	if errors.Is(err, git.ErrTooLarge) {
		return nil, false, nil
	}
	entries, ours := parseNote(data)
	return entries, ours, err
}

// locate is find for any path: one that is not a note stays where it is.
func (n Notes) locate(path string) (string, git.File, error) {
	if commit, ok := annotated(path); ok {
		return n.find(commit)
	}
	file, err := n.repo.Lookup(n.tree, path)
	return path, file, err
}

// changesSince returns what differs from older notes, outside the index. A note
// that git only moved to another fan-out is no change.
func (n Notes) changesSince(old Notes) ([]git.Delta, error) {
	was, err := old.withoutIndex()
	if err != nil {
		return nil, err
	}
	now, err := n.withoutIndex()
	if err != nil {
		return nil, err
	}
	deltas, err := n.repo.Diff(was, now)
	var changes []git.Delta
	seen := map[git.ID]int{}
	for _, d := range deltas {
		commit, isNote := annotated(d.Path)
		switch i, moved := seen[commit]; {
		case isNote && moved && d.New.Exists():
			changes[i].New = d.New
		case isNote && moved:
			changes[i].Old = d.Old
		default:
			seen[commit], changes = len(changes), append(changes, d)
		}
	}
	return slices.DeleteFunc(changes, func(d git.Delta) bool { return d.Old == d.New }), err
}

// subtreeSince returns what differs from other notes below a directory.
func (n Notes) subtreeSince(old Notes, dir string) ([]git.Delta, error) {
	was, err := n.repo.Subtree(old.tree, dir)
	if err != nil {
		return nil, err
	}
	now, err := n.repo.Subtree(n.tree, dir)
	if err != nil {
		return nil, err
	}
	deltas, err := n.repo.Diff(was, now)
	for i := range deltas {
		deltas[i].Path = dir + "/" + deltas[i].Path
	}
	return deltas, err
}

// IsNotes reports whether a commit's tree holds notes, and not a project's files.
func IsNotes(repo *git.Repo, commit git.ID) (bool, error) {
	n, err := at(repo, commit)
	if err != nil {
		return false, err
	}
	entries, err := repo.Tree(n.tree)
	return !slices.ContainsFunc(entries, func(e git.TreeEntry) bool {
		return e.Name != indexDir && strings.Trim(e.Name, "0123456789abcdef") != ""
	}), err
}
