package evidence

import (
	"slices"
	"sync"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// stand finds those that count among a suite's runs in one environment, of which the caller's come first.
func (l *loader) stand(suite *Suite, env string, runs []Run) Standing {
	standing, found := l.standFresh(suite, env, runs)
	switch {
	case found:
	case len(suite.Affected) == 0:
		standing = Standing{Footing: Unaffected}
	case len(runs) == 0:
		standing = Standing{Footing: NotRun}
	default:
		standing = l.standInexact(suite.Suite, env, runs)
	}
	standing.Env = env
	for _, run := range standing.Runs {
		if standing.Failure == nil && run.Clean() && run.Origin != Made {
			standing.Failure = l.failureBeside(run, suite.Suite, runs)
		}
	}
	return standing
}

// standFresh looks among the runs on head's own inputs. The caller's come
// first, then a record of the whole suite, then recorded shards.
func (l *loader) standFresh(suite *Suite, env string, runs []Run) (standing Standing, found bool) {
	record := l.freshIn(l.Head, suite.Suite, env)
	definition, listed := suite.Digest(), sync.OnceValue(suite.List.Digest)
	own := slices.DeleteFunc(slices.Clone(runs), func(run Run) bool {
		bringsList := (run.Vouched() || !run.Shard.IsZero()) && (run.List != nil || run.Cases == "" || run.Cases == listed())
		counts := run.Origin == Made || (bringsList && run.Definition == definition && l.drift(l.Head, suite.Suite, run.Tested).none())
		return !counts
	})
	switch {
	case record != nil && (len(own) == 0 || !own[0].Vouched()):
		return Standing{Footing: Exact, Runs: []*Run{record}}, true
	case len(own) == 0:
		return Standing{}, false
	}
	run := &own[0]
	if !run.Shard.IsZero() {
		var partial *Partial
		run, partial = join(own, suite.List)
		if partial != nil {
			return Standing{Footing: NotRun, Partial: partial}, true
		}
	}
	run.View = l.Head
	if run.Cases == "" || run.List == nil {
		run.List = suite.List
	}
	standing = Standing{Footing: Exact, Runs: []*Run{run}}
	if run.Vouched() && !l.Recorded {
		standing.Record, standing.Drift = record, l.drift(l.Head, suite.Suite, run.Tested)
	}
	return standing, true
}

// standInexact looks for evidence when no run is fresh for head itself.
func (l *loader) standInexact(suite *config.Suite, env string, runs []Run) Standing {
	onSides, lacking := l.runsOnSides(suite.Name, env)
	if lacking == nil && l.Options.Landed {
		return Standing{Footing: Rebased, Runs: onSides}
	}
	if lacking == nil {
		return Standing{Footing: OnSides, Runs: onSides}
	}
	if run := l.rebasedRun(suite, runs); run != nil {
		return Standing{Footing: Rebased, Runs: []*Run{run}}
	}
	standing := l.standStale(suite, lacking, runs)
	if l.Options.Candidate == CandidateError {
		return standing
	}
	if run := l.newestOn(l.Head, suite, env, func(*ledger.Tested) bool { return true }); run != nil {
		standing.Footing, standing.Runs = Lenient, []*Run{run}
	}
	return standing
}

// standStale says why the likeliest of some runs does not count for a view.
func (l *loader) standStale(suite *config.Suite, v *View, runs []Run) Standing {
	if v.Catalog != nil && v.Catalog.Suite(suite.Name) != nil {
		suite = v.Catalog.Suite(suite.Name)
	}
	// Within a chain the order decides, since clocks differ. Of two at one instant, the later Change's is the likelier.
	last := runs[0]
	for i, run := range runs[1:] {
		headsChain := run.Entry.Change != runs[i].Entry.Change || run.Entry.User != runs[i].Entry.User
		if !last.Vouched() && headsChain && !run.Entry.At.Before(last.Entry.At) {
			last = run
		}
	}
	return Standing{Footing: Stale, Last: &last, Redefined: last.Definition != suite.Digest(), Drift: l.drift(v, suite, last.Tested)}
}

// failureBeside returns one of some runs that failed on the same inputs as a clean one, or nil.
func (l *loader) failureBeside(clean *Run, suite *config.Suite, runs []Run) *Run {
	for _, other := range runs {
		failed := other.Totals.Failed > 0 || other.TimedOut
		if failed && other.Definition == clean.Definition && l.drift(clean.View, suite, other.Tested).none() {
			return &other
		}
	}
	return nil
}
