package ledger

import (
	"crypto/sha256"
	"fmt"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// Probes holds what the probes of one suite found in one job. It holds no
// output of the tests, which may be secret.
//
// A probe that is nil was not made, or did not finish. One that had nothing to
// ask is present and empty.
type Probes struct {
	Suite      string `json:"suite"`
	Definition string `json:"definition"`
	Env        string `json:"env,omitempty"`
	Shard      Shard  `json:"shard,omitzero"`
	Change     string `json:"change"` // ChangeDigest of what was probed

	SuiteMS    int64 `json:"suite_ms"` // the suite's own time, from which the default budget follows
	BudgetMS   int64 `json:"budget_ms"`
	DurationMS int64 `json:"duration_ms"`

	// With a Doubt, the scratch checkout proved nothing and no probe is present.
	Doubt     *Doubt     `json:"doubt,omitempty"`
	BaseTests *BaseTests `json:"base_tests,omitempty"`
	NewTests  *NewTests  `json:"new_tests,omitempty"`
	Mutants   *Mutants   `json:"mutants,omitempty"`

	// Unfit names the probes that were left out since they could not fit the budget.
	Unfit []string `json:"unfit,omitempty"`
}

// The probes' names.
const (
	ProbeBaseTests = "base-tests"
	ProbeNewTests  = "new-tests"
	ProbeMutants   = "mutants"
)

// ProbeNames returns the names of all the probes.
func ProbeNames() []string { return []string{ProbeBaseTests, ProbeNewTests, ProbeMutants} }

// ChangeDigest identifies both sides of a change, given in path order. Probes
// compare two trees, so those made against another base say nothing of this one.
func ChangeDigest(deltas []git.Delta) string {
	hash := sha256.New()
	for _, d := range deltas {
		fmt.Fprintf(hash, "%s %s %s\x00", d.Old.ID, d.New.ID, d.Path)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// Doubt says why an experiment proves nothing.
type Doubt struct {
	Cause string `json:"cause"`
	Path  Text   `json:"path,omitempty"`
	Case  string `json:"case,omitempty"`
}

// The causes of a Doubt.
const (
	DoubtFails    = "fails-unchanged" // the suite does not pass in the scratch checkout
	DoubtLeak     = "leak"            // the tests load Path from somewhere else
	DoubtNoReport = "no-report"       // the experiment gave no cases to read
)

// BaseTests is what the base's tests did on the new code.
type BaseTests struct {
	Passed  int          `json:"passed,omitempty"`
	Partial bool         `json:"partial,omitempty"` // the budget paid only for the tests nearest the change
	Broken  []BrokenFile `json:"broken,omitempty"`
	Mixed   []Text       `json:"mixed,omitempty"` // changed files that hold both code and tests
	Doubt   *Doubt       `json:"doubt,omitempty"`
}

// BrokenFile is an edited file of the test side, with the cases that pass on
// the base and need that edit to pass on the new code.
type BrokenFile struct {
	Path    Text     `json:"path"`
	Failed  []string `json:"failed,omitempty"`
	Unbuilt []string `json:"unbuilt,omitempty"`
}

// WholeFile stands for the cases of a file that does not build, when none is known by name.
const WholeFile = "(build)"

// NewTests is what the new cases did on the base's code.
type NewTests struct {
	Files []NewTestFile `json:"files,omitempty"`
	Mixed []Text        `json:"mixed,omitempty"` // changed files that hold both code and tests
	Gone  int           `json:"gone,omitempty"`  // cases that the change takes away, as a rename does
	Older int           `json:"older,omitempty"` // cases that are not new, but as head has them fail on the base's code
	Doubt *Doubt        `json:"doubt,omitempty"`
}

// NewTestFile holds the new cases of one file, by their outcome.
type NewTestFile struct {
	Path    Text     `json:"path"`
	Failed  []string `json:"failed,omitempty"`
	Passed  []string `json:"passed,omitempty"`
	Unbuilt []string `json:"unbuilt,omitempty"`
}

// Mutants is what the tests made of breaks of the changed lines.
type Mutants struct {
	Files []MutatedFile `json:"files,omitempty"`
}

// MutatedFile holds the mutants of one file. A line has at most one.
type MutatedFile struct {
	Path     Text       `json:"path"`
	Killed   Ranges     `json:"killed,omitempty"`
	Survived []Survivor `json:"survived,omitempty"`
	NeverRun Ranges     `json:"never_run,omitempty"` // no test executes these, so they were not broken
	Unviable Ranges     `json:"unviable,omitempty"`  // the break does not build
	Untried  Ranges     `json:"untried,omitempty"`   // the budget ran out
}

// Survivor is a break that no test noticed.
type Survivor struct {
	Line int  `json:"line"`
	From Text `json:"from,omitempty"` // shortened; empty with To when a hunk was undone
	To   Text `json:"to,omitempty"`   // empty when From was deleted
}

// Lines returns the first lines of the set, which are all of them in any real file.
func (r Ranges) Lines() []int {
	const most = 1 << 17
	var lines []int
	for _, s := range r.spans() {
		for line := s.first; line <= s.last && len(lines) < most; line++ {
			lines = append(lines, line)
		}
	}
	return lines
}
