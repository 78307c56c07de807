package verify

import (
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// checkBenchmarks holds each suite that passed to the baseline of the machine that it ran on.
func checkBenchmarks(e *evidence.Evidence) []finding.Finding {
	return eachSuite(e, func(suite *evidence.Suite) (found []finding.Finding) {
		for _, run := range benchmarked(e, suite) {
			found = append(found, againstBaseline(e, suite, run)...)
		}
		return found
	})
}

// benchmarked returns the runs of a suite whose benchmarks are judged.
func benchmarked(e *evidence.Evidence, suite *evidence.Suite) []*evidence.Run {
	if suite.Benchmark == nil || stateOf(e, suite) != finding.SuitePassed {
		return nil
	}
	return suite.Runs()
}

// BaselineFrom returns the baseline that holds later runs to a run's figures.
func BaselineFrom(run *evidence.Run) *config.Baseline {
	baseline := &config.Baseline{Suite: run.Name, Profile: string(run.Profile), Benchmarks: map[string][]float64{}}
	for _, benchmark := range run.Benchmarks {
		baseline.Benchmarks[string(benchmark.Name)] = benchmark.Samples
	}
	for _, metric := range run.Metrics {
		baseline.Benchmarks[metric.Name] = []float64{metric.Value}
	}
	return baseline
}

// baselineOf reads the baseline that a run could know of: in a test merge, the base may have gained a faster one since.
func baselineOf(e *evidence.Evidence, run *evidence.Run) (baseline *config.Baseline, path string, err error) {
	path = config.BaselinePath(run.Name, string(run.Profile))
	baseline, err = evidence.Parse(e.Files, run.View.Tree, path, func(data []byte) (*config.Baseline, error) {
		if data == nil {
			return &config.Baseline{}, nil
		}
		return config.ParseBaseline(path, data)
	})
	return baseline, path, err
}

// judgesBenchmarks reports whether some benchmark had a baseline.
func judgesBenchmarks(e *evidence.Evidence) bool {
	for _, suite := range e.Suites {
		for _, run := range benchmarked(e, suite) {
			baseline, _, err := baselineOf(e, run)
			if err == nil && len(comparedMetrics(suite.Benchmark, run.Metrics, baseline)) > 0 {
				return true
			}
			if err == nil && slices.ContainsFunc(run.Benchmarks, func(b ledger.Benchmark) bool { return len(baseline.Benchmarks[string(b.Name)]) > 0 }) {
				return true
			}
		}
	}
	return false
}

func againstBaseline(e *evidence.Evidence, suite *evidence.Suite, run *evidence.Run) (found []finding.Finding) {
	baseline, path, err := baselineOf(e, run)
	if err != nil {
		return []finding.Finding{{Code: finding.ConfigInvalid, Path: path, Message: err.Error(), Fix: baselineFix(run)}}
	}
	if result.GivesMetrics(suite.Benchmark.Format) {
		return judgeMetrics(suite.Suite, run, baseline, path)
	}
	var unmeasured []string
	for _, benchmark := range run.Benchmarks {
		name := string(benchmark.Name)
		before := baseline.Benchmarks[name]
		delete(baseline.Benchmarks, name)
		if len(before) == 0 {
			unmeasured = append(unmeasured, name)
			continue
		}
		percent, beyondNoise := result.CompareSamples(before, benchmark.Samples)
		f := finding.Finding{Path: path, Subject: name}
		switch limit := suite.Benchmark.MaxRegression; {
		case percent <= limit:
			continue
		case beyondNoise:
			f.Code, f.Fix = finding.BenchmarkRegression, msg.Sprintf("make it faster, or accept the cost with `%s`", baselineFix(run))
			f.Message = msg.Sprintf("%s is %.1f%% slower than its baseline, and the limit is %g%%", name, percent, limit)
		default:
			f.Code, f.Fix = finding.BenchmarkNoisy, msg.T("take more samples on a quiet machine, with `git tenon run --force`")
			f.Message = msg.Sprintf("%s seems %.1f%% slower than its baseline, but the samples' noise could explain that", name, percent)
		}
		found = append(found, f)
	}
	return append(found, baselineGaps(run, path, unmeasured, slices.Sorted(maps.Keys(baseline.Benchmarks)))...)
}

// baselineGaps names what a run measured and its baseline lacks, and what the
// run dropped, since that must not be a silent way past the baseline.
func baselineGaps(run *evidence.Run, path string, lacking, dropped []string) (found []finding.Finding) {
	f := finding.Finding{Code: finding.BaselineMissing, Path: path, Fix: baselineFix(run)}
	if len(lacking) > 0 {
		f.Message = msg.Sprintf("machine profile %s has no baseline for %s", run.Profile, msg.List(lacking, 5))
		found = append(found, f)
	}
	if len(dropped) > 0 {
		f.Message = msg.Sprintf("suite %s no longer measures what its baseline lists: %s", run.Name, msg.List(dropped, 5))
		found = append(found, f)
	}
	return found
}

func baselineFix(run *evidence.Run) string { return "git tenon baseline " + msg.ShellWord(run.Name) }
