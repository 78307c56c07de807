package hook

import (
	"errors"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// willBeRejected reports whether git is about to say "fetch first", which it does
// only after the hook. An anchor sent now would be ahead of the remote's branch.
func (p *pushCheck) willBeRejected(update refUpdate) bool {
	remote := "remote." + p.Remote
	if update.Old == "" || !p.Unforced || p.Repo.ConfigBool(remote+".mirror") ||
		slices.ContainsFunc(p.Repo.ConfigAll(remote+".push"), func(spec string) bool { return strings.HasPrefix(spec, "+") }) {
		return false
	}
	_, err := p.Repo.Commit(update.Old)
	return errors.Is(err, git.ErrNotFound)
}

// publish sends the anchors and the statements of the pushed commits, in one push.
func (p *pushCheck) publish() error {
	out := anchor.Outgoing{Remote: p.Remote, URL: p.URL, Statements: p.statements()}
	var lost []anchor.Anchor
	for _, t := range p.tips {
		anchors := p.anchorsOf(t)
		if len(anchors) == 0 {
			continue
		}
		written, err := anchor.Write(p.Repo, t.New, anchors)
		if err != nil {
			return unpublished(err, out)
		}
		out.Only, lost = anchor.Newest(append(out.Only, anchors...)), append(lost, written.Lost...)
	}
	// Pushing the notes from here would make git's own push of them stale.
	if at := slices.IndexFunc(p.Updates, func(u refUpdate) bool { return u.Ref == anchor.Ref }); at >= 0 {
		return p.trackNotes(p.Updates[at])
	}
	if len(out.Only)+len(out.Statements) == 0 {
		return nil
	}
	pushed, err := anchor.Push(p.Repo, out)
	lost = anchor.Newest(append(lost, pushed.Refused...))
	if len(lost) > 0 && !p.failed {
		p.failed = true
		p.Advise(branch.Mismatches(lost))
	}
	if err != nil {
		return unpublished(err, out)
	}
	if pushed.Sent && len(out.Only) > 0 {
		return p.watchOutcome()
	}
	return nil
}

func unpublished(err error, out anchor.Outgoing) error {
	if len(out.Statements) == 0 {
		return msg.Hint(err, "the anchors are not published; that matters only where they are required")
	}
	return anchor.OtherWays(msg.Hint(err, "the runs are not published, so CI will not find them; `git tenon-notes push` tries again"))
}

// statements returns the runs and the requests for review that the notes have on
// the pushed commits. A reviewer's answer is published only when they say so.
func (p *pushCheck) statements() []*ledger.Statement {
	var own []*ledger.Statement
	for _, t := range p.tips {
		for _, statement := range t.Evidence.Noted {
			if statement.Approval() == nil && statement.Rejection() == nil {
				own = append(own, statement)
			}
		}
	}
	return own
}

// anchorsOf leaves out the Changes of a lower branch that this push leaves
// behind. Their anchors would be ahead of what the remote has on that branch.
func (p *pushCheck) anchorsOf(t tip) []anchor.Anchor {
	changes := slices.DeleteFunc(slices.Clone(t.Evidence.Changes), func(change *ledger.Change) bool {
		below := t.Evidence.Anchors[change.ID].StackedOn
		if below == "" {
			return false
		}
		commit, err := p.Repo.Commit(p.tipAfter(below))
		if err != nil {
			return false
		}
		theirs, err := ledger.Load(ledger.InTree(p.Repo, commit.Tree), change.ID)
		return err == nil && len(theirs.Chains) > 0 && len(anchor.Lost(anchor.Of(change, t.New), theirs)) > 0
	})
	return branch.AnchorsOf(changes, t.New)
}

// watchOutcome arranges for the anchors to be withdrawn if the server refuses their branch.
func (p *pushCheck) watchOutcome() error {
	o := outlook{Git: p.Process, Remote: p.Remote, URL: p.URL}
	for _, t := range p.tips {
		if t.Old != "" && t.Old != t.New && strings.HasPrefix(t.Ref, "refs/heads/") {
			o.Updates = append(o.Updates, t.refUpdate)
		}
	}
	if o.Git == 0 || len(o.Updates) == 0 || !p.Repo.HasRemote(p.Remote) {
		return nil
	}
	notes, err := p.Repo.Ref(anchor.TrackingRef(p.Repo, p.Remote))
	if err != nil {
		return err
	}
	published, err := p.Repo.Commit(notes)
	if err != nil {
		return err
	}
	if len(published.Parents) > 0 {
		o.Earlier = published.Parents[0]
	}
	return o.leave()
}

// trackNotes remembers notes that the user's own push publishes, unless the remote may reject them.
func (p *pushCheck) trackNotes(update refUpdate) error {
	if update.Old != "" {
		if ahead, _ := p.Repo.IsAncestor(update.Old, update.New); !ahead {
			return nil
		}
	}
	return anchor.Track(p.Repo, p.Remote, update.New)
}
