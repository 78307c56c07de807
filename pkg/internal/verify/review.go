package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/verify/integrity"
)

// mostCasesSought is how many cases are looked for in the test files.
const mostCasesSought = 50

// topics returns the topics of "For the reviewer", gravest first.
func topics() []finding.Topic {
	return []finding.Topic{
		finding.BehaviourChanged, finding.PassedAfterEdit, finding.TestRemoved, finding.TestSkipped, finding.TestWeakened,
		finding.NotHeld, finding.AwaitsReviewer, finding.TestRenamed, finding.TestEdited,
	}
}

// review returns "For the reviewer": the few places where a person's judgement
// is wanted. It draws on the findings, and decides nothing.
func review(e *evidence.Evidence, v *finding.Verdict) []finding.Pointer {
	if e.Catalog == nil {
		return []finding.Pointer{}
	}
	places := newPlaces(e)
	pointers := slices.Concat(fromFindings(v.All(), places), passedAfterEdit(e, places), neverRun(e, v))
	pointers = append(pointers, editedTests(places, pointers)...)
	pointers = gravest(pointers)
	for i, p := range pointers {
		if p.Line == 0 {
			pointers[i].Line = places.firstChange(p.Path)
		}
	}
	return pointers
}

func fromFindings(findings []finding.Finding, places *places) []finding.Pointer {
	var facts, others []finding.Pointer
	listed := map[finding.Pointer]bool{}
	byTest := map[string]int{} // the index in facts
	for _, f := range findings {
		topic, caseID := topicOf(f)
		p := finding.Pointer{Topic: topic, Severity: f.Severity, Path: f.Path, Line: f.Line, Message: f.Message}
		if caseID == "" {
			others = append(others, p)
			continue
		}
		// The cases that one test makes from its parameters take one line between them.
		test, _, _ := strings.Cut(string(topic)+caseID, "[")
		if at, isListed := byTest[test]; isListed {
			facts[at].More++
			continue
		}
		byTest[test] = len(facts)
		// The finding is on the case list, and a reviewer wants to see the test.
		if len(facts) < mostCasesSought {
			if path, line := places.ofCase(caseID); path != "" {
				p.Path, p.Line = path, line
			}
		}
		facts, listed[finding.Pointer{Topic: topic, Path: p.Path}] = append(facts, p), true
	}
	// A guess from the diff adds nothing where the case list has said the same.
	return append(facts, slices.DeleteFunc(others, func(p finding.Pointer) bool {
		return p.Topic == "" || listed[finding.Pointer{Topic: p.Topic, Path: p.Path}]
	})...)
}

// topicOf returns a finding's topic, if it has one, and the case of one that is read from a case list.
func topicOf(f finding.Finding) (topic finding.Topic, caseID string) {
	switch f.Code {
	case finding.BaseTestBroken:
		return finding.BehaviourChanged, ""
	case finding.ChangeUntested, finding.NewTestsPassOnBase, finding.CoverageExcluded:
		return finding.NotHeld, ""
	case finding.TestIntegrity:
		return topicOfSignal(f.Subject)
	}
	if f.Severity == finding.Error && f.Mender == finding.Reviewer {
		return finding.AwaitsReviewer, ""
	}
	return "", ""
}

func topicOfSignal(subject string) (topic finding.Topic, caseID string) {
	signal, caseID, _ := strings.Cut(subject, ": ")
	switch signal {
	case integrity.CaseRemoved:
		return finding.TestRemoved, caseID
	case integrity.CaseSkipped:
		return finding.TestSkipped, caseID
	case integrity.CaseRenamed:
		return finding.TestRenamed, caseID
	case integrity.TestFileDeleted, integrity.TestsRemoved:
		return finding.TestRemoved, ""
	case integrity.SkipAdded, integrity.FocusAdded:
		return finding.TestSkipped, ""
	case integrity.SnapshotRewritten, integrity.FileUnread:
		return finding.TestEdited, ""
	}
	return finding.TestWeakened, ""
}

// passedAfterEdit finds the cases that failed in one run and passed in the next,
// with nothing but the test side edited between the two.
func passedAfterEdit(e *evidence.Evidence, places *places) []finding.Pointer {
	var pointers []finding.Pointer
	for _, suite := range e.Suites {
		for _, runs := range e.Records(suite.Name) {
			// Going from the oldest, each run is set against the last one of the same job.
			previous := map[evidence.Job]evidence.Run{}
			for _, later := range slices.Backward(runs) {
				job := evidence.Job{Env: later.Env, Shard: later.Shard}
				earlier := previous[job]
				previous[job] = later
				mended := mendedCases(earlier, later, suite)
				if len(mended) == 0 {
					continue
				}
				edited := editedBetween(earlier.Tested, later.Tested)
				isCode := func(path string) bool { return e.IsInput(suite.Suite, path) && !e.Catalog.IsTestSide(path) }
				// An edit that was undone since is no longer there to review.
				at := slices.IndexFunc(edited, func(path string) bool { return e.Catalog.IsTestSide(path) && e.Head.Touches(path) })
				if at >= 0 && !slices.ContainsFunc(edited, isCode) {
					pointers = append(pointers, finding.Pointer{
						Topic: finding.PassedAfterEdit, Severity: finding.Warning, Path: edited[at], Line: places.editOf(edited[at], mended[0]),
						Message: msg.Sprintf("failed, and then passed after only tests were edited: %s", msg.List(mended, 3)),
					})
				}
			}
		}
	}
	return pointers
}

