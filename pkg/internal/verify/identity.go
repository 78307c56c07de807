package verify

import (
	"path"
	"runtime"
	"sync"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// signature is an entry's signature, checked. Both fields are nil for an unsigned entry.
type signature struct {
	*signer.Signature
	err error
}

// checkIdentity verifies every signature, and under require_signed who made it.
func (j *judge) checkIdentity() {
	var entries []*ledger.Entry
	for _, change := range j.Changes {
		entries = append(entries, change.Entries()...)
	}
	j.signed = verifySignatures(entries)
	for _, change := range j.Changes {
		for _, chain := range change.Chains {
			j.checkSigners(change, chain)
		}
	}
}

func verifySignatures(entries []*ledger.Entry) map[*ledger.Entry]signature {
	checked := make([]signature, len(entries))
	workers := min(runtime.GOMAXPROCS(0), len(entries)/4+1)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(entries); i += workers {
				if e := entries[i]; e.Signature != "" {
					checked[i].Signature, checked[i].err = signer.Verify(e.Signature, e.Namespace(), []byte(e.Digest))
				}
			}
		})
	}
	group.Wait()
	byEntry := make(map[*ledger.Entry]signature, len(entries))
	for i, e := range entries {
		byEntry[e] = checked[i]
	}
	return byEntry
}

// checkSigners reports each kind of fault once for a chain, at its first entry.
func (j *judge) checkSigners(change *ledger.Change, chain *ledger.Chain) {
	// An entry cannot be signed afterwards: that would vouch for a run that the signer never saw.
	discard := ledger.Dir(change.ID)
	if change.Start != nil && string(change.Start.Owner) != chain.User && len(chain.Entries) > 0 {
		discard = path.Dir(chain.Entries[0].Path()) // the owner's records and others' approvals can stay
	}
	redo := msg.Sprintf("with a listed key in `tenon.signingKey`: `git rm -rf %s && git tenon run`", msg.ShellWord(discard))
	reported := map[finding.Code]bool{}
	for _, e := range chain.Entries {
		f := finding.Finding{Path: e.Path(), Subject: chain.User, Fix: redo}
		switch sig := j.signed[e]; {
		case sig.err != nil:
			f.Code, f.Fix = finding.SignatureInvalid, "git tenon repair"
			f.Message = msg.Sprintf("the signature does not hold: %v", sig.err)
		case !j.trust.RequireSigned:
			continue
		case sig.Signature == nil:
			f.Code, f.Message = finding.RecordUnsigned, msg.Sprintf("the policy requires signatures, and this record of %s has none", chain.User)
		default:
			err := j.allows(sig.Signature, chain.User, e.Namespace())
			if err == nil {
				continue
			}
			f.Code, f.Message = finding.SignerUnknown, msg.Sprintf("the base's allowed_signers does not accept this signature: %v", err)
			f.Fix = msg.Sprintf("land the key first (`git tenon trust add`), or %s", redo)
		}
		if !reported[f.Code] {
			reported[f.Code] = true
			j.reportOn(change.ID, f)
		}
	}
}

// allows says why the base does not accept a signature. Until it lists an
// approver, a user's key for runs stands for their approvals too: otherwise
// nobody could approve the first approver under require_signed.
func (j *judge) allows(sig *signer.Signature, user, namespace string) error {
	if !j.approversListed() {
		namespace = signer.NamespaceRun
	}
	return j.signers.Allows(sig, user, namespace, j.Now)
}

// MayRecord says why the base would not accept an entry other than an approval,
// given its valid signature or nil.
func (r *Result) MayRecord(user string, sig *signer.Signature) error {
	switch {
	case !r.j.trust.RequireSigned:
		return nil
	case sig == nil:
		return msg.Errorf("the policy requires signed records, and git config tenon.signingKey names no key")
	}
	return r.j.allows(sig, user, signer.NamespaceRun)
}
