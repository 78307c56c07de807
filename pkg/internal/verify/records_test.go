package verify

import (
	"errors"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

func TestSignaturesThatDoNotCount(t *testing.T) {
	signed := func(sig evidence.Signature) func(*world) {
		return func(w *world) {
			w.Trust.RequireSigned = true
			for _, entry := range w.change.Entries() {
				w.Signatures[entry] = sig
			}
		}
	}
	unlisted, forged := signed(evidence.Signature{Signature: &signer.Signature{}}), signed(evidence.Signature{Err: errors.New("forged")})
	inNotes := func(w *world) {
		w.Unaccepted, *w.standing = []*ledger.Statement{{Entry: w.run.Entry}}, evidence.Standing{Footing: evidence.NotRun}
	}
	testCheck(t, checkIdentity, []row{{"an unlisted key", unlisted, []string{"error signer-unknown ana"}}})
	testCheck(t, checkNotes, []row{
		{"an unlisted key in the notes", both(unlisted, inNotes), []string{"warning signer-unknown ana"}},
		{"a forgery in the notes", both(forged, inNotes), []string{"warning signature-invalid ana"}},
	})
}

func TestARecordHidesNoFailure(t *testing.T) {
	known := func(w *world) {
		w.Known = []config.KnownFailure{{Suite: "unit", Case: "first", Expires: w.Now}}
		w.fail("first")
	}
	testCheck(t, checkRuns, []row{
		{"a known failure", known, nil},
		{"in a list that was cut", both(known, func(w *world) { w.run.Truncated = true }), []string{"error test-failed unit"}},
	})
	testCheck(t, checkRepeats, []row{{"another case fails when repeated", both(known, func(w *world) {
		record, facts := *w.run, *w.run.SuiteRun
		w.standing.Record, w.run.SuiteRun, w.run.Origin = &record, &facts, evidence.Given
		w.fail("second")
	}), []string{"error replay-mismatch unit"}}})
}

func TestTheGravestStateOfAnAnchor(t *testing.T) {
	for want, spoil := range map[string]func(*ledger.Chain){
		finding.AnchorsMatch:        func(*ledger.Chain) {},
		finding.AnchorsBehind:       func(chain *ledger.Chain) { chain.Head = "sha256:later" },
		finding.AnchorsMismatch:     func(chain *ledger.Chain) { chain.Entries = chain.Entries[:1] },
		finding.AnchorsUnverifiable: func(chain *ledger.Chain) { chain.Faults = []ledger.Fault{{}} },
	} {
		w := newWorld(t)
		chain := w.change.Chains[0]
		w.Anchors[w.change.ID] = evidence.Anchoring{Anchors: []evidence.Anchor{{Anchor: anchor.Anchor{User: "ana", Head: chain.Head}}}}
		spoil(chain)
		e := w.done()
		if got := anchorState(e, w.change); got != want || allAnchored(e) != (want == finding.AnchorsMatch) || (checkAnchors(e) == nil) != (want == finding.AnchorsMatch) {
			t.Errorf("got %s and %+v, want %s", got, checkAnchors(e), want)
		}
	}
}

func TestWhatChangesShareIsSaidOnceAndStillFails(t *testing.T) {
	w := newWorld(t)
	second, subject := *w.change, *w.Subjects[0]
	second.ID, subject.Change = "more-01234567", &second
	w.Subjects, w.Plans[second.ID] = append(w.Subjects, &subject), w.Plans[w.change.ID]
	w.fail("first")
	if v := Judge(w.done()); v.Summary.Pass || v.Summary.Errors != 1 || len(v.Findings) != 1 {
		t.Errorf("%+v", v)
	}
}
