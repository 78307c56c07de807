package evidence

import (
	"fmt"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

func TestWhatARunSaysOfTheChangedLines(t *testing.T) {
	h := newHistory(t, root(tree{"src/a.py": "a = 1\n"}), commit{"work", "base", tree{"src/a.py": "a = 1\nb = 2\nc = 3\n", "tests/a.py": "b = 2\n"}})
	blob := must(h.repo.Lookup(h.commit("work").Tree, "src/a.py")).ID
	kept := func(file ledger.FileCoverage) ledger.Coverage {
		file.Path = "src/a.py"
		return ledger.Coverage{Total: 1, Languages: []string{"python"}, Files: []ledger.FileCoverage{file}}
	}
	lines := func(gap Gap, covered, uncovered, unlisted string) string {
		return fmt.Sprint(gap, " ", covered, " ", uncovered, " ", unlisted)
	}
	for _, c := range []struct {
		name     string
		coverage ledger.Coverage
		want     string
	}{
		{"measured", kept(ledger.FileCoverage{Blob: blob, Covered: "1-2", Uncovered: "3"}), lines(0, "[2]", "[3]", "[]")},
		{"another version measured", kept(ledger.FileCoverage{Blob: "other", Covered: "1-3"}), lines(Omitted, "[]", "[2 3]", "[]")},
		{"listed with no lines", kept(ledger.FileCoverage{Blob: blob}), lines(0, "[]", "[]", "[2 3]")},
		{"an empty report", ledger.Coverage{}, lines(Omitted, "[]", "[2 3]", "[]")},
		{"past the run's room", ledger.Coverage{Truncated: true}, lines(Truncated, "[]", "[]", "[]")},
		{"a report of another language", ledger.Coverage{Total: 1, Languages: []string{"go"}}, ""},
	} {
		_, suite := h.recorded(h.request("work", "base"), h.run("work", func(run *ledger.SuiteRun) { run.Coverage = &c.coverage }))
		got := ""
		for _, file := range suite.Lines {
			got += fmt.Sprint(file.Gap, file.Covered, file.Uncovered, file.Unlisted)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
