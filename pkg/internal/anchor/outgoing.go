package anchor

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// prepare merges a remote's notes into ours, and returns the commit to push on top of them.
func (o Outgoing) prepare(theirs notes, result *Pushed) (git.ID, error) {
	repo := theirs.repo
	displaced, err := Merge(repo, theirs.commit)
	if err != nil {
		return "", err
	}
	ours, err := load(repo, Ref)
	if err != nil {
		return "", err
	}
	offered := o.Only
	if offered == nil {
		result.Refused = append(result.Refused, displaced...)
		if offered, err = ours.anchorsSince(theirs); err != nil {
			return "", err
		}
	}
	known := newChains(repo)
	var e edits
	var accepted []Anchor
	for _, a := range offered {
		switch old, exists, err := theirs.anchorAt(a.path()); {
		case err != nil:
			return "", err
		case exists && !known.holds(a, old.Head):
			if !hasHead(result.Refused, a) {
				result.Refused = append(result.Refused, a)
			}
		default:
			accepted = append(accepted, a)
			if old.Head != a.Head || old.Commit != a.Commit {
				e.put(a.path(), a.bytes())
			}
		}
	}
	changes, err := ours.changesSince(theirs)
	if err != nil {
		return "", err
	}
	for _, d := range changes {
		entries, isOurs, err := entriesIn(repo, d.New)
		if err != nil {
			return "", err
		}
		onTheirWay := slices.ContainsFunc(entries, func(noted entry) bool {
			return slices.ContainsFunc(accepted, func(a Anchor) bool { return a.sameChain(noted.on("")) && known.holds(a, noted.Chain.Head) })
		})
		if o.Only != nil && (!d.New.Exists() || isOurs && !onTheirWay) {
			continue
		}
		path, _, err := theirs.locate(d.Path)
		if err != nil {
			return "", err
		}
		e.set(path, d.New)
	}
	if o.Only == nil && len(accepted) == len(offered) {
		return ours.commit, nil
	}
	return theirs.extend(&e, "Publish anchors", "")
}

// anchorsSince returns the readable anchors that other notes lack.
func (n notes) anchorsSince(old notes) ([]Anchor, error) {
	deltas, err := n.indexSince(old)
	if err != nil {
		return nil, err
	}
	var anchors []Anchor
	for _, d := range deltas {
		a, ok, err := anchorIn(n.repo, d.Path, d.New)
		if err != nil {
			return nil, err
		}
		if ok {
			anchors = append(anchors, a)
		}
	}
	return anchors, nil
}

// Newest keeps the longest of each chain's anchors. Stacked branches hold one chain at several lengths.
func Newest(anchors []Anchor) []Anchor {
	var newest []Anchor
	for _, a := range anchors {
		if i := slices.IndexFunc(newest, a.sameChain); i < 0 {
			newest = append(newest, a)
		} else if a.Records > newest[i].Records {
			newest[i] = a
		}
	}
	return newest
}
