package verify

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// probed gives the world a level, a change of code, and some fresh probes.
func probed(level string, facts ...*ledger.Probes) func(*world) {
	return func(w *world) {
		w.level.Probe, w.level.Integrity = level, config.IntegrityCases
		w.base["src/app.py"], w.head["src/app.py"] = "x = 1\n", "x = 2\n"
		w.suite.Probings = []evidence.Probing{{View: w.Head, Facts: facts}}
	}
}

func both(first, second func(*world)) func(*world) {
	return func(w *world) {
		first(w)
		second(w)
	}
}

// quiet returns whole probes that found nothing, after some edits.
func quiet(edits ...func(*ledger.Probes)) *ledger.Probes {
	facts := &ledger.Probes{
		Suite: "unit", BudgetMS: 30_000, BaseTests: &ledger.BaseTests{Passed: 2}, NewTests: &ledger.NewTests{}, Mutants: &ledger.Mutants{},
	}
	for _, edit := range edits {
		edit(facts)
	}
	return facts
}

func breaks(failed, unbuilt []string) func(*ledger.Probes) {
	return func(p *ledger.Probes) {
		p.BaseTests.Broken = []ledger.BrokenFile{{Path: "tests/a.t", Failed: failed, Unbuilt: unbuilt}}
	}
}

func adds(file ledger.NewTestFile) func(*ledger.Probes) {
	file.Path = "tests/a.t"
	return func(p *ledger.Probes) { p.NewTests.Files = []ledger.NewTestFile{file} }
}

func mutates(file ledger.MutatedFile) func(*ledger.Probes) {
	file.Path = "src/app.py"
	return func(p *ledger.Probes) { p.Mutants.Files = []ledger.MutatedFile{file} }
}

func shard(index int) func(*ledger.Probes) {
	return func(p *ledger.Probes) { p.Shard = ledger.Shard{Index: index, Total: 2} }
}

