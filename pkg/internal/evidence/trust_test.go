package evidence

import (
	"slices"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
)

func TestAPullRequestDoesNotSetItsOwnBar(t *testing.T) {
	const (
		lax     = "[trust]\nself_approval = true\nexempt = ['**']\n"
		failure = "[[failure]]\nsuite = 'unit'\nreason = 'x'\nexpires = 2031-01-01\ncase = "
	)
	h := newHistory(t, root(tree{config.PolicyPath: "[trust]\nrequire_signed = true\nprotect = ['Makefile']\n", config.KnownFailuresPath: failure + "'old'\n"}),
		commit{"work", "base", tree{"Makefile": "x", "src/b": "x"}},
		commit{"relaxed", "base", tree{config.PolicyPath: lax}},
		commit{"broken", "base", tree{config.PolicyPath: "["}},
		commit{"mended", "broken", tree{config.PolicyPath: lax}},
		commit{"withdrawn", "base", tree{config.KnownFailuresPath: "", "Makefile": "x"}},
		commit{"excused", "base", tree{config.KnownFailuresPath: failure + "'old'\n" + failure + "'new'\n"}},
		commit{"before", "", tree{"src/a": "x"}},
		commit{"adopting", "before", tree{config.PolicyPath: lax}},
	)
	for _, c := range []struct {
		head, tip        string
		signed, lax      bool
		protected, known []string
		invalid          int
	}{
		{head: "work", tip: "base", signed: true, protected: []string{"Makefile"}, known: []string{"old"}},
		{head: "work", tip: "withdrawn", signed: true},
		{head: "work", tip: "broken", known: []string{"old"}, invalid: 1},
		{head: "relaxed", tip: "base", signed: true, protected: []string{config.PolicyPath}, known: []string{"old"}},
		{head: "broken", tip: "base", signed: true, protected: []string{config.PolicyPath}, known: []string{"old"}, invalid: 1},
		{head: "mended", tip: "broken", protected: []string{config.PolicyPath}, known: []string{"old"}},
		{head: "excused", tip: "base", signed: true, protected: []string{config.KnownFailuresPath}, known: []string{"old", "new"}},
		{head: "excused", tip: "withdrawn", signed: true, protected: []string{config.KnownFailuresPath}, known: []string{"new"}},
		{head: "adopting", tip: "before", lax: true},
	} {
		e := h.load(h.request(c.head, c.tip))
		if e.Trust.RequireSigned != c.signed || e.Trust.SelfApproval != c.lax || e.Trust.Exempt.Match("src/a") != c.lax || len(e.Invalid) != c.invalid {
			t.Errorf("%s against %s: the trust is %+v, and the faults are %v", c.head, c.tip, e.Trust, e.Invalid)
		}
		if (e.MayRecord("ana", nil) != nil) != c.signed {
			t.Errorf("%s against %s: an unsigned record gives %v", c.head, c.tip, e.MayRecord("ana", nil))
		}
		if got := Paths(e.Head.Deltas, e.NeedsApproval); !slices.Equal(got, c.protected) {
			t.Errorf("%s against %s: %q need an approval, want %q", c.head, c.tip, got, c.protected)
		}
		var known []string
		for _, k := range e.Known {
			known = append(known, k.Case)
		}
		if !slices.Equal(known, c.known) {
			t.Errorf("%s against %s: %q are excused, want %q", c.head, c.tip, known, c.known)
		}
	}
}
