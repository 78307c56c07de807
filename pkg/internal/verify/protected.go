package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// EditOf returns a delta as an approval names it.
func EditOf(d git.Delta) ledger.Edit {
	return ledger.Edit{Path: ledger.Text(d.Path), Old: ledger.VersionOf(d.Old), New: ledger.VersionOf(d.New)}
}

func editsOf(v *view) []ledger.Edit {
	edits := make([]ledger.Edit, len(v.deltas))
	for i, d := range v.deltas {
		edits[i] = EditOf(d)
	}
	return edits
}

// needsApproval reports whether a delta edits a protected file. What the tip
// already has, merging cannot bring in.
func (j *judge) needsApproval(d git.Delta) bool {
	return !j.adopting && j.isProtected(d.Path) && !config.IsEvidence(d.Path) && j.lookup(j.tipTree, d.Path) != d.New
}

func approves(edit ledger.Edit) func(*ledger.Review) bool {
	return func(review *ledger.Review) bool { return slices.Contains(review.Files, edit) }
}

// checkProtected demands an approval of each exact edit to a protected file.
func (j *judge) checkProtected() {
	if len(j.head.bases) == 0 {
		j.report(finding.Finding{
			Code: finding.ProtectedDiffUnavailable, Path: config.PolicyPath, Fix: j.hiddenBaseFix(),
			Message: msg.T("the merge-base cannot be found, so edits to protected files cannot be seen"),
		})
		return
	}
	if j.adopting {
		return
	}
	j.checked.protected = true
	for _, d := range j.head.deltas {
		if !j.needsApproval(d) {
			continue
		}
		edit := EditOf(d)
		a, refusal := j.approvalFor(approves(edit))
		if a != nil {
			j.use(a)
			a.Paths = append(a.Paths, d.Path)
			continue
		}
		j.Unapproved = append(j.Unapproved, d)
		f := finding.Finding{
			Code: finding.ProtectedUnapproved, Path: d.Path, Subject: d.Path,
			Message: withReason(msg.T("this protected file changed without an approval"), refusal),
			Fix:     msg.T("a reviewer runs `git tenon review acknowledge`"),
		}
		if earlier, _ := j.approvalFor(func(review *ledger.Review) bool {
			return slices.ContainsFunc(review.Files, func(other ledger.Edit) bool { return other.Path == edit.Path })
		}); earlier != nil && refusal == nil {
			f.Code = finding.ProtectedChangedAfterApproval
			f.Message = msg.Sprintf("this protected file, or its base, changed after %s approved it", earlier.User)
		}
		j.report(f)
	}
}
