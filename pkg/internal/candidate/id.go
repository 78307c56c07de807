package candidate

import (
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// ID returns the candidate id of a tree: its id without git tenon's own files,
// so that recording evidence does not change what the evidence is about.
func ID(repo *git.Repo, tree git.ID) (git.ID, error) {
	edits := map[string]git.File{}
	if err := dropOwn(repo, tree, config.Dir, edits); err != nil {
		return "", err
	}
	return repo.EditTree(tree, edits)
}

// dropOwn adds a deletion for each own file at or beneath path.
func dropOwn(repo *git.Repo, root git.ID, path string, edits map[string]git.File) error {
	dir, err := repo.Lookup(root, path)
	if err != nil || !dir.IsTree() {
		return err
	}
	entries, err := repo.Tree(dir.ID)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		switch child := path + "/" + entry.Name; {
		case !entry.IsTree():
			if config.IsOwn(child) {
				edits[child] = git.File{}
			}
		case child == config.ChangesDir: // whole, since it grows with the history
			edits[child] = git.File{}
		case path == config.Dir || config.IsOwn(child+"/profile.json"): // none lies deeper than a baseline
			if err := dropOwn(repo, root, child, edits); err != nil {
				return err
			}
		}
	}
	return nil
}
