package ledger

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// MaxListed is how many paths or cases one list of an entry keeps.
const MaxListed = 5000

// Run records what some suites did on one tree.
type Run struct {
	Tested Tested     `json:"tested"`
	Suites []SuiteRun `json:"suites"`
}

// Suite returns the result of a suite, or nil if this run left it out.
func (r *Run) Suite(name string) *SuiteRun {
	for i := range r.Suites {
		if r.Suites[i].Name == name {
			return &r.Suites[i]
		}
	}
	return nil
}

// Tested is the tree that the suites ran on, told as its difference from a
// commit that every clone has.
type Tested struct {
	Candidate git.ID       `json:"candidate"`
	Base      git.ID       `json:"base"`
	Files     []TestedFile `json:"files"`
	Truncated bool         `json:"truncated,omitempty"`
}

// TestedFile is a path at which the tested tree differed from the base.
type TestedFile struct {
	Path Text `json:"path"`
	Version
}

// SuiteRun holds the facts of one suite's run. It holds no output of the
// tests, which may be secret.
type SuiteRun struct {
	Name       string        `json:"name"`
	Definition string        `json:"definition"`
	ExitCode   int           `json:"exit_code"`
	TimedOut   bool          `json:"timed_out,omitempty"`
	Totals     result.Totals `json:"totals"`
	Failed     []string      `json:"failed,omitempty"`
	Flaky      []string      `json:"flaky,omitempty"`
	Truncated  bool          `json:"truncated,omitempty"` // Failed or Flaky is incomplete
	Cases      string        `json:"cases,omitempty"`     // the case list's digest; "" without a readable report
	Report     string        `json:"report,omitempty"`    // the report's digest
	Problems   []Problem     `json:"problems,omitempty"`
	Changed    []Text        `json:"changed,omitempty"` // inputs that changed while it ran
	Coverage   *Coverage     `json:"coverage,omitempty"`
	Benchmarks []Benchmark   `json:"benchmarks,omitempty"`
	Started    time.Time     `json:"started"`
	DurationMS int64         `json:"duration_ms"`
	Profile    Text          `json:"profile"`
}

// Clean reports whether the suite ran tests, all passed, and nothing else went wrong.
func (s *SuiteRun) Clean() bool {
	return s.ExitCode == 0 && !s.TimedOut && s.Totals.Failed == 0 && s.Totals.Passed+s.Totals.Flaky > 0 &&
		len(s.Problems) == 0 && len(s.Changed) == 0
}

// What a Problem is of.
const (
	OfReport    = "report"
	OfCoverage  = "coverage"
	OfBenchmark = "benchmark"
)

// Problem is a report that a suite did not deliver.
type Problem struct {
	Of      string `json:"of"`
	Missing bool   `json:"missing,omitempty"` // otherwise unreadable
	Path    Text   `json:"path,omitempty"`
}

// Coverage holds a suite's totals, and the lines of the files that changed.
type Coverage struct {
	Covered   int            `json:"covered"`
	Total     int            `json:"total"`
	Languages []string       `json:"languages"` // those that the report measures
	Files     []FileCoverage `json:"files,omitempty"`
	Truncated bool           `json:"truncated,omitempty"`
}

// FileCoverage holds the lines of one version of a file.
type FileCoverage struct {
	Path      Text   `json:"path"`
	Blob      git.ID `json:"blob"`
	Covered   Ranges `json:"covered,omitempty"`
	Uncovered Ranges `json:"uncovered,omitempty"`
}

// Benchmark holds samples in nanoseconds per operation.
type Benchmark struct {
	Name    Text      `json:"name"`
	Samples []float64 `json:"samples"`
}

// Ranges is a set of line numbers, written as "3-9,12".
type Ranges string

// RangesOf returns the set of some ascending line numbers.
func RangesOf(lines []int) Ranges {
	var parts []string
	for i := 0; i < len(lines); i++ {
		first := lines[i]
		for i+1 < len(lines) && lines[i+1] == lines[i]+1 {
			i++
		}
		if lines[i] == first {
			parts = append(parts, strconv.Itoa(first))
		} else {
			parts = append(parts, fmt.Sprintf("%d-%d", first, lines[i]))
		}
	}
	return Ranges(strings.Join(parts, ","))
}

// Among returns those of some ascending line numbers that are in the set.
func (r Ranges) Among(lines []int) []int {
	var found []int
	for part := range strings.SplitSeq(string(r), ",") {
		from, to, isRange := strings.Cut(part, "-")
		first, _ := strconv.Atoi(from)
		last := first
		if isRange {
			last, _ = strconv.Atoi(to)
		}
		for ; len(lines) > 0 && lines[0] <= last; lines = lines[1:] {
			if lines[0] >= first {
				found = append(found, lines[0])
			}
		}
	}
	return found
}
