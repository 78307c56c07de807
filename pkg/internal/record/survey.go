package record

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
)

// surveyor keeps a site in step with the working tree while suites run in it.
// Asking git after each suite would cost the whole tree every time, so between
// the first job and the last it asks only if file times show that an input stirred.
type surveyor struct {
	site    *Site
	suites  []*config.Suite
	outputs config.Globs
	isInput func(*config.Suite, string) bool

	surveyed time.Time    // when git was last asked; zero before the first time
	listing  *listing     // nil until needed
	calm     config.Globs // inputs that were found calm after the last job
}

// listing is the paths of a tree.
type listing struct {
	tree      git.ID
	files     []string
	unclaimed map[string]bool // files that are inputs although no suite's patterns name them
	known     map[string]bool // paths that are no news: the tree's own, and outputs
}

func newSurveyor(site *Site, jobs []Job, o Options) *surveyor {
	s := &surveyor{site: site, outputs: o.Outputs, isInput: o.IsInput}
	for _, job := range jobs {
		s.suites = append(s.suites, job.Suite)
	}
	return s
}

// before takes in what earlier jobs did to the inputs of a suite that is about to start.
func (s *surveyor) before(suite *config.Suite) error {
	if s.site.Snapshot == nil || s.surveyed.IsZero() || slices.Equal(s.calm, patternsOf(suite)) || !s.stirred(suite) {
		return nil
	}
	return s.survey()
}

// after returns the inputs that changed while a task ran.
func (s *surveyor) after(t *task, isLast bool) ([]ledger.Text, error) {
	if s.site.Snapshot == nil {
		return nil, nil
	}
	if isLast || s.surveyed.IsZero() || s.stirred(t.Suite) {
		if err := s.survey(); err != nil {
			return nil, err
		}
	}
	s.calm = patternsOf(t.Suite)
	deltas, err := s.site.Repo.Diff(t.tree, s.site.Tree)
	paths := slices.Concat(s.site.Snapshot.DirtySubmodules, t.swapped)
	for _, d := range deltas {
		paths = append(paths, d.Path)
		t.swapped = slices.DeleteFunc(t.swapped, func(path string) bool { return path == d.Path })
	}
	slices.Sort(paths)
	var changed []ledger.Text
	for _, path := range slices.Compact(paths) {
		if s.isInput(t.Suite, path) && len(changed) < ledger.MaxListed {
			changed = append(changed, ledger.Text(path))
		}
	}
	return changed, err
}

func (s *surveyor) survey() error {
	s.surveyed = time.Now()
	snapshot, err := candidate.Take(s.site.Repo, s.outputs)
	if err != nil {
		return err
	}
	s.site.Tree, s.site.Snapshot = snapshot.Tree, snapshot
	return nil
}

func patternsOf(suite *config.Suite) config.Globs { return slices.Concat(suite.Inputs, suite.Tests) }

// inputs returns the files of the site that may be a suite's inputs.
func (s *surveyor) inputs(suite *config.Suite) ([]string, error) {
	if s.listing == nil || s.listing.tree != s.site.Tree {
		if err := s.list(); err != nil {
			return nil, err
		}
	}
	patterns := patternsOf(suite)
	return slices.DeleteFunc(slices.Clone(s.listing.files), func(file string) bool {
		return !s.listing.unclaimed[file] && !patterns.Match(file)
	}), nil
}

func (s *surveyor) list() error {
	all, err := s.site.Repo.Diff("", s.site.Tree)
	if err != nil {
		return err
	}
	l := &listing{tree: s.site.Tree, unclaimed: map[string]bool{}, known: map[string]bool{".git": true, config.Dir: true}}
	for _, d := range all {
		for name := d.Path; name != "." && !l.known[name]; name = path.Dir(name) {
			l.known[name] = true
		}
		if config.IsOwn(d.Path) {
			continue
		}
		l.files = append(l.files, d.Path)
		if !slices.ContainsFunc(s.suites, func(suite *config.Suite) bool { return suite.Inputs.Match(d.Path) }) && s.isInput(s.suites[0], d.Path) {
			l.unclaimed[d.Path] = true
		}
	}
	s.listing = l
	return nil
}

// stirred reports whether, since the last survey, one of a suite's inputs was
// written or removed, or something new appeared beside one. In doubt it says yes.
func (s *surveyor) stirred(suite *config.Suite) bool {
	files, err := s.inputs(suite)
	if err != nil {
		return true
	}
	since := s.surveyed.Add(-runner.ClockTick)
	dirs := map[string]bool{".": true}
	for _, file := range files {
		stamp, exists := stampOf(s.site.Root, file)
		if !exists || stamp.isDir || stamp.changed.After(since) { // a directory is a submodule, which only git can judge
			return true
		}
		for dir := path.Dir(file); !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	for dir := range dirs {
		if stamp, _ := stampOf(s.site.Root, dir); stamp.changed.After(since) && s.hasNews(dir, since) {
			return true
		}
	}
	return false
}

func (s *surveyor) hasNews(dir string, since time.Time) bool {
	entries, err := os.ReadDir(filepath.Join(s.site.Root, dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if s.listing.known[name] || s.outputs.Match(name) {
			s.listing.known[name] = true
		} else if stamp, _ := stampOf(s.site.Root, name); stamp.changed.After(since) {
			return true
		}
	}
	return err != nil
}

// stamp is what changes whenever a file is written, even with the same bytes.
type stamp struct {
	changed   time.Time
	size      int64
	isDir     bool
	isRegular bool
}

func stampOf(root, name string) (s stamp, exists bool) {
	var stat unix.Stat_t
	if unix.Lstat(filepath.Join(root, name), &stat) != nil {
		return stamp{}, false
	}
	kind := stat.Mode & unix.S_IFMT
	return stamp{time.Unix(stat.Ctim.Unix()), stat.Size, kind == unix.S_IFDIR, kind == unix.S_IFREG}, true
}
