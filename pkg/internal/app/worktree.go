package app

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// outputs returns the outputs that the working tree's catalog declares. If that
// file is at fault there are none, and the judge says what is wrong with it.
func (w *workspace) outputs() config.Globs {
	data, err := w.readFile(config.CatalogPath)
	if err != nil {
		return nil
	}
	catalog, err := config.ParseCatalog(data)
	if err != nil {
		return nil
	}
	return catalog.Outputs()
}

// readFile reads a configuration file of the working tree. One that a sparse
// checkout leaves out comes from the index.
func (w *workspace) readFile(name string) ([]byte, error) {
	data, err := readConfigFile(filepath.Join(w.repo.Root, name))
	if errors.Is(err, fs.ErrNotExist) && w.repo.ConfigBool("core.sparseCheckout") {
		// A line is "S MODE ID STAGE\tPATH" for a file that is left out.
		line, _ := w.repo.Git("--literal-pathspecs", "ls-files", "-t", "--stage", "--", name).Line()
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] == "S" {
			return w.repo.Blob(git.ID(fields[2]), config.MaxSize)
		}
	}
	return data, err
}

// readConfigFile reads no more of a file than it takes to see that it is too large.
func readConfigFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, config.MaxSize+1))
}

// rootRelative turns a path that the user typed into the repository's form.
func (w *workspace) rootRelative(typed string) (string, error) {
	name := path.Join(w.repo.Prefix, typed)
	if filepath.IsAbs(typed) {
		name, _ = filepath.Rel(w.repo.Root, typed)
	}
	if !filepath.IsLocal(name) || name == "." {
		return "", msg.Errorf("%s is not a file in the repository", typed)
	}
	return name, nil
}

// shorten returns a path relative to root if it lies beneath it.
func shorten(root, path string) string {
	if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
