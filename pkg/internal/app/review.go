package app

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/review"
)

// ReviewOptions are the arguments of Review.
type ReviewOptions struct {
	Action string // "" only shows
	Change string
	Yes    bool

	Head, Since string
	Publish     bool
	Remote      string
	Out         string
	Approvals   []string // files that hold earlier reviews
}

// What Review writes.
const (
	ReviewRequest     = ledger.ReviewRequest
	ReviewAcknowledge = ledger.ReviewApproval
	ReviewReject      = ledger.ReviewRejection
)

// OutsideChain reports whether the options ask for a statement, not for an entry in a chain.
func (o ReviewOptions) OutsideChain() bool { return o.Head != "" || o.Publish || o.Out != "" }

// Review shows what awaits an approval, and records a request for one, the approval or its withdrawal.
func (e *Env) Review(ctx context.Context, o ReviewOptions) error {
	return e.within(ctx, func(w *workspace) error {
		if o.Action == ReviewReject || (o.Action != "" && o.OutsideChain()) {
			return w.reviewDiff(o)
		}
		s, err := w.surveyToReview(o, nil)
		if err != nil {
			return err
		}
		awaiting := review.Awaits(s.Evidence, s.Verdict)
		if awaiting.IsEmpty() && o.Action != ReviewRequest {
			w.say("nothing awaits an approval")
			if len(s.Evidence.Lacking()) > 0 {
				w.note("a suite has no fresh run, so removed cases are unknown here; if CI asks for an approval, `git tenon review acknowledge --head REV --publish` gives it")
			}
			return nil
		}
		if o.Action != "" && o.Change == "" && s.Evidence.Store == config.StoreNotes {
			return w.reviewDiff(o)
		}
		if err := w.showAwaiting(s, awaiting.Edits, awaiting); err != nil {
			return err
		}
		switch {
		case o.Action != "":
			return w.reviewInChain(s, o)
		case o.Head != "":
			w.say("a reviewer approves the whole diff with `git tenon review acknowledge --head %s --publish`", s.Head.Commit.Short())
		default:
			w.say("a reviewer approves all of this with `git tenon review acknowledge`")
		}
		return nil
	})
}

func (w *workspace) surveyToReview(o ReviewOptions, earlier []*ledger.Statement) (*branch.State, error) {
	s, err := w.judge(branch.Selection{Head: o.Head, Since: o.Since}, evidence.Request{Approvals: earlier})
	if err != nil {
		return nil, err
	}
	return s, branch.Obstacle(s.Verdict.Having(finding.ProtectedDiffUnavailable))
}

// showAwaiting prints some edits, and then what else an approval would excuse.
func (w *workspace) showAwaiting(s *branch.State, edits []git.Delta, awaiting review.Awaiting) error {
	printer := review.Printer{Repo: w.repo, Out: w.Stdout, Color: wantsColor(w.Stdout)}
	for _, d := range edits {
		if err := printer.Edit(d, s.Evidence.IsProtected(d.Path)); err != nil {
			return err
		}
	}
	for _, f := range awaiting.Waivers {
		w.say("to waive: %s (%s)", f.Subject, f.Message)
	}
	for _, visit := range awaiting.Visits {
		w.say("to review: step %s of Change %s", visit.Step, visit.Change)
	}
	return nil
}

func (w *workspace) reviewInChain(s *branch.State, o ReviewOptions) error {
	d, by, err := review.InChain(w.clone, s, o.Action, o.Change)
	if err != nil {
		return err
	}
	if err := w.confirm(o); err != nil {
		return err
	}
	if err := w.record(d, by); err != nil {
		return err
	}
	if o.Action == ReviewRequest {
		w.say("the request is staged; a reviewer answers with `git tenon review acknowledge`")
	} else {
		w.say("the approval is staged; commit it")
	}
	return nil
}

// confirm asks before an approval. Nothing else lets anything pass, so nothing else asks.
func (w *workspace) confirm(o ReviewOptions) error {
	if o.Yes || o.Action != ReviewAcknowledge {
		return nil
	}
	if !isTerminal(w.Stdin) {
		return msg.Hint(msg.Errorf("an approval is asked for on a terminal, and there is none"), "read the above, then add --yes")
	}
	fmt.Fprint(w.Stderr, msg.T("Approve all of the above? [y/N] "))
	answer, _ := bufio.NewReader(w.Stdin).ReadString('\n')
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		w.say("nothing was approved")
		return ErrFailed
	}
	return nil
}
