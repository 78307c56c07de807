package probe

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// ExplainCases finds out why the cases of some runs of head differ from the
// base's lists, by running the base's tests on this machine where the diff does
// not say. It returns the runs with that in OnBase, and with the lists to commit.
// When it is interrupted, it leaves out the runs that would seem to have lost cases.
func ExplainCases(ctx context.Context, repo *git.Repo, e *evidence.Evidence, made []ledger.Facts, o Options) ([]ledger.Facts, error) {
	ctx, stop := o.begin(ctx, repo)
	defer stop()
	var explained []ledger.Facts
	var interrupted error
	past := newHistory(repo, e.Files)
	for _, facts := range made {
		if q := newInquiry(past, e, facts, o); q != nil {
			err := q.explain(ctx)
			if err != nil && ctx.Err() != nil {
				interrupted = msg.Errorf("interrupted: the cases of suite %s were not compared with the base's", facts.Run.Name)
				if len(q.lost()) > 0 {
					continue
				}
			} else if err != nil {
				fmt.Fprintln(o.Progress, msg.Clean(msg.Sprintf("warning: the cases of suite %s were not compared with the base's: %v", facts.Run.Name, err)))
			}
			facts = q.facts()
		}
		explained = append(explained, facts)
	}
	return explained, interrupted
}

// LeavesCasesOpen reports whether a suite's recorded runs leave a question about
// its cases that the verifier can answer by running it.
func LeavesCasesOpen(repo *git.Repo, e *evidence.Evidence, suite *evidence.Suite) bool {
	return len(suite.CasesNotRun()) > 0 || slices.ContainsFunc(suite.Runs(), func(run *evidence.Run) bool {
		q := newInquiry(newHistory(repo, e.Files), e, ledger.Facts{Run: *run.SuiteRun, Cases: run.List}, Options{})
		if q == nil || run.Vouched() || !q.hasPassed() || (run.OnBase != nil && run.OnBase.Commit == q.base.ID) {
			return false
		}
		lag, err := q.listLag()
		return (err == nil && len(lag.files) > 0) || (run.OnBase == nil && len(q.renameCandidates()) > 0)
	})
}

// inquiry is the question why one run's cases are not those that the base lists.
type inquiry struct {
	repo    *git.Repo
	history *history
	e       *evidence.Evidence
	options Options
	suite   *config.Suite
	base    evidence.Base
	made    ledger.Facts
	edited  *testFiles
	hand    *hand // nil unless the run is a shard that was dealt files

	listed result.CaseList // the base's, as far as it has been corrected
	cases  result.CaseList // head's, as they will be listed
	found  *ledger.OnBase  // nil until some of the base's tests have run
}

// newInquiry returns nil where the base has no cases to compare with.
func newInquiry(past *history, e *evidence.Evidence, facts ledger.Facts, o Options) *inquiry {
	suite := e.Catalog.Suite(facts.Run.Name)
	if suite == nil || facts.Run.Cases == "" || len(e.Head.Bases) == 0 || suite.Report.Format == result.ExitCode {
		return nil
	}
	base := e.Head.Bases[0]
	if base.Catalog == nil || base.Catalog.Suite(suite.Name) == nil {
		return nil
	}
	q := &inquiry{repo: past.repo, history: past, e: e, options: o, suite: suite, base: base, made: facts}
	q.edited = newTestFiles(e, base.Catalog, e.Diff(base.Tree, e.Tree))
	q.listed = e.BaseCases(base, suite, facts.Cases)
	q.cases = facts.Cases.Masked(q.listed)
	return q
}

func (q *inquiry) facts() ledger.Facts {
	facts := q.made
	facts.Run.OnBase = q.found
	if lost := q.lost(); len(lost) > 0 && facts.Run.Env != "" {
		if q.found == nil {
			facts.Run.OnBase = &ledger.OnBase{Commit: q.base.ID}
		}
		facts.Run.OnBase.Lost = capped(lost)
	}
	if !slices.Equal(q.cases, facts.Cases) {
		facts.Cases, facts.Run.Cases = q.cases, q.cases.Digest()
	}
	return facts
}

// hasPassed reports whether the run got to its end, with none but known failures.
func (q *inquiry) hasPassed() bool { return q.passes(&q.made.Run) }

func (q *inquiry) passes(run *ledger.SuiteRun) bool {
	isNews := func(id string) bool { return q.e.KnownFailure(run.Name, id) == nil }
	ranSome := run.Totals.Passed+run.Totals.Flaky > 0
	return run.Cases != "" && ranSome && !run.TimedOut && (run.ExitCode == 0 || run.Totals.Failed > 0) && !slices.ContainsFunc(run.Failed, isNews)
}

