package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// describe writes each standing as its environment, its footing, and what else is set.
func describe(suite *Suite) string {
	footings := map[Footing]string{
		Unaffected: "unaffected", NotRun: "not run", Stale: "stale", Lenient: "lenient", OnSides: "on sides", Rebased: "rebased", Exact: "exact",
	}
	var all []string
	for _, s := range suite.Standings {
		text := s.Env + " " + footings[s.Footing]
		for _, flag := range []struct {
			isSet bool
			word  string
		}{
			{slices.ContainsFunc(s.Runs, func(run *Run) bool { return !run.Clean() }), "failed"}, {s.Failure != nil, "beside a failure"},
			{s.Record != nil, "held to the record"}, {s.Redefined, "redefined"}, {s.Drift.Unknown, "somewhere"},
			{len(s.Drift.Files) > 0, fmt.Sprint(s.Drift.Files)},
		} {
			if flag.isSet {
				text += " " + flag.word
			}
		}
		all = append(all, strings.TrimSpace(text))
	}
	return strings.Join(all, ", ")
}

func fails(run *ledger.SuiteRun) { run.ExitCode, run.Totals.Failed = 1, 1 }

func in(env string) func(*ledger.SuiteRun) { return func(run *ledger.SuiteRun) { run.Env = env } }

func TestWhichRunsCount(t *testing.T) {
	const lax = "[suite.unit]\ncommand = ':'\nreport = { format = 'tap' }\n"
	h := newHistory(t, root(nil),
		commit{"docs", "base", tree{"README.md": "x"}},
		commit{"relisted", "base", tree{config.CasesPath("unit"): "other\n"}},
		commit{"redefined", "base", tree{config.CatalogPath: lax}},
		commit{"work", "base", line("1")},
		commit{"work-docs", "work", tree{"README.md": "x"}},
		commit{"work-more", "work", tree{"src/b": "more"}},
		commit{"work-unclaimed", "work", tree{"build.sh": "x"}},
		commit{"work-again", "work", line("1", "2")},
		commit{"work-relisted", "work", tree{config.CasesPath("unit"): "other\n"}},
		commit{"work-redefined", "work", tree{config.CatalogPath: lax}},
		commit{"work-matrix", "work", tree{config.PolicyPath: "[test.default]\nenvironments = ['linux', 'mac']\n"}},
		commit{"moved", "base", line("9")},
		commit{"other", "base", tree{"src/b": "other"}},
		commit{"merge", "moved work", line("1", "9")},
		commit{"evil-merge", "moved work", line("1", "5", "9")},
		commit{"queue", "merge other", tree{"src/b": "other"}},
		commit{"own-merge", "work other", tree{"src/b": "other"}},
		commit{"squashed", "moved", line("1", "9")},
		commit{"squashed-otherwise", "moved", line("2", "9")},
	)
	type runs = []*ledger.Statement
	pass, failure := h.run("work"), h.run("work", fails)
	truncated, baseless := h.run("work"), h.run("work")
	truncated.Run().Tested.Truncated, baseless.Run().Tested.Base = true, "0123456789012345678901234567890123456789"
	landed := finding.Options{Landed: true}
	for _, c := range []struct {
		name, head, tip string
		recorded, given runs
		options         finding.Options
		want            string
	}{
		{name: "only an exempt file", head: "docs", want: "unaffected"},
		{name: "only the case list", head: "relisted", want: "not run"},
		{name: "only the definition", head: "redefined", want: "not run"},
		{name: "no run", head: "work", want: "not run"},
		{name: "a fresh run", head: "work", recorded: runs{pass}, want: "exact"},
		{name: "an exempt file since", head: "work-docs", recorded: runs{pass}, want: "exact"},
		{name: "another input since", head: "work-more", recorded: runs{pass}, want: "stale [src/b]"},
		{name: "an unclaimed file since", head: "work-unclaimed", recorded: runs{pass}, want: "stale [build.sh]"},
		{name: "the same input since", head: "work-again", recorded: runs{pass}, want: "stale [src/a]"},
		{name: "an edit taken back since", head: "work", recorded: runs{h.run("work-more")}, want: "stale [src/b]"},
		{name: "another case list since", head: "work-relisted", recorded: runs{pass}, want: "stale"},
		{name: "another definition since", head: "work-redefined", recorded: runs{pass}, want: "stale redefined"},
		{name: "a record that lists too little", head: "work-docs", recorded: runs{truncated}, want: "stale somewhere"},
		{name: "a record from a lost base", head: "work-docs", recorded: runs{baseless}, want: "stale somewhere"},
		{name: "leniency", head: "work-more", recorded: runs{pass}, options: finding.Options{Candidate: CandidateWarn}, want: "lenient [src/b]"},

		{name: "a later failure", head: "work", recorded: runs{pass, failure}, want: "exact failed"},
		{name: "an earlier failure", head: "work", recorded: runs{failure, pass}, want: "exact beside a failure"},
		{name: "a failure on other inputs", head: "work", recorded: runs{h.run("work-more", fails), pass}, want: "exact"},
		{name: "an old list put back", head: "work", recorded: runs{pass, h.run("work-relisted", fails)}, want: "stale"},
		{name: "a job outranks the record", head: "work", recorded: runs{pass}, given: runs{failure}, want: "exact failed held to the record"},
		{name: "a job on other inputs", head: "work-more", given: runs{pass}, want: "stale [src/b]"},

		{name: "a failure elsewhere", head: "work", recorded: runs{h.run("work", fails, in("mac")), pass}, want: "exact, mac exact failed"},
		{name: "a stale run elsewhere", head: "work", recorded: runs{h.run("work-more", in("mac")), pass}, want: "exact"},
		{name: "a required environment", head: "work-matrix", recorded: runs{h.run("work", in("linux"))}, want: "linux exact, mac not run"},

		{name: "a test merge", head: "merge", tip: "moved", recorded: runs{pass}, want: "on sides"},
		{name: "the same in two environments", head: "merge", tip: "moved", recorded: runs{pass, h.run("work", in("mac"))}, want: "on sides, mac on sides"},
		{name: "a merge with an edit of its own", head: "evil-merge", tip: "moved", recorded: runs{pass}, want: "stale [src/a]"},
		{name: "a queue", head: "queue", tip: "moved", recorded: runs{pass, h.run("other")}, want: "on sides"},
		{name: "a queue with an untested side", head: "queue", tip: "moved", recorded: runs{pass}, want: "stale [src/a src/b]"},
		{name: "an author's merge", head: "own-merge", recorded: runs{pass, h.run("other")}, want: "stale [src/a]"},

		{name: "squashed", head: "squashed", tip: "moved", recorded: runs{pass}, want: "stale [src/a]"},
		{name: "landed", head: "squashed", tip: "moved", recorded: runs{pass}, options: landed, want: "rebased"},
		{name: "landed as a merge", head: "merge", tip: "moved", recorded: runs{pass}, options: landed, want: "rebased"},
		{name: "another edit landed", head: "squashed-otherwise", tip: "moved", recorded: runs{pass}, options: landed, want: "stale [src/a]"},
		{name: "a part landed", head: "squashed", tip: "moved", recorded: runs{h.run("work-more")}, options: landed, want: "stale [src/a src/b]"},
	} {
		request := h.request(c.head, cmp.Or(c.tip, "base"))
		request.With, request.Options = c.given, c.options
		if _, suite := h.recorded(request, c.recorded...); describe(suite) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, describe(suite), c.want)
		}
	}

	if !h.load(h.request("work", "moved")).Behind() || h.load(h.request("squashed", "moved")).Behind() {
		t.Error("only a head that lacks the tip is behind")
	}
	for head, want := range map[string]string{"work": "[[src/a]]", "docs": "[]", "squashed": "[]"} {
		var missed [][]string
		for _, m := range h.load(h.request(head, "moved")).Missed() {
			missed = append(missed, m.Paths)
		}
		if fmt.Sprint(missed) != want {
			t.Errorf("the merge of %s is untested in %v, want %s", head, missed, want)
		}
	}
}

