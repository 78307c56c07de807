package evidence

import (
	"slices"
	"sync"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

const (
	defaultLevel     = "default"
	standardWorkflow = "standard"
)

// Subject is a Change being judged, with the levels that it is held to. Where
// the diff has no Change that is live, one whose Change is nil stands in.
type Subject struct {
	Change     *ledger.Change
	Workflow   *config.Workflow // nil if none applies
	Step       string
	LevelNames []string       // as asked for, so the policy may lack one
	Levels     []config.Level // none if it is abandoned
}

// ID returns the id of the subject's Change, or "".
func (s *Subject) ID() string {
	if s.Change == nil {
		return ""
	}
	return s.Change.ID
}

// Abandoned reports whether the subject's runs count for nothing.
func (s *Subject) Abandoned() bool { return s.Change != nil && s.Change.Abandoned() }

// Requires reports whether one of the subject's levels requires a suite.
func (s *Subject) Requires(suite string) bool {
	return slices.ContainsFunc(s.Levels, func(level config.Level) bool { return Requires(level, suite) })
}

// Requires reports whether a level requires a suite.
func Requires(level config.Level, suite string) bool {
	return level.Suites == nil || slices.Contains(level.Suites, suite)
}

// Live returns the subjects whose tests are judged.
func (e *Evidence) Live() []*Subject {
	return slices.DeleteFunc(slices.Clone(e.Subjects), (*Subject).Abandoned)
}

// Levels returns every level in force.
func (e *Evidence) Levels() []config.Level {
	var levels []config.Level
	for _, s := range e.Subjects {
		levels = append(levels, s.Levels...)
	}
	return levels
}

// IsRequired reports whether a level in force requires a suite.
func (e *Evidence) IsRequired(suite string) bool {
	return slices.ContainsFunc(e.Subjects, func(s *Subject) bool { return s.Requires(suite) })
}

// NeedsChange reports whether the rules ask for what a statement lacks: an
// anchor, an agent's activity, or the steps of a workflow.
func (e *Evidence) NeedsChange() bool {
	workflow, _ := e.Policy.Workflow(e.Policy.DefaultWorkflow)
	hasSteps := workflow.Name != standardWorkflow || slices.ContainsFunc(workflow.Steps, func(step config.Step) bool {
		return step.Review || (step.Test != "" && step.Test != defaultLevel)
	})
	return hasSteps || e.Options.RequireAnchor || e.Trust.RequireAnchor || e.Trust.RequireWarrant
}

// SoleChange returns the Change that a finding on the whole diff belongs to:
// the live one if there is only one, and otherwise "".
func (e *Evidence) SoleChange() string {
	if live := e.Live(); len(live) == 1 {
		return live[0].ID()
	}
	return ""
}

func (l *loader) loadSubjects() {
	for _, change := range l.Changes {
		if l.Only == "" || l.Only == change.ID {
			l.Subjects = append(l.Subjects, &Subject{Change: change, Step: change.Current().Step})
		}
	}
	if len(l.Live()) == 0 {
		l.Subjects = append(l.Subjects, &Subject{})
	}
	for _, s := range l.Live() {
		l.findLevels(s)
	}
	if l.Catalog == nil {
		return
	}
	for i, suite := range l.Catalog.Suites {
		if l.IsRequired(suite.Name) {
			l.Claimants = append(l.Claimants, &l.Catalog.Suites[i])
		}
	}
	l.claimed = &sync.Map{}
	// The suites of Also are judged at a level of their own, which claims no inputs. Nil would mean every suite.
	for _, s := range l.Live() {
		s.Levels = append(s.Levels, config.Level{Suites: append([]string{}, l.Also...), Scenarios: config.ScenariosOff})
	}
}

// levelsAt returns the further levels of a step. The author froze the Change's
// copy of the workflow, so what the policy says of that step applies as well.
func (r *Rules) levelsAt(frozen *config.Workflow, step string) []string {
	current, ok := r.Policy.Workflow(frozen.Name)
	if !ok {
		current, _ = r.Policy.Workflow(r.Policy.DefaultWorkflow)
	}
	names := slices.Compact([]string{frozen.LevelAt(step), current.LevelAt(step)})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == defaultLevel })
}

// findLevels gives a subject the default level, and that of its step.
func (l *loader) findLevels(s *Subject) {
	asked := l.Options.Step
	if s.Change != nil && s.Change.Start != nil {
		s.Workflow = &s.Change.Start.Workflow
	} else if workflow, ok := l.Policy.Workflow(l.Policy.DefaultWorkflow); ok && s.Change == nil && asked != "" {
		// Bringing no Change must not escape the step that the verifier asks for.
		s.Workflow = &workflow
	}
	s.LevelNames = []string{defaultLevel}
	if s.Workflow != nil {
		if _, ok := s.Workflow.Step(asked); ok {
			s.Step = asked
		}
		if asked == "" || asked == s.Step {
			s.LevelNames = append(s.LevelNames, l.levelsAt(s.Workflow, s.Step)...)
		}
	}
	for _, name := range s.LevelNames {
		if level, ok := l.Policy.Levels[name]; ok {
			s.Levels = append(s.Levels, level)
		}
	}
}
