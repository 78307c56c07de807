package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// checkScenarios traces each scenario of the specs that the diff touches to the cases that cover it.
func (j *judge) checkScenarios(covers []config.Scenario, outcomes *outcomes) {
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
	covering := map[string][]string{}
	for _, cover := range covers {
		covering[cover.Name] = append(covering[cover.Name], cover.Cases...)
	}
	moved := renamed(j.head.deltas, traced.Match)
	for _, path := range paths(j.head.deltas, func(d git.Delta) bool {
		return d.New.IsRegular() && traced.Match(d.Path) && d.Old.ID != d.New.ID && !moved(d) && !j.hasLanded(d.Path)
	}) {
		for _, scenario := range config.ScenariosIn(path, j.source(j.lookup(j.Tree, path))) {
			j.checked.scenarios = true
			j.checkScenario(finding.Finding{Path: path, Line: scenario.Line, Subject: scenario.Name}, covering[scenario.Name], passing.Match(path), outcomes)
		}
	}
}

func (j *judge) checkScenario(f finding.Finding, cases []string, mustPass bool, outcomes *outcomes) {
	notPassed := slices.DeleteFunc(slices.Clone(cases), func(name string) bool { return outcomes.of(name) == casePassed })
	f.Code, f.Fix = finding.ScenarioUncovered, "git tenon plan cover -- "+msg.ShellWord(f.Subject)+" CASE"
	switch {
	case len(cases) == 0:
		f.Message = msg.Sprintf("no case covers scenario %q", f.Subject)
	case !j.allReported():
		return
	case mustPass && len(notPassed) > 0:
		f.Code, f.Fix = finding.ScenarioFailing, msg.Sprintf("mend the tests, then `%s`", "git tenon run")
		f.Message = msg.Sprintf("scenario %q rests on cases that did not pass: %s", f.Subject, msg.List(notPassed, 10))
	case !slices.ContainsFunc(cases, func(name string) bool { return outcomes.of(name) != caseAbsent }):
		f.Message = msg.Sprintf("scenario %q rests on cases that no required suite has: %s", f.Subject, msg.List(cases, 10))
	default:
		return
	}
	j.reportDiff(f)
}
