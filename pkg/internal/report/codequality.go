package report

import (
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// qualityIssue is an element of GitLab's Code Quality report.
type qualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func renderCodeQuality(v *finding.Verdict, o Options) ([]byte, error) {
	issues := []qualityIssue{}
	seen := fingerprints{}
	for _, f := range onDiff(v, o) {
		issue := qualityIssue{
			Description: msg.Clean(f.Message),
			CheckName:   string(f.Code),
			Fingerprint: seen.next(f),
			Severity:    levelOf(f.Severity).codeQuality,
		}
		if f.Fix != "" {
			issue.Description = msg.Sprintf("%s (fix: %s)", issue.Description, msg.Clean(f.Fix))
		}
		issue.Location.Path, issue.Location.Lines.Begin = validUTF8(f.Path), max(f.Line, 1)
		issues = append(issues, issue)
	}
	return encode(issues)
}
