package evidence

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// keyOf returns the one key that a name stands for.
func keyOf(name string) ssh.Signer {
	seed := sha256.Sum256([]byte(name))
	return must(ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(seed[:])))
}

func listing(user, key, namespaces string) string {
	return fmt.Sprintf("%s namespaces=%q %s", user, namespaces, ssh.MarshalAuthorizedKey(keyOf(key).PublicKey()))
}

func signedBy(key string, entry *ledger.Entry) *ledger.Entry {
	if key != "" {
		signature := must(sshsig.Sign(bytes.NewReader([]byte(entry.Digest)), keyOf(key), sshsig.HashSHA512, entry.Namespace()))
		entry.Signature = string(sshsig.Armor(signature))
	}
	return entry
}

// review returns a user's word on the diff of a commit. Its digest is the action and the user.
func (h history) review(action, user, key, name string, beats ...string) *ledger.Statement {
	body := &ledger.Review{Action: action, Base: h.commit("base").ID, Files: ledger.EditsOf(h.deltas(name)), Beats: beats}
	return &ledger.Statement{Entry: signedBy(key, &ledger.Entry{User: ledger.Text(user), Digest: action + " of " + user, Body: body})}
}

func TestWhichApprovalsOfADiffCount(t *testing.T) {
	const approver = signer.NamespaceApprove
	keys := listing("bob", "bob", approver) + listing("cy", "cy", approver) + listing("dee", "dee", signer.NamespaceRun)
	h := newHistory(t, root(tree{config.SignersPath: keys}),
		commit{"work", "base", line("1")},
		commit{"work-more", "work", tree{"src/b": "more"}},
		commit{"work-again", "work", line("1", "2")},
		commit{"work-listed", "work", tree{config.SignersPath: keys + listing("eve", "eve", approver)}},
		commit{"moved", "base", line("9")},
		commit{"rebased", "moved", line("1", "9")},
		commit{"other", "base", tree{"src/b": "other"}},
		commit{"merge", "moved work", line("1", "9")},
		commit{"queue", "merge other", tree{"src/b": "other"}},
		commit{"same-file", "base", line("5")},
		commit{"crowded", "merge same-file", line("1", "5", "9")},
		commit{"open", "base", tree{config.SignersPath: ""}},
		commit{"touchy", "base", tree{config.PolicyPath: "[trust]\nrequire_touch = true\n"}},
	)
	type reviews = []*ledger.Statement
	approves := func(user, key, name string) *ledger.Statement {
		return h.review(ledger.ReviewApproval, user, key, name)
	}
	rejects := func(key string, beats ...string) *ledger.Statement {
		return h.review(ledger.ReviewRejection, "cy", key, "work", beats...)
	}
	bobs := approves("bob", "bob", "work")
	for _, c := range []struct {
		name, head, tip, path, vouched string
		reviews                        reviews
		refusal                        string
	}{
		{name: "by a listed key", head: "work", reviews: reviews{bobs}},
		{name: "unsigned", head: "work", reviews: reviews{approves("bob", "", "work")}, refusal: "is not signed"},
		{name: "unsigned, where no key is listed", head: "work", tip: "open", reviews: reviews{approves("bob", "", "work")}},
		{name: "in another's name", head: "work", reviews: reviews{approves("bob", "cy", "work")}, refusal: "does not let bob approve"},
		{name: "by a key for runs", head: "work", reviews: reviews{approves("dee", "dee", "work")}, refusal: "does not let dee approve"},
		{name: "by a key that the diff adds", head: "work-listed", reviews: reviews{approves("eve", "eve", "work-listed")}, refusal: "does not let eve"},
		{name: "with no touch", head: "work", tip: "touchy", reviews: reviews{bobs}, refusal: "touching a security key"},

		{name: "a file added since", head: "work-more", reviews: reviews{bobs}, refusal: "this one also changes src/b"},
		{name: "a file dropped since", head: "work", reviews: reviews{approves("bob", "bob", "work-more")}, refusal: "that one also changes src/b"},
		{name: "a file edited since", head: "work-again", reviews: reviews{bobs}, refusal: "src/a differs"},
		{name: "rebased", head: "rebased", tip: "moved", reviews: reviews{bobs}},
		{name: "its own file in a queue", head: "queue", tip: "moved", reviews: reviews{bobs}},
		{name: "its neighbour's file in a queue", head: "queue", tip: "moved", path: "src/b", reviews: reviews{bobs}, refusal: "<nil>"},
		{name: "a file that its neighbour edits too", head: "crowded", tip: "moved", reviews: reviews{bobs}, refusal: "<nil>"},

		{name: "withdrawn", head: "work", reviews: reviews{bobs, rejects("cy", bobs.Digest)}, refusal: "withdrawn by cy"},
		{name: "withdrawn by a stranger", head: "work", reviews: reviews{bobs, rejects("eve", bobs.Digest)}},
		{name: "after a rejection", head: "work", reviews: reviews{rejects("cy"), bobs}},
		{name: "the forge's", head: "work", tip: "open", vouched: "bob"},
		{name: "the forge's, and rejected", head: "work", tip: "open", vouched: "bob", reviews: reviews{rejects("")}, refusal: "cy rejected this diff"},
	} {
		request := h.request(c.head, cmp.Or(c.tip, "base"))
		request.Approvals, request.ApprovedBy = c.reviews, c.vouched
		a, refusal := h.load(request).Excusing(finding.Finding{Path: cmp.Or(c.path, "src/a"), Excuse: finding.Excuse{By: finding.ByWaiver}})
		if (a != nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(refusal), c.refusal) {
			t.Errorf("%s: got %+v and %v, want %q", c.name, a, refusal, c.refusal)
		}
	}

	l := h.load(h.request("work", "base"))
	l.Filed = []*ledger.Statement{h.run("work")}
	l.Filed[0].User = "bob"
	sig := must(signer.Verify(bobs.Signature, approver, []byte(bobs.Digest)))
	if err := l.MayApprove("bob", sig, false); !strings.Contains(fmt.Sprint(err), "bob recorded a run here") {
		t.Errorf("by who filed the run in the notes: %v", err)
	}

	signedOnly, uncommitted := h.request("work", "base"), h.request("work", "open")
	uncommitted.Commit = ""
	for want, request := range map[string]Request{"wants approvals to be signed": signedOnly, "are not committed": uncommitted} {
		request.ApprovedBy = "bob"
		if _, err := Load(h.repo, request); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the forge's review: %v, want %q", err, want)
		}
	}
}

