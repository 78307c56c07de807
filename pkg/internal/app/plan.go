package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// PlanItem is a kind of thing that a plan registers.
type PlanItem int

// What a plan registers.
const (
	PlanFile PlanItem = iota
	PlanCase
	PlanScenario
)

// readPlan returns a Change's plan in the working tree, and whether the ledger seals it.
func (w *workspace) readPlan(change *ledger.Change) (plan *config.Plan, sealed bool, err error) {
	path, seals := config.PlanPath(change.ID), verify.Seals(change)
	data, err := w.readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &config.Plan{}, len(seals) == 0, nil
	}
	if err == nil {
		plan, err = config.ParsePlan(path, data)
	}
	return plan, err == nil && slices.Contains(seals, plan.Digest()), err
}

// seal adds a plan to the draft, with the entry that seals it.
func (d *draft) seal(plan *config.Plan) {
	d.files[config.PlanPath(d.change.ID)] = plan.Bytes()
	d.bodies = append(d.bodies, &ledger.Plan{Digest: plan.Digest()})
}

// editPlan changes the plan of a Change, and seals the result.
func (e *Env) editPlan(ctx context.Context, name string, edit func(*workspace, *config.Plan) error) error {
	return e.within(ctx, func(w *workspace) error {
		var plan *config.Plan
		err := w.amend(name, func(_ *state, d *draft) (err error) {
			var sealed bool
			if d.start != nil && edit == nil {
				return msg.Hint(msg.Errorf("there is no open Change whose plan could be sealed"), "--change names a finished one")
			}
			if plan, sealed, err = w.readPlan(d.change); err != nil {
				return err
			}
			if !sealed && edit != nil {
				return msg.Hint(msg.Errorf("%s is not the plan that the ledger seals", config.PlanPath(d.change.ID)),
					"if the edit is yours, run `git tenon plan seal`")
			}
			before := plan.Digest()
			if edit != nil {
				err = edit(w, plan)
			}
			if !sealed || plan.Digest() != before {
				d.seal(plan)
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
			*list = including(*list, item)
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
			cover(plan, name, item)
		}
		return nil
	})
}

func cover(plan *config.Plan, scenario, name string) {
	at := slices.IndexFunc(plan.Scenarios, func(s config.Scenario) bool { return s.Name == scenario })
	if at < 0 {
		at, plan.Scenarios = len(plan.Scenarios), append(plan.Scenarios, config.Scenario{Name: scenario})
	}
	plan.Scenarios[at].Cases = including(plan.Scenarios[at].Cases, name)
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

func including(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// PlanShow prints the plan of a Change.
func (e *Env) PlanShow(ctx context.Context, name string) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.survey("")
		if err != nil {
			return err
		}
		change, err := w.current(s, name)
		if change == nil {
			change = w.lastEnded(s)
		}
		plan, sealed := &config.Plan{}, true
		if err == nil && change != nil {
			plan, sealed, err = w.readPlan(change)
		}
		if err != nil {
			return err
		}
		if w.printPlan(plan); !sealed {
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

// syncPlan keeps the registered files in step with the diff's test files. A file
// that was registered before it was ever written stays, as a promise. A plan
// that was edited by hand is left for `plan seal`.
func (w *workspace) syncPlan(s *state, d *draft) error {
	plan, sealed, _ := w.readPlan(d.change)
	if !sealed {
		return nil
	}
	before := plan.Digest()
	deleted := map[string]bool{}
	for _, delta := range s.Deltas {
		if deleted[delta.Path] = !delta.New.Exists(); delta.New.IsRegular() && s.Catalog.IsTest(delta.Path) && !config.IsOwn(delta.Path) {
			plan.Files = append(plan.Files, delta.Path)
		}
	}
	var kept []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(plan.Files))) {
		file, err := w.repo.Lookup(s.head.tree, path)
		if err != nil {
			return err
		}
		if file.Exists() || !deleted[path] && !d.change.Tested(path) {
			kept = append(kept, path)
		}
	}
	if plan.Files = kept; plan.Digest() != before {
		d.seal(plan)
	}
	return nil
}
