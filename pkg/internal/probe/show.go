package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// Survivors returns, as unified diffs against head, the breaks that a suite's
// tests did not notice. The same tree gives the same mutants, so they are not stored.
func Survivors(repo *git.Repo, e *evidence.Evidence, probes finding.Probes) ([]string, error) {
	change, err := readChange(&subject{Repo: repo, Catalog: e.Catalog, Deltas: e.InputDeltas(e.Head, e.Catalog.Suite(probes.Suite))})
	if err != nil {
		return nil, err
	}
	byPath := source.MutantsOf(change.code)
	var diffs []string
	for _, line := range probes.Lines {
		at := slices.IndexFunc(byPath[line.Path], func(m source.Mutant) bool { return m.Line == line.Line })
		if at < 0 || (line.State != finding.LineExecuted && line.State != finding.LineNeverRun) {
			continue
		}
		m := byPath[line.Path][at]
		for _, other := range m.Fallback {
			if line.Edit == finding.DescribeEdit(other.Was, other.Now) {
				m = other
			}
		}
		file := change.code[slices.Index(pathsOf(change.code), line.Path)]
		diffs = append(diffs, unifiedDiff(file.Path, string(file.After), string(m.Edit.Apply(file.After))))
	}
	return diffs, nil
}

// unifiedDiff shows two texts that differ in one place, as git apply takes it.
func unifiedDiff(path, before, after string) string {
	const context = 3
	was, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	shorter, lead, trail := min(len(was), len(now)), 0, 0
	for lead < shorter && was[lead] == now[lead] {
		lead++
	}
	for lead+trail < shorter && was[len(was)-1-trail] == now[len(now)-1-trail] {
		trail++
	}
	start, below := max(lead-context, 0), min(trail, context)
	wasEnd, nowEnd := len(was)-trail, len(now)-trail

	var diff strings.Builder
	fmt.Fprintf(&diff, "--- a/%s\n+++ b/%s\n@@ -%d,%d +%d,%d @@\n", path, path, start+1, wasEnd+below-start, start+1, nowEnd+below-start)
	write := func(mark string, lines []string) {
		for _, line := range lines {
			diff.WriteString(mark + line)
			if !strings.HasSuffix(line, "\n") {
				diff.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	write(" ", was[start:lead])
	write("-", was[lead:wasEnd])
	write("+", now[lead:nowEnd])
	write(" ", was[wasEnd:wasEnd+below])
	return diff.String()
}
