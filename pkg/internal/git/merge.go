package git

import (
	"cmp"
	"errors"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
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
	tree, conflicts, err := r.merge(a, b)
	if err != nil || len(conflicts) > 0 {
		return "", false, err
	}
	return tree, true, nil
}

// MergeTrees merges into ours what changed from base to theirs, under the rules of
// CleanMerge. The trees may be any that this Repo can read, so single files can be
// merged in small trees from EditTree. At each of the sorted conflicts the result
// holds no clean merge. A file that this clone lacks gives ErrNotFound.
func (r *Repo) MergeTrees(base, ours, theirs ID) (tree ID, conflicts []string, err error) {
	base, ours, theirs = cmp.Or(base, r.emptyTree), cmp.Or(ours, r.emptyTree), cmp.Or(theirs, r.emptyTree)
	switch {
	case ours == base:
		return theirs, nil, nil
	case theirs == base, theirs == ours:
		return ours, nil, nil
	}
	if err := r.needChangedFiles(base, ours, theirs); err != nil {
		return "", nil, err
	}
	// Before git 2.45, merge-tree takes only commits.
	commit := func(tree ID, parents string) ID {
		const who = " git tenon <> 0 +0000\n"
		return r.remember(rawObject{kindCommit, []byte("tree " + string(tree) + "\n" + parents + "author" + who + "committer" + who + "\n")})
	}
	root := commit(base, "")
	a, b := commit(ours, "parent "+string(root)+"\n"), commit(theirs, "parent "+string(root)+"\n")
	return r.merge(a, b, base, ours, theirs, root)
}

// needChangedFiles checks for each version of the files that both sides changed,
// and so has a partial clone fetch them.
func (r *Repo) needChangedFiles(base, ours, theirs ID) error {
	deltas, err := r.Diff(base, theirs)
	if err != nil {
		return err
	}
	for _, d := range deltas {
		own, err := r.Lookup(ours, d.Path)
		if err != nil {
			return err
		}
		if own == d.Old || own == d.New {
			continue
		}
		for _, file := range []File{d.Old, d.New, own} {
			if !file.IsRegular() {
				continue
			}
			if _, err := r.Blob(file.ID, 1<<20); err != nil && !errors.Is(err, ErrTooLarge) {
				return msg.Errorf("cannot read %s: %w", msg.Clean(d.Path), err)
			}
		}
	}
	return nil
}

// merge runs git merge-tree in a scratch repository, which is also given some objects that only this Repo may know.
func (r *Repo) merge(a, b ID, needed ...ID) (tree ID, conflicts []string, err error) {
	const config = "[core]\nrepositoryFormatVersion = 1\nbare = true\nattributesFile = /dev/null\n[extensions]\nobjectFormat = "
	files := map[string]string{"HEAD": "ref: refs/heads/none\n", "refs/.keep": "", "config": config + r.objectFormat() + "\n"}
	if r.Shallow() {
		files["shallow"] = r.shallowList()
	}
	scratch, err := r.newScratch(files)
	if err != nil {
		return "", nil, err
	}
	defer scratch.Close()
	exported := map[ID]bool{}
	for _, id := range append(needed, a, b) {
		if err := r.export(id, scratch.objectDir(), exported); err != nil {
			return "", nil, err
		}
	}
	env := environment(CleanEnv(r.env)).without("GIT_CONFIG_COUNT", "GIT_ATTR_SOURCE").with(
		"GIT_DIR="+scratch.dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+r.env.get("GIT_ALTERNATE_OBJECT_DIRECTORIES"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_ATTR_NOSYSTEM=1")
	args := []string{"merge-tree", "--write-tree", "--no-messages", "--name-only", "-z", string(a), string(b)}
	out, err := (&Cmd{ctx: r.ctx, dir: scratch.dir, env: env, args: args}).Output()
	words := strings.Split(strings.TrimRight(string(out), "\x00"), "\x00")
	tree, merged := ParseID(words[0])
	if err != nil && (!merged || ExitCode(err) != 1) {
		return "", nil, err
	}
	conflicts = words[1:]
	if err != nil && len(conflicts) == 0 {
		conflicts = []string{"."} // git names no file for some conflicts of renamed directories
	}
	return tree, conflicts, scratch.Keep()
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
