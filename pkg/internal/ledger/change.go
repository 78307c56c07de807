package ledger

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Change is one unit of work: its chains, and the state derived from them.
type Change struct {
	ID     string
	Start  *Start   // nil if its start entry cannot be read
	Chains []*Chain // the owner's first
	Visits []Visit  // the steps that it went through; the last is the current one
	faults []Fault
}

// Visit is one stay in a step.
type Visit struct {
	Step    string
	Entered *Entry // the start or the transition that led here
}

// Load reads a Change. Damage is kept in its Faults; the error is for what
// prevents reading at all. An absent Change has no chains.
func Load(source Source, id string) (*Change, error) {
	c := &Change{ID: id}
	items, err := source(Dir(id))
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		path := Dir(id) + "/" + it.name
		user, isUser := userOf(it.name)
		switch {
		case path == config.PlanPath(id) && it.read != nil:
		case it.isDir && isUser:
			chain, err := loadChain(source, id, user)
			if err != nil {
				return nil, err
			}
			if len(chain.Entries)+len(chain.Faults) > 0 {
				c.Chains = append(c.Chains, chain)
			}
		default:
			c.fault(finding.RecordChainBroken, path, msg.T("this file does not belong in the ledger"))
		}
	}
	c.derive()
	return c, nil
}

func (c *Change) fault(code finding.Code, path, message string) {
	c.faults = append(c.faults, Fault{code, path, message})
}

// Faults returns all that is wrong with the Change's files.
func (c *Change) Faults() []Fault {
	var all []Fault
	for _, chain := range c.Chains {
		all = append(all, chain.Faults...)
	}
	return append(all, c.faults...)
}

// Findings returns the Change's faults as a report shows them.
func (c *Change) Findings() []finding.Finding {
	var all []finding.Finding
	for _, f := range c.Faults() {
		all = append(all, finding.Finding{Code: f.Code, Severity: finding.Error, Path: f.Path, Message: f.Message, Fix: "git tenon repair"})
	}
	return all
}

// Err returns an error for the Change's first fault, or nil if it is whole.
func (c *Change) Err() error {
	faults := c.Faults()
	if len(faults) == 0 {
		return nil
	}
	return msg.Hint(msg.Errorf("%s: %s", faults[0].Path, faults[0].Message), "run `git tenon repair`")
}

// Chain returns a user's chain, or nil.
func (c *Change) Chain(user string) *Chain {
	for _, chain := range c.Chains {
		if chain.User == user {
			return chain
		}
	}
	return nil
}

// Entries returns the entries of all chains, oldest first.
func (c *Change) Entries() []*Entry {
	var all []*Entry
	for _, chain := range c.Chains {
		all = append(all, chain.Entries...)
	}
	slices.SortStableFunc(all, func(a, b *Entry) int { return a.At.Compare(b.At) })
	return all
}

// Current returns the visit that the Change is in; it is empty without a start.
func (c *Change) Current() Visit {
	if len(c.Visits) == 0 {
		return Visit{}
	}
	return c.Visits[len(c.Visits)-1]
}

// Open reports whether the Change is neither finished nor abandoned.
func (c *Change) Open() bool {
	return c.Start != nil && !c.Start.Workflow.IsTerminal(c.Current().Step)
}

// Abandoned reports whether the newest transition is a declared abandon edge.
func (c *Change) Abandoned() bool {
	if c.Start == nil {
		return false
	}
	last, ok := c.Current().Entered.Body.(*Transition)
	return ok && c.Start.Workflow.IsAbandon(last.From, last.Event)
}

// Tested reports whether any of the Change's runs saw a file that its base lacked or had otherwise.
func (c *Change) Tested(path string) bool {
	return slices.ContainsFunc(c.Entries(), func(e *Entry) bool {
		run, ok := e.Body.(*Run)
		return ok && slices.ContainsFunc(run.Tested.Files, func(file TestedFile) bool { return string(file.Path) == path && file.Blob != "" })
	})
}

// Seals returns the digest of the newest plan entry in each of the Change's chains.
func (c *Change) Seals() []string {
	var digests []string
	for _, chain := range c.Chains {
		if e := chain.Newest(KindPlan); e != nil {
			digests = append(digests, e.Body.(*Plan).Digest)
		}
	}
	return digests
}

// CompareAge orders Changes from the oldest start to the newest.
func CompareAge(a, b *Change) int {
	if a.Start == nil || b.Start == nil {
		return cmp.Or(len(a.Visits)-len(b.Visits), cmp.Compare(a.ID, b.ID))
	}
	return cmp.Or(a.Visits[0].Entered.At.Compare(b.Visits[0].Entered.At), cmp.Compare(a.ID, b.ID))
}

