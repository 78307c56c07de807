package finding

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Probes is what the probes of one suite found, over all its shards and
// environments. Its lists are never null.
type Probes struct {
	Suite    string       `json:"suite"`
	Made     []string     `json:"made"` // the probes that have fresh facts: base-tests, new-tests, mutants
	Broken   []BrokenCase `json:"broken"`
	NewCases []NewCase    `json:"newCases"`
	Mutants  Mutants      `json:"mutants"`
	Lines    []ProbedLine `json:"lines"` // one for each mutant, by path and line
}

// CaseOutcome is how a case fared in a probe.
type CaseOutcome string

// A case that does not build shows nothing about what it asserts.
const (
	CaseFails        CaseOutcome = "fails"
	CasePasses       CaseOutcome = "passes"
	CaseDoesNotBuild CaseOutcome = "does-not-build"
)

// BrokenCase is a case that passes on the base and, as the base has it, does
// not pass on the new code.
type BrokenCase struct {
	Case    string      `json:"case"`
	Path    string      `json:"path"` // the edited file that makes it pass
	Outcome CaseOutcome `json:"outcome"`
}

// NewCase is a case that the change adds, and how it fares on the base's code.
type NewCase struct {
	Case    string      `json:"case"`
	Path    string      `json:"path"`
	Outcome CaseOutcome `json:"outcome"`
}

// Mutants counts the breaks of the changed lines. Each is in exactly one field.
type Mutants struct {
	Killed   int `json:"killed"`
	Survived int `json:"survived"` // those of lines that never run too
	Unviable int `json:"unviable"`
	Untried  int `json:"untried"`
}

// LineState says how far the tests hold a changed line.
type LineState string

// Nothing is known of a line that is LineUnviable or LineUntried.
const (
	LineHeld     LineState = "held"     // a test noticed its break
	LineExecuted LineState = "executed" // no test noticed its break
	LineNeverRun LineState = "never-run"
	LineUnviable LineState = "unviable"
	LineUntried  LineState = "untried"
)

// ProbedLine is a changed line of code that has a mutant.
type ProbedLine struct {
	Path  string    `json:"path"`
	Line  int       `json:"line"`
	State LineState `json:"state"`
	Edit  string    `json:"edit,omitempty"` // the break that went unnoticed, as DescribeEdit says it
	// Deletes says that the break takes a statement out.
	Deletes bool `json:"-"`
}

// JoinShards keeps one state for each line. A break has gone unnoticed only if every shard has tried it.
func JoinShards(lines []ProbedLine) []ProbedLine {
	return joinLines(lines, LineHeld, LineUnviable, LineUntried, LineExecuted, LineNeverRun)
}

// JoinRuns does the same for environments and suites, each of which is whole by itself.
func JoinRuns(lines []ProbedLine) []ProbedLine {
	return joinLines(lines, LineHeld, LineExecuted, LineUntried, LineUnviable, LineNeverRun)
}

// joinLines sorts lines, and keeps for each the state that comes first in an order.
func joinLines(lines []ProbedLine, order ...LineState) []ProbedLine {
	slices.SortStableFunc(lines, func(a, b ProbedLine) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, slices.Index(order, a.State)-slices.Index(order, b.State))
	})
	return slices.CompactFunc(lines, func(a, b ProbedLine) bool { return a.Path == b.Path && a.Line == b.Line })
}

// CountMutants counts lines that have been joined.
func CountMutants(lines []ProbedLine) Mutants {
	of := map[LineState]int{}
	for _, line := range lines {
		of[line.State]++
	}
	return Mutants{Killed: of[LineHeld], Survived: of[LineExecuted] + of[LineNeverRun], Unviable: of[LineUnviable], Untried: of[LineUntried]}
}

// DescribeEdit says what a mutant does. One that undoes a hunk has neither text.
func DescribeEdit(from, to string) string {
	switch {
	case from == "" && to == "":
		return msg.T("undoing the edit")
	case to == "":
		return msg.Sprintf("deleting `%s`", from)
	}
	return msg.Sprintf("changing `%s` to `%s`", from, to)
}

// ProbeCodes returns the codes of the findings that probes give.
func ProbeCodes() []Code {
	return []Code{BaseTestBroken, NewTestsPassOnBase, ChangeUntested, ProbeMissing, ProbeInconclusive}
}
