package verify

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// failEarlier puts a run in which case second failed before the world's own, with one file edited between the two.
func (w *world) failEarlier(edited string) {
	earlier := *w.run.SuiteRun
	earlier.Failed = []string{"second"}
	w.append(ledger.KindRun, &ledger.Run{Tested: ledger.Tested{Base: "tip"}, Suites: []ledger.SuiteRun{earlier}})
	entries := w.change.Chains[0].Entries
	entries[1], entries[2] = entries[2], entries[1]
	w.run.Tested.Files = []ledger.TestedFile{{Path: ledger.Text(edited), Version: ledger.Version{Blob: "new"}}}
	w.head["tests/a.t"] = "first\nsecond, edited\n"
}

func TestReview(t *testing.T) {
	signal := func(subject, path string) finding.Finding {
		return finding.Finding{Code: finding.TestIntegrity, Severity: finding.Error, Subject: subject, Path: path, Message: subject}
	}
	const list = ".tenon/cases/unit.txt"
	for _, c := range []struct {
		name  string
		spoil func(*world)
		found []finding.Finding
		want  []string
	}{
		{name: "an honest change", spoil: func(*world) {}},
		{name: "a test added", spoil: func(w *world) { w.head["tests/a.t"] += "third\n" }},
		{name: "a test indented", spoil: func(w *world) { w.head["tests/a.t"] = "first\n\tsecond\r\n" }},
		{name: "a test edited", spoil: func(w *world) { w.head["tests/a.t"] = "first\nother\n" }, want: []string{"test-edited tests/a.t:2"}},
		{
			name: "a removed case is shown once, where it was",
			spoil: func(w *world) {
				w.base["tests/a.t"], w.head["tests/a.t"] = "seconds\nfirst\nsecond\nthird\n", "first\nthird\n"
			},
			found: []finding.Finding{signal("case-removed: group › second[1-2]", list), signal("tests-removed: tests/a.t", "tests/a.t")},
			want:  []string{"test-removed tests/a.t:2"},
		},
		{
			name:  "one test's parameters share a line",
			spoil: func(w *world) { w.head["tests/a.t"] = "first\n" },
			found: []finding.Finding{signal("case-removed: group › second[1]", list), signal("case-removed: group › second[2]", list)},
			want:  []string{"test-removed tests/a.t:1"},
		},
		{
			name: "a case that no edited file names stays on the list", spoil: func(*world) {},
			found: []finding.Finding{signal("case-skipped: second", list)}, want: []string{"test-skipped " + list + ":1"},
		},
		{
			name: "errors come first, and what the author can mend is left out", spoil: func(*world) {},
			found: []finding.Finding{
				{Code: finding.ChangeUntested, Severity: finding.Warning, Path: "src/app.txt", Line: 2},
				{Code: finding.BaseTestBroken, Severity: finding.Warning, Path: "tests/a.t", Line: 2},
				{Code: finding.ProtectedUnapproved, Severity: finding.Error, Mender: finding.Reviewer, Path: "src/app.txt"},
				{Code: finding.TestFailed, Severity: finding.Error, Mender: finding.Author, Path: "src/app.txt"},
			},
			want: []string{"awaits-approval src/app.txt:2", "behaviour-changed tests/a.t:2", "not-held src/app.txt:2"},
		},
		{name: "a failure mended in the test", spoil: func(w *world) { w.failEarlier("tests/a.t") }, want: []string{"passed-after-test-edit tests/a.t:2"}},
		{name: "a failure mended in the code", spoil: func(w *world) { w.failEarlier("src/app.txt") }, want: []string{"test-edited tests/a.t:2"}},
		{name: "a failure that stays", spoil: func(w *world) { w.failEarlier("tests/a.t"); w.fail("second") }, want: []string{"test-edited tests/a.t:2"}},
		{
			name: "a line that no suite executes",
			spoil: func(w *world) {
				file := evidence.FileVersion{Path: "src/app.txt"}
				w.suite.Lines = []evidence.Lines{
					{FileVersion: file, Lines: result.Lines{Uncovered: []int{2, 3}}}, {FileVersion: file, Lines: result.Lines{Covered: []int{2}}},
				}
			},
			want: []string{"not-held src/app.txt:3"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			c.spoil(w)
			var got []string
			for _, p := range review(w.done(), &finding.Verdict{Findings: c.found}) {
				got = append(got, fmt.Sprintf("%s %s:%d", p.Topic, p.Path, p.Line))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestPropertyTheReviewerHearsOfEveryTopicAndPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var pointers []finding.Pointer
		unaccounted := map[finding.Topic]int{}
		for line := range random.IntN(40) {
			topic := topics()[random.IntN(1+random.IntN(len(topics())))]
			pointers = append(pointers, finding.Pointer{Topic: topic, Severity: finding.Warning, Line: line})
			unaccounted[topic]++
		}
		kept := gravest(pointers)
		for _, p := range kept {
			unaccounted[p.Topic] -= 1 + p.More
		}
		for topic, n := range unaccounted {
			if n != 0 || len(kept) != min(len(pointers), finding.MaxPointers) {
				t.Fatalf("%d of %s are unaccounted for in %+v", n, topic, kept)
			}
		}
	}
}
