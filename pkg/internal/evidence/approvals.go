package evidence

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Approval is an approval from any source, with what it covers and whether it counts.
type Approval struct {
	ledger.Review               // it covers the findings that this names
	Entry         *ledger.Entry // nil if only the caller vouches for it
	User          string
	Key           string // the listed key's fingerprint; "" if it is bound to none

	Other bool     // it is of another diff, so each finding can say why it stands
	Whole bool     // it is of head's whole diff, and covers every finding on that
	Paths []string // it is of one pull request in a queue, and covers the findings on these files

	Refusal  error // why it does not count
	Outdated error // why it no longer covers the cases that it waives
}

// loadApprovals weighs the approvals of every source, also those in abandoned Changes.
func (l *loader) loadApprovals() {
	rejections := l.rejections()
	add := func(a *Approval) {
		if a.Refusal == nil {
			a.Refusal = refuseRejected(a, rejections)
		}
		if a.Refusal == nil && l.ApproversListed() && !l.Adopting {
			a.Key = l.Signatures[a.Entry].Fingerprint
		}
		l.Approvals = append(l.Approvals, a)
	}
	for _, entry := range l.chainApprovals() {
		add(l.weighInChain(entry))
	}
	for _, s := range l.Reviews {
		if s.Approval() != nil {
			add(l.weighStatement(s.Entry))
		}
	}
	if l.ApprovedBy != "" {
		l.Approvals = append(l.Approvals, l.weighVouched(rejections))
	}
}

func (e *Evidence) chainApprovals() []*ledger.Entry {
	return slices.DeleteFunc(e.chainEntries(), func(entry *ledger.Entry) bool { return entry.Approval() == nil })
}

// rejections returns those that count. Whoever may approve may reject.
func (l *loader) rejections() []*ledger.Entry {
	var valid []*ledger.Entry
	for _, s := range l.Reviews {
		if s.Rejection() != nil && l.refuseSignature(s.Entry) == nil {
			valid = append(valid, s.Entry)
		}
	}
	return valid
}

func refuseRejected(a *Approval, rejections []*ledger.Entry) error {
	for _, entry := range rejections {
		if slices.Contains(entry.Rejection().Beats, a.Entry.Digest) {
			return msg.Errorf("the approval of %s was withdrawn by %s", a.User, entry.User)
		}
	}
	return nil
}

// weighVouched weighs the forge's review. No rejection can name that, so any of this diff beats it.
func (l *loader) weighVouched(rejections []*ledger.Entry) *Approval {
	a := &Approval{User: l.ApprovedBy, Whole: true}
	switch {
	case l.ApproversListed() || l.Trust.RequireSigned || l.Trust.RequireTouch:
		l.failed(msg.Hint(msg.Errorf("--approved-by is refused, since the base wants approvals to be signed"),
			"an approver runs `git tenon review acknowledge --head REV --publish`"))
	case l.Commit == "":
		l.failed(msg.Hint(msg.Errorf("--approved-by vouches for a commit, and these files are not committed"), "add --ci, or --head REV"))
	}
	for _, entry := range rejections {
		if place, _ := l.placeDiff(entry.Rejection()); place.view != nil {
			a.Refusal = msg.Errorf("%s rejected this diff, which outweighs the review of %s", entry.User, a.User)
		}
	}
	return a
}

// covers reports whether an approval is about a finding, whether or not it counts.
func (a *Approval) covers(f finding.Finding) bool {
	return a.Whole || a.Other || slices.Contains(a.Paths, f.Path) || Names(f)(&a.Review)
}

// Excusing returns an approval that counts and covers a finding, or else why the
// newest one that might have does not.
func (e *Evidence) Excusing(f finding.Finding) (found *Approval, refusal error) {
	if f.Excuse.By == 0 {
		return nil, nil
	}
	for _, a := range e.Approvals {
		switch {
		case !a.covers(f), a.Other && refusal != nil:
		case a.Refusal != nil:
			refusal = a.Refusal
		case a.Outdated != nil && WaivesCase(f):
			refusal = a.Outdated
		default:
			return a, nil
		}
	}
	return nil, refusal
}

// WaivesCase reports whether a finding is waived by its name, with no content of its own to bind.
func WaivesCase(f finding.Finding) bool {
	return f.Excuse.By == finding.ByWaiver && !f.Excuse.New.Exists()
}

// Names returns a test of whether a review, or a request for one, names a finding.
func Names(f finding.Finding) func(*ledger.Review) bool {
	return func(review *ledger.Review) bool {
		switch f.Excuse.By {
		case finding.ByEdit:
			return slices.Contains(review.Files, ledger.EditOf(git.Delta{Path: f.Path, Old: f.Excuse.Old, New: f.Excuse.New}))
		case finding.ByWaiver:
			return slices.Contains(review.Waivers, WaiverOf(f))
		case finding.ByReview:
			return slices.Contains(review.Visits, f.Excuse.Visit)
		}
		return false
	}
}

// WaiverOf returns a finding as an approval waives it.
func WaiverOf(f finding.Finding) ledger.Waiver {
	return ledger.Waiver{Subject: ledger.Text(f.Subject), Path: ledger.Text(f.Path), Version: ledger.VersionOf(f.Excuse.New)}
}

// NeedsApproval reports whether a delta edits a protected file. What the tip
// already has, merging cannot bring in.
func (e *Evidence) NeedsApproval(d git.Delta) bool {
	return !e.Adopting && e.IsProtected(d.Path) && !config.IsEvidence(d.Path) && e.Lookup(e.TipTree, d.Path) != d.New
}

// isApproved reports whether an approval that counts names a very edit, which
// need not be part of head's diff.
func (e *Evidence) isApproved(d git.Delta) bool {
	return slices.ContainsFunc(e.Approvals, func(a *Approval) bool {
		return a.Refusal == nil && slices.Contains(a.Files, ledger.EditOf(d))
	})
}

// Unreviewed returns a Change's visits, the current one too, to steps whose review is still owed.
func (e *Evidence) Unreviewed(change *ledger.Change) []ledger.Visit {
	return slices.DeleteFunc(slices.Clone(change.Visits), func(visit ledger.Visit) bool {
		step, _ := change.Start.Workflow.Step(visit.Step)
		a, _ := e.Excusing(finding.Finding{Excuse: finding.Excuse{By: finding.ByReview, Visit: visit.Entered.Digest}})
		return !step.Review || a != nil
	})
}
