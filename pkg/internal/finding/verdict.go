package finding

import "slices"

// Schema names the JSON form of a Verdict.
const Schema = "tenon-verify-ci/v1"

// What Verdict.Head holds when no commit was judged.
const (
	HeadWorktree = "worktree"
	HeadIndex    = "index"
)

// Verdict is the whole result of a verification. Its lists are never null.
type Verdict struct {
	Schema    string     `json:"schema"`
	Tenon     string     `json:"tenon"`
	Head      string     `json:"head"` // a commit id, HeadWorktree or HeadIndex
	Base      string     `json:"base"` // the merge-base; "" if it is hidden
	Selector  Selector   `json:"selector"`
	Options   Options    `json:"options"`
	Changes   []Change   `json:"changes"`
	Suites    []Suite    `json:"suites"` // every required suite, once
	Tests     Tests      `json:"tests"`
	Probes    []Probes   `json:"probes"`
	Review    []Pointer  `json:"review"` // for the reviewer, gravest first
	Approvals []Approval `json:"approvals"`
	Findings  []Finding  `json:"findings"` // those of no single Change
	Summary   Summary    `json:"summary"`
	Trust     Trust      `json:"trust"`
}

// Selector says how the Changes were chosen.
type Selector struct {
	Kind  string `json:"kind"`  // since, change or all-open
	Value string `json:"value"` // the ref or the Change
}

// Options are the flags that bear on the verdict.
type Options struct {
	Step          string `json:"step"`
	Candidate     string `json:"candidate"`
	RequireAnchor bool   `json:"requireAnchor"`
	Run           string `json:"run"`
	Landed        bool   `json:"landed,omitempty"`
}

// Change is the verdict on one Change.
type Change struct {
	Change        string    `json:"change"`
	Step          string    `json:"step"`
	Abandoned     bool      `json:"abandoned"`
	Policy        []string  `json:"policy"` // the levels applied
	EvaluatedUser string    `json:"evaluatedUser"`
	Chains        []Chain   `json:"chains"`
	Anchor        string    `json:"anchor"`
	Suites        []Suite   `json:"suites"`
	Findings      []Finding `json:"findings"`
}

// Where a Change stands with its anchors.
const (
	AnchorsNone         = "none"
	AnchorsMatch        = "match"
	AnchorsBehind       = "behind"
	AnchorsUnverifiable = "unverifiable"
	AnchorsMismatch     = "mismatch"
)

// The states of a chain.
const (
	StateIntact   = "intact"
	StateRepaired = "repaired"
	StateBroken   = "broken"
)

// Chain describes one user's chain.
type Chain struct {
	User    string `json:"user"`
	State   string `json:"state"`
	Head    string `json:"head"`
	Records int    `json:"records"`
}

// SuiteState says where a suite's evidence stands.
type SuiteState string

// A suite has fresh evidence when it is SuitePassed or SuiteFailed.
const (
	SuitePassed     SuiteState = "passed"
	SuiteFailed     SuiteState = "failed"
	SuiteStale      SuiteState = "stale"
	SuiteNotRun     SuiteState = "not-run"
	SuiteUnaffected SuiteState = "unaffected"
)

// Settled reports whether a suite has passed or needs no run.
func (s SuiteState) Settled() bool { return s == SuitePassed || s == SuiteUnaffected }

// Suite is the evidence that counted for a suite.
type Suite struct {
	Suite           string        `json:"suite"`
	State           SuiteState    `json:"state"`
	Rerun           bool          `json:"rerun"`  // the verifier ran it
	User            string        `json:"user"`   // who recorded the run
	Record          string        `json:"record"` // the digest of its entry
	Passed          int           `json:"passed"`
	Failed          int           `json:"failed"`
	Skipped         int           `json:"skipped"`
	Flaky           int           `json:"flaky"`
	DurationMS      int64         `json:"durationMs"`
	Coverage        *Ratio        `json:"coverage,omitempty"`
	ChangedCoverage *Ratio        `json:"changedCoverage,omitempty"`
	Shards          int           `json:"shards,omitempty"`       // that were joined
	Environments    []Environment `json:"environments,omitempty"` // if any is named
	Excused         bool          `json:"-"`                      // it passed only by its known failures
}

// Environment is where a suite's evidence stands in one named environment.
type Environment struct {
	Name       string     `json:"name"`
	State      SuiteState `json:"state"`
	Passed     int        `json:"passed"`
	Failed     int        `json:"failed"`
	Skipped    int        `json:"skipped"`
	Flaky      int        `json:"flaky"`
	DurationMS int64      `json:"durationMs"`
}

// Ratio is how much of something is covered.
type Ratio struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// Percent returns the ratio out of 100, rounded down to a tenth so that a miss
// never prints as the threshold. Nothing to cover is fully covered.
func (r Ratio) Percent() float64 {
	if r.Total == 0 {
		return 100
	}
	return float64(1000*r.Covered/r.Total) / 10
}

// Tests lists the cases that the diff adds to and removes from the case lists.
type Tests struct {
	Added   []TestCase `json:"added"`
	Removed []TestCase `json:"removed"`
}

// TestCase names a case of a suite.
type TestCase struct {
	Suite string `json:"suite"`
	Case  string `json:"case"`
}

// Approval is an approval that counted.
type Approval struct {
	User   string         `json:"user"`
	Key    string         `json:"key"` // the listed key's fingerprint; "" if it is bound to none
	Paths  []string       `json:"paths"`
	Waived []string       `json:"waived"` // subjects
	Source ApprovalSource `json:"source,omitempty"`
}

// ApprovalSource says how an approval reached the verifier.
type ApprovalSource string

// The sources of approvals.
const (
	FromChain     ApprovalSource = "chain"
	FromStatement ApprovalSource = "statement" // in the notes, or in a file
	FromForge     ApprovalSource = "forge"     // --approved-by
)

// Summary counts the findings of the whole verdict.
type Summary struct {
	Changes  int  `json:"changes"`
	Errors   int  `json:"errors"`
	Warnings int  `json:"warnings"`
	Notes    int  `json:"notes"`
	Pass     bool `json:"pass"`
}

// Trust says, in phrases, what the checks that ran have and have not proved.
type Trust struct {
	Verified     []string `json:"verified"`
	Unverifiable []string `json:"unverifiable"`
}

// All returns every finding: each Change's, then those of no single Change.
func (v *Verdict) All() []Finding {
	var all []Finding
	for _, change := range v.Changes {
		all = append(all, change.Findings...)
	}
	return append(all, v.Findings...)
}

// Having returns the findings with any of some codes.
func (v *Verdict) Having(codes ...Code) []Finding {
	return slices.DeleteFunc(v.All(), func(f Finding) bool { return !slices.Contains(codes, f.Code) })
}

// Needing returns the findings that any of some remedies mends.
func (v *Verdict) Needing(remedies ...Remedy) []Finding {
	return slices.DeleteFunc(v.All(), func(f Finding) bool { return !slices.Contains(remedies, f.Remedy) })
}

// Suite returns where a suite stands; that is empty for one that is not required.
func (v *Verdict) Suite(name string) Suite {
	for _, suite := range v.Suites {
		if suite.Suite == name {
			return suite
		}
	}
	return Suite{}
}

// Errors returns those of some findings that fail the verdict.
func Errors(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Severity != Error })
}
