package app

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// Names are the words of a repository that a shell can complete.
type Names struct{ Suites, Changes, Workflows, Steps, Events, Refs, Remotes []string }

// CompletionNames gathers what it can read, and is silent about the rest: an
// error has no place in a half-typed line.
func CompletionNames(ctx context.Context) (names Names) {
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return names
	}
	defer repo.Close()
	for _, prefix := range []string{"refs/heads/", "refs/remotes/"} {
		refs, _ := repo.Refs(prefix)
		for _, ref := range refs {
			names.Refs = append(names.Refs, strings.TrimPrefix(ref.Name, prefix))
		}
	}
	remotes, _ := repo.Git("remote").Output()
	names.Remotes = strings.Fields(string(remotes))
	if repo.Root == "" {
		return names
	}
	names.Changes, _ = ledger.IDs(ledger.OnDisk(repo.Root))
	data, _ := branch.ReadFile(repo, config.CatalogPath)
	if catalog, err := config.ParseCatalog(data); err == nil {
		names.Suites = catalog.Names()
	}
	data, _ = branch.ReadFile(repo, config.PolicyPath)
	if policy, err := config.ParsePolicy(data); err == nil {
		names.addWorkflows(policy)
	}
	return names
}

func (n *Names) addWorkflows(policy *config.Policy) {
	n.Workflows = policy.WorkflowNames()
	for _, name := range n.Workflows {
		workflow, _ := policy.Workflow(name)
		for _, step := range workflow.Steps {
			n.Steps, n.Events = append(n.Steps, step.ID), slices.AppendSeq(n.Events, maps.Keys(step.On))
		}
	}
	slices.Sort(n.Steps)
	slices.Sort(n.Events)
	n.Steps, n.Events = slices.Compact(n.Steps), slices.Compact(n.Events)
}
