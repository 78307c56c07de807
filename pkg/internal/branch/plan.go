package branch

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// ReadPlan returns a Change's plan in the working tree, and whether the ledger seals it.
func ReadPlan(repo *git.Repo, change *ledger.Change) (plan *config.Plan, sealed bool, err error) {
	path, seals := config.PlanPath(change.ID), change.Seals()
	data, err := ReadFile(repo, path)
	if errors.Is(err, fs.ErrNotExist) {
		return &config.Plan{}, len(seals) == 0, nil
	}
	if err == nil {
		plan, err = config.ParsePlan(path, data)
	}
	return plan, err == nil && slices.Contains(seals, plan.Digest()), err
}

// Seal adds a plan to the draft, with the entry that seals it.
func (d *Draft) Seal(plan *config.Plan) {
	d.Files[config.PlanPath(d.Change.ID)] = plan.Bytes()
	d.Bodies = append(d.Bodies, &ledger.Plan{Digest: plan.Digest()})
}

// syncPlan keeps the registered files in step with the diff's test files. A file
// that was registered before it was ever written stays, as a promise. A plan
// that was edited by hand is left for `plan seal`.
func syncPlan(repo *git.Repo, s *State, d *Draft) error {
	plan, sealed, _ := ReadPlan(repo, d.Change)
	if !sealed {
		return nil
	}
	before := plan.Digest()
	deleted := map[string]bool{}
	for _, delta := range s.Evidence.Head.Deltas {
		deleted[delta.Path] = !delta.New.Exists()
		if delta.New.IsRegular() && s.Evidence.Catalog.IsTest(delta.Path) && !config.IsOwn(delta.Path) {
			plan.Files = append(plan.Files, delta.Path)
		}
	}
	var kept []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(plan.Files))) {
		file, err := repo.Lookup(s.Head.Tree, path)
		if err != nil {
			return err
		}
		if file.Exists() || (!deleted[path] && !d.Change.Tested(path)) {
			kept = append(kept, path)
		}
	}
	plan.Files = kept
	if plan.Digest() != before {
		d.Seal(plan)
	}
	return nil
}

// Cover records in a plan that a case covers a scenario.
func Cover(plan *config.Plan, scenario, name string) {
	at := slices.IndexFunc(plan.Scenarios, func(s config.Scenario) bool { return s.Name == scenario })
	if at < 0 {
		at, plan.Scenarios = len(plan.Scenarios), append(plan.Scenarios, config.Scenario{Name: scenario})
	}
	plan.Scenarios[at].Cases = Including(plan.Scenarios[at].Cases, name)
}

// Including returns a list that has an item.
func Including(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
