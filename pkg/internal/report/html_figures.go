package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

const (
	mostRuns    = 60
	mostPlots   = 40
	mostSamples = 40 // dots in one strip of a plot
	timeLayout  = "2006-01-02 15:04 UTC"
)

// figure is one of the numbers at the top of the page.
type figure struct{ Tone, Value, Label string }

func figures(v *finding.Verdict, d details) []figure {
	var cases, needed, executed finding.Ratio
	for _, s := range v.Suites {
		if isFresh(s) {
			cases.Covered += s.Passed + s.Flaky
			cases.Total += s.Passed + s.Flaky + s.Failed
		}
	}
	for _, p := range v.Probes {
		needed.Covered += countCases(p.NewCases, finding.CaseFails)
		needed.Total += len(p.NewCases) - countCases(p.NewCases, finding.CaseDoesNotBuild)
	}
	for _, state := range d.coverage {
		executed.Total++
		if state == finding.LineExecuted {
			executed.Covered++
		}
	}
	var all []figure
	add := func(r finding.Ratio, toneIfShort, label string) {
		f := figure{good, fmt.Sprintf("%d / %d", r.Covered, r.Total), label}
		if r.Covered < r.Total {
			f.Tone = toneIfShort
		}
		if r.Total > 0 {
			all = append(all, f)
		}
	}
	add(cases, bad, msg.T("cases pass"))
	add(needed, neutral, msg.T("new cases fail without the change"))
	add(noticedBreaks(v.Probes), warn, msg.T("breaks of changed lines are noticed"))
	add(executed, warn, msg.T("changed lines are executed"))
	return all
}

// noticedBreaks counts each line once, however many suites broke it.
func noticedBreaks(probes []finding.Probes) finding.Ratio {
	var lines []finding.ProbedLine
	for _, p := range probes {
		lines = append(lines, p.Lines...)
	}
	counts := finding.CountMutants(finding.JoinRuns(lines))
	return finding.Ratio{Covered: counts.Killed, Total: counts.Killed + counts.Survived}
}

type timeline struct {
	Runs    []timelineRun
	LeftOut rich
}

type timelineRun struct {
	At, Job, Facts string
	Result         tag
	Counts         *tag
	Share          int // of the longest run's time, in percent
}

func newTimeline(runs []timedRun) timeline {
	var t timeline
	if extra := len(runs) - mostRuns; extra > 0 {
		runs, t.LeftOut = runs[extra:], richText(msg.Sprintf("Earlier runs left out: %d. `git tenon log` lists them.", extra))
	}
	longest := int64(1)
	for _, run := range runs {
		longest = max(longest, run.DurationMS)
	}
	for _, run := range runs {
		entry := timelineRun{
			At: run.Started.UTC().Format(timeLayout), Job: shown(join(run.Name, run.Env, run.Shard.String())),
			Result: stateTag(finding.SuitePassed), Share: int(max(2, 100*run.DurationMS/longest)),
		}
		if !run.Clean() {
			entry.Result = stateTag(finding.SuiteFailed)
		}
		if run.counts {
			entry.Counts = &tag{info, msg.T("counts")}
		}
		totals := Totals(finding.Suite{Passed: run.Totals.Passed, Failed: run.Totals.Failed, Skipped: run.Totals.Skipped, Flaky: run.Totals.Flaky})
		entry.Facts = shown(join(totals, msg.List(run.Failed, 3), duration(run.DurationMS), cmp.Or(run.user, msg.T("the verifier"))))
		t.Runs = append(t.Runs, entry)
	}
	return t
}

type plots struct {
	Plots   []plot
	LeftOut string
}

// plot shows a benchmark's samples under its baseline's, on one scale.
type plot struct {
	Name   string
	Change tag
	Strips []strip
	slower float64 // percent
}

// strip is one row of dots. Positions are in percent of the plot's width.
type strip struct {
	Class, Label string
	Top          int
	Samples      []float64
	Median       float64
}

// newPlots puts first the benchmarks that lost most.
func newPlots(benchmarks []benchmark) plots {
	var p plots
	for _, b := range benchmarks {
		if len(b.fresh) > 0 {
			p.Plots = append(p.Plots, newPlot(b))
		}
	}
	slices.SortStableFunc(p.Plots, func(a, b plot) int { return cmp.Compare(b.slower, a.slower) })
	if extra := len(p.Plots) - mostPlots; extra > 0 {
		p.Plots, p.LeftOut = p.Plots[:mostPlots], msg.Sprintf("Benchmarks left out, none of which lost more than these: %d.", extra)
	}
	return p
}

func newPlot(b benchmark) plot {
	// The scale starts at zero, so that noise does not look like a change.
	end := max(slices.Max(slices.Concat(b.baseline, b.fresh)), 1)
	position := func(sample float64) float64 { return math.Round(980*sample/end) / 10 }
	p := plot{Name: shown(b.name), Change: tag{neutral, msg.T("no baseline")}}
	add := func(class, label string, samples []float64) {
		sorted := slices.Sorted(slices.Values(samples))
		median := result.Median(samples)
		s := strip{Class: class, Label: join(label, nanoseconds(median)), Top: 43 * len(p.Strips), Median: position(median)}
		dots := min(len(sorted), mostSamples)
		for i := range dots {
			s.Samples = append(s.Samples, position(sorted[i*(len(sorted)-1)/max(dots-1, 1)]))
		}
		p.Strips = append(p.Strips, s)
	}
	if len(b.baseline) > 0 {
		add("before", msg.T("baseline"), b.baseline)
		slower, beyondNoise := result.CompareSamples(b.baseline, b.fresh)
		p.slower, p.Change = slower, changeTag(slower, beyondNoise, b.limit)
	}
	add("after", msg.T("this change"), b.fresh)
	return p
}

func changeTag(slower float64, beyondNoise bool, limit float64) tag {
	switch {
	case slower > limit && beyondNoise:
		return tag{bad, msg.Sprintf("%.1f%% slower", slower)}
	case slower < 0:
		return tag{neutral, msg.Sprintf("%.1f%% faster", -slower)}
	case slower > 0 && !beyondNoise:
		return tag{neutral, msg.Sprintf("%.1f%% slower, within the noise", slower)}
	case slower > 0:
		return tag{warn, msg.Sprintf("%.1f%% slower", slower)}
	}
	return tag{neutral, "±0%"}
}

func nanoseconds(n float64) string {
	if n < 1000 {
		return fmt.Sprintf("%.3gns", n)
	}
	threeDigits := time.Duration(math.Pow(10, math.Floor(math.Log10(n))-2))
	return time.Duration(n).Round(threeDigits).String()
}
