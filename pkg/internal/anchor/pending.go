package anchor

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// keepPending writes a statement where the git directory is read-only, as in an
// agent's sandbox. It lies in the clone's local directory as it will in the notes.
func keepPending(repo *git.Repo, keys []key, s *ledger.Statement) error {
	root, err := repo.StateDir()
	if err != nil {
		return err
	}
	for _, k := range keys {
		dir := filepath.Join(root, string(k))
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return msg.Errorf("cannot write the evidence: %w", err)
		}
		if err := renameio.WriteFile(filepath.Join(dir, fileName(s.Bytes())), s.Bytes(), 0o666, renameio.WithTempDir(root)); err != nil {
			return msg.Errorf("cannot write the evidence: %w", err)
		}
	}
	return nil
}

// readPending returns the runs that wait to be filed, by their paths in the notes.
// The sandbox could have written anything, so whatever else is there is left out.
func readPending(repo *git.Repo) map[string][]byte {
	root := repo.LocalDir()
	if root == "" {
		return nil
	}
	local, pending := os.DirFS(root), map[string][]byte{}
	names, _ := fs.Glob(local, statementsDir+"/??/?/?/*/*.json")
	for _, name := range names {
		info, err := fs.Lstat(local, name)
		if err != nil || !info.Mode().IsRegular() || info.Size() > ledger.MaxStatementSize {
			continue
		}
		data, err := fs.ReadFile(local, name)
		if err != nil || fileName(data) != path.Base(name) {
			continue
		}
		if s, err := ledger.ParseStatement(data); err == nil && s.Run() != nil {
			pending[name] = data
		}
	}
	return pending
}

// filePending moves the runs that wait into the notes.
func filePending(repo *git.Repo) error {
	pending := readPending(repo)
	if len(pending) == 0 {
		return nil
	}
	err := update(repo, func(n Notes) (git.ID, error) {
		var e edits
		for name, data := range pending {
			e.put(name, data)
		}
		return n.extend(&e, "File runs made in a sandbox", "")
	})
	if err != nil {
		return err
	}
	root := repo.LocalDir()
	for name := range pending {
		// What stays is filed again, which changes nothing.
		_ = os.Remove(filepath.Join(root, name))
		_ = os.Remove(filepath.Join(root, path.Dir(name)))
	}
	return nil
}
