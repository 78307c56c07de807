package git

import (
	"bytes"
	"compress/zlib"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// newScratch makes a temporary directory with the given files, and with an
// object directory that borrows the repository's objects and takes git's new ones.
func (r *Repo) newScratch(files map[string]string) (string, error) {
	dir, err := os.MkdirTemp("", "git-tenon-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err == nil {
		files["objects/info/alternates"] = r.asAlternate()
		if err = writeFiles(dir, files); err != nil {
			_ = os.RemoveAll(dir)
		}
	}
	if err != nil {
		return "", msg.Errorf("cannot make a temporary directory: %w", err)
	}
	return dir, nil
}

// asAlternate is the line by which another object directory borrows this one's objects.
func (r *Repo) asAlternate() string {
	dir := r.objectDir
	if strings.Contains(dir, "\n") {
		dir = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(dir) + `"`
	}
	return dir + "\n"
}

// shallowList is the shallow file for a repository that borrows this one's objects.
func (r *Repo) shallowList() string { return readLine(r.shallowFile()) + "\n" }

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// rememberScratch keeps the loose objects that git wrote, so that they outlive dir.
func (r *Repo) rememberScratch(dir string) error {
	objects := os.DirFS(filepath.Join(dir, "objects"))
	names, err := fs.Glob(objects, "??/*")
	if err != nil {
		return err
	}
	for _, name := range names {
		compressed, err := fs.ReadFile(objects, name)
		if err != nil {
			return err
		}
		stream, err := zlib.NewReader(bytes.NewReader(compressed))
		if err != nil {
			return err
		}
		o, ok := parseLoose(stream)
		if !ok {
			return corruptObject(ID(strings.ReplaceAll(name, "/", "")))
		}
		r.remember(o)
	}
	return nil
}
