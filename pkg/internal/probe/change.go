package probe

import (
	"errors"
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// maxSource is the size past which a file is taken for data, and not read.
const maxSource = 1 << 20

// change is a diff parted into its test side and its code.
type change struct {
	tests []git.Delta
	// code holds the files that behave differently, so no documents, and nothing
	// in which only comments or layout changed.
	code        []source.File
	changesCode bool // true also for what is not in code: a deletion, a large file, a submodule
	mixed       []ledger.Text
}

func readChange(s *subject) (*change, error) {
	c := &change{}
	for _, d := range s.Deltas {
		if s.Catalog.IsTestSide(d.Path) {
			c.tests = append(c.tests, d)
			continue
		}
		before, beforeErr := content(s.Repo, d.Old)
		after, afterErr := content(s.Repo, d.New)
		err := errors.Join(beforeErr, afterErr)
		if errors.Is(err, git.ErrTooLarge) || d.New.Mode == git.ModeSubmodule || d.New.Mode == git.ModeSymlink {
			c.changesCode = true
			continue
		}
		if err != nil {
			return nil, err
		}
		if !source.ChangesCode(d.Path, before, after) {
			continue
		}
		c.changesCode = true
		if restored := withBaseSettings(d.Path, before, after); restored != nil {
			c.tests = append(c.tests, git.Delta{Path: d.Path, Old: git.File{Mode: d.New.Mode, ID: s.Repo.NewBlob(restored)}, New: d.New})
		}
		c.code = append(c.code, source.File{Path: d.Path, Before: before, After: after})
		if source.HasInlineTests(d.Path, before) || source.HasInlineTests(d.Path, after) {
			c.mixed = append(c.mixed, ledger.Text(d.Path))
		}
	}
	return c, nil
}

// content is nil for anything but a regular file.
func content(repo *git.Repo, file git.File) ([]byte, error) {
	if !file.IsRegular() {
		return nil, nil
	}
	return repo.Blob(file.ID, maxSource)
}

// versions maps paths to what a tree is to hold there. The zero File takes one away.
type versions map[string]git.File

func (v versions) paths() []string { return slices.Sorted(maps.Keys(v)) }

// baseTests returns the edits that give head the base's test side.
func (c *change) baseTests() versions {
	edits := versions{}
	for _, d := range c.tests {
		edits[d.Path] = d.Old
	}
	return edits
}

// headTests returns the edits that give the base head's test side.
func (c *change) headTests() versions {
	edits := versions{}
	for _, d := range c.tests {
		edits[d.Path] = d.New
	}
	return edits
}

// addedCode returns the paths of the files of code that the base lacks.
func (c *change) addedCode() []string {
	return pathsOf(slices.DeleteFunc(slices.Clone(c.code), func(f source.File) bool { return len(f.Before) > 0 }))
}

// present returns the changed files of code that head still has.
func (c *change) present() []source.File {
	return slices.DeleteFunc(slices.Clone(c.code), func(f source.File) bool { return len(f.After) == 0 })
}
