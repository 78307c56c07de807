package report

import (
	"github.com/fatih/color"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// level is how each format names a severity.
type level struct {
	rank        int
	marker      string
	icon        string
	codeQuality string
	tone        string
	hue         color.Attribute
}

func levelOf(severity finding.Severity) level {
	switch severity {
	case finding.Note:
		return level{2, "[NOTE]", "ℹ️", "info", info, color.FgBlue}
	case finding.Warning:
		return level{1, "[WARN]", "⚠️", "minor", warn, color.FgYellow}
	}
	return level{0, "[FAIL]", "❌", "major", bad, color.FgRed}
}

// look is how each format shows a suite's state.
type look struct {
	word, icon, tone string
	hue              color.Attribute
}

func lookOf(state finding.SuiteState) look {
	switch state {
	case finding.SuitePassed:
		return look{msg.T("passed"), "✅", good, color.FgGreen}
	case finding.SuiteFailed:
		return look{msg.T("failed"), "❌", bad, color.FgRed}
	case finding.SuiteUnaffected:
		return look{msg.T("unaffected"), "➖", neutral, color.Faint}
	case finding.SuiteStale:
		return look{msg.T("stale"), "⚠️", warn, color.FgYellow}
	}
	return look{msg.T("not run"), "⚠️", warn, color.FgYellow}
}
