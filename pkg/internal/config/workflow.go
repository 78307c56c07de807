package config

import (
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Every workflow has these two terminal steps without declaring them.
const (
	stepDone      = "done"
	stepEscalated = "escalated"
)

const eventAbandon = "scope-expanded"

// Workflow is the steps that a Change goes through. A Change freezes a copy in
// its first entry, so the JSON names are part of the ledger's format.
type Workflow struct {
	Name  string `json:"name"`
	Steps []Step `json:"steps"`
}

// Step is one state of a workflow.
type Step struct {
	ID     string            `json:"id"`
	Test   string            `json:"test,omitempty"`   // a level of the policy
	Review bool              `json:"review,omitempty"` // leaving needs an acknowledged review
	On     map[string]string `json:"on,omitempty"`     // the next step, by event
}

func builtInWorkflows() map[string]Workflow {
	return map[string]Workflow{
		"standard": {Name: "standard", Steps: []Step{
			{ID: "build", On: map[string]string{"build-complete": "verify", eventAbandon: stepEscalated}},
			{ID: "verify", Test: defaultLevel, On: map[string]string{"verify-pass": stepDone, "verify-fail": "build", eventAbandon: stepEscalated}},
		}},
		"lite": {Name: "lite", Steps: []Step{
			{ID: "build", Test: defaultLevel, On: map[string]string{"done": stepDone, eventAbandon: stepEscalated}},
		}},
	}
}

// readWorkflow reads a workflow whose steps may name the given sorted levels.
func readWorkflow(name string, v value, levels []string) Workflow {
	w := Workflow{Name: name}
	steps := v.table("step").get("step").tables("id", "test", "review", "on")
	for _, t := range steps {
		step := Step{ID: t.get("id").word(), Test: t.get("test").text(""), Review: t.get("review").flag()}
		if _, known := slices.BinarySearch(levels, step.Test); !known && step.Test != "" && v.doc.fault == nil {
			t.get("test").fail(msg.Errorf("%s names the level %s, which the policy lacks; the nearest level is %s",
				t.get("test").key, quote(step.Test), quote(msg.Nearest(excerpt(step.Test), levels))))
		}
		on := t.get("on").anyTable()
		for _, event := range on.names() {
			if step.On == nil {
				step.On = map[string]string{}
			}
			step.On[event] = on.get(event).word()
		}
		w.Steps = append(w.Steps, step)
	}
	if v.doc.fault != nil {
		return w
	}
	if i, err := w.check(); err != nil {
		if i >= 0 {
			v = steps[i].value
		}
		v.fail(err)
	}
	return w
}

// Validate checks a workflow that did not come from ParsePolicy, such as one
// frozen in a ledger. Its levels are the policy's concern.
func (w Workflow) Validate() error {
	_, err := w.check()
	return err
}

// check returns the first fault, and the index of its step or -1.
func (w Workflow) check() (int, error) {
	name := quote(w.Name)
	if !isName(w.Name) {
		return -1, msg.Errorf("%s cannot name a workflow: use letters, digits, dots, dashes and underscores", name)
	}
	if len(w.Steps) == 0 {
		return -1, msg.Errorf("workflow %s has no steps", name)
	}
	ids := map[string]bool{}
	for i, step := range w.Steps {
		if !isName(step.ID) {
			return i, msg.Errorf("%s cannot name a step: use letters, digits, dots, dashes and underscores", quote(step.ID))
		}
		if ids[step.ID] {
			return i, msg.Errorf("workflow %s has two steps with the id %s", name, quote(step.ID))
		}
		ids[step.ID] = true
	}
	ids[stepDone], ids[stepEscalated] = true, true
	for i, step := range w.Steps {
		for _, event := range slices.Sorted(maps.Keys(step.On)) {
			if !isName(event) {
				return i, msg.Errorf("%s cannot name an event: use letters, digits, dots, dashes and underscores", quote(event))
			}
			if target := step.On[event]; !ids[target] {
				nearest := msg.Nearest(excerpt(target), slices.Sorted(maps.Keys(ids)))
				return i, msg.Errorf("in workflow %s, the event %s leads to the unknown step %s; the nearest step is %s",
					name, quote(event), quote(target), quote(nearest))
			}
		}
	}
	return -1, nil
}

func (w Workflow) index(id string) int {
	return slices.IndexFunc(w.Steps, func(s Step) bool { return s.ID == id })
}

// Step returns the step with that id. "done" and "escalated" always exist.
func (w Workflow) Step(id string) (Step, bool) {
	if i := w.index(id); i >= 0 {
		return w.Steps[i], true
	}
	if id == stepDone || id == stepEscalated {
		return Step{ID: id}, true
	}
	return Step{}, false
}

// First returns the id of the step in which a Change starts.
func (w Workflow) First() string {
	if len(w.Steps) == 0 {
		return ""
	}
	return w.Steps[0].ID
}

// IsTerminal reports whether id is a step that no event leaves.
func (w Workflow) IsTerminal(id string) bool {
	step, ok := w.Step(id)
	return ok && len(step.On) == 0
}

// IsAbandon reports whether the workflow declares that event, in that step, as
// giving the Change up.
func (w Workflow) IsAbandon(from, event string) bool {
	step, _ := w.Step(from)
	return event == eventAbandon && step.On[event] == stepEscalated && w.IsTerminal(stepEscalated)
}

// LevelAt returns the level that a step names, else that of the closest earlier
// step that names one, else "". Terminal steps come after all the others.
func (w Workflow) LevelAt(id string) string {
	step, ok := w.Step(id)
	if !ok || step.Test != "" {
		return step.Test
	}
	earlier := w.Steps
	if len(step.On) > 0 {
		earlier = w.Steps[:w.index(id)]
	}
	for _, s := range slices.Backward(earlier) {
		if s.Test != "" && len(s.On) > 0 {
			return s.Test
		}
	}
	return ""
}
