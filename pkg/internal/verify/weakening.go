package verify

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/object"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/verify/integrity"
)

// checkIntegrity looks for tests that got weaker. Facts from the case lists
// block before the heuristics on the diff do.
func checkIntegrity(e *evidence.Evidence) (found []finding.Finding) {
	if e.Catalog == nil {
		return nil
	}
	if len(e.Head.Bases) == 0 {
		return []finding.Finding{noDiff(e)}
	}
	// An author can arrange for several merge-bases, each of which lacks a test.
	reported := map[[2]string]bool{}
	for i, base := range e.Head.Bases {
		for _, signal := range signalsSince(e, base) {
			if key := [2]string{signal.Path, signal.Subject}; i == 0 || !reported[key] {
				reported[key] = true
				found = append(found, weakened(e, signal))
			}
		}
	}
	return found
}

// signalsSince returns the facts and the heuristics' signs since one merge-base.
func signalsSince(e *evidence.Evidence, base evidence.Base) (signals []integrity.Signal) {
	lists := listChanges(e, base)
	arrivals := arrivalsIn(e, lists)
	for _, list := range lists {
		signals = append(signals, factsOf(e, base.Tree, list, arrivals)...)
	}
	// A failure to read is kept by the evidence.
	signs, _ := integrity.Heuristics(e.Diff(base.Tree, e.Tree), func(id object.ID) ([]byte, error) {
		if data, whole := e.Read(object.File{Mode: object.ModeFile, ID: id}, evidence.MaxSource); whole {
			return data, nil
		}
		return nil, object.ErrTooLarge
	}, e.WasOrIsTest)
	return append(signals, slices.DeleteFunc(signs, func(signal integrity.Signal) bool { return e.HasLanded(signal.Path) })...)
}

// arrival is a case's name without its group, and whether it is skipped.
type arrival struct {
	name    string
	skipped bool
}

// gains returns by how much the number of cases of each name grew in a list.
func (l *listChange) gains() map[arrival]int {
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

// arrivalsIn counts the names that the required suites gained. Nothing holds any
// other suite's list to a run, so a case that moves there is as good as removed.
func arrivalsIn(e *evidence.Evidence, lists []listChange) map[arrival]int {
	all := map[arrival]int{}
	for _, list := range lists {
		if !slices.Contains(e.Claimants, e.Catalog.Suite(list.suite)) {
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

// factsOf returns the signals of one list. Each arrival in another suite accounts
// for one departure, and is used up; a skipped one only for a case that was skipped.
func factsOf(e *evidence.Evidence, base object.ID, list listChange, arrivals map[arrival]int) []integrity.Signal {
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
	signals = integrity.Renames(signals, list.before, list.after, list.seen)
	tipList := e.Lookup(e.TipTree, path)
	if len(signals) == 0 || !tipList.Exists() || tipList == e.Lookup(base, path) {
		return signals
	}
	// What the tip has lost since the merge-base was approved there.
	tip, landed := list.corrected(e.CaseList(e.TipTree, list.suite)), map[string]bool{}
	for _, signal := range integrity.Facts(path, list.before, tip, nil) {
		landed[signal.Subject] = true
	}
	for _, signal := range integrity.Facts(path, tip, list.after, nil) {
		delete(landed, signal.Subject)
	}
	return slices.DeleteFunc(signals, func(signal integrity.Signal) bool {
		id, isRenamed := strings.CutPrefix(signal.Subject, integrity.CaseRenamed+": ")
		return landed[signal.Subject] || (isRenamed && landed[integrity.CaseRemoved+": "+id])
	})
}

// strictness returns what the strictest level in force makes errors.
func strictness(e *evidence.Evidence) (facts, all bool) {
	for _, level := range e.Levels() {
		all = all || level.Integrity == config.IntegrityBlock
		facts = facts || all || level.Integrity == config.IntegrityCases
	}
	return facts, all
}

func noDiff(e *evidence.Evidence) finding.Finding {
	f := finding.Finding{
		Code: finding.FilesUnchecked, Path: config.PolicyPath, Fix: hiddenBaseFix(e),
		Message: msg.T("the merge-base cannot be found, so the diff was not checked for weakened or uncovered tests"),
	}
	blocksFacts, _ := strictness(e)
	needsDiff := slices.ContainsFunc(e.Levels(), func(level config.Level) bool {
		return level.ChangedCoverage > 0 || level.Scenarios != config.ScenariosOff
	})
	if blocksFacts || needsDiff || e.Trust.RequireWarrant {
		f.Code = finding.FilesDiffUnavailable
	}
	return f
}

func weakened(e *evidence.Evidence, signal integrity.Signal) finding.Finding {
	blocksFacts, blocking := strictness(e)
	excuse := finding.Excuse{By: finding.ByWaiver}
	if signal.Fact {
		// A known failure that panics can hide the tests after it.
		hidden := signal.Name == integrity.CaseRemoved && slices.ContainsFunc(e.Suites, func(suite *evidence.Suite) bool {
			return signal.Path == config.CasesPath(suite.Name) && isExcused(e, suite)
		})
		blocking = blocksFacts || hidden
	} else if signal.Name != integrity.CaseRenamed {
		// Only a fact is waived by its case alone, so that adding a test does not void the approval.
		excuse.New = e.Lookup(e.Tree, signal.Path)
	}
	fix := msg.T("restore the test, or have a reviewer run `git tenon review acknowledge`")
	switch {
	case signal.Name == integrity.CaseRenamed && !blocking:
		fix = msg.T("nothing needs doing; a reviewer may check that the new case asks as much")
	case signal.Name == integrity.FileUnread:
		fix = msg.T("have a reviewer read it and run `git tenon review acknowledge`; data belongs under testdata/ or fixtures/")
	}
	return finding.Finding{
		Code: finding.TestIntegrity, Severity: errorIf(blocking && !e.Adopting, finding.Note), Change: e.SoleChange(),
		Path: signal.Path, Line: signal.Line, Subject: signal.Subject, Message: signal.Message, Excuse: excuse, Fix: fix,
	}
}
