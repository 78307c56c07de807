package git

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Checkout makes dir a throw-away clone with commit checked out, and with its
// submodules and LFS files where they can be had. The clone borrows this
// repository's objects, and never writes to it. No hook runs.
func (r *Repo) Checkout(commit ID, dir string) error {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = r.checkout(commit, dir)
	}
	if err != nil {
		return msg.Errorf("cannot check out %s: %w", commit.Short(), err)
	}
	return nil
}

func (r *Repo) checkout(id ID, dir string) error {
	commit, err := r.Commit(id)
	if err != nil {
		return err
	}
	env := r.cloneEnvironment()
	git := func(args ...string) *Cmd {
		return &Cmd{ctx: r.ctx, dir: dir, env: env, args: append([]string{"-c", "core.hooksPath=/dev/null"}, args...)}
	}
	create := git("init", "--quiet", "--template=", "--object-format="+r.objectFormat(), dir)
	create.dir = "/"
	if err := create.Env("GIT_DEFAULT_REF_FORMAT=files").Run(); err != nil {
		return err
	}
	files, err := r.cloneFiles()
	if err != nil {
		return err
	}
	if err := writeFiles(filepath.Join(dir, ".git"), files); err != nil {
		return err
	}
	if err := git("checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", string(id)).Run(); err != nil {
		return err
	}
	submodules, err := r.submodules(commit.Tree)
	for _, sub := range submodules {
		if !r.checkoutSubmodule(sub, dir) {
			// If this fails too, the suites that need the submodule will say so.
			_ = git("--literal-pathspecs", "submodule", "--quiet", "update", "--init", "--recursive", "--", sub.Path).Run()
		}
	}
	return err
}

// cloneFiles gives the clone this repository's objects and refs, since builds
// ask git for tags and for the base branch.
func (r *Repo) cloneFiles() (map[string]string, error) {
	refs, err := r.Refs("refs/")
	var packed strings.Builder
	for _, ref := range refs {
		if !strings.HasPrefix(ref.Name, "refs/replace/") {
			fmt.Fprintf(&packed, "%s %s\n", ref.ID, ref.Name)
		}
	}
	files := map[string]string{"objects/info/alternates": r.asAlternate(), "packed-refs": packed.String()}
	if r.Shallow() {
		files["shallow"] = r.shallowList()
	}
	return files, err
}

// cloneEnvironment lends the settings that reach remotes and run filters to the
// commands that make the clone, so that no credential is written into it.
func (r *Repo) cloneEnvironment() environment {
	env := environment(CleanEnv(r.env)).forChildren().with("GIT_LFS_SKIP_DOWNLOAD_ERRORS=1")
	local, _ := r.Git("config", "--local", "--includes", "--list", "-z").Output()
	n, _ := strconv.Atoi(env.get("GIT_CONFIG_COUNT"))
	for _, s := range parseConfigList(string(local)) {
		section, _, _ := strings.Cut(s.key, ".")
		wanted := slices.Contains([]string{"remote", "url", "http", "credential", "filter", "lfs"}, section) || s.key == "core.sshcommand"
		if !wanted || strings.HasSuffix(s.key, ".fetch") { // a submodule's clone has refspecs of its own
			continue
		}
		if s.implied {
			s.value = "true"
		}
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, s.value))
		n++
	}
	return env.with("GIT_CONFIG_COUNT=" + strconv.Itoa(n))
}

func (r *Repo) submodules(tree ID) ([]Delta, error) {
	if file, err := r.Lookup(tree, ".gitmodules"); !file.Exists() {
		return nil, err
	}
	files, err := r.Diff("", tree)
	return slices.DeleteFunc(files, func(d Delta) bool { return d.New.Mode != ModeSubmodule }), err
}

// checkoutSubmodule clones the submodule from its checkout here, which needs no network.
func (r *Repo) checkoutSubmodule(sub Delta, dir string) bool {
	if r.Root == "" || !exists(filepath.Join(r.Root, sub.Path, ".git")) {
		return false
	}
	inner, err := open(r.ctx, filepath.Join(r.Root, sub.Path), environment(CleanEnv(r.env)).without("TENON_GIT_BACKEND"))
	if err != nil {
		return false
	}
	defer inner.Close()
	return inner.checkout(sub.New.ID, filepath.Join(dir, sub.Path)) == nil
}
