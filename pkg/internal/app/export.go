package app

// ExportOptions are the arguments of `git tenon export`.
type ExportOptions struct {
	Change      string // "" selects the current Change
	Format      string
	Out         string // "" is standard output
	Commit      string
	Contributor string // human, ai or mixed; "" asserts nothing
	Model       string
	Apply       bool
	Anchor      bool
}
