package verify

import (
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
			j.resolveStep(s)
			j.checkReviewedSteps(s)
		}
		for _, name := range s.Policy {
			s.levels = append(s.levels, j.Policy.Levels[name])
		}
	}
	if j.Catalog == nil {
		return
	}
	for _, s := range j.live() {
		for i, level := range s.levels {
			for _, name := range level.Suites {
				if j.Catalog.Suite(name) == nil {
					s.report(finding.Finding{
						Code: finding.ConfigInvalid, Path: config.PolicyPath, Subject: name,
						Message: msg.Sprintf("level %s requires suite %s, which the catalog does not define", s.Policy[i], name),
						Fix:     msg.T("correct the name, or merge the base if the suite was added there"),
					})
				}
			}
		}
	}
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

func levelRequires(level config.Level, suite string) bool {
	return level.Suites == nil || slices.Contains(level.Suites, suite)
}

func (s *subject) requires(suite string) bool {
	return slices.ContainsFunc(s.levels, func(level config.Level) bool { return levelRequires(level, suite) })
}

func (j *judge) resolveStep(s *subject) {
	workflow := s.change.Start.Workflow
	unresolved := finding.Finding{Code: finding.StepUnresolved, Path: s.change.Visits[0].Entered.Path()}
	if j.Step != "" {
		if _, ok := workflow.Step(j.Step); !ok {
			unresolved.Subject = j.Step
			unresolved.Message = msg.Sprintf("workflow %s has no step %q", workflow.Name, j.Step)
			unresolved.Fix = msg.T("give `--step` a step of this Change's workflow")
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
