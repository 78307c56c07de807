package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// approval is an approval entry, and whether it counts.
type approval struct {
	finding.Approval
	entry   *ledger.Entry
	review  *ledger.Review
	refusal error // why it does not count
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
			review := e.Approval()
			if review == nil {
				continue
			}
			sig := j.signed[e]
			a := &approval{entry: e, review: review, refusal: j.MayApprove(string(e.User), sig.Signature)}
			a.Approval = finding.Approval{User: string(e.User), Paths: []string{}, Waived: []string{}}
			if a.refusal == nil && j.approversListed() {
				a.Key = sig.Fingerprint
			}
			if a.refusal == nil {
				a.refusal = j.refuseReused(e, review)
			}
			j.approvals = append(j.approvals, a)
		}
	}
}

func (j *judge) approversListed() bool { return j.signers.HasNamespace(signer.NamespaceApprove) }

// MayApprove says why an approval by a user would not count, given its valid signature or nil.
func (r *Result) MayApprove(user string, sig *signer.Signature) error {
	j := r.j
	switch {
	case sig == nil && (j.approversListed() || j.trust.RequireTouch || j.trust.RequireSigned):
		return msg.Errorf("the approval of %s is not signed", user)
	case j.trust.RequireTouch && (!sig.FIDO || !sig.Touched):
		return msg.Errorf("the approval of %s was not confirmed by touching a security key", user)
	case !j.approversListed() && !j.trust.RequireSigned:
		return nil
	}
	if err := j.signers.Allows(sig, user, signer.NamespaceApprove, j.Now); err != nil {
		return msg.Errorf("the base's allowed_signers does not let %s approve: %w", user, err)
	}
	if j.trust.SelfApproval {
		return nil
	}
	for e, other := range j.signed {
		if e.Kind == ledger.KindRun && other.Signature != nil && other.Fingerprint == sig.Fingerprint {
			return msg.Errorf("the key of %s also signed a run here, so it cannot approve", user)
		}
	}
	for _, change := range j.Changes {
		if change.Start == nil {
			continue
		}
		// With a separate key for runs, the person who holds this one can approve their own agent's work.
		owner := string(change.Start.Owner)
		if (owner == user || j.signers.Names(sig, owner, j.Now)) && !j.signers.HasOtherKey(sig, owner, signer.NamespaceRun, j.Now) {
			return msg.Errorf("%s owns Change %s, and cannot approve their own work", owner, change.ID)
		}
	}
	return nil
}

// refuseReused keeps a Change that landed and was pruned from bringing its approvals back.
func (j *judge) refuseReused(e *ledger.Entry, review *ledger.Review) error {
	if j.Tip == "" || j.Tip == review.Base {
		return nil
	}
	landed, err := j.Repo.LastChange(j.Tip, review.Base, ledger.Dir(e.Change))
	if j.failed(err) || landed == "" {
		return nil
	}
	return msg.Errorf("the approval of %s was already used by an earlier merge", e.User)
}

// approvalFor returns an approval that counts and says what is wanted, or else
// why the newest one that says so does not count.
func (j *judge) approvalFor(says func(*ledger.Review) bool) (found *approval, refusal error) {
	for _, a := range j.approvals {
		if says(a.review) {
			if a.refusal == nil {
				return a, nil
			}
			refusal = a.refusal
		}
	}
	return nil, refusal
}

// use notes that the verdict rests on an approval.
func (j *judge) use(a *approval) {
	if !a.used && a.Key == "" {
		j.report(finding.Finding{
			Code: finding.ProtectedApprovalUnbound, Path: a.entry.Path(), Subject: a.User,
			Message: msg.Sprintf("the approval of %s counts, but anyone could have typed it: the base lists no approver's key", a.User),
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
