package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// brokenCases returns the base's cases that any job saw broken, by path. Go
// fails a test with its subtest, and then only the subtest is kept.
func brokenCases(p probing) []finding.BrokenCase {
	var broken []finding.BrokenCase
	parents := map[string]bool{}
	for _, facts := range p.of[ledger.ProbeBaseTests].All() {
		for _, file := range facts.BaseTests.Broken {
			for _, id := range file.Failed {
				broken = append(broken, finding.BrokenCase{Case: id, Path: string(file.Path), Outcome: finding.CaseFails})
			}
			for _, id := range file.Unbuilt {
				broken = append(broken, finding.BrokenCase{Case: id, Path: string(file.Path), Outcome: finding.CaseDoesNotBuild})
			}
		}
	}
	for _, c := range broken {
		if i := strings.LastIndexByte(c.Case, '/'); i >= 0 && p.suite.Report.Format == "gotest" {
			parents[c.Case[:i]] = true
		}
	}
	slices.SortFunc(broken, func(a, b finding.BrokenCase) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Outcome, b.Outcome), cmp.Compare(a.Case, b.Case))
	})
	return slices.DeleteFunc(slices.Compact(broken), func(c finding.BrokenCase) bool { return parents[c.Case] })
}

// brokenBaseTests gives one finding for each edited file that a base's case needs in order to pass.
func brokenBaseTests(e *evidence.Evidence, p probing) []finding.Finding {
	broken := brokenCases(p)
	// A removal that is only noted must not hide what the probes would block.
	if blocksRemovals, _ := strictness(e); len(broken) > 0 && (blocksRemovals || !p.rule.Blocks) {
		removed := removedCases(e, p)
		broken = slices.DeleteFunc(broken, func(c finding.BrokenCase) bool { return removed[c.Case] })
	}
	var found []finding.Finding
	for len(broken) > 0 {
		path, cases := broken[0].Path, map[finding.CaseOutcome][]string{}
		for ; len(broken) > 0 && broken[0].Path == path; broken = broken[1:] {
			cases[broken[0].Outcome] = append(cases[broken[0].Outcome], broken[0].Case)
		}
		found = append(found, brokenFile(e, p, path, cases[finding.CaseFails], cases[finding.CaseDoesNotBuild]))
	}
	return found
}

func brokenFile(e *evidence.Evidence, p probing, path string, failed, unbuilt []string) finding.Finding {
	f := finding.Finding{
		Code: finding.BaseTestBroken, Path: path, Line: firstChangedLine(e, path), Subject: subjectOf(slices.Concat(failed, unbuilt)),
		Message: msg.Sprintf("without the edit to this file, the new code fails what passed on the base: %s", namesOf(failed)),
		Fix:     msg.T("if the behaviour was meant to change, say so to the reviewer; if not, restore the test and mend the code"),
	}
	if slices.Equal(unbuilt, []string{ledger.WholeFile}) && len(failed) == 0 {
		f.Message = msg.T("the base's version of this file does not build with the new code")
	} else if len(failed) == 0 {
		f.Message = msg.Sprintf("the base's version of this file does not build with the new code, so its cases could not be tried: %s", namesOf(unbuilt))
	}
	switch {
	case p.rule.Blocks:
		f.Fix = msg.T("if the behaviour was meant to change, have a reviewer run `git tenon review acknowledge`; if not, restore the test and mend the code")
	case len(failed) == 0:
		f.Code, f.Severity, f.Fix = finding.ProbeInconclusive, finding.Note, msg.T("check that the edit only follows the code's new interface")
	}
	return waivable(e, f, p.rule.Blocks)
}

// removedCases returns the base's cases whose names are in no list of head's.
// The integrity check reports those.
func removedCases(e *evidence.Evidence, p probing) map[string]bool {
	names := map[string]bool{}
	for _, suite := range e.Suites {
		for _, c := range suite.List {
			_, name := result.SplitID(c.ID)
			names[name] = true
		}
	}
	removed := map[string]bool{}
	for _, c := range e.BaseCases(p.view.Bases[0], p.suite.Suite, p.suite.List) {
		_, name := result.SplitID(c.ID)
		removed[c.ID] = !names[name]
	}
	return removed
}

// subjectOf names some cases so that an approval of them waives no others.
func subjectOf(ids []string) string {
	if len(ids) == 1 {
		return ids[0]
	}
	list := make(result.CaseList, len(ids))
	for i, id := range ids {
		list[i].ID = id
	}
	return fmt.Sprintf("%s +%d (%.8s)", ids[0], len(ids)-1, strings.TrimPrefix(list.Digest(), "sha256:"))
}

// namesOf lists some cases without their groups, which the finding's path stands
// for. Neighbours in one `describe` block name that block once.
func namesOf(ids []string) string {
	names, block := make([]string, len(ids)), ""
	for i, id := range ids {
		_, name := result.SplitID(id)
		names[i] = name
		if at := strings.LastIndex(name, " > "); at >= 0 && name[:at] == block {
			names[i] = "…" + name[at:]
		} else {
			block = name[:max(at, 0)]
		}
	}
	return msg.List(names, 5)
}

// newCases returns each new case with the outcome that shows the most, if its jobs disagree.
func newCases(p probing) []finding.NewCase {
	var all []finding.NewCase
	seen := map[string]bool{}
	for _, outcome := range []finding.CaseOutcome{finding.CaseFails, finding.CaseDoesNotBuild, finding.CasePasses} {
		for _, facts := range p.of[ledger.ProbeNewTests].All() {
			for _, file := range facts.NewTests.Files {
				ids := map[finding.CaseOutcome][]string{finding.CaseFails: file.Failed, finding.CaseDoesNotBuild: file.Unbuilt, finding.CasePasses: file.Passed}
				for _, id := range ids[outcome] {
					if !seen[id] {
						seen[id] = true
						all = append(all, finding.NewCase{Case: id, Path: string(file.Path), Outcome: outcome})
					}
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b finding.NewCase) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Case, b.Case))
	})
	return all
}

// needlessNewTests finds a change that adds cases of which none, in any suite, needs it.
func needlessNewTests(e *evidence.Evidence, all []probing) []finding.Finding {
	var added []finding.NewCase
	gone := 0
	for _, p := range all {
		jobs := p.of[ledger.ProbeNewTests].All()
		// An older case that needs the change holds it as well as a new one. Those in the code's own files were not tried, and may need it.
		if slices.ContainsFunc(jobs, func(facts *ledger.Probes) bool { return facts.NewTests.Older > 0 || len(facts.NewTests.Mixed) > 0 }) {
			return nil
		}
		if len(jobs) > 0 {
			added, gone = append(added, newCases(p)...), gone+jobs[0].NewTests.Gone
		}
	}
	// As many as went away are renamed, not added.
	if len(added) <= gone || slices.ContainsFunc(added, func(c finding.NewCase) bool { return c.Outcome != finding.CasePasses }) {
		return nil
	}
	ids := make([]string, len(added))
	for i, c := range added {
		ids[i] = c.Case
	}
	return []finding.Finding{{
		Code: finding.NewTestsPassOnBase, Path: added[0].Path, Line: firstChangedLine(e, added[0].Path), Subject: subjectOf(ids),
		Message: msg.Sprintf("every new case also passes without the change to the code: %s", namesOf(ids)),
		Fix:     msg.T("if the change is a fix or a feature, add a case that fails without it"),
	}}
}
