package probe

import (
	"context"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Request says which suites to probe. By default they are those whose level
// asks for probes that the evidence lacks.
type Request struct {
	Options
	Suites []string       // none for all that are judged
	Made   []ledger.Facts // jobs just run on head, which are probed in place of a suite's recorded run

	Unasked bool // also where no level asks
	Retry   bool // also where the probes proved nothing
	Repeat  bool // also where nothing is lacking
}

// Run makes the probes that a request calls for, of the runs that passed. With
// an error it still returns the facts of the suites that it finished.
func Run(ctx context.Context, repo *git.Repo, e *evidence.Evidence, r Request) ([]ledger.Probes, error) {
	ctx, stop := r.begin(ctx, repo)
	defer stop()
	var made []ledger.Probes
	for _, suite := range e.Suites {
		rule := e.ProbeRule(suite.Name)
		if (!rule.Asked && !r.Unasked) || (len(r.Suites) > 0 && !slices.Contains(r.Suites, suite.Name)) {
			continue
		}
		// Advice for the reviewer comes too late for what has landed.
		if e.Options.Landed && !rule.Blocks && !r.Repeat {
			continue
		}
		for _, run := range r.runsOf(e, suite) {
			names := r.wanted(suite, run.View, rule)
			if len(names) == 0 || !e.IsProbeable(suite.Suite, run) {
				continue
			}
			o := r.Options
			o.Thorough = rule.Blocks
			if o.Budget == 0 {
				o.Budget = rule.Budget
			}
			facts, err := makeProbes(ctx, subjectOf(repo, e, suite, run), names, o)
			if ctx.Err() != nil {
				err = msg.Hint(msg.Errorf("interrupted: the probes of suite %s did not finish, and are not recorded", suite.Name),
					"`git tenon probe` makes them, and does not repeat the run")
			}
			if err != nil {
				return made, err
			}
			made = append(made, facts)
		}
	}
	return made, e.Err()
}

// runsOf returns the jobs just run, or else one run of each view that has any.
func (r *Request) runsOf(e *evidence.Evidence, suite *evidence.Suite) []*evidence.Run {
	var runs []*evidence.Run
	for i, facts := range r.Made {
		if facts.Run.Name == suite.Name && facts.Tested.Candidate == e.Head.Candidate {
			runs = append(runs, &evidence.Run{SuiteRun: &r.Made[i].Run, View: e.Head, List: facts.Cases})
		}
	}
	if len(runs) > 0 || suite.Rests(evidence.Lenient) || (suite.Rests(evidence.Rebased) && !r.Repeat) {
		return runs
	}
	for _, run := range suite.Runs() {
		if !slices.ContainsFunc(runs, func(other *evidence.Run) bool { return other.View == run.View }) {
			runs = append(runs, run)
		}
	}
	return runs
}

// wanted returns the probes to make. Those that are done already would only use
// up the budget again, and leave the others no more of it than the last time.
func (r *Request) wanted(suite *evidence.Suite, v *evidence.View, rule evidence.ProbeRule) []string {
	if r.Budget > 0 {
		// Whoever names a budget is not content with probes that had less.
		rule = evidence.ProbeRule{Blocks: true, Budget: r.Budget}
	}
	var done evidence.Probing
	if at := slices.IndexFunc(suite.Probings, func(p evidence.Probing) bool { return p.View == v }); at >= 0 {
		done = suite.Probings[at]
	}
	var names []string
	for _, name := range ledger.ProbeNames() {
		probed := done.Of(name, rule)
		isWanted := r.Repeat || probed.Lacks(rule) || (r.Retry && provedNothing(name, probed))
		if isWanted && (r.Only == "" || r.Only == name) {
			names = append(names, name)
		}
	}
	return names
}

func provedNothing(name string, probed evidence.Probed) bool {
	if name != ledger.ProbeMutants || len(probed.Jobs) == 0 {
		return probed.Doubt != nil || probed.Unfit
	}
	hasUntried := false
	for _, facts := range probed.All() {
		for _, file := range facts.Mutants.Files {
			if file.Killed != "" || file.NeverRun != "" || len(file.Survived) > 0 {
				return false
			}
			hasUntried = hasUntried || file.Untried != ""
		}
	}
	return hasUntried
}

func subjectOf(repo *git.Repo, e *evidence.Evidence, suite *evidence.Suite, run *evidence.Run) subject {
	base := run.View.Bases[0]
	return subject{
		Repo: repo, Catalog: e.Catalog, Suite: suite.Suite, Base: base.ID, Head: run.View.Tree,
		Deltas: e.InputDeltas(run.View, suite.Suite), Run: *run.SuiteRun, Cases: run.List,
		Listed: run.OnBase.Corrected(e.BaseCases(base, suite.Suite, run.List)),
	}
}
