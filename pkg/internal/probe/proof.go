package probe

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// prove shows that the tests pass in the scratch checkout, and that it is the
// checkout's code which they load. Without that, no pass there means anything.
func (l *lab) prove(ctx context.Context) error {
	if l.proved {
		return nil
	}
	if _, _, err := l.nearestThatPasses(ctx); err != nil {
		return err
	}
	files := pathsOf(l.change.present())
	// A broken manifest stops a runner even if the code comes from elsewhere.
	if programs := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isProgram(file) }); len(programs) > 0 {
		files = programs
	}
	err := l.checkLoaded(ctx, files)
	l.proved = err == nil
	return err
}

// checkLoaded records the reach of some changed files if the tests load none of
// them, and returns a doubt if they load them from somewhere else.
func (l *lab) checkLoaded(ctx context.Context, files []string) error {
	if len(files) == 0 {
		return nil
	}
	noticed, err := l.noticesBreaking(ctx, files)
	if noticed || err != nil {
		return err
	}
	if i := slices.IndexFunc(files, l.wasExecuted); i >= 0 {
		return &doubt{ledger.Doubt{Cause: ledger.DoubtLeak, Path: ledger.Text(files[i])}}
	}
	for _, file := range files {
		if l.reach[file] == reachUnknown {
			if err := l.explainUnloaded(ctx, file, files); err != nil {
				return err
			}
		}
	}
	return nil
}

// reach says why no test loads a changed file.
type reach int

const (
	reachUnknown reach = iota
	reachUnused        // the tests load the code around it
	reachForeign       // the suite has nothing to do with that code
)

// explainUnloaded finds out why the tests did not load one of some files, by
// breaking all the code of its language in its project.
func (l *lab) explainUnloaded(ctx context.Context, file string, unloaded []string) error {
	peers, isExpected, err := l.peersOf(file)
	if err != nil {
		return err
	}
	noticed := false
	if len(without(peers, unloaded)) > 0 {
		noticed, err = l.noticesBreaking(ctx, peers)
		if err != nil {
			return err
		}
	}
	// A project that is new as a whole may have no tests yet.
	isNew := len(without(peers, l.change.addedCode())) == 0
	why := reachForeign
	switch {
	case noticed || (isExpected && isNew):
		why = reachUnused
	case isExpected:
		return &doubt{ledger.Doubt{Cause: ledger.DoubtLeak, Path: ledger.Text(file)}}
	}
	for _, settled := range append(common(unloaded, peers), file) {
		l.reach[settled] = why
	}
	return nil
}

// noticesBreaking reports whether the suite fails with some files broken outright.
func (l *lab) noticesBreaking(ctx context.Context, files []string) (bool, error) {
	edits := map[string][]byte{}
	for _, file := range files {
		text, _ := l.Repo.ReadFile(l.Head, file, maxSource) // it is replaced if it cannot be read
		edits[file] = source.Broken(text)
	}
	in, control, err := l.nearestThatPasses(ctx)
	if err != nil {
		return false, err
	}
	noticed, err := l.failsIn(ctx, in, edits)
	if noticed || err != nil || in.isWhole() || l.ranEverything(control) {
		return noticed, err
	}
	return l.failsIn(ctx, scope{}, edits)
}

func (l *lab) failsIn(ctx context.Context, in scope, edits map[string][]byte) (bool, error) {
	broken := experiment{tree: l.Head, edits: edits, scope: in, hasty: true, limit: l.longPatience()}
	for {
		t, err := l.main.run(ctx, broken)
		if err != nil {
			return false, err
		}
		failed := l.reliable(t.failed())
		if t.isComplete() && len(failed) == 0 && t.outcome.ExitCode == 0 {
			return false, nil
		}
		control, err := l.control(ctx, l.main, in)
		if err != nil {
			return false, err
		}
		vanished := without(l.reliable(control.passed()), t.passed())
		if !t.isComplete() || len(failed) == 0 {
			return !t.isComplete() || len(vanished) > 0, nil
		}
		// A flaky case must not vouch for the checkout.
		again, err := l.main.run(ctx, broken)
		if err != nil {
			return false, err
		}
		if len(common(failed, again.failed())) > 0 {
			return true, nil
		}
		l.distrust(failed...)
	}
}

func (l *lab) wasExecuted(file string) bool {
	coverage := l.coverageOf(file)
	return coverage != nil && coverage.Covered != ""
}

func (l *lab) coverageOf(file string) *ledger.FileCoverage {
	if l.Run.Coverage == nil {
		return nil
	}
	i := slices.IndexFunc(l.Run.Coverage.Files, func(f ledger.FileCoverage) bool { return string(f.Path) == file })
	if i < 0 {
		return nil
	}
	return &l.Run.Coverage.Files[i]
}

// peersOf returns the code of a file's language in its project, the file too,
// and whether the suite is expected to load some of it: it has tests in that
// language, and the project is not another suite's.
func (l *lab) peersOf(file string) (peers []string, isExpected bool, err error) {
	all, err := l.files()
	if err != nil || !isProgram(file) {
		return nil, false, err
	}
	project, language := projectOf(file, all), source.LanguageOf(file)
	var hasTests, hasTestsThere, othersHave bool
	for _, other := range all {
		isThere := strings.HasPrefix(other, project)
		switch {
		case source.LanguageOf(other) != language:
		case l.Suite.Tests.Match(other):
			hasTests, hasTestsThere = true, hasTestsThere || isThere
		case l.Catalog.IsTestSide(other):
			othersHave = othersHave || (isThere && l.Catalog.IsTest(other))
		case isThere && isProgram(other):
			peers = append(peers, other)
		}
	}
	// A service runs the working tree's code, in any language. A shard need not reach every project.
	isExpected = hasTestsThere || (hasTests && !othersHave) || len(l.Suite.Services) > 0
	return peers, isExpected && (l.Run.Shard.Total == 0 || project == ""), nil
}

// projectOf returns the nearest directory above a file that has a manifest, with its slash.
func projectOf(file string, all []string) string {
	project := ""
	for _, other := range all {
		dir, _ := path.Split(other)
		if len(dir) > len(project) && strings.HasPrefix(file, dir) && isManifest(other) {
			project = dir
		}
	}
	return project
}

// isManifest reports whether a file declares a project.
func isManifest(file string) bool {
	return slices.Contains([]string{"package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml", "composer.json", "Gemfile"}, path.Base(file))
}

// isProgram reports whether a file is source that tests are expected to reach,
// which a script for building or an example is not.
func isProgram(file string) bool { return result.Language(file) != "" }

func pathsOf(files []source.File) []string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}
