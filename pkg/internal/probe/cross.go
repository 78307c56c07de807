package probe

import (
	"context"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// maxLog is how much of a log is searched for the files that a compiler names.
const maxLog = 4 << 20

// crossing is a run of one side's code with the other side's tests.
type crossing struct {
	*trial
	tree    git.ID
	applied versions // the edits of the test side that the tree has
	unbuilt versions // those that do not build with this code
}

// cross runs the code of a tree with some edits to its test side. A test file
// that does not build can keep the others from running, so it is left as the
// tree has it, and the rest run again.
func (l *lab) cross(ctx context.Context, code git.ID, edits versions, in scope) (*crossing, error) {
	c := &crossing{applied: maps.Clone(edits), unbuilt: versions{}}
	for {
		var err error
		c.tree, c.trial, err = l.runEdited(ctx, code, c.applied, in)
		if err != nil {
			return nil, err
		}
		if c.isBuilt() || c.outcome.TimedOut || len(c.applied) == 0 {
			return c, nil
		}
		culprits, hideNothing := c.culprits()
		if len(culprits) == 0 {
			culprits, err = l.findCulprits(ctx, code, c.applied, in)
		}
		if err != nil || len(culprits) == 0 {
			return c, err
		}
		for _, file := range culprits {
			c.unbuilt[file] = c.applied[file]
			delete(c.applied, file)
		}
		if hideNothing || len(c.applied) == 0 {
			return c, nil
		}
	}
}

func (l *lab) runEdited(ctx context.Context, code git.ID, edits versions, in scope) (git.ID, *trial, error) {
	tree, err := l.Repo.EditTree(code, edits)
	if err != nil {
		return "", nil, err
	}
	e := experiment{tree: tree, scope: l.on(tree, in), limit: l.longPatience()}
	t, err := l.main.run(ctx, e)
	if err != nil || !t.outcome.TimedOut {
		return tree, t, err
	}
	// The tests may just be that slow here.
	if _, err := l.control(ctx, l.main, scope{}); err != nil || l.longPatience() == e.limit {
		return tree, t, err
	}
	e.limit = l.longPatience()
	t, err = l.main.run(ctx, e)
	return tree, t, err
}

// onBase returns what a scope's tests do on the base as it is, running them the first time.
func (l *lab) onBase(ctx context.Context, in scope) (*trial, error) {
	if t := l.baseRuns[in.key()]; t != nil {
		return t, nil
	}
	_, t, err := l.runEdited(ctx, l.baseTree, nil, in)
	l.baseRuns[in.key()] = t
	return t, err
}

// culprits returns the edited files that the runner blames, and whether it went
// on to run all the others.
func (c *crossing) culprits() (files []string, hideNothing bool) {
	unbuilt := c.trial.unbuilt()
	var complaints strings.Builder
	for _, failure := range unbuilt {
		if _, isEdited := c.applied[failure.File]; isEdited {
			files = append(files, failure.File)
		}
		complaints.WriteString(failure.Output)
	}
	if len(files) > 0 {
		return files, len(files) == len(unbuilt) && len(c.outcome.Cases) > len(unbuilt)
	}
	if files := namedIn(complaints.String(), c.applied); len(files) > 0 {
		return files, false
	}
	log, err := os.Open(c.outcome.Log)
	if err != nil {
		return nil, false
	}
	defer log.Close()
	text, _ := io.ReadAll(io.LimitReader(log, maxLog)) // what is not found here is found by trying
	return namedIn(string(text), c.applied), false
}

// namedIn returns the files at which a compiler's messages point. They give a
// path from some directory, so a bare name counts only if no whole path does.
func namedIn(messages string, files versions) []string {
	for _, spelling := range []func(string) string{path.Clean, path.Base} {
		named := slices.DeleteFunc(files.paths(), func(file string) bool {
			return !files[file].Exists() || (!strings.Contains(messages, spelling(file)+":") && !strings.Contains(messages, spelling(file)+"("))
		})
		if len(named) > 0 {
			return named
		}
	}
	return nil
}

// findCulprits returns the edits that keep the tests from building, by adding
// them one at a time. It returns none if the tests do not build without them either.
func (l *lab) findCulprits(ctx context.Context, code git.ID, edits versions, in scope) ([]string, error) {
	_, unedited, err := l.runEdited(ctx, code, nil, in)
	if err != nil || !unedited.isBuilt() {
		return nil, err
	}
	var culprits []string
	kept := versions{}
	for _, file := range edits.paths() {
		kept[file] = edits[file]
		_, t, err := l.runEdited(ctx, code, kept, in)
		if err != nil {
			return nil, err
		}
		if !t.isBuilt() {
			culprits = append(culprits, file)
			delete(kept, file)
		}
	}
	return culprits, nil
}

// isSilent reports whether a crossing showed nothing, for a cause that no edited file explains.
func (c *crossing) isSilent() bool {
	return len(c.failed()) == 0 && (c.outcome.TimedOut || (!c.isBuilt() && len(c.unbuilt) == 0))
}

// fileOf returns the file that the report gives for a case, or "".
func (t *trial) fileOf(id string) string {
	i := slices.IndexFunc(t.outcome.Cases, func(c result.Case) bool { return c.File != "" && c.ID() == id })
	if i < 0 {
		return ""
	}
	return t.outcome.Cases[i].File
}

// running returns the ids of a list's cases that are not skipped.
func running(list result.CaseList) []string {
	var ids []string
	for _, c := range list {
		if !c.Skipped {
			ids = append(ids, c.ID)
		}
	}
	return slices.Compact(ids)
}
