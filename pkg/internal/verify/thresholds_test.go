package verify

import (
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

func TestCoverageThresholds(t *testing.T) {
	covers := func(covered, total int) func(*world) {
		return func(w *world) {
			w.level.Coverage, w.run.Coverage = 29, &ledger.Coverage{Covered: covered, Total: total}
		}
	}
	changed := func(path string, covered, uncovered []int) func(*world) {
		return func(w *world) {
			w.level.ChangedCoverage = 75
			w.suite.Lines = append(w.suite.Lines, evidence.Lines{
				FileVersion: evidence.FileVersion{Path: path}, Lines: result.Lines{Covered: covered, Uncovered: uncovered},
			})
		}
	}
	half := changed("src/a", []int{1}, []int{2})
	total, lines := []string{"error coverage-below unit"}, []string{"error coverage-below changed_coverage"}
	testCheck(t, checkCoverage, []row{
		{"exactly the total", covers(29, 100), nil},
		{"just below it", covers(2899, 10000), total},
		{"nothing measured", covers(0, 0), total},
		{"a suite that reports none", func(w *world) { w.level.Coverage = 29 }, nil},
		{"half of the changed lines", half, lines},
		{"another file makes up for it", both(half, changed("src/b", []int{1, 2}, nil)), nil},
		{"another file falls short of that", both(half, changed("src/b", []int{1}, nil)), lines},
		{"another suite covers the rest", both(half, changed("src/a", []int{2}, []int{1})), nil},
		{"another suite misses the same line", both(half, half), lines},
	})
}

func TestBenchmarksAgainstTheirBaseline(t *testing.T) {
	path := config.BaselinePath("unit", "test")
	steady := func(ns float64) []float64 { return []float64{ns, ns, ns, ns, ns, ns} }
	measures := func(name string, samples []float64) func(*world) {
		return func(w *world) {
			w.suite.Benchmark = &config.BenchmarkSource{Source: config.Source{Format: "gobench"}, MaxRegression: 25}
			w.run.Profile, w.run.Benchmarks = "test", []ledger.Benchmark{{Name: ledger.Text(name), Samples: samples}}
			baseline := config.Baseline{Suite: "unit", Profile: "test", Benchmarks: map[string][]float64{"Parse": steady(100)}}
			w.head[path] = string(baseline.Bytes())
		}
	}
	const missing = "warning baseline-missing unit"
	testCheck(t, checkBenchmarks, []row{
		{"exactly the limit", measures("Parse", steady(125)), nil},
		{"slower", measures("Parse", steady(126)), []string{"error benchmark-regression Parse"}},
		{"noisy", measures("Parse", []float64{50, 60, 150, 160, 170, 300}), []string{"warning benchmark-noisy Parse"}},
		{"renamed past its baseline", measures("Parse2", steady(200)), []string{missing, missing}},
		{"a broken baseline", both(measures("Parse", steady(200)), func(w *world) { w.head[path] = "[" }), []string{"error config-invalid unit"}},
	})
}
