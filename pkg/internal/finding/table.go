package finding

// Checks returns the table of findings.
func Checks() []Check { return nil }
