// Package finding owns what verification says: the table of finding codes, and
// the verdict that every report is drawn from.
package finding

// Severity says whether a finding fails the verdict.
type Severity string

// Only an Error fails the verdict.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Code names a kind of finding. Codes never change, in any language.
type Code string

// Finding is one thing that verification found. Its strings are raw: each
// report escapes them for its own medium.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Change   string   `json:"change"` // "" when it belongs to no single Change
	Message  string   `json:"message"`
	Path     string   `json:"path"`    // always set, though the file may be absent
	Line     int      `json:"line"`    // 0 for the whole file
	Subject  string   `json:"subject"` // the suite, case or signal; never translated
	Fix      string   `json:"fix"`     // a command, or a sentence with commands in backquotes
}
