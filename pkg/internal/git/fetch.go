package git

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// The depths by which a shallow clone grows, before it takes all of history.
const (
	firstDepth = 16
	lastDepth  = 4096
)

// Fetch gets what a CI checkout lacks to judge head against ref: the ref, and
// enough history that the merge-bases of ref with head, and with the parents
// of a test merge, are the true ones. It never moves a local branch.
func (r *Repo) Fetch(ref string, head ID) error {
	name, _ := splitRevision(ref)
	from, err := r.sourceOf(name)
	if err == nil && len(from.refspecs) > 0 {
		var options []string
		if known, _ := r.resolveName(name); r.Shallow() && known.Name == "" {
			options = append(options, "--depth="+strconv.Itoa(firstDepth))
		}
		err = r.fetch(from.remote, from.refspecs, options...)
	}
	if err != nil {
		return msg.Errorf("cannot fetch %s: %w", msg.Clean(ref), err)
	}
	if err := r.deepen(from, func() ([]ID, error) { return r.cutsInTheWay(ref, head) }); err != nil {
		return err
	}
	_, _, err = r.Resolve(ref)
	return err
}

// FetchBackTo deepens a shallow clone until all of ref's history since each of
// some older commits is here. For one that ref never held, that is all of it.
func (r *Repo) FetchBackTo(ref string, commits []ID) error {
	name, _ := splitRevision(ref)
	from, err := r.sourceOf(name)
	if err != nil {
		return err
	}
	tip, _, err := r.Resolve(ref)
	if err != nil {
		return err
	}
	return r.deepen(from, func() (ids []ID, err error) {
		for _, commit := range commits {
			here, err := r.present(commit)
			if err != nil {
				return nil, err
			}
			cuts, err := r.cutsAbove([]ID{tip}, here)
			if err != nil {
				return nil, err
			}
			ids = append(ids, cuts...)
			if len(here) == 0 {
				break // these were all the cuts there are
			}
		}
		return ids, nil
	})
}

// source says where a name comes from. With no refspecs, it is already here.
type source struct {
	remote   string
	refspecs []string
}

