package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// approval is an approval entry, and whether it counts.
type approval struct {
	finding.Approval
	entry   *ledger.Entry
	review  *ledger.Review
	weighed bool
	refusal error // why it does not count, once weighed
	used    bool
}

// Waivable is a finding that an approval can excuse.
type Waivable struct {
	Finding finding.Finding
	Waiver  ledger.Waiver
}

// gatherApprovals collects the approvals of every Change in the diff, abandoned ones too.
func (j *judge) gatherApprovals() {
	for _, change := range j.Changes {
		for _, e := range change.Entries() {
			if review := e.Approval(); review != nil {
				j.approvals = append(j.approvals, &approval{
					Approval: finding.Approval{User: string(e.User), Paths: []string{}, Waived: []string{}},
					entry:    e, review: review,
				})
			}
		}
	}
}

// weigh says why an approval does not count. That may read history, so it
// waits until the verdict would rest on the approval.
func (j *judge) weigh(a *approval) error {
	if a.weighed {
		return a.refusal
	}
	sig := j.signed[a.entry].Signature
	a.weighed, a.refusal = true, j.refuseKey(a.User, sig)
	if a.refusal == nil && j.refuseOwn(a.User, sig, j.Changes) != nil {
		a.refusal = j.refuseOwn(a.User, sig, j.pullRequestOf(a))
	}
	if a.refusal == nil {
		a.refusal = j.refuseReused(a)
	}
	if a.refusal == nil && j.approversListed() && !j.adopting {
		a.Key = sig.Fingerprint
	}
	return a.refusal
}

func (j *judge) approversListed() bool { return j.signers.HasNamespace(signer.NamespaceApprove) }

// MayApprove says why a new approval by a user would not count, given its valid
// signature or nil. If starts is set, the user starts a Change to hold it.
func (r *Result) MayApprove(user string, sig *signer.Signature, starts bool) error {
	changes := r.Changes
	if starts {
		changes = []*ledger.Change{{Start: &ledger.Start{Owner: ledger.Text(user)}}}
	}
	if err := r.j.refuseKey(user, sig); err != nil {
		return err
	}
	return r.j.refuseOwn(user, sig, changes)
}

// refuseKey says why a signature, or the lack of one, cannot approve anything.
func (j *judge) refuseKey(user string, sig *signer.Signature) error {
	switch {
	case sig == nil && (j.approversListed() || j.trust.RequireTouch || j.trust.RequireSigned):
		return msg.Errorf("the approval of %s is not signed", user)
	case j.trust.RequireTouch && (!sig.FIDO || !sig.Touched):
		return msg.Errorf("the approval of %s was not confirmed by touching a security key", user)
	case !j.approversListed() && !j.trust.RequireSigned:
		return nil
	}
	if err := j.allows(sig, user, signer.NamespaceApprove); err != nil {
		return msg.Errorf("the base's allowed_signers does not let %s approve: %w", user, err)
	}
	return nil
}

// refuseOwn says why a listed approver is the author of some Changes.
func (j *judge) refuseOwn(user string, sig *signer.Signature, changes []*ledger.Change) error {
	if !j.approversListed() || j.trust.SelfApproval {
		return nil
	}
	for _, change := range changes {
		if slices.ContainsFunc(change.Entries(), func(e *ledger.Entry) bool {
			other := j.signed[e].Signature
			return e.Kind == ledger.KindRun && other != nil && other.Fingerprint == sig.Fingerprint
		}) {
			return msg.Errorf("the key of %s also signed a run here, so it cannot approve", user)
		}
		if change.Start == nil {
			continue
		}
		// With a separate key for runs, the person who holds this one can approve their own agent's work.
		owner := string(change.Start.Owner)
		if (owner == user || j.signers.Names(sig, owner, j.Now)) && !j.signers.HasOtherKey(sig, owner, signer.NamespaceRun, j.Now) {
			return msg.Errorf("%s owns a Change here, and cannot approve their own work", owner)
		}
	}
	return nil
}

