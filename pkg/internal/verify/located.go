package verify

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/lines"
)

// maxLocated bounds the files that are read just to place findings.
const maxLocated = 100

// Located returns a copy of some findings, with each one on a whole modified file moved to its first changed line.
func Located(e *evidence.Evidence, findings []finding.Finding) []finding.Finding {
	findings = slices.Clone(findings)
	first := map[string]int{}
	for i, f := range findings {
		if _, seen := first[f.Path]; f.Line == 0 && !seen && len(first) < maxLocated {
			first[f.Path] = firstChangedLine(e, f.Path)
		}
		findings[i].Line = cmp.Or(f.Line, first[f.Path])
	}
	return findings
}

// firstChangedLine returns 0 unless the diff modifies the text of a regular file.
func firstChangedLine(e *evidence.Evidence, path string) int {
	d, found := e.Head.Delta(path)
	if !found || !d.Old.IsRegular() || !d.New.IsRegular() {
		return 0
	}
	now := lines.Split(e.Source(d.New))
	hunks := lines.Diff(lines.Split(e.Source(d.Old)), now)
	if len(hunks) == 0 {
		return 0
	}
	return min(hunks[0].NewStart, len(now))
}
