package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// maxLocated bounds the files that are read just to place findings.
const maxLocated = 100

// Located returns the verdict with each finding on a whole modified file moved
// to its first changed line. Forges show a finding only on a line of the diff.
func (r *Result) Located() *finding.Verdict {
	lines := map[string]int{}
	locate := func(findings []finding.Finding) []finding.Finding {
		findings = slices.Clone(findings)
		for i, f := range findings {
			if _, seen := lines[f.Path]; f.Line == 0 && !seen && len(lines) < maxLocated {
				lines[f.Path] = r.j.firstChangedLine(f.Path)
			}
			if f.Line == 0 {
				findings[i].Line = lines[f.Path]
			}
		}
		return findings
	}
	v := *r.Verdict
	v.Changes = slices.Clone(v.Changes)
	for i := range v.Changes {
		v.Changes[i].Findings = locate(v.Changes[i].Findings)
	}
	v.Findings = locate(v.Findings)
	return &v
}

// firstChangedLine returns 0 unless the diff modifies the text of a regular file.
func (j *judge) firstChangedLine(path string) int {
	d, found := j.head.delta(path)
	if !found || !d.Old.IsRegular() || !d.New.IsRegular() {
		return 0
	}
	now := git.SplitLines(j.source(d.New))
	hunks := git.DiffLines(git.SplitLines(j.source(d.Old)), now)
	if len(hunks) == 0 {
		return 0
	}
	return min(hunks[0].NewStart, len(now))
}