// mendedCases returns the cases that failed in a run, did not in the next, and still run.
func mendedCases(earlier, later evidence.Run, suite *evidence.Suite) []string {
	if earlier.SuiteRun == nil || len(earlier.Failed) == 0 || earlier.Definition != later.Definition {
		return nil
	}
	if later.Cases == "" || later.Truncated || later.TimedOut {
		return nil
	}
	mended := map[string]bool{}
	for _, id := range earlier.Failed {
		mended[id] = true
	}
	for _, id := range later.Failed {
		delete(mended, id)
	}
	var ids []string
	for _, c := range suite.List {
		if mended[c.ID] && !c.Skipped {
			ids = append(ids, c.ID)
		}
	}
	return slices.Compact(ids)
}

// editedBetween returns the paths at which two tested trees differ; none if their records cannot say.
func editedBetween(a, b *ledger.Tested) []string {
	if a.Base != b.Base || a.Truncated || b.Truncated {
		return nil
	}
	seen := map[ledger.TestedFile]int{}
	for _, file := range slices.Concat(a.Files, b.Files) {
		seen[file]++
	}
	var paths []string
	for file, times := range seen {
		if times == 1 {
			paths = append(paths, string(file.Path))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// neverRun finds the changed lines that no suite executes. Where there are
// mutants, their findings say so already.
func neverRun(e *evidence.Evidence, v *finding.Verdict) []finding.Pointer {
	if slices.ContainsFunc(v.Probes, func(p finding.Probes) bool { return slices.Contains(p.Made, ledger.ProbeMutants) }) {
		return nil
	}
	var measured []evidence.Lines
	for _, suite := range e.Suites {
		// A suite that has not run may be the one that executes them.
		if suite.Coverage != nil && suite.Rests(evidence.NotRun, evidence.Stale) {
			return nil
		}
		measured = append(measured, suite.Lines...)
	}
	measured = slices.DeleteFunc(measured, func(file evidence.Lines) bool { return file.Gap != 0 })
	var pointers []finding.Pointer
	for _, file := range mergeLines(measured) {
		if missed := file.Uncovered; len(missed) > 0 {
			pointers = append(pointers, finding.Pointer{
				Topic: finding.NotHeld, Severity: finding.Note, Path: file.Path, Line: missed[0],
				Message: msg.Count(len(missed), "no test executes %d changed line of this file", "no test executes %d changed lines of this file"),
			})
		}
	}
	return pointers
}

// editedTests finds the files of the test side whose old lines changed, and of which nothing graver was said.
func editedTests(places *places, graver []finding.Pointer) []finding.Pointer {
	named := map[string]bool{}
	for _, p := range graver {
		named[p.Path] = true
	}
	var pointers []finding.Pointer
	for _, file := range places.tests {
		if named[file.Path] || !file.Old.Exists() || !file.New.Exists() {
			continue
		}
		if line, count := file.rewritten(); count > 0 {
			pointers = append(pointers, finding.Pointer{
				Topic: finding.TestEdited, Severity: finding.Note, Path: file.Path, Line: line,
				Message: msg.Count(count, "%d line that the base had is changed or gone", "%d lines that the base had are changed or gone"),
			})
		}
	}
	return pointers
}

// gravest keeps the pointers that there is room for. The topics take turns, so
// that a flood of one cannot bury another, and each counts what it left out.
func gravest(pointers []finding.Pointer) []finding.Pointer {
	severities, topics := []finding.Severity{finding.Error, finding.Warning, finding.Note}, topics()
	byGravity := func(a, b finding.Pointer) int {
		return cmp.Or(slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity), slices.Index(topics, a.Topic)-slices.Index(topics, b.Topic))
	}
	slices.SortStableFunc(pointers, byGravity)
	waiting, seen := map[finding.Topic][]finding.Pointer{}, map[finding.Pointer]bool{}
	for _, p := range pointers {
		if !seen[p] {
			waiting[p.Topic], seen[p] = append(waiting[p.Topic], p), true
		}
	}
	kept, last := []finding.Pointer{}, map[finding.Topic]int{}
	for turn := range len(pointers) {
		for _, topic := range topics {
			switch {
			case turn >= len(waiting[topic]):
			case len(kept) < finding.MaxPointers:
				kept, last[topic] = append(kept, waiting[topic][turn]), len(kept)
			default:
				kept[last[topic]].More += 1 + waiting[topic][turn].More
			}
		}
	}
	slices.SortStableFunc(kept, byGravity)
	return kept
}
