package app

import (
	"fmt"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
)

// Explain says what a finding means and how to mend it. With no code it lists them all.
func (e *Env) Explain(code string) error {
	o := report.Options{Color: wantsColor(e.Stdout)}
	if code == "" {
		return report.Codes(e.Stdout, o)
	}
	// A code is often pasted from a code scanner's rule, or is a signal's name.
	code = strings.TrimPrefix(strings.ToLower(code), "tenon/")
	if integrity, _ := finding.TestIntegrity.Rule(); strings.Contains(string(integrity.Explanation), fmt.Sprintf("`%s`", code)) {
		code = string(finding.TestIntegrity)
	}
	rule, ok := finding.Code(code).Rule()
	if ok {
		return report.Explain(e.Stdout, rule, o)
	}
	var known []string
	for _, rule := range finding.Rules() {
		known = append(known, string(rule.Code))
	}
	return msg.Hint(msg.Errorf("unknown finding code %q", code),
		"did you mean %s? `git tenon explain` lists them all", msg.Nearest(code, known))
}
