package verify

import (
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
	// An author can arrange for several merge-bases, each of which lacks a test.
	reported := map[[2]string]bool{}
	for i, base := range j.head.bases {
		lists := j.listChanges(base.Tree, j.head.catalogs[i])
		if i == 0 {
			j.noteTests(lists)
		}
		for _, signal := range j.signals(base.Tree, lists) {
			if key := [2]string{signal.Path, signal.Subject}; i == 0 || !reported[key] {
				reported[key] = true
				j.reportSignal(signal, blockAll || blockFacts && signal.Fact)
			}
		}
	}
}

// signals returns the facts and the heuristics' signs since one merge-base.
func (j *judge) signals(base git.ID, lists []listChange) []integrity.Signal {
	var facts []integrity.Signal
	arrivals := j.arrivals(lists)
	for _, list := range lists {
		facts = append(facts, j.facts(base, list, arrivals)...)
	}
	signs, err := integrity.Heuristics(j.diff(base, j.Tree), j.readBlob, j.wasOrIsTest)
	j.failed(err)
	return append(facts, slices.DeleteFunc(signs, func(signal integrity.Signal) bool { return j.hasLanded(signal.Path) })...)
}

// noteTests puts the cases that came and went in the verdict.
func (j *judge) noteTests(lists []listChange) {
	for _, list := range lists {
		removed, added := listDifference(list.before, list.after, false)
		for _, id := range added {
			j.Verdict.Tests.Added = append(j.Verdict.Tests.Added, finding.TestCase{Suite: list.suite, Case: id})
		}
		for _, id := range removed {
			j.Verdict.Tests.Removed = append(j.Verdict.Tests.Removed, finding.TestCase{Suite: list.suite, Case: id})
		}
	}
}

// arrival is a case's name without its group, and whether it is skipped.
type arrival struct {
	name    string
	skipped bool
}

// gains returns by how much the number of cases of each name grew in a list.
func (l listChange) gains() map[arrival]int {
	gains := map[arrival]int{}
	before, after := result.Differing(l.before, l.after)
	for step, cases := range map[int]result.CaseList{-1: before, +1: after} {
		for _, c := range cases {
			_, name := result.SplitID(c.ID)
			gains[arrival{name, c.Skipped}] += step
		}
	}
	return gains
}

// arrivals counts the names that the required suites gained. Nothing holds any
// other suite's list to a run, so a case that moves there is as good as removed.
func (j *judge) arrivals(lists []listChange) map[arrival]int {
	all := map[arrival]int{}
	for _, list := range lists {
		if !slices.Contains(j.claimants, j.Catalog.Suite(list.suite)) {
			continue
		}
		gains := list.gains()
		for key, n := range gains {
			// A case that is no longer skipped, or newly so, was there before.
			all[key] += max(0, n+min(0, gains[arrival{key.name, !key.skipped}]))
		}
	}
	return all
}

// facts returns the signals of one list. Each arrival in another suite accounts
// for one departure, and is used up; a skipped one only for a case that was skipped.
func (j *judge) facts(base git.ID, list listChange, arrivals map[arrival]int) []integrity.Signal {
	path, gains := config.CasesPath(list.suite), list.gains()
	signals := integrity.Facts(path, list.before, list.after, func(name string) bool {
		key := arrival{name, false}
		if arrivals[key] == 0 && gains[key] >= 0 {
			key.skipped = true
		}
		moved := arrivals[key] > 0
		if moved {
			arrivals[key]--
		}
		return moved
	})
	tipList := j.lookup(j.tipTree, path)
	if len(signals) == 0 || !tipList.Exists() || tipList == j.lookup(base, path) {
		return signals
	}
	// What the tip has lost since the merge-base was approved there.
	tip, landed := j.caseList(j.tipTree, list.suite), map[string]bool{}
	for _, signal := range integrity.Facts(path, list.before, tip, nil) {
		landed[signal.Subject] = true
	}
	for _, signal := range integrity.Facts(path, tip, list.after, nil) {
		delete(landed, signal.Subject)
	}
	return slices.DeleteFunc(signals, func(signal integrity.Signal) bool { return landed[signal.Subject] })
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
		Code: finding.FilesUnchecked, Path: config.PolicyPath, Fix: j.hiddenBaseFix(),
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

func (j *judge) hiddenBaseFix() string {
	if !j.Repo.Shallow() {
		return msg.T("the histories are unrelated: rebase onto the base, or name another with `--since`")
	}
	return msg.T("add `--fetch`, or run `git fetch --unshallow`")
}

// listChanges returns the case lists that the diff changes, also of suites that it drops.
func (j *judge) listChanges(base git.ID, catalog *config.Catalog) []listChange {
	names := j.Catalog.Names()
	if catalog != nil {
		names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, catalog.Names()))))
	}
	var lists []listChange
	for _, name := range names {
		e, suite := j.evidence[name], j.Catalog.Suite(name)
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
		if suite != nil && len(suite.Volatile) > 0 {
			// A case that became volatile left the list by an approved edit of the catalog.
			list.before = slices.DeleteFunc(slices.Clone(list.before), func(c result.ListedCase) bool { return volatileIn(suite, c.ID) })
		}
		lists = append(lists, list)
	}
	return lists
}

// cutShort reports whether a suite's list comes from a run that failed. A build
// error drops every case, and the failure already blocks.
func (j *judge) cutShort(e *evidence) bool {
	if len(e.matches) > 0 {
		return !e.excused && slices.ContainsFunc(e.matches, func(m *match) bool { return brokeOff(m.record) })
	}
	digest := e.cases.Digest()
	return slices.ContainsFunc(j.records(e.suite.Name), func(runs []record) bool {
		return runs[0].Cases == digest && brokeOff(runs[0])
	})
}

func brokeOff(r record) bool { return r.Totals.Failed > 0 || r.TimedOut || r.ExitCode != 0 }

// listDifference returns the cases that only one of two lists has.
func listDifference(before, after result.CaseList, bySkip bool) (removed, added []string) {
	before, after = result.Differing(before, after)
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

func (j *judge) readBlob(id git.ID) ([]byte, error) { return j.Repo.Blob(id, maxSource) }

func (j *judge) wasOrIsTest(path string) bool {
	return j.Catalog.IsTest(path) || slices.ContainsFunc(j.head.catalogs, func(c *config.Catalog) bool { return c != nil && c.IsTest(path) })
}

func (j *judge) reportSignal(signal integrity.Signal, blocking bool) {
	// A fact is waived by its case alone, so that adding a test does not void the approval.
	var content ledger.Version
	if !signal.Fact {
		content = ledger.VersionOf(j.lookup(j.Tree, signal.Path))
	}
	for name, e := range j.evidence {
		// A known failure that panics can hide the tests after it.
		blocking = blocking || e.excused && signal.Name == "case-removed" && signal.Path == config.CasesPath(name)
	}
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
