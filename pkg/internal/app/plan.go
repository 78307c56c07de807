package app

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// PlanItem is a kind of thing that a plan registers.
type PlanItem int

// What a plan registers.
const (
	PlanFile PlanItem = iota
	PlanCase
	PlanScenario
)

// editPlan changes the plan of a Change, and seals the result. With no edit, it seals the file as it is.
func (e *Env) editPlan(ctx context.Context, name string, edit func(*workspace, *config.Plan) error) error {
	return e.within(ctx, func(w *workspace) error {
		var plan *config.Plan
		err := w.amend(name, func(_ *branch.State, d *branch.Draft) (err error) {
			var sealed bool
			if d.Start != nil && edit == nil {
				return msg.Hint(msg.Errorf("there is no open Change whose plan could be sealed"), "--change names a finished one")
			}
			plan, sealed, err = branch.ReadPlan(w.repo, d.Change)
			if err != nil {
				return err
			}
			if !sealed && edit != nil {
				return msg.Hint(msg.Errorf("%s is not the plan that the ledger seals", config.PlanPath(d.Change.ID)),
					"if the edit is yours, run `git tenon plan seal`")
			}
			before := plan.Digest()
			if edit != nil {
				err = edit(w, plan)
			}
			if !sealed || plan.Digest() != before {
				d.Seal(plan)
			}
			return err
		})
		if err == nil {
			w.printPlan(plan)
		}
		return err
	})
}

// PlanSeal seals a plan that was edited by hand.
func (e *Env) PlanSeal(ctx context.Context, change string) error { return e.editPlan(ctx, change, nil) }

// PlanAdd registers test files or cases.
func (e *Env) PlanAdd(ctx context.Context, change string, kind PlanItem, items []string) error {
	return e.editPlan(ctx, change, func(w *workspace, plan *config.Plan) error {
		list := &plan.Files
		if kind == PlanCase {
			list = &plan.Cases
		}
		for _, item := range items {
			item, err := w.planItem(kind, item)
			if err != nil {
				return err
			}
			if kind == PlanFile {
				switch info, err := os.Lstat(filepath.Join(w.repo.Root, item)); {
				case err != nil:
					w.note("%s does not exist yet, and must by the time of verifying; a case takes --case", item)
				case info.IsDir():
					return msg.Hint(msg.Errorf("%s is a directory", item), "name the test files in it")
				}
			}
			*list = branch.Including(*list, item)
		}
		return nil
	})
}

// PlanRemove takes files, cases or scenarios out of the plan.
func (e *Env) PlanRemove(ctx context.Context, change string, kind PlanItem, items []string) error {
	return e.editPlan(ctx, change, func(w *workspace, plan *config.Plan) error {
		for _, typed := range items {
			item, err := w.planItem(kind, typed)
			if err != nil {
				return err
			}
			before := plan.Digest()
			switch kind {
			case PlanFile:
				plan.Files = slices.DeleteFunc(plan.Files, func(file string) bool { return file == item })
			case PlanCase:
				plan.Cases = slices.DeleteFunc(plan.Cases, func(name string) bool { return name == item })
			case PlanScenario:
				plan.Scenarios = slices.DeleteFunc(plan.Scenarios, func(s config.Scenario) bool { return s.Name == item })
			}
			if plan.Digest() == before {
				return msg.Hint(msg.Errorf("the plan does not register %q", item), "`git tenon plan` shows it; --case and --scenario say what to remove")
			}
		}
		return nil
	})
}

// PlanCover records that some cases cover a scenario.
func (e *Env) PlanCover(ctx context.Context, change, scenario string, cases []string) error {
	return e.editPlan(ctx, change, func(w *workspace, plan *config.Plan) error {
		name, err := w.planItem(PlanScenario, scenario)
		if err != nil {
			return err
		}
		for _, typed := range cases {
			item, err := w.planItem(PlanCase, typed)
			if err != nil {
				return err
			}
			branch.Cover(plan, name, item)
		}
		return nil
	})
}

func (w *workspace) planItem(kind PlanItem, typed string) (string, error) {
	switch {
	case strings.TrimSpace(typed) == "":
		return "", msg.Errorf("a name cannot be empty")
	case kind == PlanFile:
		return w.rootRelative(typed)
	}
	return strings.TrimSpace(typed), nil
}

// PlanShow prints the plan of a Change.
func (e *Env) PlanShow(ctx context.Context, name string) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.clone.Survey("")
		if err != nil {
			return err
		}
		change, err := branch.Current(w.repo, s, name)
		if change == nil {
			change = branch.LastEnded(w.repo, s)
		}
		plan, sealed := &config.Plan{}, true
		if err == nil && change != nil {
			plan, sealed, err = branch.ReadPlan(w.repo, change)
		}
		if err != nil {
			return err
		}
		w.printPlan(plan)
		if !sealed {
			w.note("this is not the plan that the ledger seals; `git tenon plan seal` accepts it")
		}
		return nil
	})
}

func (w *workspace) printPlan(plan *config.Plan) {
	if plan.IsEmpty() {
		w.say("the plan registers nothing")
	}
	for _, file := range slices.Sorted(slices.Values(plan.Files)) {
		w.say("file      %s", file)
	}
	for _, name := range slices.Sorted(slices.Values(plan.Cases)) {
		w.say("case      %s", name)
	}
	for _, scenario := range plan.Scenarios {
		w.say("scenario  %s: %s", scenario.Name, strings.Join(scenario.Cases, ", "))
	}
}

// rootRelative turns a path that the user typed into the repository's form.
func (w *workspace) rootRelative(typed string) (string, error) {
	name := path.Join(w.repo.Prefix, typed)
	if filepath.IsAbs(typed) {
		name, _ = filepath.Rel(w.repo.Root, typed)
	}
	if !filepath.IsLocal(name) || name == "." {
		return "", msg.Errorf("%s is not a file in the repository", typed)
	}
	return name, nil
}