// derive finds the start, checks what each entry says, and replays the owner's transitions.
func (c *Change) derive() {
	for _, chain := range c.Chains {
		for _, e := range chain.Entries {
			if problem := c.admit(e); problem != "" {
				c.fault(finding.RecordInconsistent, e.Path(), problem)
			}
		}
	}
	if c.Start == nil {
		if len(c.Faults()) == 0 {
			c.fault(finding.ChangeUnreadable, Dir(c.ID), msg.T("this Change has no start record"))
		}
		return
	}
	owner := c.Chain(string(c.Start.Owner))
	c.Chains = slices.Insert(slices.DeleteFunc(c.Chains, func(other *Chain) bool { return other == owner }), 0, owner)
	for _, chain := range c.Chains {
		joined := chain.Newest(KindRepair)
		for _, e := range chain.Entries {
			move, ok := e.Body.(*Transition)
			if !ok {
				continue
			}
			from, _ := c.Start.Workflow.Step(move.From)
			switch to, declared := from.On[move.Event]; {
			case chain != owner:
				c.fault(finding.RecordInconsistent, e.Path(), msg.T("only the owner of a Change can move it to another step"))
			case !declared || to != move.To:
				c.fault(finding.RecordInconsistent, e.Path(),
					msg.Sprintf("the workflow has no event %q from step %q to %q", move.Event, move.From, move.To))
			case move.From == c.Current().Step:
				c.Visits = append(c.Visits, Visit{move.To, e})
			case len(owner.Faults) > 0 || (joined != nil && e.Seq < joined.Seq):
				// Both sides of a fork left the same step, and the first counts.
			default:
				c.fault(finding.RecordInconsistent, e.Path(),
					msg.Sprintf("this transition leaves step %q, but the Change was in %q", move.From, c.Current().Step))
			}
		}
	}
}

// admit checks an entry against itself, and returns what is wrong with it.
func (c *Change) admit(e *Entry) string {
	switch body := e.Body.(type) {
	case *Start:
		if _, ok := git.ParseID(string(body.Base)); !ok || c.Start != nil || e.Seq != 1 || body.Owner != e.User {
			return msg.T("a Change has one start, which opens its owner's chain and names a base commit")
		}
		if err := body.Workflow.Validate(); err != nil {
			return msg.Sprintf("the frozen workflow is invalid: %v", err)
		}
		c.Start, c.Visits = body, []Visit{{body.Workflow.First(), e}}
	case *Review:
		if _, ok := git.ParseID(string(body.Base)); !ok || (body.Action != ReviewRequest && body.Action != ReviewApproval) {
			return msg.T("a review is a request or an approval, and names a base commit")
		}
	case *Run:
		return admitRun(body)
	}
	return ""
}

func admitRun(run *Run) string {
	_, hasBase := git.ParseID(string(run.Tested.Base))
	if _, hasTree := git.ParseID(string(run.Tested.Candidate)); !hasBase || !hasTree {
		return msg.T("this run does not name the tree that it tested")
	}
	seen := make(map[string]bool, len(run.Suites))
	for _, s := range run.Suites {
		allListed := len(s.Failed) == s.Totals.Failed && len(s.Flaky) == s.Totals.Flaky
		someListed := s.Truncated && len(s.Failed) <= s.Totals.Failed && len(s.Flaky) <= s.Totals.Flaky
		counted := s.Totals.Passed >= 0 && s.Totals.Skipped >= 0 && (s.Cases != "" || len(s.Problems) > 0)
		covered := s.Coverage == nil || (0 <= s.Coverage.Covered && s.Coverage.Covered <= s.Coverage.Total)
		if (!allListed && !someListed) || !counted || !covered || seen[s.Name] {
			return msg.Sprintf("the figures of suite %s contradict each other", s.Name)
		}
		seen[s.Name] = true
	}
	return ""
}

// IDs returns the names of the Changes that a ledger holds.
func IDs(source Source) ([]string, error) {
	items, err := source(config.ChangesDir)
	var ids []string
	for _, it := range items {
		if it.isDir && IsID(it.name) {
			ids = append(ids, it.name)
		}
	}
	return ids, err
}

// LoadAll reads every Change of a ledger, oldest first.
func LoadAll(source Source) ([]*Change, error) {
	ids, err := IDs(source)
	if err != nil {
		return nil, err
	}
	changes := make([]*Change, len(ids))
	for i, id := range ids {
		changes[i], err = Load(source, id)
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(changes, CompareAge)
	return changes, nil
}

// HeldAlike returns the Changes that a tree holds exactly as another does, so
// that removing them from the first loses nothing.
func HeldAlike(repo *git.Repo, tree, other git.ID) ([]string, error) {
	ids, err := IDs(InTree(repo, tree))
	if err != nil {
		return nil, err
	}
	var alike []string
	for _, id := range ids {
		here, err := repo.Lookup(tree, Dir(id))
		if err != nil {
			return nil, err
		}
		there, err := repo.Lookup(other, Dir(id))
		if err != nil {
			return nil, err
		}
		if here == there {
			alike = append(alike, id)
		}
	}
	return alike, nil
}
