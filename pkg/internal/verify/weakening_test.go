package verify

import (
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

func TestAHiddenBaseFailsWhatNeedsTheDiff(t *testing.T) {
	hidden := func(w *world) { w.Head.Bases = nil }
	fails := []string{"error files-diff-unavailable"}
	testCheck(t, checkIntegrity, []row{
		{"no rule needs it", hidden, []string{"note files-unchecked"}},
		{"integrity", both(hidden, func(w *world) { w.level.Integrity = config.IntegrityCases }), fails},
		{"changed coverage", both(hidden, func(w *world) { w.level.ChangedCoverage = 1 }), fails},
		{"scenarios", both(hidden, func(w *world) { w.level.Scenarios = config.ScenariosRequired }), fails},
		{"a warrant", both(hidden, func(w *world) { w.Trust.RequireWarrant = true }), fails},
	})
}

func TestACaseThatMovesToAnotherSuite(t *testing.T) {
	moves := func(arrived string, required bool) func(*world) {
		return func(w *world) {
			w.level.Integrity = config.IntegrityCases
			w.list("first\n")
			w.Catalog.Suites = append(w.Catalog.Suites, config.Suite{Name: "other"})
			other := w.Catalog.Suite("other")
			w.head[config.CasesPath("other")] = arrived
			w.Suites = append(w.Suites, &evidence.Suite{Suite: other, List: result.ParseCaseList([]byte(arrived))})
			if required {
				w.Claimants = append(w.Claimants, other)
			}
		}
	}
	removed := []string{"error test-integrity case-removed: second"}
	testCheck(t, checkIntegrity, []row{
		{"that is required", moves("second\n", true), nil},
		{"that nothing requires", moves("second\n", false), removed},
		{"and is skipped there", moves("second\tskip\n", true), removed},
	})
}

func TestOnlyWhatTheTipHasLostIsExcused(t *testing.T) {
	path := config.CasesPath("unit")
	for tip, want := range map[string]int{"first\n": 0, "second\n": 1, "first\nsecond\nthird\n": 1} {
		w := newWorld(t)
		w.list("first\n")
		e := w.done()
		e.TipTree, e.Files = "tip", evidence.NewFiles(memory{"base": w.base, "head": w.head, "tip": {path: tip}})
		if found := checkIntegrity(e); len(found) != want {
			t.Errorf("with %q on the tip: %+v", tip, found)
		}
	}
}