func TestWhichApprovalsInAChainCount(t *testing.T) {
	const either = signer.NamespaceApprove + "," + signer.NamespaceRun
	keys := listing("ana", "ana", either) + listing("bob", "bob", either) + listing("cy", "cy", either) + listing("cy", "agent", signer.NamespaceRun)
	held := func(user, key string, review ledger.Review) *ledger.Entry {
		review.Action = ledger.ReviewApproval
		return signedBy(key, &ledger.Entry{Change: "work-01234567", User: ledger.Text(user), Digest: "sha256:" + strings.Repeat("0", 64), Body: &review})
	}
	used := held("bob", "bob", ledger.Review{}).Path()
	h := newHistory(t, root(tree{config.SignersPath: keys}),
		commit{"work", "base", tree{"tests/new": "x", ledger.Dir("work-01234567") + "/x": "x"}},
		commit{"untested", "work", tree{"tests/new": ""}},
		commit{"landed", "base", tree{used: "x"}},
		commit{"pruned", "landed", tree{used: ""}},
	)
	waiver := finding.Finding{Path: config.CasesPath("unit"), Subject: "case-removed: first", Excuse: finding.Excuse{By: finding.ByWaiver}}
	review := ledger.Review{Base: h.commit("base").ID, Waivers: []ledger.Waiver{WaiverOf(waiver)}, Tests: ledger.EditsOf(h.deltas("work"))}
	for _, c := range []struct{ name, head, tip, owner, runKey, user, refusal string }{
		{"by a reviewer", "work", "base", "ana", "ana", "bob", ""},
		{"by the owner", "work", "base", "ana", "", "ana", "ana owns a Change here"},
		{"by the key of the run", "work", "base", "ana", "bob", "bob", "also signed a run here"},
		{"by an owner whose agent has its own key", "work", "base", "cy", "agent", "cy", ""},
		{"by a stranger", "work", "base", "ana", "", "eve", "does not let eve approve"},
		{"without the new test", "untested", "base", "ana", "", "bob", "another version of tests/new"},
		{"a second time", "work", "pruned", "ana", "", "bob", "already used by an earlier merge"},
	} {
		l := h.load(h.request(c.head, c.tip))
		entries := []*ledger.Entry{signedBy(c.runKey, &ledger.Entry{Kind: ledger.KindRun, Body: &ledger.Run{}}), held(c.user, c.user, review)}
		l.Changes = []*ledger.Change{{ID: "work-01234567", Start: &ledger.Start{Owner: ledger.Text(c.owner)}, Chains: []*ledger.Chain{{Entries: entries}}}}
		l.Signatures = verifySignatures(entries)
		l.loadApprovals()
		if a, refusal := l.Excusing(waiver); (a != nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(refusal), c.refusal) {
			t.Errorf("%s: got %+v and %v, want %q", c.name, a, refusal, c.refusal)
		}
		other := waiver
		other.Subject = "case-removed: second"
		if a, _ := l.Excusing(other); a != nil {
			t.Errorf("%s: it waives a case that it does not name", c.name)
		}
	}
}
