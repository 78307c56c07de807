package candidate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// dirtyThroughNesting returns the submodules that have uncommitted work in a
// submodule of their own. Git status can be told to disregard submodule.*.ignore
// only at the top level, so each level is asked in turn; few repositories nest.
func dirtyThroughNesting(repo *git.Repo) []string {
	files := newDisk(repo.Root)
	if files.kindOf(".gitmodules") != leaf {
		return nil
	}
	// Git fails below on a submodule that .gitmodules lacks or misstates. That is
	// no obstacle to a commit, and what git status said of it stands.
	settings, _ := quiet(repo, "config", "--file", ".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`).Output()
	var parents []string
	for setting := range strings.SplitSeq(string(settings), "\x00") {
		if _, path, _ := strings.Cut(setting, "\n"); filepath.IsLocal(path) && files.kindOf(path+"/.gitmodules") == leaf {
			parents = append(parents, path)
		}
	}
	if len(parents) == 0 {
		return nil
	}
	const nameIfDirty = `test -z "$(git status --porcelain --ignore-submodules=none)" || printf '\0%s/' "$displaypath"`
	dirty, _ := quiet(repo, "submodule", "--quiet", "foreach", "--recursive", nameIfDirty).Output()
	return slices.DeleteFunc(parents, func(path string) bool { return !strings.Contains(string(dirty), "\x00"+path+"/") })
}
