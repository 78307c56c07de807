package evidence

import (
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const maxChanges = 1000

// Plan is a Change's plan at head.
type Plan struct {
	*config.Plan       // nil unless it is the one that the ledger seals
	Gone         bool  // the ledger seals a plan, but there is no file
	Err          error // why the file cannot be read
}

// loadChanges loads the Changes that the diff brings.
func (l *loader) loadChanges() {
	l.Plans = map[string]Plan{}
	for _, name := range l.touchedNames() {
		switch here := l.Lookup(l.Tree, ledger.Dir(name)); {
		case !here.Exists(): // pruned
		case !here.IsTree() || !ledger.IsID(name):
			l.Strays = append(l.Strays, name)
		case l.isHeldByBase(name):
			if l.rewrites(name, here) {
				l.Rewritten = append(l.Rewritten, name)
			}
		case len(l.Changes) == maxChanges:
			l.failed(msg.Errorf("the diff holds more than the limit of %d Changes", maxChanges))
			return
		default:
			change := l.change(l.Tree, name)
			l.Changes = append(l.Changes, change)
			l.Plans[name] = l.plan(change)
		}
	}
	slices.SortFunc(l.Changes, ledger.CompareAge)
	l.Signatures = verifySignatures(l.chainEntries())
}

// chainEntries returns the entries of every Change that the diff brings.
func (e *Evidence) chainEntries() []*ledger.Entry {
	var entries []*ledger.Entry
	for _, change := range e.Changes {
		entries = append(entries, change.Entries()...)
	}
	return entries
}

// touchedNames returns the names below the Changes' directory that differ from the base.
func (l *loader) touchedNames() []string {
	if len(l.Head.Bases) == 0 && l.Only != "" {
		return []string{l.Only}
	}
	deltas := l.Head.Deltas
	if len(l.Head.Bases) == 0 {
		deltas = l.Diff(l.TipTree, l.Tree)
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

func (l *loader) change(tree git.ID, id string) *ledger.Change {
	change, err := ledger.Load(ledger.InTree(l.repo, tree), id)
	if l.failed(err) {
		return &ledger.Change{ID: id}
	}
	return change
}

// baseTrees returns the trees of the merge-bases, and last the tip's.
func (l *loader) baseTrees() []git.ID {
	var trees []git.ID
	for _, base := range l.Head.Bases {
		trees = append(trees, base.Tree)
	}
	return append(trees, l.TipTree)
}

func (l *loader) isHeldByBase(id string) bool {
	return slices.ContainsFunc(l.baseTrees(), func(tree git.ID) bool { return l.Lookup(tree, ledger.Dir(id)).IsTree() })
}

// rewrites reports whether head edits a Change that has landed. Head may lag
// behind the tip, as a branch stacked on a squashed one does, and may reformat
// the files, but may neither add an entry nor drop one.
func (l *loader) rewrites(id string, here git.File) bool {
	var landed, inherited []*ledger.Entry
	for i, tree := range l.baseTrees() {
		dir := l.Lookup(tree, ledger.Dir(id))
		if dir == here {
			return false
		}
		if !dir.IsTree() {
			continue
		}
		entries := l.change(tree, id).Entries()
		landed = append(landed, entries...)
		if i < len(l.Head.Bases) {
			inherited = append(inherited, entries...)
		}
	}
	now := l.change(l.Tree, id)
	return len(now.Faults()) > 0 || !within(now.Entries(), landed) || !within(inherited, now.Entries()) || l.plan(now).Plan == nil
}

// within reports whether all holds each of some entries, with the same signature.
func within(some, all []*ledger.Entry) bool {
	held := make(map[string]bool, len(all))
	for _, e := range all {
		held[e.Digest+e.Signature] = true
	}
	return !slices.ContainsFunc(some, func(e *ledger.Entry) bool { return !held[e.Digest+e.Signature] })
}

func (l *loader) plan(change *ledger.Change) Plan {
	path, seals := config.PlanPath(change.ID), change.Seals()
	if !l.Lookup(l.Tree, path).Exists() {
		if len(seals) > 0 {
			return Plan{Gone: true}
		}
		return Plan{Plan: &config.Plan{}}
	}
	plan, err := Parse(l.Files, l.Tree, path, func(data []byte) (*config.Plan, error) { return config.ParsePlan(path, data) })
	if err != nil || !slices.Contains(seals, plan.Digest()) {
		return Plan{Err: err}
	}
	return Plan{Plan: plan}
}
