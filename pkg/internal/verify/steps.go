package verify

import (
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const defaultLevel = "default"

// checkSteps finds the levels of each Change, and from them the required suites.
func (j *judge) checkSteps() {
	for _, s := range j.live() {
		s.Policy = []string{defaultLevel}
		if s.change != nil && s.change.Start != nil {
			j.resolveStep(s, s.change.Start.Workflow, s.change.Visits[0].Entered.Path())
			j.checkReviewedSteps(s)
		} else if workflow, ok := j.Policy.Workflow(j.Policy.DefaultWorkflow); ok && s.change == nil && j.Step != "" {
			// Bringing no Change must not escape the step that the verifier asks for.
			j.resolveStep(s, workflow, config.PolicyPath)
		}
		for _, name := range s.Policy {
			s.levels = append(s.levels, j.Policy.Levels[name])
		}
	}
	if j.Catalog == nil {
		return
	}
	j.checkSuiteNames()
	for i := range j.Catalog.Suites {
		suite := &j.Catalog.Suites[i]
		if slices.ContainsFunc(j.live(), func(s *subject) bool { return s.requires(suite.Name) }) {
			j.required = append(j.required, suite)
		}
	}
	j.claimants = j.required
	for _, name := range j.Also {
		if suite := j.Catalog.Suite(name); !slices.Contains(j.required, suite) {
			j.required = append(j.required, suite)
		}
	}
	for _, s := range j.live() {
		s.levels = append(s.levels, config.Level{Suites: append([]string{}, j.Also...), Scenarios: config.ScenariosOff})
	}
}

// checkSuiteNames faults the levels and known failures that name a suite which
// the catalog lacks. A level that is not in force is the concern only of a diff
// that could have broken it.
func (j *judge) checkSuiteNames() {
	edited := j.head.touches(config.PolicyPath)
	dropped := func(suite string) bool {
		return slices.ContainsFunc(j.head.catalogs, func(base *config.Catalog) bool { return base != nil && base.Suite(suite) != nil })
	}
	for _, level := range slices.Sorted(maps.Keys(j.Policy.Levels)) {
		inForce := slices.ContainsFunc(j.live(), func(s *subject) bool { return slices.Contains(s.Policy, level) })
		for _, name := range j.Policy.Levels[level].Suites {
			if j.Catalog.Suite(name) == nil && (inForce || edited || dropped(name)) {
				j.report(finding.Finding{
					Code: finding.ConfigInvalid, Path: config.PolicyPath, Subject: name,
					Message: msg.Sprintf("level %s requires suite %s, which the catalog does not define", level, name),
					Fix:     msg.T("correct the name in .tenon/policy.toml, or merge the base if the suite was added there"),
				})
			}
		}
	}
	for _, known := range j.known {
		if j.Catalog.Suite(known.Suite) == nil {
			j.report(finding.Finding{
				Code: finding.ConfigInvalid, Path: config.KnownFailuresPath, Line: known.Line, Subject: known.Suite,
				Message: msg.Sprintf("a known failure names suite %s, which the catalog does not define", known.Suite),
				Fix:     msg.Sprintf("correct or remove it in .tenon/known-failures.toml; the catalog has %s", msg.List(j.Catalog.Names(), 10)),
			})
		}
	}
}

func levelRequires(level config.Level, suite string) bool {
	return level.Suites == nil || slices.Contains(level.Suites, suite)
}

func (s *subject) requires(suite string) bool {
	return slices.ContainsFunc(s.levels, func(level config.Level) bool { return levelRequires(level, suite) })
}

// resolveStep adds the level of a subject's step. Findings point to path.
func (j *judge) resolveStep(s *subject, workflow config.Workflow, path string) {
	unresolved := finding.Finding{Code: finding.StepUnresolved, Path: path}
	if j.Step != "" {
		if _, ok := workflow.Step(j.Step); !ok {
			unresolved.Subject = j.Step
			unresolved.Message = msg.Sprintf("workflow %s has no step %q", workflow.Name, j.Step)
			unresolved.Fix = msg.T("correct `--step`, or start the Change with a workflow that has this step")
			s.report(unresolved)
			return
		}
		s.Step = j.Step
	}
	name := workflow.LevelAt(s.Step)
	if _, ok := j.Policy.Levels[name]; ok && name != defaultLevel {
		s.Policy = append(s.Policy, name)
	} else if !ok && name != "" {
		unresolved.Subject = s.Step
		unresolved.Message = msg.Sprintf("step %s is judged at level %s, which the policy does not define", s.Step, name)
		unresolved.Fix = msg.T("define the level in .tenon/policy.toml, or abandon this Change and start another")
		s.report(unresolved)
	}
}

// checkReviewedSteps faults each step that was left without the review that it demands.
func (j *judge) checkReviewedSteps(s *subject) {
	for i, visit := range s.change.Visits[:len(s.change.Visits)-1] {
		step, _ := s.change.Start.Workflow.Step(visit.Step)
		if !step.Review {
			continue
		}
		if a, why := j.approvalFor(reviews(visit)); a != nil {
			j.use(a)
		} else {
			s.report(finding.Finding{
				Code: finding.StepUnresolved, Path: s.change.Visits[i+1].Entered.Path(), Subject: visit.Step,
				Message: withReason(msg.Sprintf("step %s was left without an acknowledged review", visit.Step), why),
				Fix:     msg.T("a reviewer runs `git tenon review acknowledge`"),
			})
		}
	}
}

func reviews(visit ledger.Visit) func(*ledger.Review) bool {
	return func(review *ledger.Review) bool { return slices.Contains(review.Visits, visit.Entered.Digest) }
}

// Unreviewed returns a Change's visits, the current one too, to steps whose review is still owed.
func (r *Result) Unreviewed(change *ledger.Change) []ledger.Visit {
	return slices.DeleteFunc(slices.Clone(change.Visits), func(visit ledger.Visit) bool {
		if step, _ := change.Start.Workflow.Step(visit.Step); !step.Review {
			return true
		}
		a, _ := r.j.approvalFor(reviews(visit))
		return a != nil
	})
}
