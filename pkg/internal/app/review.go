package app

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// ReviewOptions are the arguments of Review.
type ReviewOptions struct {
	Action string // "" only shows; else ReviewRequest or ReviewAcknowledge
	Change string
	Yes    bool
}

// What Review writes.
const (
	ReviewRequest     = ledger.ReviewRequest
	ReviewAcknowledge = ledger.ReviewApproval
)

// Review shows what awaits an approval, and records a request for one or the approval itself.
func (e *Env) Review(ctx context.Context, o ReviewOptions) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.survey("")
		if err == nil {
			err = s.obstacle(finding.ProtectedDiffUnavailable)
		}
		if err != nil {
			return err
		}
		review, err := w.showReview(s)
		if review.Action = o.Action; err != nil {
			return err
		}
		switch empty := len(review.Files)+len(review.Waivers)+len(review.Visits) == 0; {
		case empty && o.Action != ReviewRequest:
			w.say("nothing awaits an approval")
			return nil
		case o.Action == "":
			w.say("a reviewer approves all of this with `git tenon review acknowledge`")
			return nil
		}
		return w.recordReview(s, o, review)
	})
}

// showReview prints what awaits an approval, and returns a review that names exactly that.
func (w *workspace) showReview(s *state) (*ledger.Review, error) {
	review := &ledger.Review{Base: s.baseCommit()}
	for _, d := range s.Unapproved {
		if err := w.printEdit(d); err != nil {
			return review, err
		}
		review.Files = append(review.Files, verify.EditOf(d))
	}
	for _, waivable := range s.Waivable {
		review.Waivers = append(review.Waivers, waivable.Waiver)
		w.say("to waive: %s (%s)", waivable.Finding.Subject, waivable.Finding.Message)
	}
	for _, change := range s.Changes {
		if change.Start == nil || change.Abandoned() {
			continue
		}
		for _, visit := range s.Unreviewed(change) {
			w.say("to review: step %s of Change %s", visit.Step, change.ID)
			review.Visits = append(review.Visits, visit.Entered.Digest)
		}
	}
	return review, nil
}

// printEdit prints a diff of our own, which no attribute or diff driver of the branch can blank.
func (w *workspace) printEdit(d git.Delta) error {
	switch {
	case !d.Old.Exists():
		w.say("protected file %s is added, with mode %s", d.Path, d.New.Mode)
	case !d.New.Exists():
		w.say("protected file %s is deleted", d.Path)
	case d.Old.Mode != d.New.Mode:
		w.say("protected file %s changes its mode from %s to %s", d.Path, d.Old.Mode, d.New.Mode)
	default:
		w.say("protected file %s changes", d.Path)
	}
	old, errOld := w.linesOf(d.Old)
	now, errNow := w.linesOf(d.New)
	if err := cmp.Or(errOld, errNow); err != nil {
		return err
	}
	emit := func(mark string, tint color.Attribute, lines []string) {
		pen := color.New(tint)
		if pen.DisableColor(); wantsColor(w.Stdout) {
			pen.EnableColor()
		}
		for _, line := range lines {
			fmt.Fprintln(w.Stdout, pen.Sprint(mark+msg.Clean(strings.ReplaceAll(line, "\t", "    "))))
		}
	}
	const context = 2
	hunks, shown := git.DiffLines(old, now), 0
	if len(hunks) == 0 && d.Old.Exists() && d.New.Exists() && d.Old.ID != d.New.ID {
		w.say("only its line ends differ")
	}
	for i, h := range hunks {
		first, end, next := h.OldStart-1, h.OldStart-1+h.OldLines, len(old)
		if i+1 < len(hunks) {
			next = hunks[i+1].OldStart - 1
		}
		if i == 0 || first-context > shown {
			emit("@@ ", color.FgCyan, []string{msg.Sprintf("line %d", h.NewStart)})
		}
		emit(" ", color.Reset, old[max(shown, first-context):first])
		emit("-", color.FgRed, old[first:end])
		emit("+", color.FgGreen, now[h.NewStart-1:][:h.NewLines])
		shown = min(end+context, next)
		emit(" ", color.Reset, old[end:shown])
	}
	fmt.Fprintln(w.Stdout)
	return nil
}

// linesOf returns a file's lines, or one line that names content which is not text.
func (w *workspace) linesOf(file git.File) ([]string, error) {
	if !file.Exists() {
		return nil, nil
	}
	if file.Mode != git.ModeSubmodule {
		data, err := w.repo.Blob(file.ID, 16<<20)
		if !errors.Is(err, git.ErrTooLarge) && !bytes.Contains(data, []byte{0}) {
			return git.SplitLines(data), err
		}
	}
	return []string{msg.Sprintf("(not shown: object %s)", file.ID)}, nil
}

func (w *workspace) confirm() error {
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

func (w *workspace) recordReview(s *state, o ReviewOptions, review *ledger.Review) error {
	by, err := w.author()
	if err != nil {
		return err
	}
	change, err := w.current(s, o.Change)
	if err != nil {
		return err
	}
	// A reviewer who started a Change would own one, and so could not approve.
	if change == nil && len(s.Changes) > 0 && o.Action == ReviewAcknowledge {
		change = s.Changes[len(s.Changes)-1]
	}
	d, err := w.draftOn(s, change)
	if err == nil {
		by, err = vetted(s, by, o.Action, change == nil)
	}
	if err == nil && o.Action == ReviewAcknowledge && !o.Yes {
		err = w.confirm()
	}
	if err != nil {
		return err
	}
	d.bodies = append(d.bodies, review)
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

// vetted returns an author who writes nothing that verify would refuse: such an
// entry would stay in the chain, and under require_signed fail it for good.
func vetted(s *state, by ledger.Author, action string, starts bool) (ledger.Author, error) {
	vet := func(namespace string, sig *signer.Signature) error {
		err := s.MayRecord(by.User, sig)
		if namespace == signer.NamespaceApprove {
			err = s.MayApprove(by.User, sig, starts)
		}
		if err == nil {
			return nil
		}
		err = msg.Errorf("nothing was recorded, since it would not count: %w", err)
		if starts && action == ReviewAcknowledge {
			return msg.Hint(err, "this branch has no Change to hold an approval; its author, or any other user, starts one with `git tenon review request`")
		}
		return msg.Hint(err, "git config tenon.signingKey chooses the key, and the base's allowed_signers must list it")
	}
	sign := by.Sign
	switch {
	case sign == nil && action == ReviewAcknowledge:
		return by, vet(signer.NamespaceApprove, nil)
	case sign == nil:
		return by, vet(signer.NamespaceRun, nil)
	}
	by.Sign = func(namespace string, message []byte) (string, error) {
		armored, err := sign(namespace, message)
		if err != nil {
			return "", err
		}
		sig, err := signer.Verify(armored, namespace, message)
		if err != nil {
			return "", err
		}
		return armored, vet(namespace, sig)
	}
	return by, nil
}
