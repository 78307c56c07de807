// Package probe owns the experiments that show whether a suite's tests hold a
// change: the base's tests on the new code, the new tests on the base's code,
// and the changed lines broken one at a time. It runs them in scratch checkouts
// and returns facts; what those mean is for package verify to say.
package probe

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/record"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
)

// subject is a change, and one job that has passed on it.
type subject struct {
	Repo    *git.Repo
	Catalog *config.Catalog
	Suite   *config.Suite
	Base    git.ID      // the commit
	Head    git.ID      // the tree
	Deltas  []git.Delta // the suite's inputs that differ, in path order

	Run    ledger.SuiteRun // on Head; its failed cases are known failures
	Cases  result.CaseList // Head's
	Listed result.CaseList // the base's; nil if it has no list
}

// Options say which probes are made, and for how long.
type Options struct {
	Only   string        // one probe's name, or "" for all
	Budget time.Duration // 0 for the default
	// Thorough finishes the first two probes whatever the budget, and leaves the
	// mutants at least half of it, so that a slow suite is no way round them.
	Thorough bool

	Services *runner.Services // nil to start them for these probes alone
	Progress io.Writer        // nil for none
	Live     bool             // Progress is a terminal
}

// begin fills in what the caller left out. It returns a context that Ctrl-C ends,
// and a function that stops what was started.
func (o *Options) begin(ctx context.Context, repo *git.Repo) (context.Context, func()) {
	ctx, stop := record.Interruptible(ctx)
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	if o.Services != nil || repo.Root == "" {
		return ctx, stop
	}
	// What a service keeps on disk is in the working tree, and not in a scratch checkout.
	services := runner.NewServices(runner.Options{Root: repo.Root, LogDir: record.LogDir(repo), Progress: o.Progress})
	o.Services = services
	return ctx, func() {
		services.Stop()
		stop()
	}
}

// errOutOfTime ends a probe that the budget cannot pay for.
var errOutOfTime = errors.New("out of time")

// doubt is an error that says why the scratch checkout proves nothing.
type doubt struct{ ledger.Doubt }

func (d *doubt) Error() string { return d.Cause }

// makeProbes makes some probes of the subject. It runs nothing for one that has nothing to ask.
func makeProbes(ctx context.Context, s subject, names []string, o Options) (ledger.Probes, error) {
	started := time.Now()
	if o.Budget == 0 {
		o.Budget = config.DefaultProbeBudget(s.duration())
	}
	facts := ledger.Probes{
		Suite: s.Suite.Name, Definition: s.Suite.Digest(), Env: s.Run.Env, Shard: s.Run.Shard,
		Change: ledger.ChangeDigest(s.Deltas), SuiteMS: s.Run.DurationMS, BudgetMS: o.Budget.Milliseconds(),
	}
	l, err := newLab(s, o)
	if err != nil {
		return facts, err
	}
	defer l.close()

	// The cheapest goes first, and the mutants take what is left.
	for _, name := range []string{ledger.ProbeNewTests, ledger.ProbeBaseTests, ledger.ProbeMutants} {
		if !slices.Contains(names, name) {
			continue
		}
		l.setDeadline(name, started, o)
		l.progress.show(name)
		err := l.makeProbe(ctx, name, &facts)
		if d, isDoubt := errors.AsType[*doubt](err); isDoubt {
			facts.Doubt, facts.BaseTests, facts.NewTests, facts.Mutants, facts.Unfit = &d.Doubt, nil, nil, nil, nil
			break
		}
		if errors.Is(err, errOutOfTime) {
			facts.Unfit = append(facts.Unfit, name)
		} else if err != nil {
			return facts, err
		}
	}
	facts.DurationMS = time.Since(started).Milliseconds()
	return facts, nil
}

func (l *lab) makeProbe(ctx context.Context, name string, facts *ledger.Probes) (err error) {
	switch name {
	case ledger.ProbeNewTests:
		facts.NewTests, err = l.newTests(ctx)
	case ledger.ProbeBaseTests:
		facts.BaseTests, err = l.baseTests(ctx)
	default:
		facts.Mutants, err = l.mutants(ctx)
	}
	return err
}

func (s *subject) duration() time.Duration { return time.Duration(s.Run.DurationMS) * time.Millisecond }
