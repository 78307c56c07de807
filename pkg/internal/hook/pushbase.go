package hook

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// baseOfTip returns what a tip that is pushed to a branch is judged against, if it is to be judged at all.
func (p *pushCheck) baseOfTip(h branch.Head, name string, old git.ID) (branch.Base, bool, error) {
	governed, hasChanges, err := p.isGoverned(h)
	if err != nil || !governed || p.isUpstreams(name, h.Commit) {
		return branch.Base{}, false, err
	}
	b, found, err := p.baseFor(h, name, old)
	// Without a Change nothing has a base yet, and looking for one would walk the whole history.
	if err != nil || found || !hasChanges {
		return b, found, err
	}
	b, err = branch.OwnBase(p.Repo, h)
	return b, true, err
}

// isGoverned reports whether a head has a catalog or Changes, and whether it has the latter.
func (p *pushCheck) isGoverned(h branch.Head) (governed, hasChanges bool, err error) {
	catalog, err := p.Repo.Lookup(h.Tree, config.CatalogPath)
	if err != nil {
		return false, false, err
	}
	changes, err := p.Repo.Lookup(h.Tree, config.ChangesDir)
	return catalog.Exists() || changes.Exists(), changes.Exists(), err
}

func (p *pushCheck) trackingRef(name string) string { return "refs/remotes/" + p.Remote + "/" + name }

// baseAt returns a branch of the remote as a base.
func (p *pushCheck) baseAt(name string, tip git.ID) branch.Base {
	return branch.Base{Name: p.Remote + "/" + name, Tip: tip}
}

// tipAfter returns where a branch of the remote will be after this push, or "".
func (p *pushCheck) tipAfter(name string) git.ID {
	if at := slices.IndexFunc(p.Updates, func(u refUpdate) bool { return u.Ref == "refs/heads/"+name }); at >= 0 {
		return p.Updates[at].New
	}
	tip, _ := p.Repo.Ref(p.trackingRef(name))
	return tip
}

// branchBelow returns the remote's branch that a tip is stacked on, if a lower
// branch has moved on without it. Its pull request goes into that one.
func (p *pushCheck) branchBelow(name string, s *branch.State) (branch.Base, bool) {
	lags := slices.ContainsFunc(s.Verdict.Having(finding.AnchorMismatch), func(f finding.Finding) bool {
		return f.Remedy != finding.Publish && s.Evidence.Anchors[f.Change].StackedOn != ""
	})
	if !lags {
		return branch.Base{}, false
	}
	for _, change := range slices.Backward(s.Evidence.Changes) {
		below := s.Evidence.Anchors[change.ID].StackedOn
		if below == "" || below == name {
			continue
		}
		tip := p.tipAfter(below)
		if held, _ := branch.HoldsChange(p.Repo, tip, change.ID); held {
			return p.baseAt(below, tip), true
		}
	}
	return branch.Base{}, false
}

// isUpstreams reports whether a tip of the base branch came by a fetch from that
// branch of another remote, as when a fork catches up. It is not the pusher's to mend.
func (p *pushCheck) isUpstreams(name string, tip git.ID) bool {
	if _, full, _ := branch.NamedBase(p.Repo); full != p.trackingRef(name) {
		return false
	}
	refs, _ := p.Repo.Refs("refs/remotes/")
	return slices.ContainsFunc(refs, func(ref git.Ref) bool {
		if remote := p.Repo.RemoteOf(ref.Name); ref.ID != tip || remote == p.Remote || ref.Name != "refs/remotes/"+remote+"/"+name {
			return false
		}
		return p.Repo.LastAction(ref.Name) != "update by push"
	})
}

// baseFor returns what a pushed tip is measured from: the default base, or,
// for a push to that very branch, what the remote has there.
func (p *pushCheck) baseFor(h branch.Head, name string, old git.ID) (b branch.Base, found bool, err error) {
	b, full, err := branch.NamedBase(p.Repo)
	if err != nil {
		return b, false, err
	}
	switch remote := p.Repo.RemoteOf(full); {
	case full == "", full == "refs/heads/"+name:
	case full != "refs/remotes/"+remote+"/"+name:
		return branch.PastFork(p.Repo, h, b), true, nil
	case remote != p.Remote:
		return b, true, nil // a fork's copy of the base branch
	}
	if _, err := p.Repo.Commit(old); err == nil {
		// A push that replaces the whole history has nothing in common with old.
		if shared, err := p.Repo.MergeBases(old, h.Commit); len(shared) > 0 || err != nil {
			return p.baseAt(name, old), true, err
		}
		return branch.Base{}, false, nil
	}
	return b, strings.HasPrefix(full, "refs/remotes/"), nil
}
