package app

import (
	"cmp"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// maxSamples is how many samples of one benchmark an entry keeps.
const maxSamples = 20

// site is a directory that holds a tree, in which suites run.
type site struct {
	root     string
	tree     git.ID
	snapshot *candidate.Snapshot // nil in a throw-away checkout, which nothing else edits
}

// refusal says why a suite cannot be run truthfully here.
func (at *site) refusal(s *state, suite *config.Suite) error {
	if at.snapshot == nil {
		return nil
	}
	isInput := func(path string) bool { return s.IsInput(suite, path) }
	if absent := at.snapshot.Absent(isInput); len(absent) > 0 {
		return msg.Hint(msg.Errorf("suite %s is refused: the sparse checkout leaves out its inputs (%s)", suite.Name, msg.List(absent, 3)),
			"widen the checkout with `git sparse-checkout add`, or narrow the suite's `inputs`")
	}
	if i := slices.IndexFunc(at.snapshot.DirtySubmodules, isInput); i >= 0 {
		return msg.Hint(msg.Errorf("suite %s is refused: submodule %s has uncommitted work", suite.Name, at.snapshot.DirtySubmodules[i]),
			"commit or discard that work in the submodule")
	}
	return nil
}

// execute runs suites in turn. With an error it still returns the runs that finished.
func (w *workspace) execute(s *state, at *site, suites []*config.Suite) ([]*verify.Replay, error) {
	ctx, stop := signal.NotifyContext(w.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var done []*verify.Replay
	var refused error
	for _, suite := range suites {
		if err := at.refusal(s, suite); err != nil {
			if refused != nil {
				w.note("%v", err)
			}
			refused = cmp.Or(refused, err)
			continue
		}
		outcome, err := runner.Run(ctx, suite, runner.Options{
			Root: at.root, LogDir: filepath.Join(w.repo.GitDir, "tenon", "logs"),
			Progress: w.Stderr, Live: isTerminal(w.Stderr) && os.Getenv("TERM") != "dumb",
			Tracked: func(path string) bool {
				file, err := w.repo.Lookup(at.tree, path)
				return err != nil || file.Exists()
			},
		})
		if ctx.Err() != nil {
			err = msg.Errorf("interrupted: suite %s did not finish, and is not recorded", suite.Name)
		}
		if err != nil {
			return done, err
		}
		replay, err := w.describe(s, at, suite, outcome)
		if err != nil {
			return done, err
		}
		if done = append(done, replay); !replay.Run.Clean() && len(replay.Run.Changed) == 0 {
			outcome.PrintFailures(w.Stderr)
		}
	}
	return done, refused
}

// describe turns an outcome into the facts that an entry stores, and moves the
// site on to the tree that the suite left behind.
func (w *workspace) describe(s *state, at *site, suite *config.Suite, o *runner.Outcome) (*verify.Replay, error) {
	replay := &verify.Replay{Run: ledger.SuiteRun{
		Name: suite.Name, Definition: suite.Digest(), ExitCode: o.ExitCode, TimedOut: o.TimedOut,
		Totals: result.Count(o.Cases), Report: o.ReportDigest, Profile: ledger.Text(runner.Profile()),
		Started: o.Started.UTC().Truncate(time.Millisecond), DurationMS: o.Duration.Milliseconds(),
	}}
	run := &replay.Run
	if o.Problem == nil {
		replay.Cases = result.NewCaseList(o.Cases, suite.Volatile)
		run.Cases = replay.Cases.Digest()
	}
	run.Failed, run.Flaky = caseIDs(o.Cases, result.Failed), caseIDs(o.Cases, result.Flaky)
	run.Truncated = len(run.Failed) < run.Totals.Failed || len(run.Flaky) < run.Totals.Flaky
	for i, problem := range []*runner.Problem{o.Problem, o.CoverageProblem, o.BenchmarkProblem} {
		if problem != nil {
			of := []string{ledger.OfReport, ledger.OfCoverage, ledger.OfBenchmark}[i]
			run.Problems = append(run.Problems, ledger.Problem{Of: of, Missing: problem.Missing, Path: ledger.Text(problem.Path)})
			if !problem.Missing && problem.Err != nil {
				w.note("%v", problem.Err)
			}
		}
	}
	for _, benchmark := range o.Benchmarks {
		run.Benchmarks = append(run.Benchmarks, ledger.Benchmark{Name: ledger.Text(benchmark.Name), Samples: result.Thin(benchmark.Samples, maxSamples)})
	}
	deltas, err := w.describeTree(&replay.Tested, s.baseCommit(), at.tree)
	if err != nil {
		return nil, err
	}
	if o.Coverage != nil {
		run.Coverage = w.describeCoverage(at, suite, o.Coverage, deltas)
	}
	run.Changed, err = w.resurvey(s, at, suite)
	return replay, err
}

func caseIDs(cases []result.Case, status result.Status) []string {
	var ids []string
	for _, c := range cases {
		if c.Status == status {
			ids = append(ids, c.ID())
		}
	}
	slices.Sort(ids)
	return ids[:min(len(ids), ledger.MaxListed)]
}

// describeTree tells a tree as its difference from a commit.
func (w *workspace) describeTree(tested *ledger.Tested, base, tree git.ID) ([]git.Delta, error) {
	commit, err := w.repo.Commit(base)
	if err != nil {
		return nil, err
	}
	deltas, err := w.repo.Diff(commit.Tree, tree)
	if err != nil {
		return nil, err
	}
	deltas = slices.DeleteFunc(deltas, func(d git.Delta) bool { return config.IsOwn(d.Path) })
	*tested = ledger.Tested{Base: base, Files: []ledger.TestedFile{}, Truncated: len(deltas) > ledger.MaxListed}
	for _, d := range deltas[:min(len(deltas), ledger.MaxListed)] {
		tested.Files = append(tested.Files, ledger.TestedFile{Path: ledger.Text(d.Path), Version: ledger.VersionOf(d.New)})
	}
	tested.Candidate, err = candidate.ID(w.repo, tree)
	return deltas, err
}

// describeCoverage keeps the totals, and the lines of just the files that changed.
func (w *workspace) describeCoverage(at *site, suite *config.Suite, report *result.Coverage, deltas []git.Delta) *ledger.Coverage {
	files := report.InRepository(result.Tree{
		Root: at.root, Dir: suite.Dir,
		Exists: func(path string) bool {
			file, _ := w.repo.Lookup(at.tree, path)
			return file.IsRegular()
		},
		Read: func(path string) []byte {
			data, _ := w.repo.ReadFile(at.tree, path, config.MaxSize)
			return data
		},
		All: func() (paths []string) {
			all, _ := w.repo.Diff("", at.tree)
			for _, d := range all {
				paths = append(paths, d.Path)
			}
			return paths
		},
	})
	coverage := &ledger.Coverage{Covered: report.Covered, Total: report.Total, Languages: append([]string{}, report.Languages()...)}
	for _, d := range deltas {
		lines, ok := files[d.Path]
		switch {
		case !ok:
		case len(coverage.Files) == ledger.MaxListed:
			coverage.Truncated = true
		default:
			coverage.Files = append(coverage.Files, ledger.FileCoverage{
				Path: ledger.Text(d.Path), Blob: d.New.ID,
				Covered: ledger.RangesOf(lines.Covered), Uncovered: ledger.RangesOf(lines.Uncovered),
			})
		}
	}
	return coverage
}

// resurvey looks at the site again, and returns the suite's inputs that changed while it ran.
func (w *workspace) resurvey(s *state, at *site, suite *config.Suite) (changed []ledger.Text, err error) {
	if at.snapshot == nil {
		return nil, nil
	}
	after, err := candidate.Take(w.repo, s.Catalog.Outputs())
	if err != nil {
		return nil, err
	}
	deltas, err := w.repo.Diff(at.tree, after.Tree)
	paths := slices.Clone(after.DirtySubmodules)
	for _, d := range deltas {
		paths = append(paths, d.Path)
	}
	for _, path := range paths {
		if s.IsInput(suite, path) && len(changed) < ledger.MaxListed {
			changed = append(changed, ledger.Text(path))
		}
	}
	at.tree, at.snapshot = after.Tree, after
	return changed, err
}
