package verify

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// judgeMetrics holds a run's metrics to the catalog's bounds, and to the baseline at path.
func judgeMetrics(suite *config.Suite, run *evidence.Run, baseline *config.Baseline, path string) []finding.Finding {
	source := suite.Benchmark
	found := outOfBounds(source.Metrics, run.Metrics)
	for _, m := range comparedMetrics(source, run.Metrics, baseline) {
		before := result.Median(baseline.Benchmarks[m.Name])
		if worsening(m, source.Metrics[m.Name], before) > math.Abs(before)*source.MaxRegression/100+1e-9 {
			found = append(found, finding.Finding{
				Code: finding.BenchmarkRegression, Path: path, Subject: m.Name,
				Message: msg.Sprintf("%s went from %s to %s, which is more than %g%% worse", m.Name, spellFigure(before), spellFigure(m.Value), source.MaxRegression),
				Fix:     msg.Sprintf("improve it, or accept the cost with `%s`", baselineFix(run)),
			})
		}
	}
	var unjudged []string
	for _, m := range run.Metrics {
		bound, named := source.Metrics[m.Name]
		needsBaseline := (named && bound.Min == nil && bound.Max == nil) || (len(source.Metrics) == 0 && result.IsHeadline(source.Format, m.Name))
		if needsBaseline && len(baseline.Benchmarks[m.Name]) == 0 {
			unjudged = append(unjudged, m.Name)
		}
	}
	dropped := slices.DeleteFunc(slices.Sorted(maps.Keys(baseline.Benchmarks)), func(name string) bool {
		_, measured := metricNamed(run.Metrics, name)
		return measured || !result.IsHeadline(source.Format, name)
	})
	return append(found, baselineGaps(run, path, unjudged, dropped)...)
}

// outOfBounds also fails a metric that the catalog names and the report lacks, or a misspelt name would always pass.
func outOfBounds(bounds map[string]config.Bound, metrics []result.Metric) (found []finding.Finding) {
	for _, name := range slices.Sorted(maps.Keys(bounds)) {
		bound := bounds[name]
		m, measured := metricNamed(metrics, name)
		f := finding.Finding{Code: finding.BenchmarkRegression, Path: config.CatalogPath, Subject: name, Fix: msg.T("improve it, then `git tenon run`")}
		switch {
		case !measured:
			f.Message = msg.Sprintf("the catalog names the metric %s, which the report does not give", name)
			f.Fix = msg.T("have the suite measure it; `git tenon inspect` lists the metrics of a report")
		case bound.Max != nil && m.Value > *bound.Max:
			f.Message = msg.Sprintf("%s is %s, and the catalog allows at most %s", name, spellFigure(m.Value), spellFigure(*bound.Max))
		case bound.Min != nil && m.Value < *bound.Min:
			f.Message = msg.Sprintf("%s is %s, and the catalog asks for at least %s", name, spellFigure(m.Value), spellFigure(*bound.Min))
		default:
			continue
		}
		found = append(found, f)
	}
	return found
}

func metricNamed(metrics []result.Metric, name string) (result.Metric, bool) {
	at := slices.IndexFunc(metrics, func(m result.Metric) bool { return m.Name == name })
	if at < 0 {
		return result.Metric{}, false
	}
	return metrics[at], true
}

// comparedMetrics returns the metrics that have a baseline and are worth holding
// to it: those that the catalog names, and the format's headline figures.
func comparedMetrics(source *config.BenchmarkSource, metrics []result.Metric, baseline *config.Baseline) []result.Metric {
	return slices.DeleteFunc(slices.Clone(metrics), func(m result.Metric) bool {
		_, named := source.Metrics[m.Name]
		return len(baseline.Benchmarks[m.Name]) == 0 || (!named && !result.IsHeadline(source.Format, m.Name))
	})
}

// worsening is how far a metric has moved the wrong way; it is negative for a gain.
func worsening(m result.Metric, bound config.Bound, before float64) float64 {
	if bound.Better == config.BetterHigher || (bound.Better == "" && m.Higher) {
		return before - m.Value
	}
	return m.Value - before
}

func spellFigure(value float64) string {
	const digits = 1e6
	return strconv.FormatFloat(math.Round(value*digits)/digits, 'f', -1, 64)
}

// claimsOnMetrics says that bounds were met, if there were any to meet.
func claimsOnMetrics(e *evidence.Evidence, v *finding.Verdict) (proved, unproved []claim) {
	bounded := slices.ContainsFunc(e.Suites, func(suite *evidence.Suite) bool {
		return len(benchmarked(e, suite)) > 0 && slices.ContainsFunc(slices.Collect(maps.Values(suite.Benchmark.Metrics)), func(b config.Bound) bool {
			return b.Min != nil || b.Max != nil
		})
	})
	return []claim{{bounded && settled(e, config.Level{}) && isClean(v, finding.BenchmarkRegression), msg.T("every metric is within the catalog's bounds")}}, nil
}
