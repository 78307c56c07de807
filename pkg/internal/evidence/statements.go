package evidence

import (
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// Statements is what the notes and the caller say about the diff from outside the tree.
type Statements struct {
	Noted      []*ledger.Statement // all that the notes have on it, accepted or not; oldest first
	Unaccepted []*ledger.Statement // the runs among them whose signatures the base does not accept
	Reviews    []*ledger.Statement // the reviews of diffs, from the notes and from the caller
	Dropped    []anchor.Failure    // where anchors are required: failures on this tree, in Changes that it lacks
}

// loadStatements takes runs from the notes only where the base keeps them there,
// and never from the files that bring approvals.
func (l *loader) loadStatements() {
	var err error
	l.notes, err = anchor.Read(l.repo)
	if l.failed(err) {
		return
	}
	l.Noted = l.findStatements()
	all := ledger.Distinct(slices.Concat(l.Noted, l.Request.Approvals))
	l.Reviews = slices.DeleteFunc(all, func(s *ledger.Statement) bool { return s.Run() != nil })
	ledger.SortStatements(l.Reviews)
	runs := slices.DeleteFunc(slices.Clone(l.Noted), func(s *ledger.Statement) bool { return s.Run() == nil })
	maps.Copy(l.Signatures, verifySignatures(entriesOf(slices.Concat(l.Reviews, runs))))

	for _, s := range runs {
		switch sig := l.Signatures[s.Entry]; {
		case l.Store != config.StoreNotes:
		case sig.Err != nil || l.MayRecord(string(s.User), sig.Signature) != nil:
			l.Unaccepted = append(l.Unaccepted, s)
		default:
			l.Filed = append(l.Filed, s)
		}
	}
	if l.Options.RequireAnchor || l.Trust.RequireAnchor {
		l.loadDropped()
	}
}

func entriesOf(statements []*ledger.Statement) []*ledger.Entry {
	entries := make([]*ledger.Entry, len(statements))
	for i, s := range statements {
		entries[i] = s.Entry
	}
	return entries
}

// findStatements asks the notes about head, about each side of a test merge, and
// for the rejections of the approvals that came another way.
func (l *loader) findStatements() []*ledger.Statement {
	some, err := l.notes.HasStatements()
	if l.failed(err) || !some {
		return nil
	}
	var query anchor.Query
	for _, v := range l.views() {
		query.Candidates = append(query.Candidates, v.Candidate)
		query.Deltas = append(query.Deltas, v.Deltas...)
	}
	if l.Catalog != nil && l.Head.Touches(config.CatalogPath) {
		for i := range l.Catalog.Suites {
			suite := &l.Catalog.Suites[i]
			if !l.Head.baseDefines(suite) {
				query.Suites = append(query.Suites, suite.Digest())
			}
		}
	}
	for _, s := range l.Request.Approvals {
		query.Approvals = append(query.Approvals, s.Digest)
	}
	for _, entry := range l.chainApprovals() {
		query.Approvals = append(query.Approvals, entry.Digest)
	}
	found, err := l.notes.Find(query)
	l.failed(err)
	return found.Statements
}

// views returns head and, if it is a test merge, the sides below it, nearest first.
func (l *loader) views() []*View {
	views := []*View{l.Head}
	for i := 0; i < len(views) && i < maxMergeDepth; i++ {
		for _, side := range l.mergedSides(views[i]) {
			if !slices.ContainsFunc(views, func(v *View) bool { return v.Commit == side.Commit }) {
				views = append(views, side)
			}
		}
	}
	return views
}

func (l *loader) loadDropped() {
	for _, v := range l.views() {
		failures, err := l.notes.Failures(v.Candidate)
		l.failed(err)
		for _, f := range failures {
			if !l.Lookup(l.Tree, ledger.Dir(f.Change)).Exists() && !l.isHeldByBase(f.Change) {
				l.Dropped = append(l.Dropped, f)
			}
		}
	}
}
