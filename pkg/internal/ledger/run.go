package ledger

import (
	"fmt"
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
	Probes []Probes   `json:"probes,omitempty"`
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

	// These stand for a long list of files in a stored entry; see abridged.
	Like  git.ID       `json:"like,omitempty"`
	Edits []TestedFile `json:"edits,omitempty"`
	Gone  []Text       `json:"gone,omitempty"`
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

	Env       string `json:"env,omitempty"`       // the environment that the caller named
	Shard     Shard  `json:"shard,omitzero"`      // zero for the whole suite
	Deal      string `json:"deal,omitempty"`      // a digest of which shard got which test files, if they were dealt out
	Unbuilt   bool   `json:"unbuilt,omitempty"`   // cases failed, and only because they did not build or load
	Unwatched bool   `json:"unwatched,omitempty"` // someone else ran the tests, and we only read their report

	Metrics   []result.Metric `json:"metrics,omitempty"`
	Artifacts []Artifact      `json:"artifacts,omitempty"`
	Durations []FileDuration  `json:"durations,omitempty"` // kept only for a suite that has shards

	OnBase *OnBase `json:"on_base,omitempty"`
}

// Facts is the outcome of one job, before it is stored.
type Facts struct {
	Tested Tested
	Run    SuiteRun
	Cases  result.CaseList // those that Run.Cases digests
}

// Shard is one of the parts into which a suite is split. It counts from 1.
type Shard struct {
	Index int `json:"index"`
	Total int `json:"total"`
}

// IsZero reports whether the shard stands for the whole suite.
func (s Shard) IsZero() bool { return s == Shard{} }

// String returns the shard as --shard takes it, and "" for the whole suite.
func (s Shard) String() string {
	if s.IsZero() {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Total)
}

// Artifact is a file that a suite left for people to look at.
type Artifact struct {
	Path   Text   `json:"path"`
	Digest string `json:"digest"`
	Size   int64  `json:"size"`
}

// FileDuration is how long the cases of one test file took.
type FileDuration struct {
	Path Text  `json:"path"`
	MS   int64 `json:"ms"`
}

// HasFailed reports whether a case or the command failed, or the time ran out.
func (s *SuiteRun) HasFailed() bool { return s.ExitCode != 0 || s.TimedOut || s.Totals.Failed > 0 }

// Clean reports whether the suite ran tests, all passed, and nothing else went wrong.
func (s *SuiteRun) Clean() bool {
	return !s.HasFailed() && s.Totals.Passed+s.Totals.Flaky > 0 && len(s.Problems) == 0 && len(s.Changed) == 0
}

// What a Problem is of.
const (
	OfReport    = "report"
	OfCoverage  = "coverage"
	OfBenchmark = "benchmark"
	OfService   = "service" // Path names the service that was not ready, and the suite did not start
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

	// Units holds, for every file, what the totals count: lines, or Go's statements
	// by number. Only a shard keeps them, since totals cannot be joined without.
	Units []FileCoverage `json:"units,omitempty"`
}

// FileCoverage holds the lines of one version of a file.
type FileCoverage struct {
	Path      Text   `json:"path"`
	Blob      git.ID `json:"blob,omitempty"`
	Covered   Ranges `json:"covered,omitempty"`
	Uncovered Ranges `json:"uncovered,omitempty"`
}

// Benchmark holds samples in nanoseconds per operation.
type Benchmark struct {
	Name    Text      `json:"name"`
	Samples []float64 `json:"samples"`
}