// Remotes returns the names of the configured remotes.
func (r *Repo) Remotes() (names []string) {
	for _, s := range r.config {
		if rest, ok := strings.CutPrefix(s.key, "remote."); ok && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	return names
}

func (r *Repo) sourceOf(name string) (source, error) {
	var from source
	remotes := r.Remotes()
	short := strings.TrimPrefix(strings.TrimPrefix(name, "refs/remotes/"), "remotes/")
	for _, remote := range remotes {
		if strings.HasPrefix(short+"/", remote+"/") && len(remote) > len(from.remote) {
			from.remote = remote
		}
	}
	if from.remote != "" && isRefName("refs/remotes/"+short) {
		from.refspecs = []string{r.trackingRefspec(from.remote, short)}
		return from, nil
	}
	if slices.Contains(remotes, "origin") {
		from.remote = "origin"
	} else if len(remotes) > 0 {
		from.remote = remotes[0]
	}
	id, whole := ParseID(name)
	_, local, err := r.Resolve(name)
	switch {
	case name == "", err == nil && (from.remote == "" || !strings.HasPrefix(local, "refs/tags/") || local == name):
		return from, nil // but a tag must not stand in for a branch that was never fetched
	case err != nil && !errors.Is(err, ErrNotFound):
		return from, err
	case from.remote == "":
		return from, msg.Errorf("this repository has no remote")
	case whole:
		from.refspecs = []string{string(id)}
		return from, nil
	}
	from.refspecs, err = r.advertised(from.remote, name, local)
	return from, err
}

// trackingRefspec updates a remote-tracking branch, such as origin/main.
func (r *Repo) trackingRefspec(remote, short string) string {
	prefix := "refs/remotes/" + remote + "/"
	if short == remote {
		short += "/HEAD"
	}
	full := "refs/remotes/" + short
	if found, _ := r.existingRefs(full); len(found) == 1 && strings.HasPrefix(found[0].Name, prefix) {
		full = found[0].Name
	}
	if full == prefix+"HEAD" {
		return "+HEAD:" + full
	}
	return "+refs/heads/" + strings.TrimPrefix(full, prefix) + ":" + full
}

// advertised returns refspecs that copy the remote's refs of that name, but for
// the one that is here already.
func (r *Repo) advertised(remote, name, have string) (refspecs []string, err error) {
	wanted := []string{"refs/heads/" + name, "refs/tags/" + name}
	if strings.HasPrefix(name, "refs/") {
		wanted = []string{name}
	}
	if !isRefName(wanted[0]) {
		return nil, nil
	}
	out, err := r.Git(append([]string{"ls-remote", "--", remote}, wanted...)...).Line()
	for _, full := range wanted {
		if full != have && strings.Contains(out+"\n", "\t"+full+"\n") {
			refspecs = append(refspecs, full+":"+full)
		}
	}
	if err == nil && len(refspecs) == 0 && have == "" {
		err = because(ErrNotFound, msg.Errorf("the remote %s has no branch or tag of that name", msg.Clean(remote)))
	}
	return refspecs, err
}

func (r *Repo) fetch(remote string, refspecs []string, options ...string) error {
	quietly := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--refmap="}
	if err := r.Git(slices.Concat(quietly, options, []string{"--", remote}, refspecs)...).Run(); err != nil {
		return err
	}
	return r.reopen()
}

// deepen extends a shallow clone at the commits that hide something. Those came
// from the remote, whereas head may be a local merge, or a ref that has moved on.
func (r *Repo) deepen(from source, inTheWay func() ([]ID, error)) error {
	for depth := firstDepth; r.Shallow() && from.remote != ""; depth *= 4 {
		cuts, err := inTheWay()
		if err != nil || len(cuts) == 0 {
			return err
		}
		absolute, relative := "--depth="+strconv.Itoa(depth), "--deepen="+strconv.Itoa(depth)
		if depth > lastDepth {
			absolute, relative = "--unshallow", "--unshallow"
		}
		var wanted []string
		for _, id := range slices.Compact(slices.Sorted(slices.Values(cuts))) {
			wanted = append(wanted, string(id))
		}
		err = r.fetch(from.remote, wanted, absolute)
		if ExitCode(err) != 0 {
			// Before protocol version 2, a server may refuse to be asked by id.
			err = r.fetch(from.remote, from.refspecs, relative)
		}
		if err != nil {
			return msg.Errorf("cannot fetch more history: %w", err)
		}
		if depth > lastDepth {
			break
		}
	}
	return nil
}

// cutsInTheWay lists the commits behind which a merge-base with ref may hide.
func (r *Repo) cutsInTheWay(ref string, head ID) ([]ID, error) {
	tip, _, err := r.Resolve(ref)
	if errors.Is(err, ErrNotFound) { // such as HEAD~20
		return slices.Collect(maps.Keys(r.shallowEdge())), nil
	}
	if err != nil || head == "" {
		return nil, err
	}
	var ids []ID
	for queue, i := []ID{head}, 0; i < len(queue); i++ {
		bases, err := r.MergeBases(queue[i], tip)
		if err != nil {
			return nil, err
		}
		if slices.Contains(bases, queue[i]) {
			continue
		}
		cuts, err := r.cutsAbove([]ID{queue[i], tip}, bases)
		if err != nil {
			return nil, err
		}
		ids = append(ids, cuts...)
		commit, err := r.Commit(queue[i])
		if err != nil {
			return nil, err
		}
		for _, parent := range commit.Parents {
			if len(commit.Parents) > 1 && !slices.Contains(queue, parent) {
				queue = append(queue, parent)
			}
		}
	}
	return ids, nil
}
