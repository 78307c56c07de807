package report

import (
	"io"
	"strings"
	"unicode"

	"github.com/fatih/color"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const pageWidth = 78

// Codes lists every finding code with its title.
func Codes(w io.Writer, o Options) error {
	t, widest := &text{Options: o}, 0
	for _, rule := range finding.Rules() {
		widest = max(widest, len(rule.Code))
	}
	for _, check := range finding.Checks() {
		t.gap()
		t.line(t.paint(check.Name.String(), color.Bold))
		for _, rule := range check.Rules {
			t.line(t.marker(rule.Severity), " ", t.cell(string(rule.Code), widest, color.Reset), rule.Title.String())
		}
	}
	_, err := t.WriteTo(w)
	return err
}

// Explain writes what a code means and how to mend it.
func Explain(w io.Writer, rule finding.Rule, o Options) error {
	t := &text{Options: o}
	t.line(t.marker(rule.Severity), " ", t.paint(string(rule.Code), color.Bold), ": ", rule.Title.String())
	t.gap()
	for _, line := range wrap(rule.Explanation.String()) {
		t.line(line)
	}
	t.gap()
	for _, line := range wrap(msg.Sprintf("fix: %s", rule.Fix.String())) {
		t.line(t.paint(line, color.FgCyan))
	}
	_, err := t.WriteTo(w)
	return err
}

// wrap breaks a paragraph at spaces, before Chinese characters and after a
// Chinese list's commas, but never inside backquotes, so that a command can be copied.
func wrap(paragraph string) []string {
	var lines []string
	start, last, quoted := 0, 0, false
	for i, r := range paragraph + " " {
		canBreak := !quoted && (r == ' ' || unicode.Is(unicode.Han, r) || strings.HasSuffix(paragraph[:i], "、"))
		if r == '`' {
			quoted = !quoted
		}
		if !canBreak {
			continue
		}
		if last > start && columns(strings.TrimSpace(paragraph[start:i])) > pageWidth {
			lines, start = append(lines, strings.TrimSpace(paragraph[start:last])), last
		}
		last = i
	}
	return append(lines, strings.TrimSpace(paragraph[start:]))
}
