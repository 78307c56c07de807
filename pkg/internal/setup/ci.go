package setup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/setup/pipeline"
)

// source returns where the pipeline is to get git tenon, or "" if that is unknown.
func (in *initializer) source(from string) (string, error) {
	if from != "" {
		return pipeline.Pin(in.repo, from)
	}
	if pipeline.Origin == "" {
		return "", nil
	}
	pinned, err := pipeline.Pin(in.repo, pipeline.Origin)
	if err != nil {
		in.note("warning: %v", err)
		return "", nil
	}
	return pinned, nil
}

// writePipeline adds the pipeline that verifies pull requests.
func (in *initializer) writePipeline(ctx context.Context, forge, from string) error {
	plan, err := planPipeline(ctx, in.repo)
	if err != nil {
		return err
	}
	plan.From, plan.Branch = from, targetBranch(in.repo)
	name, host := pipeline.GitHubPath, pipeline.Host("")
	if forge == pipeline.GitLab {
		name = pipeline.GitLabPath
		own, _ := in.root.ReadFile(name) // if it is unreadable, the advice still holds
		if in.exists(name) && !pipeline.IsOurs(own) {
			name, host = pipeline.GitLabIncludePath, pipeline.Host(own)
			plan.Stage = host.Stage()
		}
	}
	text, err := plan.Render(forge)
	if err != nil {
		return err
	}
	if err := in.create(name, text); err != nil {
		return err
	}
	if name == pipeline.GitLabIncludePath {
		in.adviseHost(host)
	}
	if slices.Contains(in.created, name) {
		in.describePipeline(plan, forge, name, text)
	}
	return nil
}

// adviseHost says what a project's own GitLab pipeline needs in order to include ours.
func (in *initializer) adviseHost(host pipeline.Host) {
	if strings.Contains(string(host), pipeline.GitLabIncludePath) {
		return
	}
	in.say("%s was left as it is; add this to it, which puts the new jobs in the stage %s:", pipeline.GitLabPath, cmp.Or(host.Stage(), "test"))
	in.say("  %s", "include:")
	in.say("  %s", "  - local: "+pipeline.GitLabIncludePath)
	if host.RunsOnMergeRequests() {
		return
	}
	in.say("add this too, or a merge request pipeline will hold only the new jobs, and pass though yours fail:")
	for line := range strings.Lines(pipeline.HostWorkflow) {
		in.say("  %s", strings.TrimSuffix(line, "\n"))
	}
}

func (in *initializer) describePipeline(plan *pipeline.Plan, forge, name string, text []byte) {
	if plan.From == "" {
		in.note("warning: this build does not know where it came from: fill in the line marked FILL IN in %s", name)
		return
	}
	in.say("the pipeline installs git tenon from %s", plan.From)
	if strings.HasPrefix(plan.From, "/") || strings.HasPrefix(plan.From, "file:") {
		in.note("warning: that is on this machine; if the runners are not, name a URL with --from")
	}
	for _, env := range plan.Environments() {
		if env.Version == "" {
			in.note("warning: set up the environment %s at the place marked in %s", env.Name, name)
		}
	}
	for _, misfit := range plan.Misfits(forge, text) {
		in.note("warning: %v", msg.Errorf("%s does not fit: %s", name, misfit))
	}
}

// planPipeline works out the pipeline that the working tree's catalog and policy need.
func planPipeline(ctx context.Context, repo *git.Repo) (*pipeline.Plan, error) {
	catalog, err := parseFile(repo, config.CatalogPath, config.ParseCatalog)
	if err != nil {
		return nil, err
	}
	policy, err := parseFile(repo, config.PolicyPath, config.ParsePolicy)
	if err != nil {
		return nil, err
	}
	tree, err := projectTree(ctx, repo)
	if err != nil {
		return nil, err
	}
	plan := pipeline.NewPlan(catalog, policy)
	within := func(inner, outer string) bool { return outer == "." || strings.HasPrefix(inner+"/", outer+"/") }
	for _, toolchain := range tree.Toolchains() {
		if slices.ContainsFunc(catalog.Suites, func(s config.Suite) bool { return within(s.Dir, toolchain.Dir) || within(toolchain.Dir, s.Dir) }) {
			version, _ := os.ReadFile(filepath.Join(repo.Root, toolchain.VersionFile)) // without one, the newest version serves
			plan.AddToolchain(toolchain, version)
		}
	}
	return plan, nil
}

// parseFile parses a file of the working tree; parse gets nil for an absent one.
func parseFile[T any](repo *git.Repo, name string, parse func([]byte) (*T, error)) (*T, error) {
	data, err := branch.ReadFile(repo, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parse(data)
}

// targetBranch is the branch that pull requests most likely go into.
func targetBranch(repo *git.Repo) string {
	for _, rev := range append([]string{repo.Config("tenon.base")}, branch.UsualBases()...) {
		_, ref, _ := repo.Resolve(rev) // "" for one that does not exist
		if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			return name
		}
		if remoteBranch, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
			_, name, _ := strings.Cut(remoteBranch, "/")
			return name
		}
	}
	return cmp.Or(repo.Branch(), "main")
}

// checkPipelines sets each pipeline that verifies against the one that init would write now.
func checkPipelines(ctx context.Context, repo *git.Repo) []Check {
	var checks []Check
	for _, file := range []struct{ forge, name string }{
		{pipeline.GitHub, pipeline.GitHubPath}, {pipeline.GitLab, pipeline.GitLabPath}, {pipeline.GitLab, pipeline.GitLabIncludePath},
	} {
		text, _ := os.ReadFile(filepath.Join(repo.Root, file.name)) // most projects have at most one
		if !pipeline.IsOurs(text) {
			continue
		}
		plan, err := planPipeline(ctx, repo)
		if err != nil {
			return nil // the check of the project names the fault
		}
		misfits := plan.Misfits(file.forge, text)
		if own, _ := os.ReadFile(filepath.Join(repo.Root, pipeline.GitLabPath)); file.name == pipeline.GitLabIncludePath && !strings.Contains(string(own), file.name) {
			misfits = append(misfits, msg.Sprintf("%s does not include it", pipeline.GitLabPath))
		}
		check := Check{Summary: msg.Sprintf("pipeline: %s fits the catalog", file.name), Warning: true}
		if len(misfits) > 0 {
			check.Err = msg.Hint(msg.Errorf("%s does not fit: %s", file.name, strings.Join(misfits, "; ")),
				"edit it, or move it away and run `git tenon init --ci %s`", file.forge)
		}
		checks = append(checks, check)
	}
	return checks
}
