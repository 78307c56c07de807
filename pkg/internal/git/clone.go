package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// Clone is a checkout that is kept, and made to hold one tree after another. It
// borrows its source's objects and never writes to it. No hook runs.
type Clone struct {
	source *Repo
	dir    string
	near   Commit // the trees are stored as their difference from it
	env    environment
}

// Clone makes a clone in dir, or takes over the one that is there. The caller
// must be its only user. Trees cost as much as they differ from the commit near.
func (r *Repo) Clone(near ID, dir string) (*Clone, error) {
	commit, err := r.Commit(near)
	if err != nil {
		return nil, err
	}
	c := &Clone{source: r, dir: dir, near: commit, env: r.cloneEnvironment()}
	gitDir := filepath.Join(dir, ".git")
	// Naming the git directory keeps git from finding another above a damaged clone.
	c.env = c.env.with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+dir)
	if _, err := os.Stat(filepath.Join(gitDir, "index")); errors.Is(err, fs.ErrNotExist) {
		if err := os.RemoveAll(dir); err != nil {
			return nil, err
		}
		return c, r.Checkout(near, dir)
	}
	files, err := r.cloneFiles()
	if err != nil {
		return nil, err
	}
	return c, writeFiles(gitDir, files)
}

// Reset makes the clone hold tree and nothing else, but for untracked files that
// match an ignore pattern in keep. A file that is right already is not rewritten.
func (c *Clone) Reset(tree ID, keep []string) error {
	commit, err := c.commitOf(tree)
	if err != nil {
		return err
	}
	clean := []string{"clean", "-ffdxq"}
	for _, pattern := range keep {
		clean = append(clean, "--exclude="+pattern)
	}
	if err := c.git("reset", "--quiet", "--hard", "--no-recurse-submodules", string(commit)).Run(); err != nil {
		return err
	}
	if err := c.git(clean...).Run(); err != nil {
		return err
	}
	return c.resetSubmodules(tree)
}

func (c *Clone) git(args ...string) *Cmd {
	settings := []string{"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "core.logAllRefUpdates=false"}
	return &Cmd{ctx: c.source.ctx, dir: c.dir, env: c.env, args: append(settings, args...)}
}

// commitOf returns a commit of the clone with that tree. The tree and its blobs
// may exist only in this process, so they are sent over.
func (c *Clone) commitOf(tree ID) (ID, error) {
	deltas, err := c.source.Diff(c.near.Tree, tree)
	if err != nil || len(deltas) == 0 {
		return c.near.ID, err
	}
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "commit refs/tenon/scratch\nmark :1\ncommitter git-tenon <> %d +0000\ndata 0\nfrom %s\n",
		max(c.near.Time.Unix(), 0), c.near.ID)
	// Deletions go first, since a directory may take the place of a file.
	for _, d := range deltas {
		if !d.New.Exists() {
			fmt.Fprintf(&stream, "D %s\n", Quote(d.Path))
		}
	}
	for _, d := range deltas {
		if d.New.Mode == ModeSubmodule {
			fmt.Fprintf(&stream, "M %s %s %s\n", d.New.Mode, d.New.ID, Quote(d.Path))
		} else if d.New.Exists() {
			content, err := c.source.Blob(d.New.ID, math.MaxInt32)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", d.New.Mode, Quote(d.Path), len(content), content)
		}
	}
	stream.WriteString("\nget-mark :1\n")
	line, err := c.git("fast-import", "--quiet", "--force").Stdin(stream.Bytes()).Line()
	return ID(line), err
}

// Quote spells a path as git reads it wherever a line end would cut it short, as in fast-import.
func Quote(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
}

// resetSubmodules checks out again the submodules that are not at the tree's commit.
func (c *Clone) resetSubmodules(tree ID) error {
	submodules, err := c.source.submodules(tree)
	if err != nil {
		return err
	}
	for _, sub := range submodules {
		dir := filepath.Join(c.dir, sub.Path)
		if readLine(filepath.Join(dir, ".git", "HEAD")) == string(sub.New.ID) || !exists(filepath.Join(c.source.Root, sub.Path, ".git")) {
			continue
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		c.source.checkoutSubmodule(sub, c.dir) // the suites that need it will say if this failed
	}
	return nil
}

// NewBlob returns the id of some content, which can then be read through this Repo.
func (r *Repo) NewBlob(content []byte) ID { return r.remember(rawObject{kindBlob, content}) }

// Ignored lists what the working tree holds and git ignores, sorted. A directory
// that is ignored whole is named without its content, and ends in a slash.
func (r *Repo) Ignored() ([]string, error) {
	if r.Root == "" {
		return nil, nil
	}
	out, err := r.Git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").Output()
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 }), err
}
