package verify

import (
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// checkFigures holds the recorded figures to one level. Policy is applied only
// here, so that changing a threshold needs no new run.
func (j *judge) checkFigures(s *subject, level config.Level, lines []fileLines) {
	var passed []string
	for _, suite := range j.required {
		e := j.evidence[suite.Name]
		if !levelRequires(level, suite.Name) || e.summary.State != finding.SuitePassed {
			continue
		}
		passed = append(passed, suite.Name)
		for _, m := range e.matches {
			j.checkTotalCoverage(s, level, m)
			j.checkBenchmarks(s, suite, m)
			if level.MaxFlaky != nil && m.Totals.Flaky > *level.MaxFlaky {
				s.report(finding.Finding{
					Code: finding.FlakyOverLimit, Path: m.place(), Subject: suite.Name,
					Message: msg.Sprintf("passed only on a retry in suite %s: %s; that is %d, and the policy allows %d",
						suite.Name, msg.List(m.Flaky, 10), m.Totals.Flaky, *level.MaxFlaky),
					Fix: msg.Sprintf("mend the tests, then `%s`", e.runFix()+" --force"),
				})
			}
		}
	}
	// Without every suite's lines, those that another suite covers would look uncovered.
	if level.ChangedCoverage > 0 && j.settled(func(suite string) bool { return levelRequires(level, suite) }) {
		j.checkChangedCoverage(s, level, slices.DeleteFunc(slices.Clone(lines), func(f fileLines) bool {
			return !slices.Contains(passed, f.suite)
		}))
	}
}

// settled reports whether each required suite that matters has passed or needs no run.
func (j *judge) settled(matters func(suite string) bool) bool {
	return !slices.ContainsFunc(j.required, func(suite *config.Suite) bool {
		state := j.evidence[suite.Name].summary.State
		return matters(suite.Name) && state != finding.SuitePassed && state != finding.SuiteUnaffected
	})
}

// below compares without dividing, so that exactly 29 of 100 meets 29 percent.
func below(ratio finding.Ratio, percent float64) bool {
	return float64(ratio.Covered)*100 < percent*float64(ratio.Total)-1e-7
}

func (j *judge) checkTotalCoverage(s *subject, level config.Level, m *match) {
	if level.Coverage == 0 || m.Coverage == nil {
		return
	}
	j.checked.coverage = true
	ratio := finding.Ratio{Covered: m.Coverage.Covered, Total: m.Coverage.Total}
	f := finding.Finding{Code: finding.CoverageBelow, Path: m.place(), Subject: m.Name, Fix: msg.T("add tests, then `git tenon run`")}
	switch {
	case ratio.Total == 0:
		f.Message = msg.Sprintf("the coverage report of suite %s measures nothing, and the policy asks for %g%%", m.Name, level.Coverage)
	case below(ratio, level.Coverage):
		f.Message = msg.Sprintf("suite %s covers %g%% (%d of %d), and the policy asks for %g%%",
			m.Name, ratio.Percent(), ratio.Covered, ratio.Total, level.Coverage)
	default:
		return
	}
	s.report(f)
}

func (j *judge) checkBenchmarks(s *subject, suite *config.Suite, m *match) {
	if suite.Benchmark == nil {
		return
	}
	path := config.BaselinePath(suite.Name, string(m.Profile))
	record := "git tenon baseline " + msg.ShellWord(suite.Name)
	// In a test merge, the run could not know of a faster baseline that the base gained since.
	baseline, err := parseIn(j, m.view.tree, path, func(data []byte) (*config.Baseline, error) {
		if data == nil {
			return &config.Baseline{}, nil
		}
		return config.ParseBaseline(path, data)
	})
	if err != nil {
		s.report(finding.Finding{Code: finding.ConfigInvalid, Path: path, Message: err.Error(), Fix: record})
		return
	}
	var unmeasured []string
	for _, benchmark := range m.Benchmarks {
		name := string(benchmark.Name)
		before := baseline.Benchmarks[name]
		delete(baseline.Benchmarks, name)
		if len(before) == 0 {
			unmeasured = append(unmeasured, name)
			continue
		}
		j.checked.benchmarks = true
		percent, beyondNoise := result.CompareSamples(before, benchmark.Samples)
		f := finding.Finding{Path: path, Subject: name}
		switch limit := suite.Benchmark.MaxRegression; {
		case percent <= limit:
			continue
		case beyondNoise:
			f.Code, f.Fix = finding.BenchmarkRegression, msg.Sprintf("make it faster, or accept the cost with `%s`", record)
			f.Message = msg.Sprintf("%s is %.1f%% slower than its baseline, and the limit is %g%%", name, percent, limit)
		default:
			f.Code, f.Fix = finding.BenchmarkNoisy, msg.T("take more samples on a quiet machine, with `git tenon run --force`")
			f.Message = msg.Sprintf("%s seems %.1f%% slower than its baseline, but the samples' noise could explain that", name, percent)
		}
		s.report(f)
	}
	if len(unmeasured) > 0 {
		s.report(finding.Finding{
			Code: finding.BaselineMissing, Path: path, Subject: suite.Name, Fix: record,
			Message: msg.Sprintf("machine profile %s has no baseline for %s", m.Profile, msg.List(unmeasured, 5)),
		})
	}
	// Dropping a benchmark must not be a silent way past its baseline.
	if dropped := slices.Sorted(maps.Keys(baseline.Benchmarks)); len(dropped) > 0 {
		s.report(finding.Finding{
			Code: finding.BaselineMissing, Path: path, Subject: suite.Name, Fix: record,
			Message: msg.Sprintf("suite %s no longer measures what its baseline lists: %s", suite.Name, msg.List(dropped, 5)),
		})
	}
}
