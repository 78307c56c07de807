package app

import (
	"cmp"
	"context"
	"os"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/guard"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/probe"
	"github.com/git-tenon/git-tenon/pkg/internal/record"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
)

// RunOptions are the arguments of Run.
type RunOptions struct {
	Suites  []string
	Force   bool
	Change  string
	Env     string
	Shard   string
	Jobs    int
	From    string // a report to record in place of a run
	Out     string // a directory for statements, in place of the tree
	NoProbe bool
}

// Run runs the stale suites, and records what they did.
func (e *Env) Run(ctx context.Context, o RunOptions) error {
	return e.within(ctx, func(w *workspace) error { return w.run(o) })
}

func (o RunOptions) wish() (branch.Wish, error) {
	shard, err := record.ParseShard(o.Shard)
	if err != nil {
		return branch.Wish{}, err
	}
	wish := branch.Wish{
		Suites: o.Suites, Env: cmp.Or(o.Env, os.Getenv(record.EnvVariable)), Shard: shard, Split: o.Jobs > 1 && o.From == "",
		// A job that is given its suite by name has been found necessary elsewhere.
		Force: o.Force || o.From != "" || (o.Out != "" && len(o.Suites) > 0),
	}
	if wish.Env != "" {
		err = config.CheckEnvironment(wish.Env)
	}
	return wish, err
}

func (w *workspace) run(o RunOptions) error {
	wish, err := o.wish()
	if err != nil {
		return err
	}
	keeper, err := w.newKeeper(o.Out)
	if err != nil {
		return err
	}
	// Runs in one working tree share report files, so they take turns.
	turn, err := ledger.LockFile(w.ctx, w.repo, "run", func() { w.note("waiting for another run in this working tree") })
	if err != nil {
		return err
	}
	defer turn.Close()
	due, err := w.surveyToRun(keeper, wish, o.Change)
	if err != nil {
		return err
	}
	options, err := w.recordOptions(keeper, due, o)
	if err != nil {
		return err
	}
	w.clone.Unlock()
	return w.runJobs(keeper, wish, wish.Jobs(due), options, !o.NoProbe && o.From == "")
}

// runJobs runs, records, probes and reports. Whatever finished before an interruption is recorded.
func (w *workspace) runJobs(keeper *branch.Keeper, wish branch.Wish, jobs []record.Job, o record.Options, mayProbe bool) error {
	ctx, stop := record.Interruptible(w.ctx)
	defer stop()
	o.Services = runner.NewServices(runner.Options{Root: w.repo.Root, LogDir: record.LogDir(w.repo), Progress: w.Stderr, Env: wish.Variables()})
	defer o.Services.Stop()
	before := keeper.State
	site := record.Worktree(w.repo, before.Head.Snapshot)
	made, stopped := record.Run(ctx, site, jobs, o)
	if len(made) == 0 && stopped != nil {
		return stopped
	}
	made, err := keeper.JoinShards(made)
	if err != nil {
		return err
	}
	probing := probe.Options{Services: o.Services, Progress: o.Progress, Live: o.Live}
	made, err = probe.ExplainCases(ctx, w.repo, before.Evidence, made, probing)
	stopped = cmp.Or(stopped, err)
	if err := keeper.Keep(made); err != nil {
		return err
	}
	var probes []ledger.Probes
	if mayProbe && stopped == nil {
		w.clone.Unlock()
		probes, stopped = probe.Run(ctx, w.repo, before.Evidence, probe.Request{Options: probing, Suites: wish.Suites, Made: made})
		if err := keeper.KeepProbes(probes); err != nil {
			return err
		}
	}
	after, err := keeper.JudgeKept(site, made, probes)
	if err != nil {
		return err
	}
	failed := w.reportRuns(after, keeper, site, wish, made)
	return cmp.Or(stopped, failed)
}

// newKeeper returns a keeper that still needs its state. It fails now where it could only fail after a long run.
func (w *workspace) newKeeper(out string) (*branch.Keeper, error) {
	if err := w.repo.NeedWorktree(); err != nil {
		return nil, err
	}
	keeper := &branch.Keeper{Clone: w.clone, Out: out, History: guard.History, Say: w.say, Note: w.note}
	return keeper, keeper.Prepare()
}

// surveyToRun judges the working tree for a keeper, and picks the suites to run.
func (w *workspace) surveyToRun(keeper *branch.Keeper, wish branch.Wish, change string) ([]*config.Suite, error) {
	if keeper.Out != "" {
		if err := keeper.SurveyForOut(wish.Suites); err != nil {
			return nil, err
		}
		return keeper.State.Due(wish)
	}
	s, err := w.clone.SurveyToWrite(wish.Suites...)
	if err != nil {
		return nil, err
	}
	s, err = w.reconciled(s)
	if err != nil {
		return nil, err
	}
	var due []*config.Suite
	if change == "" {
		s, due, err = w.clone.AdvanceToRun(s, wish)
	} else {
		due, err = s.Due(wish)
	}
	if err != nil {
		return nil, err
	}
	keeper.State = s
	keeper.Change, err = branch.Current(w.repo, s, change)
	if err == nil && change != "" && keeper.Change.Abandoned() {
		err = msg.Errorf("%s was abandoned, so a run in it would count for nothing", keeper.Change.ID)
	}
	if len(due) > 0 && s.Evidence.Trust.RequireSigned && keeper.By.Sign == nil {
		w.note("warning: the policy requires signed records, and git config tenon.signingKey names no key")
	}
	return due, err
}

// recordOptions says how the jobs are run. Reports from elsewhere are taken out of the keeper's state.
func (w *workspace) recordOptions(keeper *branch.Keeper, due []*config.Suite, o RunOptions) (record.Options, error) {
	options := record.Options{Jobs: o.Jobs, Out: o.Out, Progress: w.Stderr, Live: isLive(w.Stderr)}
	var err error
	if o.From != "" {
		if len(due) != 1 {
			return options, msg.Hint(msg.Errorf("a report is that of one suite"), "name it, as in `git tenon run unit --from junit.xml`")
		}
		options.Reports, err = w.clone.FindReports(o.From)
		if err != nil {
			return options, err
		}
	}
	keeper.State, options.Outputs, err = w.clone.WithoutReports(keeper.State, options.Reports)
	if err != nil {
		return options, err
	}
	options.Base, options.IsInput = keeper.State.BaseCommit(), keeper.State.Evidence.IsInput
	if o.From != "" {
		err = w.clone.CheckReportsAreNewer(keeper.State, due[0], options.Reports)
	}
	return options, err
}

// reconciled brings the Changes in step with their anchors, and surveys again if that restored records.
func (w *workspace) reconciled(s *branch.State) (*branch.State, error) {
	restored := false
	for _, change := range s.Evidence.Changes {
		if len(change.Faults()) > 0 {
			continue
		}
		if err := w.mender().Reconcile(change.ID); err != nil {
			return nil, err
		}
		now, err := w.clone.Store.Load(change.ID)
		if err != nil {
			return nil, err
		}
		restored = restored || len(now.Entries()) != len(change.Entries())
	}
	if restored {
		return w.clone.SurveyToWrite(s.Evidence.Also...)
	}
	return s, nil
}
