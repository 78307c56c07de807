package verify

import (
	"strings"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

func TestWhatAVerdictSays(t *testing.T) {
	const (
		proved, unproved, found, nowhere = "proved", "unproved", "found", ""
		basePasses, untestedMerge, faked = "the base's tests pass", "base's newer commits", "were not faked"
	)
	byChain := editsPolicy(evidence.Approval{Review: policyAdded("# lax")})
	byStatement := both(byChain, func(w *world) { w.Approvals[0].Entry.Schema = "tenon-statement/v1" })
	behind := func(w *world) { w.Tip = "later" }
	from := func(origin evidence.Origin) func(*world) { return func(w *world) { w.run.Origin = origin } }
	unwatched := func(w *world) { w.run.Unwatched = true }
	unaffected := func(w *world) { *w.standing = evidence.Standing{} }
	probes := func(edits ...func(*ledger.Probes)) func(*world) { return probed(config.ProbeNotice, quiet(edits...)) }
	noMutants := func(p *ledger.Probes) { p.Mutants = nil }
	mixed := func(p *ledger.Probes) { p.BaseTests.Mixed = []ledger.Text{"src/lib.rs"} }
	for _, c := range []struct {
		name            string
		spoil           func(*world)
		sentence, place string
	}{
		{"an approval in a chain", byChain, "signed by a key that the base lists", proved},
		{"an approval of the diff", byStatement, "signed by a key that the base lists", proved},
		{"the same, which can be withdrawn", byStatement, "no approval was withdrawn", unproved},
		{"a run just made", from(evidence.Made), "run by this verifier: unit", proved},
		{"the same, which nobody faked", from(evidence.Made), faked, nowhere},
		{"a report that was only read", unwatched, faked, unproved},
		{"the sides of a merge", func(w *world) { w.standing.Footing = evidence.OnSides }, faked, unproved},
		{"a job behind the base", both(behind, from(evidence.Given)), untestedMerge, unproved},
		{"a run just made behind it", both(behind, from(evidence.Made)), untestedMerge, unproved},
		{"a report behind it", both(behind, unwatched), untestedMerge, unproved},
		{"quiet probes", probes(), basePasses, proved},
		{"a broken case", probes(breaks([]string{"first"}, nil)), basePasses, nowhere},
		{"tests among the code", probes(mixed), basePasses, nowhere},
		{"the same, and a missing probe", probes(mixed, noMutants), basePasses, nowhere},
		{"a missing probe", probes(noMutants), "has not been probed", found},
		{"a hurried probe", probed(config.ProbeBlock, quiet(func(p *ledger.Probes) { p.BudgetMS = 1 })), "less than the policy's budget", found},
		{"untested lines close together", probes(mutates(ledger.MutatedFile{NeverRun: "1,9,18"})), "lines 1 to 9", found},
		{"nothing at all", both(unaffected, (*world).dropChange), "holds no Change", found},
		{"a Change that touches no suite", unaffected, "holds no Change", nowhere},
		{"a protected edit with no Change", both((*world).dropChange, func(w *world) { w.head[config.PolicyPath] = "# lax" }), "--publish", found},
	} {
		w := newWorld(t)
		c.spoil(w)
		v := Judge(w.done())
		texts := map[string][]string{proved: v.Trust.Verified, unproved: v.Trust.Unverifiable}
		for _, f := range v.All() {
			texts[found] = append(texts[found], f.Message, f.Fix)
		}
		for _, place := range []string{proved, unproved, found} {
			if strings.Contains(strings.Join(texts[place], "\n"), c.sentence) != (place == c.place) {
				t.Errorf("%s: %q belongs in %q, and %s has %q", c.name, c.sentence, c.place, place, texts[place])
			}
		}
	}
}
