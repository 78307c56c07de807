package app

import (
	"context"
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// Baseline makes the fresh benchmark samples of some suites, or of all, the
// measure for this machine profile. Suites with no such run are run first.
func (e *Env) Baseline(ctx context.Context, names []string) error {
	return e.within(ctx, func(w *workspace) error {
		files, err := w.freshBaselines(names)
		if err != nil {
			return err
		}
		if err := w.clone.Store.Write(files); err != nil {
			return err
		}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			w.say("staged %s; it is a protected file, so a reviewer approves it", path)
		}
		return nil
	})
}

func (w *workspace) freshBaselines(names []string) (map[string][]byte, error) {
	files, missing, err := w.baselines(names)
	if err != nil || len(missing) == 0 {
		return files, err
	}
	w.clone.Unlock()
	if err := w.run(RunOptions{Suites: missing, Force: true}); err != nil {
		return nil, err
	}
	files, missing, err = w.baselines(names)
	if len(missing) > 0 {
		return nil, msg.Errorf("suite %s has no fresh benchmark samples from this machine", missing[0])
	}
	return files, err
}

// baselines returns the files that fresh runs give, and the suites that lack one.
func (w *workspace) baselines(names []string) (files map[string][]byte, missing []string, err error) {
	s, err := w.clone.SurveyToWrite(names...)
	if err != nil && (s == nil || !onlyBaselinesInvalid(s)) {
		return nil, nil, err
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(s.Evidence.Catalog.Names(), func(name string) bool { return s.Evidence.Catalog.Suite(name).Benchmark == nil })
	}
	if len(names) == 0 {
		return nil, nil, msg.Hint(msg.Errorf("no suite has benchmarks"), "give one a `benchmark` in .tenon/catalog.toml")
	}
	suites, err := s.Chosen(names)
	if err != nil {
		return nil, nil, err
	}
	files, profile := map[string][]byte{}, runner.Profile()
	for _, suite := range suites {
		if suite.Benchmark == nil {
			return nil, nil, msg.Hint(msg.Errorf("suite %s has no benchmarks", suite.Name), "give it a `benchmark` in .tenon/catalog.toml")
		}
		run := s.Evidence.Fresh(suite.Name)
		// A run that failed may have stopped short, or have timed the wrong work.
		passed := run != nil && (run.Clean() || s.Verdict.Suite(suite.Name).State == finding.SuitePassed)
		if !passed || string(run.Profile) != profile || len(run.Benchmarks)+len(run.Metrics) == 0 {
			missing = append(missing, suite.Name)
			continue
		}
		path := config.BaselinePath(suite.Name, profile)
		files[path] = verify.BaselineFrom(run).Bytes()
		if len(files[path]) > config.MaxSize {
			return nil, nil, msg.Hint(msg.Errorf("%s would be larger than the limit of 4 MiB", path), "split the benchmarks among several suites")
		}
	}
	return files, missing, nil
}

// onlyBaselinesInvalid reports whether all that stands in the way is what a new
// baseline replaces, such as one with a merge conflict in it.
func onlyBaselinesInvalid(s *branch.State) bool {
	return !slices.ContainsFunc(s.Verdict.Needing(finding.SetUp),
		func(f finding.Finding) bool { return !config.IsBaseline(f.Path) })
}