func TestCheckProbes(t *testing.T) {
	const notice, block = config.ProbeNotice, config.ProbeBlock
	first, third := []string{"first"}, []string{"third"}
	hurried := func(p *ledger.Probes) { p.BudgetMS = 1000 }
	leaks := &ledger.Probes{Suite: "unit", BudgetMS: 30_000, Doubt: &ledger.Doubt{Cause: ledger.DoubtLeak, Path: "src/app.py"}}
	unfit := func(p *ledger.Probes) { p.BaseTests, p.Unfit = nil, []string{ledger.ProbeBaseTests} }
	survives := mutates(ledger.MutatedFile{Survived: []ledger.Survivor{{Line: 4, From: "<", To: "<="}}})
	exempts := func(w *world) { w.head["src/app.py"] = "x = 2  # tenon:no-probe\n" }
	removes := func(w *world) { w.list("second\n") }

	testCheck(t, checkProbes, []row{
		{"off", probed(config.ProbeOff), nil},
		{"quiet", probed(block, quiet()), nil},
		{"missing", probed(notice), []string{"note probe-missing unit"}},
		{"missing, and blocking", probed(block), []string{"error probe-missing unit"}},
		{"landed on a newer base", both(probed(block), func(w *world) { w.standing.Footing = evidence.Rebased }), nil},
		{"no code changed", both(probed(block), func(w *world) { w.head["src/app.py"], w.head["src/app.txt"] = "x = 1  # one\n", "alpha\n" }), nil},
		{"the suite fails", both(probed(block), func(w *world) { w.fail("first") }), nil},
		{"only some probes", probed(block, quiet(func(p *ledger.Probes) { p.Mutants = nil })), []string{"error probe-missing unit"}},
		{"probes made one by one", probed(block, quiet(func(p *ledger.Probes) { p.Mutants = nil }), quiet(func(p *ledger.Probes) { p.BaseTests = nil })), nil},
		{"a smaller budget", probed(notice, quiet(hurried)), nil},
		{"a smaller budget, and blocking", probed(block, quiet(hurried)), []string{"error probe-missing unit"}},
		{"a budget raised since", both(probed(block, quiet()), func(w *world) { w.level.ProbeBudget = time.Hour }), []string{"error probe-missing unit"}},
		{"too slow", probed(notice, quiet(unfit)), []string{"note probe-missing unit"}},
		{"too slow, and blocking", probed(block, quiet(unfit)), []string{"error probe-missing unit"}},
		{"a leak", probed(notice, leaks), []string{"note probe-inconclusive unit"}},
		{"a leak, and blocking", probed(block, leaks), []string{"warning probe-inconclusive unit"}},
		{"no mutant tried", probed(block, quiet(mutates(ledger.MutatedFile{Untried: "1-3"}))), []string{"warning probe-inconclusive unit"}},
		{"too slow for any mutant too", probed(notice, quiet(unfit, mutates(ledger.MutatedFile{Untried: "1-3"}))), []string{"note probe-missing unit"}},
		{"a leak in what has landed", both(probed(notice, leaks), func(w *world) { w.Options.Landed = true }), nil},
		{"worse probes hide nothing", probed(notice, quiet(survives), quiet(hurried), leaks), []string{"warning change-untested src/app.py:4"}},

		{"a broken case", probed(notice, quiet(breaks(first, nil))), []string{"warning base-test-broken first"}},
		{"a broken case, and blocking", probed(block, quiet(breaks(first, nil))), []string{"error base-test-broken first"}},
		{"an unbuilt case", probed(notice, quiet(breaks(nil, first))), []string{"note probe-inconclusive first"}},
		{"an unbuilt case, and blocking", probed(block, quiet(breaks(nil, first))), []string{"error base-test-broken first"}},
		{"a case reported as removed", both(probed(block, quiet(breaks(first, nil))), removes), nil},
		{"a removal that would not block", both(both(probed(block, quiet(breaks(first, nil))), removes), func(w *world) { w.level.Integrity = "" }),
			[]string{"error base-test-broken first"}},

		{"a needless case", probed(block, quiet(adds(ledger.NewTestFile{Passed: third}))), []string{"warning new-tests-pass-on-base third"}},
		{"one case needs the change", probed(block, quiet(adds(ledger.NewTestFile{Passed: third, Failed: []string{"fourth"}}))), nil},
		{"one case does not build", probed(block, quiet(adds(ledger.NewTestFile{Passed: third, Unbuilt: []string{"fourth"}}))), nil},
		{"an edited case that needs the change", probed(block, quiet(adds(ledger.NewTestFile{Passed: third}), func(p *ledger.Probes) { p.NewTests.Older = 1 })), nil},
		{"a renamed case", probed(block, quiet(adds(ledger.NewTestFile{Passed: third}), func(p *ledger.Probes) { p.NewTests.Gone = 1 })), nil},

		{"neighbours share a finding", probed(block, quiet(mutates(ledger.MutatedFile{NeverRun: "1-3,5,40", Killed: "4"}))),
			[]string{"error change-untested src/app.py:1-3", "error change-untested src/app.py:5", "error change-untested src/app.py:40"}},
		{"so does a statement that is repeated", probed(notice, quiet(mutates(ledger.MutatedFile{Survived: []ledger.Survivor{
			{Line: 1, From: "check()"}, {Line: 20, From: "<", To: "<="}, {Line: 40, From: "<", To: "<="}, {Line: 60, From: "check()"},
		}}))), []string{"warning change-untested src/app.py:1-60", "warning change-untested src/app.py:20", "warning change-untested src/app.py:40"}},
		{"another shard notices", probed(block, quiet(shard(1), survives), quiet(shard(2), mutates(ledger.MutatedFile{Killed: "4"}))), nil},
		{"another shard never runs it", probed(notice, quiet(shard(1), survives), quiet(shard(2), mutates(ledger.MutatedFile{NeverRun: "4"}))),
			[]string{"warning change-untested src/app.py:4"}},
		{"another shard did not try", probed(notice, quiet(shard(1), survives), quiet(shard(2), mutates(ledger.MutatedFile{Untried: "4", Killed: "9"}))), nil},
		{"a lost shard", probed(block, quiet(shard(1), survives)), []string{"error probe-missing unit"}},
		{"another environment notices", probed(block, quiet(survives), quiet(mutates(ledger.MutatedFile{Killed: "4"}), func(p *ledger.Probes) { p.Env = "mac" })), nil},
		{"another suite is yet to be probed", both(probed(notice, quiet(survives)), func(w *world) {
			w.Suites = append(w.Suites, &evidence.Suite{Suite: &config.Suite{Name: "other", Inputs: config.Globs{"**"}}})
		}), nil},
		{"an exemption", both(probed(notice, quiet()), exempts), []string{"note change-untested tenon:no-probe src/app.py:1"}},
		{"an exemption, and blocking", both(probed(block, quiet()), exempts), []string{"error change-untested tenon:no-probe src/app.py:1"}},
	})
}

func TestProbesSayWhatTheyProved(t *testing.T) {
	w := newWorld(t)
	probed(config.ProbeNotice, quiet(
		adds(ledger.NewTestFile{Failed: []string{"a", "b", "c"}, Passed: []string{"d"}}),
		mutates(ledger.MutatedFile{Killed: "1-11", NeverRun: "12", Unviable: "13", Untried: "14-15"}),
	))(w)
	v := Judge(w.done())
	if want := "3 of 4 new cases fail without this change; 11 of 12 breaks of the changed lines were noticed"; !slices.Contains(v.Trust.Verified, want) {
		t.Errorf("proved: %q", v.Trust.Verified)
	}
	if !strings.Contains(strings.Join(v.Trust.Unverifiable, "\n"), "2 changed lines, which the budget left untried") {
		t.Errorf("not proved: %q", v.Trust.Unverifiable)
	}
	if shown := ShownBy(v.Probes[0]); !strings.HasSuffix(shown, "were noticed; 1 of those lines never runs; the budget left 2 untried") {
		t.Errorf("shown: %q", shown)
	}
	if want := (finding.Mutants{Killed: 11, Survived: 1, Unviable: 1, Untried: 2}); len(v.Probes) != 1 || v.Probes[0].Mutants != want {
		t.Errorf("probes: %+v", v.Probes)
	}
}