func (q *inquiry) explain(ctx context.Context) error {
	if !q.hasPassed() {
		return nil
	}
	lag, err := q.listLag()
	if err != nil {
		return err
	}
	if err := q.readHand(); err != nil {
		return err
	}
	// Whoever hands in a report wants nothing run, unless that spares them a finding.
	isWanted := !q.made.Run.Unwatched || len(q.lost()) > 0
	if isWanted && (lag.exists() || len(q.unexplained()) > 0) {
		if err := q.compareWithBase(ctx, lag); err != nil {
			return err
		}
	}
	if len(q.renameCandidates()) == 0 {
		return nil
	}
	passing, err := q.basePassing(ctx)
	if err != nil {
		return err
	}
	// A name that is in neither list may be one that is new on every run.
	if q.found == nil && q.isWhole() && len(without(idsIn(passing), idsIn(slices.Concat(q.listed, q.cases)))) > 0 {
		if err := q.compareWithBase(ctx, lag); err != nil {
			return err
		}
	}
	q.noteRenames(passing.Masked(q.listed))
	return nil
}

func (q *inquiry) isWhole() bool { return q.made.Run.Shard.IsZero() }

// lost returns, sorted, the listed cases that head lacks or newly skips. One shard cannot tell.
func (q *inquiry) lost() (ids []string) {
	if !q.isWhole() {
		return nil
	}
	listed, cases := result.Differing(q.listed, q.cases)
	now := cases.Tallies()
	for id, was := range listed.Tallies() {
		if now[id].Ran < was.Ran || now[id].Total() < was.Total() {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// unexplained returns the lines in which head differs from the list, outside the files that it edits.
func (q *inquiry) unexplained() result.CaseList {
	if len(q.listed) == 0 {
		return nil // the first list needs no explaining
	}
	listed, cases := result.Differing(q.expected(q.cases), q.cases)
	return slices.DeleteFunc(slices.Concat(listed, cases), func(c result.ListedCase) bool { return q.edited.holding(c.ID) != "" })
}

// renameCandidates returns the cases that ran and have vanished, where others have appeared beside them.
func (q *inquiry) renameCandidates() []string {
	listed, cases := result.Differing(q.listed, q.cases)
	vanished := common(listed.Beyond(cases), running(listed))
	if len(vanished) == 0 {
		return nil
	}
	groups, files, names := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, id := range cases.Beyond(listed) {
		group, name := result.SplitID(id)
		groups[group], files[q.edited.holding(id)], names[name] = true, true, true
	}
	return slices.DeleteFunc(vanished, func(id string) bool {
		group, name := result.SplitID(id)
		file := q.edited.holding(id)
		hasMoved := names[name]
		return hasMoved || (!q.isWhole() && file == "") || (!groups[group] && (file == "" || !files[file]))
	})
}

// basePassing returns the cases that pass when the base's tests run on head's code.
func (q *inquiry) basePassing(ctx context.Context) (result.CaseList, error) {
	ids, err := seenPassing(ctx, subject{
		Repo: q.repo, Catalog: q.e.Catalog, Suite: q.suite, Base: q.base.ID, Head: q.e.Tree,
		Deltas: q.e.InputDeltas(q.e.Head, q.suite), Run: q.made.Run, Cases: q.made.Cases, Listed: q.listed,
	}, q.options)
	passing := make(result.CaseList, len(ids))
	for i, id := range ids {
		passing[i].ID = id
	}
	return passing.Without(q.suite.Volatile), err
}

func (q *inquiry) noteRenames(passing result.CaseList) {
	if q.found == nil {
		q.found = &ledger.OnBase{Commit: q.base.ID}
	}
	// A name that an older release spelt differently is seen under today's spelling.
	vanished := q.renameCandidates()
	q.found.StillPass = capped(common(vanished, idsIn(result.Respell(passing, q.listed, q.suite.Report.Format))))
	if len(q.found.StillPass) == 0 {
		return
	}
	byFile := map[ledger.Text][]string{}
	for _, id := range capped(slices.Concat(vanished, q.cases.Beyond(q.listed))) {
		if file := q.edited.holding(id); file != "" {
			byFile[ledger.Text(file)] = append(byFile[ledger.Text(file)], id)
		}
	}
	q.found.Files = byFile
}

func idsIn(list result.CaseList) []string {
	ids := make([]string, len(list))
	for i, c := range list {
		ids[i] = c.ID
	}
	return ids
}
