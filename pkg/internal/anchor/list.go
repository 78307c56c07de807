package anchor

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// Note is the note on one commit.
type Note struct {
	Commit git.ID
	Chains []Anchor // none for a foreign note
	path   string
}

// List returns every note, by commit id.
func List(repo *git.Repo) ([]Note, error) {
	n, err := Read(repo)
	if err != nil {
		return nil, err
	}
	return n.list()
}

func (n Notes) list() ([]Note, error) {
	files, err := n.changesSince(Notes{})
	if err != nil {
		return nil, err
	}
	var all []Note
	for _, file := range files {
		commit, ok := annotated(file.Path)
		if !ok {
			continue
		}
		entries, _, err := entriesIn(n.repo, file.New)
		if err != nil {
			return nil, err
		}
		note := Note{Commit: commit, path: file.Path}
		for _, e := range entries {
			note.Chains = append(note.Chains, e.on(commit))
		}
		all = append(all, note)
	}
	slices.SortFunc(all, func(a, b Note) int { return strings.Compare(string(a.Commit), string(b.Commit)) })
	return all, nil
}

// Show returns a commit's note as it is stored, or nil.
func Show(repo *git.Repo, commit git.ID) ([]byte, error) {
	n, err := Read(repo)
	if err != nil {
		return nil, err
	}
	_, file, err := n.find(commit)
	if err != nil || !file.Exists() {
		return nil, err
	}
	return repo.Blob(file.ID, maxNoteSize)
}
