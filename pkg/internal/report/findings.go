package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// gravestFirst returns the findings by severity, and otherwise in their order.
func gravestFirst(findings []finding.Finding) []finding.Finding {
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b finding.Finding) int {
		return cmp.Compare(levelOf(a.Severity).rank, levelOf(b.Severity).rank)
	})
	return sorted
}

// alike groups the findings of one code and severity, gravest first, so that
// a flood of one kind cannot bury the others.
func alike(findings []finding.Finding) [][]finding.Finding {
	type kind struct {
		code     finding.Code
		severity finding.Severity
	}
	var groups [][]finding.Finding
	index := map[kind]int{}
	for _, f := range gravestFirst(findings) {
		at, seen := index[kind{f.Code, f.Severity}]
		if !seen {
			at, groups = len(groups), append(groups, nil)
			index[kind{f.Code, f.Severity}] = at
		}
		groups[at] = append(groups[at], f)
	}
	return groups
}

// place returns where a finding is, in the form that editors follow.
func place(f finding.Finding) string {
	if f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.Path, f.Line)
	}
	return f.Path
}

// fingerprints gives each finding of a report a distinct name that survives an
// edit above its line, a new run and another language.
type fingerprints map[[sha256.Size]byte]int

func (seen fingerprints) next(f finding.Finding) string {
	where := f.Path
	if strings.HasPrefix(where, config.ChangesDir+"/") {
		where = path.Dir(where) // each run has a file of its own
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%s", f.Code, f.Change, where, f.Subject))
	seen[sum]++
	return fmt.Sprintf("%x:%d", sum[:16], seen[sum])
}

// onDiff returns a verdict's findings for a forge, which shows one only on a line of the diff.
func onDiff(v *finding.Verdict, o Options) []finding.Finding {
	if o.Evidence == nil {
		return gravestFirst(v.All())
	}
	return gravestFirst(verify.Located(o.Evidence, v.All()))
}
