package verify

import (
	"errors"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/verify/integrity"
)

// listChange is a suite's case list before and after the diff.
type listChange struct {
	suite         string
	before, after result.CaseList
}

// checkIntegrity looks for tests that got weaker. Facts from the case lists
// block before the heuristics on the diff do.
func (j *judge) checkIntegrity() {
	if j.Catalog == nil {
		return
	}
	blockFacts, blockAll := j.strictness()
	if len(j.head.bases) == 0 {
		j.reportNoDiff(blockFacts)
		return
	}
	j.checked.integrity = blockFacts
	lists := j.listChanges()
	arrived := map[string][]string{} // the suites in which a name is new
	for _, list := range lists {
		removed, added := listDifference(list.before, list.after, false)
		for _, id := range added {
			_, name := result.SplitID(id)
			arrived[name] = append(arrived[name], list.suite)
			j.Verdict.Tests.Added = append(j.Verdict.Tests.Added, finding.TestCase{Suite: list.suite, Case: id})
		}
		for _, id := range removed {
			j.Verdict.Tests.Removed = append(j.Verdict.Tests.Removed, finding.TestCase{Suite: list.suite, Case: id})
		}
	}
	for _, list := range lists {
		e := j.evidence[list.suite]
		elsewhere := func(name string) bool {
			return slices.ContainsFunc(arrived[name], func(suite string) bool { return suite != list.suite })
		}
		for _, signal := range integrity.Facts(config.CasesPath(list.suite), list.before, list.after, elsewhere) {
			// A known failure that panics can hide the tests after it.
			hidden := e != nil && e.excused && signal.Name == "case-removed"
			j.reportSignal(signal, ledger.Version{}, blockFacts || hidden)
		}
	}
	signals, err := integrity.Heuristics(j.diff(j.head.bases[0].Tree, j.Tree), j.readBlob, j.wasOrIsTest)
	j.failed(err)
	for _, signal := range signals {
		j.reportSignal(signal, ledger.VersionOf(j.lookup(j.Tree, signal.Path)), blockAll)
	}
}

// strictness returns what the strictest level in force makes errors.
func (j *judge) strictness() (facts, all bool) {
	for _, s := range j.live() {
		for _, level := range s.levels {
			all = all || level.Integrity == config.IntegrityBlock
			facts = facts || all || level.Integrity == config.IntegrityCases
		}
	}
	return facts, all
}

func (j *judge) reportNoDiff(blocking bool) {
	f := finding.Finding{
		Code: finding.FilesUnchecked, Path: config.PolicyPath, Fix: hiddenBaseFix(),
		Message: msg.T("the merge-base cannot be found, so the diff was not checked for weakened or uncovered tests"),
	}
	for _, s := range j.live() {
		blocking = blocking || slices.ContainsFunc(s.levels, func(level config.Level) bool {
			return level.ChangedCoverage > 0 || level.Scenarios != config.ScenariosOff
		})
	}
	if blocking || j.trust.RequireWarrant {
		f.Code = finding.FilesDiffUnavailable
	}
	j.report(f)
}

func hiddenBaseFix() string { return msg.T("add `--fetch`, or run `git fetch --unshallow`") }

// listChanges returns the case lists that the diff changes, also of suites that it drops.
func (j *judge) listChanges() []listChange {
	names := j.Catalog.Names()
	if base := j.head.catalogs[0]; base != nil {
		names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, base.Names()))))
	}
	var lists []listChange
	for _, name := range names {
		e, suite, base := j.evidence[name], j.Catalog.Suite(name), j.head.bases[0].Tree
		path := config.CasesPath(name)
		if file := j.lookup(j.Tree, path); suite != nil && j.Replays[name] == nil &&
			(file == j.lookup(base, path) || file == j.lookup(j.tipTree, path) && file.Exists()) {
			continue
		}
		list := listChange{suite: name, before: j.caseList(base, name)}
		switch {
		case e != nil && e.summary.State != finding.SuitePassed && e.summary.State != finding.SuiteUnaffected && j.cutShort(e):
			continue
		case e != nil:
			list.after = e.cases
		case suite != nil:
			list.after = j.caseList(j.Tree, name)
		}
		if suite != nil {
			// A case that became volatile left the list by an approved edit of the catalog.
			list.before = slices.DeleteFunc(list.before, func(c result.ListedCase) bool {
				return slices.ContainsFunc(suite.Volatile, func(pattern string) bool { return result.MatchCase(pattern, c.ID) })
			})
		}
		lists = append(lists, list)
	}
	return lists
}

// cutShort reports whether a suite's list comes from a run that failed. A build
// error drops every case, and the failure already blocks.
func (j *judge) cutShort(e *evidence) bool {
	if len(e.matches) > 0 {
		return !e.excused && slices.ContainsFunc(e.matches, func(m *match) bool { return m.Totals.Failed > 0 || m.TimedOut })
	}
	digest := e.cases.Digest()
	return slices.ContainsFunc(j.records(e.suite.Name), func(runs []record) bool {
		return runs[0].Cases == digest && (runs[0].Totals.Failed > 0 || runs[0].TimedOut)
	})
}

// listDifference returns the cases that only one of two lists has.
func listDifference(before, after result.CaseList, bySkip bool) (removed, added []string) {
	only := func(in, notIn result.CaseList) (ids []string) {
		left := make(map[result.ListedCase]int, len(notIn))
		for _, c := range notIn {
			c.Skipped = c.Skipped && bySkip
			left[c]++
		}
		for _, c := range in {
			c.Skipped = c.Skipped && bySkip
			if left[c]--; left[c] < 0 {
				ids = append(ids, c.ID)
			}
		}
		return ids
	}
	return only(before, after), only(after, before)
}

func (j *judge) readBlob(id git.ID) ([]byte, error) {
	data, err := j.Repo.Blob(id, maxSource)
	if errors.Is(err, git.ErrTooLarge) {
		return nil, nil
	}
	return data, err
}

func (j *judge) wasOrIsTest(path string) bool {
	base := j.head.catalogs[0]
	return j.Catalog.IsTest(path) || base != nil && base.IsTest(path)
}

func (j *judge) reportSignal(signal integrity.Signal, content ledger.Version, blocking bool) {
	f := finding.Finding{
		Code: finding.TestIntegrity, Severity: finding.Note,
		Path: signal.Path, Line: signal.Line, Subject: signal.Subject, Message: signal.Message,
		Fix: msg.T("restore the test, or have a reviewer run `git tenon review acknowledge`"),
	}
	if blocking && !j.adopting {
		f.Severity = finding.Error
	}
	j.reportUnlessWaived(f, content)
}
