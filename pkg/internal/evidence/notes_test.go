package evidence

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// file puts a record of Ana's in the notes.
func (h history) file(body ledger.Body) *ledger.Statement {
	s := must(ledger.NewStatement(ledger.Author{User: "ana", Now: today()}, body, nil))
	if err := anchor.File(h.repo, s, anchor.Filing{Suites: []*config.Suite{{Name: "unit"}}}); err != nil {
		h.t.Fatal(err)
	}
	return s
}

func (h history) approval(name string) *ledger.Review {
	return &ledger.Review{Action: ledger.ReviewApproval, Base: h.commit("base").ID, Head: h.commit(name).ID, Files: ledger.EditsOf(h.deltas(name))}
}

func TestWhichStatementsOfTheNotesCount(t *testing.T) {
	const inNotes = "[ledger]\nstore = 'notes'\n"
	for _, c := range []struct {
		name, policy, head string
		want               string
	}{
		{"the base keeps runs in the tree", "[trust]\n", "work", "2 noted: 0 runs count, 0 are refused, 1 reviews"},
		{"the base keeps runs in the notes", inNotes, "work", "2 noted: 1 runs count, 0 are refused, 1 reviews"},
		{"the base asks for signatures", inNotes + "[trust]\nrequire_signed = true\n", "work", "2 noted: 0 runs count, 1 are refused, 1 reviews"},
		{"only head keeps runs in the notes", "[trust]\n", "switched", "2 noted: 0 runs count, 0 are refused, 1 reviews"},
		{"another diff", inNotes, "other", "0 noted: 0 runs count, 0 are refused, 0 reviews"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHistory(t, root(tree{config.PolicyPath: c.policy}),
				commit{"work", "base", line("1")},
				commit{"switched", "work", tree{config.PolicyPath: inNotes}},
				commit{"other", "base", tree{"src/b": "other"}},
			)
			h.file(h.run("work").Run())
			h.file(h.approval("work"))
			l := h.load(h.request(c.head, "base"))
			got := fmt.Sprintf("%d noted: %d runs count, %d are refused, %d reviews", len(l.Noted), len(l.Filed), len(l.Unaccepted), len(l.Reviews))
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAFileOfApprovalsBringsNoRunAndNoReviewTwice(t *testing.T) {
	h := newHistory(t, root(tree{config.PolicyPath: "[ledger]\nstore = 'notes'\n"}), commit{"work", "base", line("1")})
	approval := h.file(h.approval("work"))
	request := h.request("work", "base")
	request.Approvals = []*ledger.Statement{approval, h.run("work")}
	if l := h.load(request); len(l.Filed) != 0 || len(l.Reviews) != 1 {
		t.Errorf("%d runs and %d reviews count, want 0 and 1", len(l.Filed), len(l.Reviews))
	}
}

// begun returns a Change that Ana started on a branch, with a chain of some records.
func begun(branch string, hour, records int) *ledger.Change {
	chain := &ledger.Chain{User: "ana"}
	for n := range records {
		entry := &ledger.Entry{Digest: fmt.Sprintf("sha256:%064x", n+1), At: today().Add(time.Duration(hour) * time.Hour)}
		chain.Entries, chain.Head = append(chain.Entries, entry), entry.Digest
	}
	return &ledger.Change{
		ID: branch + "-01234567", Start: &ledger.Start{Branch: ledger.Text(branch)},
		Chains: []*ledger.Chain{chain}, Visits: []ledger.Visit{{Entered: chain.Entries[0]}},
	}
}

func TestWhatAnAnchorSaysOfAChain(t *testing.T) {
	for _, c := range []struct {
		name, head        string
		records           int
		isPushed          bool
		published, undone bool
	}{
		{name: "the chain holds the anchor", head: "reverted", records: 3, isPushed: true},
		{name: "a draft was cut off", head: "amended", records: 1},
		{name: "a published record was cut off", head: "amended", records: 1, isPushed: true, published: true},
		{name: "a draft was reverted", head: "reverted", records: 1, undone: true},
		{name: "a published record was reverted", head: "reverted", records: 1, isPushed: true, published: true, undone: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHistory(t, root(nil), commit{"work", "base", line("1")}, commit{"amended", "base", line("2")}, commit{"reverted", "work", line()})
			at := h.commit("work").ID
			written := anchor.Of(begun("work", 0, 2), at)
			must(anchor.Write(h.repo, at, written))
			if c.isPushed {
				h.seenOnRemote()
			}
			l := h.load(h.request(c.head, "base"))
			l.notes = must(anchor.Read(h.repo))
			got := l.anchoring(begun("work", 0, c.records))
			want := []Anchor{{Anchor: written[0], Published: c.published, Undone: c.undone}}
			if got.Err != nil || !slices.Equal(got.Anchors, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func (h history) seenOnRemote() {
	if err := anchor.Track(h.repo, "origin", must(h.repo.Ref(anchor.Ref))); err != nil {
		h.t.Fatal(err)
	}
}

func TestAChangeIsStackedOnlyUnderALaterOneFromAnotherBranch(t *testing.T) {
	change, unreadable := begun("lower", 1, 1), begun("broken", 2, 1)
	unreadable.Start = nil
	for _, c := range []struct {
		name  string
		other *ledger.Change
		want  string
	}{
		{"later, from another branch", begun("upper", 2, 1), "lower"},
		{"earlier, from another branch", begun("upper", 0, 1), ""},
		{"later, from the same branch", begun("lower", 2, 1), ""},
		{"with no start", unreadable, ""},
	} {
		l := &loader{Evidence: &Evidence{Changes: []*ledger.Change{change, c.other}}}
		if got := l.stackedOn(change); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
