package verify

import (
	"fmt"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// maxGap is how far apart two untested lines may be and still share a finding.
const maxGap = 8

// linesOf joins what the jobs of one suite made of each mutant.
func linesOf(p probing) []finding.ProbedLine {
	var all []finding.ProbedLine
	for _, shards := range p.of[ledger.ProbeMutants].Jobs {
		var lines []finding.ProbedLine
		for _, facts := range shards {
			for _, file := range facts.Mutants.Files {
				lines = append(lines, linesIn(file)...)
			}
		}
		all = append(all, finding.JoinShards(lines)...)
	}
	return finding.JoinRuns(all)
}

func linesIn(file ledger.MutatedFile) []finding.ProbedLine {
	var lines []finding.ProbedLine
	for state, ranges := range map[finding.LineState]ledger.Ranges{
		finding.LineHeld: file.Killed, finding.LineNeverRun: file.NeverRun, finding.LineUnviable: file.Unviable, finding.LineUntried: file.Untried,
	} {
		for _, line := range ranges.Lines() {
			lines = append(lines, finding.ProbedLine{Path: string(file.Path), Line: line, State: state})
		}
	}
	for _, s := range file.Survived {
		edit := finding.DescribeEdit(string(s.From), string(s.To))
		lines = append(lines, finding.ProbedLine{Path: string(file.Path), Line: s.Line, State: finding.LineExecuted, Edit: edit, Deletes: s.From != "" && s.To == ""})
	}
	return lines
}

// untestedLines finds the changed lines that no suite holds.
func untestedLines(e *evidence.Evidence, all []probing) []finding.Finding {
	var lines []finding.ProbedLine
	blocked := map[string]bool{}
	for _, p := range all {
		for _, line := range linesOf(p) {
			lines, blocked[line.Path] = append(lines, line), blocked[line.Path] || p.rule.Blocks
		}
	}
	var found []finding.Finding
	for _, group := range unheldGroups(finding.JoinRuns(lines)) {
		if path := group[0].Path; blocked[path] || !awaitsMutants(e, path) {
			found = append(found, waivable(e, untested(group), blocked[path]))
		}
	}
	return found
}

// unheldGroups gathers the lines that no test holds into one group for each matter:
// neighbours, and the places in a file where the same statement can be deleted.
func unheldGroups(lines []finding.ProbedLine) [][]finding.ProbedLine {
	var groups [][]finding.ProbedLine
	var last finding.ProbedLine
	at, byDeletion := 0, map[[2]string]int{} // indexes of groups
	for _, line := range lines {
		if line.State == finding.LineHeld {
			last = finding.ProbedLine{}
		}
		if line.State != finding.LineExecuted && line.State != finding.LineNeverRun {
			continue
		}
		deletion := [2]string{line.Path, line.Edit}
		if earlier, isRepeat := byDeletion[deletion]; isRepeat {
			at = earlier
		} else if line.Path != last.Path || line.Line-last.Line > maxGap {
			at, groups = len(groups), append(groups, nil)
		}
		if line.Deletes {
			byDeletion[deletion] = at
		}
		groups[at], last = append(groups[at], line), line
	}
	return groups
}

// awaitsMutants reports whether a suite that might hold a file has yet to be
// probed. Under notice, that is reason to wait.
func awaitsMutants(e *evidence.Evidence, path string) bool {
	return slices.ContainsFunc(e.Suites, func(suite *evidence.Suite) bool {
		rule := e.ProbeRule(suite.Name)
		isProbed := slices.ContainsFunc(suite.Probings, func(p evidence.Probing) bool {
			probed := p.Of(ledger.ProbeMutants, rule)
			return len(probed.Jobs) > 0 || !probed.Lacks(rule)
		})
		return rule.Asked && !isProbed && e.IsInput(suite.Suite, path)
	})
}

func untested(group []finding.ProbedLine) finding.Finding {
	first, last := group[0], group[len(group)-1]
	f := finding.Finding{
		Code: finding.ChangeUntested, Path: first.Path, Line: first.Line, Subject: fmt.Sprintf("%s:%d", first.Path, first.Line),
		Message: msg.T("no test executes this line"), Fix: msg.T("add a test that reaches it"),
	}
	if len(group) > 1 {
		f.Subject += fmt.Sprintf("-%d", last.Line)
		f.Message = msg.Sprintf("no test executes the changes in lines %d to %d", first.Line, last.Line)
	}
	at := slices.IndexFunc(group, func(line finding.ProbedLine) bool { return line.State == finding.LineExecuted })
	if at < 0 {
		return f
	}
	f.Line, f.Message = group[at].Line, msg.Sprintf("no test notices %s", group[at].Edit)
	if len(group) > 1 {
		f.Message = msg.Sprintf("no test notices %s, nor %d more of the breaks in lines %d to %d", group[at].Edit, len(group)-1, first.Line, last.Line)
	}
	f.Fix = msg.T("add a test that fails on that edit; `git tenon probe --show` prints it as a diff")
	return f
}

// addedExemptions shows the reviewer each line that the change takes out of the probes' reach.
func addedExemptions(e *evidence.Evidence, all []probing) []finding.Finding {
	var found []finding.Finding
	for _, d := range e.Head.Deltas {
		isAsked, blocks := false, false
		for _, p := range all {
			if p.rule.Asked && e.IsInput(p.suite.Suite, d.Path) {
				isAsked, blocks = true, blocks || p.rule.Blocks
			}
		}
		if !isAsked || !d.New.IsRegular() || e.Catalog.IsTestSide(d.Path) || e.HasLanded(d.Path) {
			continue
		}
		for _, line := range source.Exemptions(d.Path, e.Source(d.Old), e.Source(d.New)) {
			found = append(found, waivable(e, finding.Finding{
				Code: finding.ChangeUntested, Severity: finding.Note, Mender: finding.Reviewer, Path: d.Path, Line: line,
				Subject: fmt.Sprintf("tenon:no-probe %s:%d", d.Path, line),
				Message: msg.T("the change adds an exemption here, so the probes do not ask whether a test holds this code"),
				Fix:     msg.T("remove the exemption, or have a reviewer run `git tenon review acknowledge`"),
			}, blocks))
		}
	}
	return found
}
