package git

import (
	"os"
	"strings"
)

// CleanMerge merges two commits as git does with no configuration, attributes or
// merge drivers, none of which the verifier should take from a pull request. It
// writes nothing to the repository; the tree can be read through this Repo.
// Commits with conflicts, or with no common history, do not merge cleanly.
func (r *Repo) CleanMerge(a, b ID) (tree ID, clean bool, err error) {
	bases, err := r.MergeBases(a, b)
	if err != nil || len(bases) == 0 {
		return "", false, err
	}
	if err := r.fetchPromised(bases, a, b); err != nil {
		return "", false, err
	}
	const config = "[core]\nrepositoryFormatVersion = 1\nbare = true\nattributesFile = /dev/null\n[extensions]\nobjectFormat = "
	files := map[string]string{"HEAD": "ref: refs/heads/none\n", "refs/.keep": "", "config": config + r.objectFormat() + "\n"}
	if r.Shallow() {
		files["shallow"] = r.shallowList()
	}
	dir, err := r.newScratch(files)
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(dir)
	env := environment(CleanEnv(r.env)).without("GIT_CONFIG_COUNT", "GIT_ATTR_SOURCE").with(
		"GIT_DIR="+dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+r.env.get("GIT_ALTERNATE_OBJECT_DIRECTORIES"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_ATTR_NOSYSTEM=1")
	merge := &Cmd{ctx: r.ctx, dir: dir, env: env, args: []string{"merge-tree", "--write-tree", "--no-messages", string(a), string(b)}}
	out, err := merge.Line()
	first, _, _ := strings.Cut(out, "\n")
	if _, merged := ParseID(first); merged && ExitCode(err) == 1 {
		return "", false, nil
	}
	if err == nil {
		err = r.rememberScratch(dir)
	}
	if err != nil {
		return "", false, err
	}
	return ID(first), true, nil
}

// fetchPromised gets the files that a merge may read into a partial clone, since
// the scratch repository has no remote. A diff asks for them all at once.
func (r *Repo) fetchPromised(bases []ID, sides ...ID) error {
	if !r.isPartial() {
		return nil
	}
	for _, base := range bases {
		for _, side := range sides {
			if err := r.Git("diff-tree", "-r", "--shortstat", string(base), string(side), "--").Run(); err != nil {
				return err
			}
		}
	}
	return nil
}
