package record

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
)

const (
	// maxSamples is how many samples of one benchmark an entry keeps.
	maxSamples = 20
	// The most bytes that a run keeps of the changed files' lines, and a shard of all files'.
	maxChangedCoverage = 2 << 20
	maxShardCoverage   = 16 << 20
)

// description is a tree as a run tells it.
type description struct {
	tree   git.ID
	tested ledger.Tested
	deltas []git.Delta
}

// describeSite brings b.tested up to date with the site.
func (b *batch) describeSite() error {
	if b.tested != nil && b.tested.tree == b.site.Tree {
		return nil
	}
	tested, deltas, err := Describe(b.site.Repo, b.Base, b.site.Tree)
	if err == nil {
		b.tested = &description{b.site.Tree, tested, deltas}
	}
	return err
}

// describe turns a task's outcome into facts. It tells the causes of problems.
func (b *batch) describe(t *task, tell io.Writer) (*ledger.Facts, error) {
	facts := describeOutcome(t.Job, t.outcome, tell)
	facts.Tested = t.tested
	run := &facts.Run
	run.Deal, run.Unwatched = t.share.deal, b.Reports != nil
	if t.outcome.Coverage != nil {
		b.addCoverage(run, t, tell)
	}
	if (t.Suite.Shards > 1 || !t.Shard.IsZero()) && !t.Suite.SplitsItself() {
		files, err := testFiles(b.site.Repo, t.tree, t.Suite)
		if err != nil {
			return nil, err
		}
		run.Durations = fileDurations(t.outcome.Cases, files)
	}
	return facts, nil
}

// describeOutcome returns the facts that need no look at the tree.
func describeOutcome(job Job, o *runner.Outcome, tell io.Writer) *ledger.Facts {
	facts := &ledger.Facts{Run: ledger.SuiteRun{
		Name: job.Suite.Name, Definition: job.Suite.Digest(), Env: job.Env, Shard: job.Shard,
		ExitCode: o.ExitCode, TimedOut: o.TimedOut, Totals: result.Count(o.Cases), Report: o.ReportDigest,
		Failed: caseIDs(o.Cases, result.Failed), Flaky: caseIDs(o.Cases, result.Flaky), Metrics: o.Metrics,
		Started: o.Started.UTC().Truncate(time.Millisecond), DurationMS: o.Duration.Milliseconds(),
		Profile: ledger.Text(runner.Profile()),
	}}
	run := &facts.Run
	if o.Unready != nil {
		run.Problems = []ledger.Problem{{Of: ledger.OfService, Path: ledger.Text(o.Unready.Service)}}
		return facts
	}
	run.Unbuilt = run.Totals.Failed > 0 && !slices.ContainsFunc(o.Cases, func(c result.Case) bool { return c.Status == result.Failed && !c.Unbuilt })
	run.Truncated = len(run.Failed) < run.Totals.Failed || len(run.Flaky) < run.Totals.Flaky
	if o.Problem == nil {
		facts.Cases = result.NewCaseList(withoutClearedCrashes(o.Cases), job.Suite.Volatile)
		run.Cases = facts.Cases.Digest()
	}
	addProblem(run, ledger.OfReport, o.Problem, tell)
	addProblem(run, ledger.OfCoverage, o.CoverageProblem, tell)
	addProblem(run, ledger.OfBenchmark, o.BenchmarkProblem, tell)
	for _, benchmark := range o.Benchmarks {
		run.Benchmarks = append(run.Benchmarks, ledger.Benchmark{Name: ledger.Text(benchmark.Name), Samples: result.Thin(benchmark.Samples, maxSamples)})
	}
	for _, artifact := range o.Artifacts[:min(len(o.Artifacts), ledger.MaxListed)] {
		run.Artifacts = append(run.Artifacts, ledger.Artifact{Path: ledger.Text(artifact.Path), Digest: artifact.Digest, Size: artifact.Size})
	}
	return facts
}

// withoutClearedCrashes leaves out what stood for a crash that a retry got past.
// It counts as flaky, but the next run would not have it.
func withoutClearedCrashes(cases []result.Case) []result.Case {
	isCleared := func(c result.Case) bool { return c.Status == result.Flaky && c.Implied() }
	if !slices.ContainsFunc(cases, isCleared) {
		return cases
	}
	return slices.DeleteFunc(slices.Clone(cases), isCleared)
}

func (b *batch) addCoverage(run *ledger.SuiteRun, t *task, tell io.Writer) {
	site := Site{Repo: b.site.Repo, Root: t.root, Tree: t.tree}
	coverage, err := site.Coverage(t.Job, t.outcome.Coverage, t.deltas)
	if err != nil {
		// A shard's few tests may well run none of the code, and the others make up for that.
		if t.Shard.IsZero() || t.outcome.Coverage.Total > 0 {
			addProblem(run, ledger.OfCoverage, &runner.Problem{Path: t.Suite.Coverage.Path, Err: err}, tell)
		}
		return
	}
	files, units := within(coverage.Files, maxChangedCoverage), within(coverage.Units, maxShardCoverage)
	if len(files) < len(coverage.Files) || len(units) < len(coverage.Units) {
		coverage.Truncated = true
		fmt.Fprintln(tell, msg.Sprintf("warning: the coverage of suite %s is too detailed for a record, which keeps the lines of %d of %d files",
			t.label(), len(files)+len(units), len(coverage.Files)+len(coverage.Units)))
	}
	coverage.Files, coverage.Units = files, units
	run.Coverage = coverage
}

// within returns as many of the files as fit in so many bytes.
func within(files []ledger.FileCoverage, room int) []ledger.FileCoverage {
	for i, file := range files {
		room -= len(file.Path) + len(file.Blob) + len(file.Covered) + len(file.Uncovered)
		if room < 0 {
			return files[:i]
		}
	}
	return files
}

// addProblem stores that there was a problem. Its cause may quote the tests' output, so that is only shown.
func addProblem(run *ledger.SuiteRun, of string, problem *runner.Problem, tell io.Writer) {
	if problem == nil {
		return
	}
	run.Problems = append(run.Problems, ledger.Problem{Of: of, Missing: problem.Missing, Path: ledger.Text(problem.Path)})
	if !problem.Missing && problem.Err != nil {
		fmt.Fprintln(tell, msg.Clean(problem.Err.Error()))
		for _, hint := range msg.Hints(problem.Err) {
			fmt.Fprintln(tell, msg.Clean(msg.Sprintf("hint: %s", hint)))
		}
	}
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

// Describe tells a tree as its difference from a commit, and also returns that whole difference.
func Describe(repo *git.Repo, base, tree git.ID) (ledger.Tested, []git.Delta, error) {
	commit, err := repo.Commit(base)
	if err != nil {
		return ledger.Tested{}, nil, err
	}
	deltas, err := repo.Diff(commit.Tree, tree)
	if err != nil {
		return ledger.Tested{}, nil, err
	}
	deltas = slices.DeleteFunc(deltas, func(d git.Delta) bool { return config.IsOwn(d.Path) })
	tested := ledger.Tested{Base: base, Files: []ledger.TestedFile{}, Truncated: len(deltas) > ledger.MaxListed}
	for _, d := range deltas[:min(len(deltas), ledger.MaxListed)] {
		tested.Files = append(tested.Files, ledger.TestedFile{Path: ledger.Text(d.Path), Version: ledger.VersionOf(d.New)})
	}
	tested.Candidate, err = candidate.ID(repo, tree)
	return tested, deltas, err
}