// pullRequestOf returns the Changes that came with an approval. A merge queue
// puts several pull requests in one diff, and the reviewer of one may be the
// author of the next. The side that holds the approval must also hold all that
// it approves, so that it would pass alone.
func (j *judge) pullRequestOf(a *approval) []*ledger.Change {
	holds := func(side *view) bool {
		edits := editsOf(side)
		changes := func(path ledger.Text, now ledger.Version) bool {
			return slices.ContainsFunc(side.deltas, func(d git.Delta) bool {
				return d.Path == string(path) && (now == ledger.Version{} || now == ledger.VersionOf(d.New))
			})
		}
		return j.lookup(side.tree, a.entry.Path()).Exists() &&
			!slices.ContainsFunc(a.review.Files, func(e ledger.Edit) bool { return !slices.Contains(edits, e) }) &&
			!slices.ContainsFunc(a.review.Waivers, func(w ledger.Waiver) bool { return !changes(w.Path, w.Version) })
	}
	v := j.head
	for range maxMergeDepth {
		sides := j.mergedSides(v)
		at := slices.IndexFunc(sides, holds)
		if at < 0 {
			break
		}
		v = sides[at]
	}
	return slices.DeleteFunc(slices.Clone(j.Changes), func(change *ledger.Change) bool {
		return !j.lookup(v.tree, ledger.Dir(change.ID)).Exists()
	})
}

// refuseReused keeps an approval that landed, and was pruned or reverted, from coming back.
func (j *judge) refuseReused(a *approval) error {
	if j.Tip == "" || j.Tip == a.review.Base {
		return nil
	}
	landed, certain, err := j.Repo.EverHeld(j.Tip, a.review.Base, a.entry.Path())
	switch {
	case j.failed(err):
	case landed:
		return msg.Errorf("the approval of %s was already used by an earlier merge", a.User)
	case !certain:
		return msg.Errorf("this clone is too shallow to show that the approval of %s is new, so add `--fetch`", a.User)
	}
	return nil
}

// approvalFor returns an approval that counts and says what is wanted, or else
// why the newest one that says so does not count.
func (j *judge) approvalFor(says func(*ledger.Review) bool) (found *approval, refusal error) {
	for _, a := range j.approvals {
		if says(a.review) {
			if refusal = j.weigh(a); refusal == nil {
				return a, nil
			}
		}
	}
	return nil, refusal
}

// use notes that the verdict rests on an approval.
func (j *judge) use(a *approval) {
	if !a.used && a.Key == "" {
		var void error // a mistyped line may be why
		if problems := j.signers.Problems(); len(problems) > 0 {
			void = problems[0]
		}
		j.report(finding.Finding{
			Code: finding.ProtectedApprovalUnbound, Path: a.entry.Path(), Subject: a.User,
			Message: withReason(msg.Sprintf("the approval of %s counts, but anyone could have typed it: the base lists no approver's key", a.User), void),
			Fix:     "git tenon trust add PRINCIPAL KEY.pub --approver",
		})
	}
	a.used = true
}

// reportUnlessWaived reports a finding on the diff, unless an approval excuses it for this content.
func (j *judge) reportUnlessWaived(f finding.Finding, content ledger.Version) {
	waiver := ledger.Waiver{Subject: ledger.Text(f.Subject), Path: ledger.Text(f.Path), Version: content}
	a, refusal := j.approvalFor(func(review *ledger.Review) bool { return slices.Contains(review.Waivers, waiver) })
	if a != nil {
		j.use(a)
		a.Waived = append(a.Waived, f.Subject)
		return
	}
	f.Message = withReason(f.Message, refusal)
	j.Waivable = append(j.Waivable, Waivable{f, waiver})
	j.reportDiff(f)
}

func withReason(message string, reason error) string {
	if reason == nil {
		return message
	}
	return message + "; " + reason.Error()
}
