package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// TrustAdd lists a public key for a principal's evidence, or for their approvals.
func (e *Env) TrustAdd(ctx context.Context, principal, keyFile string, approver bool) error {
	key, err := signer.ReadPublicKey(keyFile, e.Stdin)
	if err != nil {
		return err
	}
	namespace := signer.NamespaceRun
	if approver {
		namespace = signer.NamespaceApprove
	}
	list, changed, err := e.editSigners(ctx, func(data []byte) ([]byte, error) { return signer.Add(data, principal, key, namespace) })
	if err != nil {
		return err
	}
	if changed {
		e.say("listed %s as %s for %s", key.Fingerprint(), strings.ToLower(principal), namespace)
		e.noteSignersProtected()
	} else {
		e.say("%s is already listed as %s for %s", key.Fingerprint(), strings.ToLower(principal), namespace)
	}
	for _, line := range list.Lines() {
		if line.Fingerprint == key.Fingerprint() && line.Matches(principal) && line.Admits(namespace) && !line.ValidAt(e.Now()) {
			e.note("line %d of %s is not valid today; edit its dates by hand", line.Number, config.SignersPath)
		}
	}
	return nil
}

// TrustRemove takes a principal off the list: all their keys, or the one in keys,
// which is a file or a fingerprint.
func (e *Env) TrustRemove(ctx context.Context, principal string, keys []string) error {
	var fingerprint string
	for _, name := range keys {
		fingerprint = name
		if !strings.HasPrefix(name, "SHA256:") {
			key, err := signer.ReadPublicKey(name, e.Stdin)
			if err != nil {
				return err
			}
			fingerprint = key.Fingerprint()
		}
	}
	var removed []*signer.Line
	list, _, err := e.editSigners(ctx, func(data []byte) (edited []byte, err error) {
		edited, removed, err = signer.Remove(data, principal, fingerprint)
		return edited, err
	})
	if err != nil {
		return err
	}
	for _, line := range removed {
		e.say("removed %s from %s", line.Fingerprint, strings.ToLower(principal))
	}
	for _, line := range list.Lines() {
		if line.Matches(principal) && (fingerprint == "" || fingerprint == line.Fingerprint) {
			e.note("the pattern %s on line %d still matches %s; edit that line by hand", line.Principals, line.Number, principal)
		}
	}
	if len(removed) == 0 {
		err := msg.Errorf("no line of %s names %s", config.SignersPath, principal)
		if fingerprint != "" {
			err = msg.Errorf("no line of %s names %s with the key %s", config.SignersPath, principal, fingerprint)
		}
		return msg.Hint(err, "`git tenon trust list` shows who is listed")
	}
	wasApprover := slices.ContainsFunc(removed, func(line *signer.Line) bool { return line.Admits(signer.NamespaceApprove) })
	if wasApprover && !list.HasNamespace(signer.NamespaceApprove) {
		e.note("no approver is left, so anyone's approval will count")
	}
	e.noteSignersProtected()
	return nil
}

// TrustList shows the working tree's allowed_signers.
func (e *Env) TrustList(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		list, err := signer.ReadList(w.repo)
		if err != nil {
			return err
		}
		e.noteVoidLines(list)
		if len(list.Lines()) == 0 {
			e.note("no keys are listed; `git tenon trust add PRINCIPAL KEY.pub` adds one")
		}
		table := msg.NewTable(e.Stdout, 2)
		for _, line := range list.Lines() {
			fmt.Fprintln(table, strings.Join(describeSigner(line, e.Now()), "\t"))
		}
		return table.Flush()
	})
}

// describeSigner returns the columns of one line of the list.
func describeSigner(line *signer.Line, now time.Time) []string {
	namespaces := slices.DeleteFunc([]string{signer.NamespaceRun, signer.NamespaceApprove}, func(n string) bool { return !line.Admits(n) })
	if len(namespaces) == 0 {
		namespaces = []string{"-"}
	}
	var remarks []string
	if line.Authority {
		remarks = append(remarks, msg.T("certificate authority"))
	}
	switch {
	case now.Before(line.ValidAfter):
		remarks = append(remarks, msg.Sprintf("not valid before %s", line.ValidAfter.Format(time.RFC3339)))
	case !line.ValidAt(now):
		remarks = append(remarks, msg.Sprintf("expired at %s", line.ValidBefore.Format(time.RFC3339)))
	case !line.ValidBefore.IsZero():
		remarks = append(remarks, msg.Sprintf("valid until %s", line.ValidBefore.Format(time.RFC3339)))
	}
	columns := []string{msg.Clean(line.Principals), strings.Join(namespaces, ","), line.KeyType, line.Fingerprint}
	if len(remarks) > 0 {
		columns = append(columns, strings.Join(remarks, "; "))
	}
	return columns
}

func (e *Env) noteSignersProtected() {
	e.note("%s is staged; it is protected, and takes effect once the base branch has it", config.SignersPath)
}

func (e *Env) editSigners(ctx context.Context, edit func([]byte) ([]byte, error)) (list *signer.List, changed bool, err error) {
	err = e.within(ctx, func(w *workspace) error {
		list, changed, err = signer.EditList(ctx, w.repo, edit)
		return err
	})
	e.noteVoidLines(list)
	return list, changed, err
}

func (e *Env) noteVoidLines(list *signer.List) {
	for _, problem := range list.Problems() {
		e.note("warning: %v", problem)
	}
}
