package branch

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// declaredOutputs returns the outputs that the working tree's catalog declares. If that
// file is at fault there are none, and the judge says what is wrong with it.
func declaredOutputs(repo *git.Repo) config.Globs {
	data, err := ReadFile(repo, config.CatalogPath)
	if err != nil {
		return nil
	}
	catalog, err := config.ParseCatalog(data)
	if err != nil {
		return nil
	}
	return catalog.Outputs()
}

// ReadFile reads a configuration file of the working tree. One that a sparse
// checkout leaves out comes from the index.
func ReadFile(repo *git.Repo, name string) ([]byte, error) {
	data, err := readBounded(filepath.Join(repo.Root, name))
	if errors.Is(err, fs.ErrNotExist) && repo.ConfigBool("core.sparseCheckout") {
		// A line is "S MODE ID STAGE\tPATH" for a file that is left out.
		line, _ := repo.Git("--literal-pathspecs", "ls-files", "-t", "--stage", "--", name).Line()
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] == "S" {
			return repo.Blob(git.ID(fields[2]), config.MaxSize)
		}
	}
	return data, err
}

// readBounded reads no more of a file than it takes to see that it is too large.
func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, config.MaxSize+1))
}
