package git

import (
	"errors"
	"slices"
)

// MergeBases returns the best common ancestors of two commits, sorted by id.
// In a shallow clone they are the best that are visible; see HidesHistory.
func (r *Repo) MergeBases(a, b ID) ([]ID, error) {
	for _, id := range []ID{a, b} {
		if _, err := r.Commit(id); err != nil {
			return nil, err
		}
	}
	if a == b {
		return []ID{a}, nil
	}
	bases, err := r.reader().mergeBases(a, b)
	slices.Sort(bases)
	return bases, err
}

// MergeBasesOfAll returns the best common ancestors of a tip and some commits taken together.
func (r *Repo) MergeBasesOfAll(tip ID, parents []ID) ([]ID, error) {
	var all []ID
	for _, parent := range parents {
		bases, err := r.MergeBases(parent, tip)
		if err != nil {
			return nil, err
		}
		all = append(all, bases...)
	}
	if len(parents) == 1 {
		return all, nil
	}
	var best []ID
	for _, base := range all {
		beaten := slices.Contains(best, base)
		for _, other := range all {
			if !beaten && other != base {
				var err error
				beaten, err = r.IsAncestor(base, other)
				if err != nil {
					return nil, err
				}
			}
		}
		if !beaten {
			best = append(best, base)
		}
	}
	return best, nil
}

// IsAncestor reports whether b is a, or descends from it.
func (r *Repo) IsAncestor(a, b ID) (bool, error) {
	bases, err := r.MergeBases(a, b)
	return slices.Contains(bases, a), err
}

// HidesHistory reports whether a shallow clone is cut off between tip and its
// merge-bases, so that a better merge-base may be out of sight.
func (r *Repo) HidesHistory(tip ID, bases []ID) (bool, error) {
	cuts, err := r.cutsAbove([]ID{tip}, bases)
	return len(cuts) > 0, err
}

// cutsAbove lists the commits with hidden parents that tips reach and bases do not.
func (r *Repo) cutsAbove(tips, bases []ID) ([]ID, error) {
	edge := r.shallowEdge()
	if len(edge) == 0 {
		return nil, nil
	}
	commits, err := r.Git(append([]string{"rev-list"}, between(tips, bases)...)...).ids()
	return slices.DeleteFunc(commits, func(id ID) bool { return !edge[id] }), err
}

// between names to rev-list the commits that tips reach and stops do not. Only paths may follow.
func between(tips, stops []ID) []string {
	var args []string
	for _, id := range tips {
		args = append(args, string(id))
	}
	for _, id := range stops {
		args = append(args, "^"+string(id))
	}
	return append(args, "--")
}

// LastChange returns the newest commit that changes path, among those that from
// reaches and stop does not, or "" if there is none. An unknown stop is ignored.
func (r *Repo) LastChange(from, stop ID, path string) (ID, error) {
	if _, err := r.Commit(from); err != nil {
		return "", err
	}
	stops, err := r.present(stop)
	if err != nil {
		return "", err
	}
	return r.newestTouching(path, from, stops)
}

// newestTouching asks rev-list for one commit that changes path.
func (r *Repo) newestTouching(path string, from ID, stops []ID, options ...string) (ID, error) {
	args := slices.Concat([]string{"--literal-pathspecs", "rev-list", "--max-count=1"}, options, between([]ID{from}, stops))
	id, err := r.Git(append(args, path)...).Line()
	return ID(id), err
}

// EverHeld reports whether any commit that from reaches, and stop does not, adds
// or removes path, on whichever side of a merge. An unknown stop is ignored. The
// answer no is not certain if a shallow clone hides some of those commits.
func (r *Repo) EverHeld(from, stop ID, path string) (held, certain bool, err error) {
	stops, err := r.present(stop)
	if err != nil {
		return false, false, err
	}
	found, err := r.newestTouching(path, from, stops, "--full-history")
	if err != nil || found != "" {
		return found != "", true, err
	}
	hidden, err := r.HidesHistory(from, stops)
	return false, !hidden, err
}

// present returns a list with the commit if this repository has it, and otherwise an empty one.
func (r *Repo) present(commit ID) ([]ID, error) {
	_, err := r.Commit(commit)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return []ID{commit}, err
}
