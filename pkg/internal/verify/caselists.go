package verify

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/verify/integrity"
)

// listChange is a suite's case list before and after the diff.
type listChange struct {
	suite         string
	before, after result.CaseList
	onBase        []*ledger.OnBase
	seen          integrity.Sightings
}

// corrected amends a list of the base, as before has been.
func (l *listChange) corrected(list result.CaseList) result.CaseList {
	for _, found := range l.onBase {
		list = found.Corrected(list)
	}
	return list
}

// takeIn adds what some runs learnt from the base's tests.
func (l *listChange) takeIn(runs []*evidence.Run) {
	for _, run := range runs {
		if run.OnBase == nil {
			continue
		}
		l.before, l.onBase = run.OnBase.Corrected(l.before), append(l.onBase, run.OnBase)
		l.seen.StillPass = append(l.seen.StillPass, run.OnBase.StillPass...)
		for _, file := range slices.Sorted(maps.Keys(run.OnBase.Files)) {
			l.seen.Files = append(l.seen.Files, run.OnBase.Files[file])
		}
	}
}

// listChanges returns the case lists that the diff changes, also of suites that it drops.
func listChanges(e *evidence.Evidence, base evidence.Base) (lists []listChange) {
	names := e.Catalog.Names()
	if base.Catalog != nil {
		names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, base.Catalog.Names()))))
	}
	for _, name := range names {
		judged, suite, path := e.Suite(name), e.Catalog.Suite(name), config.CasesPath(name)
		file := e.Lookup(e.Tree, path)
		untouched := file == e.Lookup(base.Tree, path) || (file.Exists() && e.HasLanded(path))
		// A run may have seen more than the committed lists say.
		seen := judged != nil && slices.ContainsFunc(judged.Runs(), func(run *evidence.Run) bool { return run.BringsList() || run.OnBase != nil })
		if (suite != nil && untouched && !seen) || (judged != nil && cutShort(e, judged)) {
			continue
		}
		list := listChange{suite: name, before: e.CaseList(base.Tree, name)}
		if suite != nil {
			list.after = e.CaseList(e.Tree, name)
			if judged != nil {
				list.after = judged.List
			}
			list.before = e.BaseCases(base, suite, list.after)
		}
		if judged != nil {
			list.takeIn(judged.Runs())
		}
		lists = append(lists, list)
	}
	return lists
}

// cutShort reports whether a suite's list comes from a run that failed. A build
// error drops every case, and the failure already blocks.
func cutShort(e *evidence.Evidence, suite *evidence.Suite) bool {
	if stateOf(e, suite).Settled() {
		return false
	}
	if runs := suite.Runs(); len(runs) > 0 {
		return !isExcused(e, suite) && slices.ContainsFunc(runs, (*evidence.Run).HasFailed)
	}
	digest := suite.List.Digest()
	return slices.ContainsFunc(e.Records(suite.Name), func(runs []evidence.Run) bool { return runs[0].Cases == digest && runs[0].HasFailed() })
}

// testsChanged lists the cases that came and went.
func testsChanged(e *evidence.Evidence) finding.Tests {
	tests := finding.Tests{Added: []finding.TestCase{}, Removed: []finding.TestCase{}}
	if e.Catalog == nil || len(e.Head.Bases) == 0 {
		return tests
	}
	for _, list := range listChanges(e, e.Head.Bases[0]) {
		for _, id := range list.after.Beyond(list.before) {
			tests.Added = append(tests.Added, finding.TestCase{Suite: list.suite, Case: id})
		}
		for _, id := range list.before.Beyond(list.after) {
			tests.Removed = append(tests.Removed, finding.TestCase{Suite: list.suite, Case: id})
		}
	}
	return tests
}

// checkCasesNotRun names the listed cases that the machine of a run lacks or skips.
func checkCasesNotRun(e *evidence.Evidence) []finding.Finding {
	_, blocking := strictness(e)
	return eachSuite(e, func(suite *evidence.Suite) []finding.Finding {
		ids := suite.CasesNotRun()
		if len(ids) == 0 {
			return nil
		}
		f := finding.Finding{
			Code: finding.CasesNotRun, Severity: errorIf(blocking, finding.Warning), Path: config.CasesPath(suite.Name),
			Message: msg.Sprintf("the machine that ran suite %s lacks or skips these cases, on the base too: %s", suite.Name, msg.List(ids, 5)),
			Fix:     msg.T("have CI run them, with `git tenon verify --run missing`"),
		}
		if slices.ContainsFunc(suite.Runs(), (*evidence.Run).Vouched) && !e.Recorded {
			f.Fix = msg.T("give this machine what they need; if no machine runs them any more, list them as `volatile`")
		}
		return []finding.Finding{f}
	})
}

// claimsOnCases says what the runs of the base have left open.
func claimsOnCases(e *evidence.Evidence, _ *finding.Verdict) (proved, unproved []claim) {
	var notRun, unread []string
	for _, suite := range e.Suites {
		if len(suite.CasesNotRun()) > 0 {
			notRun = append(notRun, suite.Name)
		}
		if slices.ContainsFunc(suite.Runs(), func(run *evidence.Run) bool { return run.OnBase != nil && run.OnBase.Unread }) {
			unread = append(unread, suite.Name)
		}
	}
	return nil, []claim{
		{len(notRun) > 0, msg.Sprintf("that the listed cases which did not run here pass: %s", strings.Join(notRun, ", "))},
		{len(unread) > 0, msg.Sprintf("that no case was removed which the base has and its list lacks, as the base left no report: %s", strings.Join(unread, ", "))},
	}
}

// ranOnBase reports whether the base's own run stands in for its case list.
func ranOnBase(suite *evidence.Suite) bool {
	return slices.ContainsFunc(suite.Runs(), func(run *evidence.Run) bool { return run.OnBase != nil && len(run.OnBase.Unlisted) > 0 })
}

// disputedCases returns, sorted, the cases in which two runs of one tree differ,
// less those that the difference between their machines explains.
func disputedCases(e *evidence.Evidence, a, b *evidence.Run) []string {
	ids := differingCases(a.List, b.List)
	for _, run := range []*evidence.Run{a, b} {
		if run.OnBase == nil || len(e.Head.Bases) == 0 {
			continue
		}
		listed := e.CaseList(e.Head.Bases[0].Tree, run.Name).Tallies()
		corrected := slices.Sorted(slices.Values(slices.Concat(run.OnBase.Unlisted, run.OnBase.Dropped)))
		ids = slices.DeleteFunc(ids, func(id string) bool {
			// A machine that lacks some of the old cases may lack some of the new ones too.
			isNew := listed[id].Total() == 0
			_, isCorrected := slices.BinarySearch(corrected, id)
			return isCorrected || (isNew && len(run.OnBase.NotRun) > 0)
		})
	}
	return ids
}
