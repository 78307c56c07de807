package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// checkScenarios traces each scenario of the specs that the diff touches to the cases that cover it.
func (j *judge) checkScenarios(covers []config.Scenario) {
	var traced, passing config.Globs
	for _, s := range j.live() {
		for _, level := range s.levels {
			if level.Scenarios != config.ScenariosOff {
				traced = append(traced, level.Specs...)
			}
			if level.Scenarios == config.ScenariosPassing {
				passing = append(passing, level.Specs...)
			}
		}
	}
	for _, path := range paths(j.head.deltas, func(d git.Delta) bool { return d.New.IsRegular() && traced.Match(d.Path) }) {
		for _, scenario := range config.ScenariosIn(path, j.source(j.lookup(j.Tree, path))) {
			var cases []string
			for _, cover := range covers {
				if cover.Name == scenario.Name {
					cases = append(cases, cover.Cases...)
				}
			}
			j.checked.scenarios = true
			j.checkScenario(finding.Finding{Path: path, Line: scenario.Line, Subject: scenario.Name}, cases, passing.Match(path))
		}
	}
}

func (j *judge) checkScenario(f finding.Finding, cases []string, mustPass bool) {
	notPassed := slices.DeleteFunc(slices.Clone(cases), func(name string) bool { return j.outcome(name) == casePassed })
	f.Code, f.Fix = finding.ScenarioUncovered, "git tenon plan cover -- "+msg.ShellWord(f.Subject)+" CASE"
	switch {
	case len(cases) == 0:
		f.Message = msg.Sprintf("no case covers scenario %q", f.Subject)
	case !j.allReported():
		return
	case mustPass && len(notPassed) > 0:
		f.Code, f.Fix = finding.ScenarioFailing, msg.Sprintf("mend the tests, then `%s`", "git tenon run")
		f.Message = msg.Sprintf("scenario %q rests on cases that did not pass: %s", f.Subject, msg.List(notPassed, 10))
	case !slices.ContainsFunc(cases, func(name string) bool { return j.outcome(name) != caseAbsent }):
		f.Message = msg.Sprintf("scenario %q rests on cases that no suite has: %s", f.Subject, msg.List(cases, 10))
	default:
		return
	}
	j.reportDiff(f)
}
