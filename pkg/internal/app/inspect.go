package app

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// InspectFormats names the formats that have a report to inspect.
func InspectFormats() []string {
	all := slices.Concat(result.TestFormats(), result.CoverageFormats(), result.BenchmarkFormats())
	return slices.DeleteFunc(all, func(format string) bool { return format == result.ExitCode })
}

// Inspect prints what a report parses to. The file "-" is standard input.
func (e *Env) Inspect(format, file string, asJSON bool) error {
	err := e.inspect(format, file, asJSON)
	if err == nil {
		return nil
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err // the message names the file already
	}
	if file == "-" {
		file = msg.T("standard input")
	}
	return msg.Errorf("cannot read %s as %s: %w", file, format, err)
}

func (e *Env) inspect(format, file string, asJSON bool) error {
	report := e.Stdin
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return err
		}
		defer opened.Close()
		report = opened
	}
	switch {
	case slices.Contains(result.CoverageFormats(), format):
		return e.inspectCoverage(format, report, asJSON)
	case result.GivesMetrics(format):
		return e.inspectMetrics(format, report, asJSON)
	case slices.Contains(result.BenchmarkFormats(), format):
		return e.inspectBenchmarks(format, report, asJSON)
	}
	return e.inspectTests(format, report, asJSON)
}

func (e *Env) inspectTests(format string, report io.Reader, asJSON bool) error {
	cases, err := result.ParseTests(format, report, result.Options{})
	if err != nil {
		return err
	}
	totals := result.Count(cases)
	if asJSON {
		return json.NewEncoder(e.Stdout).Encode(totals)
	}
	e.say("%d passed, %d failed, %d skipped, %d flaky", totals.Passed, totals.Failed, totals.Skipped, totals.Flaky)
	for _, c := range cases {
		switch c.Status {
		case result.Failed:
			e.say("failed: %s", c.ID())
		case result.Flaky:
			e.say("flaky: %s", c.ID())
		}
	}
	return nil
}

func (e *Env) inspectCoverage(format string, report io.Reader, asJSON bool) error {
	c, err := result.ParseCoverage(format, report)
	if err != nil {
		return err
	}
	// Rounded down, so that only full coverage shows as 100.0%.
	percent := float64(1000*c.Covered/max(c.Total, 1)) / 10
	switch {
	case asJSON:
		return json.NewEncoder(e.Stdout).Encode(finding.Ratio{Covered: c.Covered, Total: c.Total})
	case format == "gocover":
		e.say("%d of %d statements covered (%.1f%%)", c.Covered, c.Total, percent)
	default:
		e.say("%d of %d lines covered (%.1f%%)", c.Covered, c.Total, percent)
	}
	return nil
}

func (e *Env) inspectBenchmarks(format string, report io.Reader, asJSON bool) error {
	benchmarks, err := result.ParseBenchmarks(format, report)
	if err != nil {
		return err
	}
	if asJSON {
		return json.NewEncoder(e.Stdout).Encode(struct {
			Count int `json:"count"`
		}{len(benchmarks)})
	}
	e.say("%s", msg.Count(len(benchmarks), "%d benchmark", "%d benchmarks"))
	for _, b := range benchmarks {
		e.say("%s: median %.1f ns, %s", b.Name, result.Median(b.Samples), msg.Count(len(b.Samples), "%d sample", "%d samples"))
	}
	return nil
}

func (e *Env) inspectMetrics(format string, report io.Reader, asJSON bool) error {
	metrics, err := result.ParseMetrics(format, report)
	if err != nil {
		return err
	}
	if asJSON {
		values := map[string]float64{}
		for _, m := range metrics {
			values[m.Name] = m.Value
		}
		return json.NewEncoder(e.Stdout).Encode(struct {
			Metrics map[string]float64 `json:"metrics"`
		}{values})
	}
	e.say("%s", msg.Count(len(metrics), "%d metric", "%d metrics"))
	for _, m := range metrics {
		e.say("%s: %s", m.Name, strconv.FormatFloat(m.Value, 'f', -1, 64))
	}
	return nil
}
