package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// mostLogged is how many failed cases the log names for one run of a suite.
const mostLogged = 50

// Log prints the entries of one Change, of all, or of those that the branch adds,
// and then the statements in the notes that go with them.
func (e *Env) Log(ctx context.Context, name string, all bool) error {
	return e.within(ctx, func(w *workspace) error {
		logged := w.onBranch
		if name != "" || all {
			logged = func() ([]*ledger.Change, anchor.Found, error) { return w.inRepository(name) }
		}
		changes, noted, err := logged()
		if err != nil {
			return err
		}
		if len(changes)+len(noted.Statements) == 0 {
			w.say("no Change here; `git tenon log --all` includes those that have landed")
		}
		for i, change := range slices.Backward(changes) {
			w.printChange(change)
			if len(change.Faults()) > 0 {
				err = ErrFailed
			}
			if i > 0 || len(noted.Statements) > 0 {
				fmt.Fprintln(w.Stdout)
			}
		}
		w.printStatements(noted)
		return err
	})
}

// onBranch returns the Changes and the statements of the branch's diff, and the user's earlier runs on the branch.
func (w *workspace) onBranch() ([]*ledger.Change, anchor.Found, error) {
	s, err := w.judge(branch.Selection{Head: branch.DefaultRev(w.repo)}, evidence.Request{})
	if err != nil {
		return nil, anchor.Found{}, err
	}
	user, _ := w.clone.User() // with none, there are no runs of the user's own
	found, err := anchor.Find(w.repo, anchor.Query{User: user, Branch: w.repo.Branch()})
	found.Statements = ledger.Distinct(append(found.Statements, s.Evidence.Noted...))
	ledger.SortStatements(found.Statements)
	return s.Evidence.Changes, found, err
}

// inRepository returns the named Change, or with no name every Change and statement.
func (w *workspace) inRepository(name string) (changes []*ledger.Change, noted anchor.Found, err error) {
	h, err := w.clone.ChooseHead(branch.DefaultRev(w.repo), false)
	if err != nil {
		return nil, noted, err
	}
	if name != "" {
		change, err := branch.NamedChange(w.repo, h.Tree, name)
		return []*ledger.Change{change}, noted, err
	}
	changes, err = ledger.LoadAll(ledger.InTree(w.repo, h.Tree))
	if err != nil {
		return nil, noted, err
	}
	noted, err = anchor.Statements(w.repo)
	return changes, noted, err
}

func (w *workspace) printChange(change *ledger.Change) {
	if change.Start == nil {
		w.say("Change %s", change.ID)
	} else {
		w.say("Change %s in step %s", change.ID, change.Current().Step)
	}
	w.printEntries(change.Entries())
	w.show(change.Findings())
}

func (w *workspace) printStatements(found anchor.Found) {
	var entries []*ledger.Entry
	for _, s := range found.Statements {
		entries = append(entries, s.Entry)
	}
	if len(entries) > 0 {
		w.say("Statements in %s", anchor.Ref)
		w.printEntries(entries)
	}
	for _, err := range found.Unreadable {
		w.note("warning: %v", err)
	}
}

func (w *workspace) printEntries(entries []*ledger.Entry) {
	table := msg.NewTable(w.Stdout, 2)
	for _, e := range entries {
		what := describeEntry(e)
		if e.Signature != "" {
			what = msg.Sprintf("%s (has a signature)", what)
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\n",
			ledger.Short(e.Digest), e.At.UTC().Format(time.RFC3339), msg.Clean(string(e.User)), e.Kind, msg.Clean(what))
		for _, line := range failedCases(e) {
			fmt.Fprintf(table, "\t\t\t\t%s\n", msg.Clean(line))
		}
	}
	_ = table.Flush()
}

// failedCases returns a line for each case of a run that failed, or passed only on a retry.
func failedCases(e *ledger.Entry) (lines []string) {
	run, ok := e.Body.(*ledger.Run)
	if !ok {
		return nil
	}
	for _, suite := range run.Suites {
		for _, id := range suite.Failed[:min(len(suite.Failed), mostLogged)] {
			lines = append(lines, msg.Sprintf("failed in %s: %s", suite.Name, id))
		}
		if more := suite.Totals.Failed - min(len(suite.Failed), mostLogged); more > 0 {
			lines = append(lines, msg.Sprintf("failed in %s: %d more", suite.Name, more))
		}
		if len(suite.Flaky) > 0 {
			lines = append(lines, msg.Sprintf("flaky in %s: %s", suite.Name, msg.List(suite.Flaky, mostLogged)))
		}
	}
	return lines
}

func describeRun(run ledger.SuiteRun) string {
	t := run.Totals
	totals := describeTotals(finding.Suite{Passed: t.Passed, Failed: t.Failed, Skipped: t.Skipped, Flaky: t.Flaky})
	run.Name = strings.Join(strings.Fields(run.Name+" "+run.Env+" "+run.Shard.String()), " ")
	switch {
	case run.TimedOut:
		return msg.Sprintf("%s: ran out of time", run.Name)
	case run.Cases == "":
		return msg.Sprintf("%s: no readable report, exit %d", run.Name, run.ExitCode)
	case len(run.Changed) > 0:
		return msg.Sprintf("%s: %s, exit %d, but its inputs changed meanwhile", run.Name, totals, run.ExitCode)
	}
	return msg.Sprintf("%s: %s, exit %d", run.Name, totals, run.ExitCode)
}

func describeEntry(e *ledger.Entry) string {
	switch body := e.Body.(type) {
	case *ledger.Start:
		return msg.Sprintf("workflow %s, from %s", body.Workflow.Name, body.Base.Short())
	case *ledger.Transition:
		return fmt.Sprintf("%s: %s → %s", body.Event, body.From, body.To)
	case *ledger.Plan:
		return msg.Sprintf("sealed as %s", ledger.Short(body.Digest))
	case *ledger.Run:
		var parts []string
		for _, run := range body.Suites {
			parts = append(parts, describeRun(run))
		}
		for _, probes := range body.Probes {
			parts = append(parts, msg.Sprintf("%s: probed", probes.Suite))
		}
		return strings.Join(parts, "; ")
	case *ledger.Review:
		if e.IsStatement() {
			return describeDiffReview(body)
		}
		var names []string
		for _, file := range body.Files {
			names = append(names, string(file.Path))
		}
		for _, waiver := range body.Waivers {
			names = append(names, string(waiver.Subject))
		}
		return strings.TrimSpace(body.Action + " " + msg.List(names, 5))
	case *ledger.Activity:
		allowed, denied := 0, 0
		for _, conversation := range body.Conversations {
			allow, deny := conversation.Calls()
			allowed, denied = allowed+allow, denied+deny
		}
		return msg.Sprintf("calls allowed: %d, refused: %d", allowed, denied)
	}
	return msg.Sprintf("joined %d ends", len(e.Prev))
}

func describeDiffReview(review *ledger.Review) string {
	what := msg.Sprintf("%s of the diff of commit %s", review.Action, review.Head.Short())
	var beaten []string
	for _, digest := range review.Beats {
		beaten = append(beaten, ledger.Short(digest))
	}
	if len(beaten) > 0 {
		return msg.Sprintf("%s, which overrules %s", what, msg.List(beaten, 5))
	}
	return what
}
