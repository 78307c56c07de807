package candidate

import (
	"bytes"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// hiddenPaths are those that git status never looks at.
type hiddenPaths struct {
	unchecked []string // assumed unchanged, or marked skip-worktree yet on disk
	skipped   []string // marked skip-worktree, and not on disk
}

func readHidden(repo *git.Repo) (hiddenPaths, error) {
	out, err := quiet(repo, "ls-files", "-v", "-z", "--sparse").Output()
	var hidden hiddenPaths
	files := newDisk(repo.Root)
	for record := range bytes.SplitSeq(out, []byte{0}) {
		if len(record) < len("H x") {
			continue
		}
		// S is skip-worktree, and any tag in lower case is assume-unchanged.
		switch tag, path := record[0], record[2:]; {
		case (tag == 'S' || tag == 's') && (path[len(path)-1] == '/' || files.kindOf(string(path)) == absent):
			hidden.skipped = append(hidden.skipped, string(path))
		case tag == 'S' || tag >= 'a':
			hidden.unchecked = append(hidden.unchecked, string(path))
		}
	}
	return hidden, err
}

// mostAbsent is enough for a message; a sparse checkout may leave out millions.
const mostAbsent = 20

// Absent returns the first few inputs that the candidate has and the disk lacks,
// as in a sparse checkout. A suite that ran without them would prove nothing.
func (s *Snapshot) Absent(isInput func(path string) bool) []string {
	var found []string
	var visit func(path string, file git.File)
	visit = func(path string, file git.File) {
		if len(found) == mostAbsent || !file.Exists() {
			return
		}
		if !file.IsTree() {
			if !config.IsOwn(path) && isInput(path) {
				found = append(found, path)
			}
			return
		}
		if path == config.ChangesDir {
			return
		}
		entries, err := s.repo.Tree(file.ID)
		if err != nil { // what cannot be read may hold inputs
			found = append(found, path+"/")
		}
		for _, entry := range entries {
			visit(path+"/"+entry.Name, entry.File)
		}
	}
	for _, path := range s.skipped {
		dir, isDir := strings.CutSuffix(path, "/")
		if !isDir {
			visit(path, git.File{Mode: git.ModeFile})
		} else if file, err := s.repo.Lookup(s.Tree, dir); err == nil {
			visit(dir, file)
		} else if len(found) < mostAbsent {
			found = append(found, path)
		}
	}
	return found
}
