package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// IndexTree returns the tree that a commit would have now. It writes nothing:
// the tree can be read through this Repo, but not by a git command.
func (r *Repo) IndexTree() (ID, error) {
	if r.Root == "" {
		return "", msg.Errorf("a bare repository has no index")
	}
	return r.reader().indexTree()
}

func unmergedPath(path string) error {
	return msg.Hint(msg.Errorf("%s has an unresolved merge conflict", msg.Clean(path)), "resolve the conflicts, then stage the files with git add")
}

const (
	pathsPerCommand = 500 // well within any system's limit on arguments
	indexLockWait   = 10 * time.Second
)

// Stage makes the index match the working tree at each file or directory,
// whatever the ignore rules and a sparse checkout say.
func (r *Repo) Stage(paths ...string) error {
	// Paths go as arguments: on standard input, our death would leave git an
	// empty list, which means everything.
	for chunk := range slices.Chunk(paths, pathsPerCommand) {
		if err := r.stageWhenUnlocked(chunk); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) stageWhenUnlocked(paths []string) error {
	lock := filepath.Base(r.indexFile()) + ".lock"
	deadline := time.Now().Add(indexLockWait)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := r.stage(paths)
		// Git has no exit code for a held lock, but names the file in any language.
		if exit, ok := errors.AsType[*ExitError](err); !ok || !strings.Contains(exit.Stderr, lock) {
			return err
		}
		held := exists(r.indexFile() + ".lock")
		if time.Now().After(deadline) {
			if held {
				err = msg.Hint(msg.Errorf("the index is locked by another git process"),
					"if none is running, remove %s", msg.ShellWord(msg.Clean(r.indexFile()+".lock")))
			}
			return err
		}
		if !held { // it was just released, or the failure is not about waiting
			deadline = deadline.Add(-indexLockWait / 8)
		}
		time.Sleep(pause)
	}
}

func (r *Repo) stage(paths []string) error {
	known, err := r.presentOrTracked(paths)
	if err != nil || len(known) == 0 {
		return err
	}
	add := r.Git(append([]string{"--literal-pathspecs", "add", "--force", "--all", "--sparse", "--"}, known...)...)
	add.detached = true // so that it always finishes, and removes its lock
	return add.Run()
}

// presentOrTracked drops the paths that git add would refuse as matching nothing.
func (r *Repo) presentOrTracked(paths []string) (known []string, err error) {
	var absent []string
	for _, path := range paths {
		if _, err := os.Lstat(filepath.Join(r.Root, path)); err == nil {
			known = append(known, path)
		} else {
			absent = append(absent, strings.TrimSuffix(path, "/"))
		}
	}
	if len(absent) == 0 {
		return known, nil
	}
	out, err := r.Git(append([]string{"--literal-pathspecs", "ls-files", "-z", "--"}, absent...)...).Output()
	tracked := "\x00" + string(out)
	for _, path := range absent {
		if strings.Contains(tracked, "\x00"+path+"\x00") || strings.Contains(tracked, "\x00"+path+"/") {
			known = append(known, path)
		}
	}
	return known, err
}
