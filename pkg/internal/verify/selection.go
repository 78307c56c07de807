package verify

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const maxChanges = 1000

// subject is a Change being judged. With no Change to hold the suites'
// findings, one whose change is nil stands in.
type subject struct {
	finding.Change
	change *ledger.Change
	levels []config.Level // none if it is abandoned
}

func (s *subject) report(f finding.Finding) {
	f.Change = s.Change.Change
	// Two levels may fault the same thing.
	if !slices.ContainsFunc(s.Findings[max(0, len(s.Findings)-64):], func(other finding.Finding) bool {
		return other.Code == f.Code && other.Path == f.Path && other.Subject == f.Subject && other.Message == f.Message
	}) {
		add(&s.Findings, f)
	}
}

// damaged reports whether the ledger is at fault, so that missing evidence is no news.
func (s *subject) damaged() bool { return s.change != nil && len(s.change.Faults()) > 0 }

// live returns the subjects whose tests are judged.
func (j *judge) live() []*subject {
	return slices.DeleteFunc(slices.Clone(j.subjects), func(s *subject) bool { return s.Abandoned })
}

// reportOn adds a finding to a Change, whether or not it was selected.
func (j *judge) reportOn(change string, f finding.Finding) {
	for _, s := range j.subjects {
		if s.Change.Change == change {
			s.report(f)
			return
		}
	}
	f.Change = change
	j.report(f)
}

// selectChanges loads the Changes that the diff brings, and checks their chains.
func (j *judge) selectChanges() {
	names := j.touchedNames()
	for _, name := range names {
		here := j.lookup(j.Tree, ledger.Dir(name))
		switch {
		case !here.Exists(): // pruned
		case !here.IsTree() || !ledger.IsID(name):
			j.report(finding.Finding{
				Code: finding.ChangeUnreadable, Path: ledger.Dir(name),
				Message: msg.T("this is not a Change, and nothing else belongs here"), Fix: "git tenon repair",
			})
		case !j.checkLanded(name, here):
			if len(j.Changes) == maxChanges {
				j.failed(msg.Errorf("the diff holds more than the limit of %d Changes", maxChanges))
				return
			}
			j.Changes = append(j.Changes, j.load(j.Tree, name))
		}
	}
	slices.SortFunc(j.Changes, ledger.CompareAge)
	for _, change := range j.Changes {
		if j.Only == "" || j.Only == change.ID {
			j.subjects = append(j.subjects, newSubject(change))
		}
		for _, f := range change.Findings() {
			j.reportOn(change.ID, f)
		}
	}
	if len(j.live()) == 0 {
		j.subjects = append(j.subjects, &subject{})
	}
}

// touchedNames returns the names below the Changes' directory that differ from the base.
func (j *judge) touchedNames() []string {
	if len(j.head.bases) == 0 && j.Only != "" {
		return []string{j.Only}
	}
	deltas := j.head.deltas
	if len(j.head.bases) == 0 {
		deltas = j.diff(j.tipTree, j.Tree)
	}
	var names []string
	for _, d := range deltas {
		if name, ok := ledger.ChangeOf(d.Path); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (j *judge) load(tree git.ID, id string) *ledger.Change {
	change, err := ledger.Load(ledger.InTree(j.Repo, tree), id)
	if j.failed(err) {
		return &ledger.Change{ID: id}
	}
	return change
}

// checkLanded reports whether the base holds a Change, and faults an edit of it.
// Head may lag behind the tip, as a branch stacked on a squashed one does, and
// may reformat the files, but may neither add an entry nor drop one.
func (j *judge) checkLanded(id string, here git.File) bool {
	var landed, inherited []*ledger.Entry
	held := false
	for i, tree := range append(baseTrees(j.head), j.tipTree) {
		dir := j.lookup(tree, ledger.Dir(id))
		if dir == here {
			return true
		}
		if dir.IsTree() {
			held = true
			entries := j.load(tree, id).Entries()
			if landed = append(landed, entries...); i < len(j.head.bases) {
				inherited = append(inherited, entries...)
			}
		}
	}
	if !held {
		return false
	}
	now := j.load(j.Tree, id)
	if len(now.Faults()) > 0 || !within(now.Entries(), landed) || !within(inherited, now.Entries()) || !j.planIsSealed(now) {
		j.report(finding.Finding{
			Code: finding.RecordChainBroken, Path: ledger.Dir(id), Subject: id,
			Message: msg.Sprintf("Change %s has landed, and may be pruned but not edited", id),
			Fix:     "git tenon repair && git tenon run",
		})
	}
	return true
}

// within reports whether all holds each of some entries, with the same signature.
func within(some, all []*ledger.Entry) bool {
	held := make(map[string]bool, len(all))
	for _, e := range all {
		held[e.Digest+e.Signature] = true
	}
	return !slices.ContainsFunc(some, func(e *ledger.Entry) bool { return !held[e.Digest+e.Signature] })
}

func newSubject(change *ledger.Change) *subject {
	s := &subject{change: change, Change: finding.Change{
		Change: change.ID, Step: change.Current().Step, Abandoned: change.Abandoned(), Anchor: anchorNone,
		Policy: []string{}, Chains: []finding.Chain{}, Suites: []finding.Suite{}, Findings: []finding.Finding{},
	}}
	if change.Start != nil {
		s.EvaluatedUser = string(change.Start.Owner)
	}
	for _, chain := range change.Chains {
		state := "intact"
		if join := chain.Newest(ledger.KindRepair); len(chain.Faults) > 0 {
			state = "broken"
		} else if join != nil {
			state = "repaired"
			s.report(finding.Finding{
				Code: finding.ChainRepaired, Path: join.Path(), Subject: chain.User,
				Message: msg.Sprintf("the chain of %s forked and was joined again", chain.User), Fix: "git tenon log " + change.ID,
			})
		}
		s.Chains = append(s.Chains, finding.Chain{User: chain.User, State: state, Head: chain.Head, Records: len(chain.Entries)})
	}
	if s.Abandoned {
		s.report(finding.Finding{
			Code: finding.ChangeAbandoned, Path: change.Current().Entered.Path(),
			Message: msg.T("this Change was abandoned, so its runs count for nothing"),
			Fix:     msg.T("to carry on, `git tenon run` starts a new Change"),
		})
	}
	return s
}

func (s *subject) noteFinished() {
	if s.change.Start != nil && !s.change.Open() && !s.Abandoned && hasError(s.Findings) {
		s.report(finding.Finding{
			Code: finding.FinishedJudgedAtHead, Path: s.change.Current().Entered.Path(),
			Message: msg.T("this Change is finished, but is judged against the files as they are now"), Fix: "git tenon run",
		})
	}
}

func (j *judge) noteNothingToVerify() {
	v := j.Verdict
	if len(v.Changes) == 0 && !hasError(v.Findings) &&
		!slices.ContainsFunc(v.Suites, func(s finding.Suite) bool { return s.State != finding.SuiteUnaffected }) {
		j.report(finding.Finding{
			Code: finding.NothingToVerify, Path: config.CatalogPath,
			Message: msg.T("the diff holds no Change and touches no suite's inputs"),
			Fix:     msg.T("if you expected evidence here, check the base given to `--since`"),
		})
	}
}