func TestProbesGoStaleWithTheirRun(t *testing.T) {
	h := newHistory(t, root(nil), commit{"work", "base", line("1")}, commit{"work-docs", "work", tree{"README.md": "x"}},
		commit{"work-more", "work", tree{"src/b": "more"}})
	probed := h.run("work")
	facts := ledger.Probes{Suite: "unit", Definition: probed.Run().Suites[0].Definition, Change: ledger.ChangeDigest(h.deltas("work"))}
	redefined, rebased := facts, facts
	redefined.Definition, rebased.Change = "sha256:other", "sha256:other"
	probed.Run().Probes = []ledger.Probes{facts, redefined, rebased}
	for _, c := range []struct {
		head, run string
		made      []ledger.Probes
		want      int
	}{
		{"work", "", nil, 1}, {"work-docs", "", nil, 1}, {"work-more", "", nil, 0},
		{"work", RunMissing, []ledger.Probes{facts}, 2}, {"work", RunAll, []ledger.Probes{facts}, 1},
	} {
		request := h.request(c.head, "base")
		request.Options.Run, request.MadeProbes = c.run, c.made
		l, suite := h.recorded(request, probed, h.run(c.head))
		if got := len(suite.Probings[0].Facts); got != c.want {
			t.Errorf("%s, with --run %q: %d probes count, want %d", c.head, c.run, got, c.want)
		}
		if !l.IsProbeable(suite.Suite, suite.Runs()[0]) {
			t.Errorf("%s: there is nothing to probe", c.head)
		}
	}
}
