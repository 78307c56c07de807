package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// mostShown keeps the status to one screen.
const mostShown = 4

// Status says what is fresh, what is failing and what to do next.
func (e *Env) Status(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.survey("")
		if err != nil {
			return err
		}
		if len(s.Verdict.Changes) == 0 {
			w.say("no Change yet, measured from %s", s.base.name)
		}
		for _, change := range s.Verdict.Changes[max(0, len(s.Verdict.Changes)-mostShown):] {
			w.say("Change %s in step %s, measured from %s", change.Change, change.Step, s.base.name)
		}
		w.printSuites(s.Verdict.Suites)
		problems := distinct(errorsAmong(s.Verdict.All()))
		if len(problems) > 0 {
			fmt.Fprintln(w.Stdout)
			w.show(problems[:min(len(problems), mostShown)])
		}
		if hidden := len(problems) - min(len(problems), mostShown) + s.Verdict.Summary.Warnings; hidden > 0 {
			w.say("%s", msg.Count(hidden, "`git tenon verify` shows %d more finding", "`git tenon verify` shows %d more findings"))
		}
		fmt.Fprintln(w.Stdout)
		w.say("next: %s", s.nextStep(problems))
		return nil
	})
}

func (s *state) nextStep(problems []finding.Finding) string {
	blocking := s.having(finding.TestCatalogMissing, finding.ConfigInvalid, finding.RecordChainBroken, finding.RecordMisplaced, finding.ChangeUnreadable)
	switch {
	case len(blocking) > 0:
		return blocking[0].Fix
	case slices.ContainsFunc(s.Verdict.Suites, func(suite finding.Suite) bool {
		return suite.State == finding.SuiteStale || suite.State == finding.SuiteNotRun
	}):
		return "git tenon run"
	case len(problems) > 0:
		return problems[0].Fix
	case s.head.commit == "":
		return "git add -A && git commit"
	case len(s.Changes) > 0 && !s.base.own:
		return "git push"
	}
	return msg.T("nothing to do; after an edit, `git tenon run`")
}

// printSuites prints a line for each suite.
func (w *workspace) printSuites(suites []finding.Suite) {
	table := tabwriter.NewWriter(w.Stdout, 0, 0, 2, ' ', 0)
	for _, suite := range suites {
		state, detail := "", describeTotals(suite)
		switch suite.State {
		case finding.SuitePassed:
			if state = msg.T("fresh"); suite.Rerun {
				state = msg.T("passed")
			}
		case finding.SuiteFailed:
			state = msg.T("failed")
		case finding.SuiteStale:
			state, detail = msg.T("stale"), msg.T("its last run was on other files")
		case finding.SuiteNotRun:
			state, detail = msg.T("not run"), msg.T("the diff touches its inputs")
		case finding.SuiteUnaffected:
			state, detail = msg.T("unaffected"), msg.T("the diff touches none of its inputs")
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", msg.Clean(suite.Suite), state, detail)
	}
	_ = table.Flush()
}

func describeTotals(suite finding.Suite) string {
	parts := []string{msg.Sprintf("%d passed", suite.Passed)}
	if suite.Failed > 0 {
		parts = append(parts, msg.Sprintf("%d failed", suite.Failed))
	}
	if suite.Skipped > 0 {
		parts = append(parts, msg.Sprintf("%d skipped", suite.Skipped))
	}
	if suite.Flaky > 0 {
		parts = append(parts, msg.Sprintf("%d flaky", suite.Flaky))
	}
	if suite.Coverage != nil && suite.Coverage.Total > 0 {
		parts = append(parts, msg.Sprintf("%.1f%% covered", suite.Coverage.Percent()))
	}
	return strings.Join(parts, ", ")
}
