package anchor

import (
	"path"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// shipment collects what a push adds to a remote's notes.
type shipment struct {
	Outgoing
	ours, theirs Notes
	known        chains
	edits
	accepted, refused []Anchor
}

// prepare merges a remote's notes into ours. It returns the commit to push on
// top of them, and our anchors that do not follow theirs.
func (o Outgoing) prepare(theirs Notes) (git.ID, []Anchor, error) {
	repo := theirs.repo
	displaced, err := Merge(repo, theirs.commit)
	if err != nil {
		return "", nil, err
	}
	ours, err := Read(repo)
	if err != nil {
		return "", nil, err
	}
	s := shipment{Outgoing: o, ours: ours, theirs: theirs, known: newChains(repo)}
	if err := s.addAnchors(); err != nil {
		return "", nil, err
	}
	refused := s.refused
	if o.isAll() {
		refused = append(displaced, refused...)
		if len(s.refused) == 0 {
			return ours.commit, refused, nil
		}
	}
	if err := s.addNotes(); err != nil {
		return "", nil, err
	}
	if err := s.addStatements(); err != nil {
		return "", nil, err
	}
	id, err := theirs.extend(&s.edits, "Publish evidence", "")
	return id, refused, err
}

func (s *shipment) addAnchors() error {
	offered := s.Only
	if s.isAll() {
		var err error
		offered, err = s.ours.anchorsSince(s.theirs)
		if err != nil {
			return err
		}
	}
	for _, a := range offered {
		old, exists, err := s.theirs.anchorAt(a.path())
		if err != nil {
			return err
		}
		if exists && !s.known.holds(a, old.Head) {
			s.refused = append(s.refused, a)
			continue
		}
		s.accepted = append(s.accepted, a)
		if old.Head != a.Head || old.Commit != a.Commit {
			s.put(a.path(), a.bytes())
			s.markFailures(a, s.known.of(a))
		}
	}
	return nil
}

// addNotes adds the notes on commits: all, or else the foreign ones and those on the accepted chains.
func (s *shipment) addNotes() error {
	changes, err := s.ours.changesSince(s.theirs)
	if err != nil {
		return err
	}
	for _, d := range changes {
		entries, isOurs, err := entriesIn(s.ours.repo, d.New)
		if err != nil {
			return err
		}
		wanted := d.New.Exists() && (!isOurs || slices.ContainsFunc(entries, s.isAccepted))
		if !wanted && !s.isAll() {
			continue
		}
		place, _, err := s.theirs.locate(d.Path)
		if err != nil {
			return err
		}
		s.set(place, d.New)
	}
	return nil
}

func (s *shipment) isAccepted(noted entry) bool {
	return slices.ContainsFunc(s.accepted, func(a Anchor) bool {
		return a.sameChain(noted.on("")) && s.known.holds(a, noted.Chain.Head)
	})
}

// addStatements files the wanted statements under all the keys that they have here.
func (s *shipment) addStatements() error {
	wanted := map[string]bool{}
	for _, statement := range s.Statements {
		wanted[fileName(statement.Bytes())] = true
	}
	files, err := s.ours.statementsSince(s.theirs)
	for _, d := range files {
		if s.isAll() || wanted[path.Base(d.Path)] {
			s.set(d.Path, d.New)
		}
	}
	return err
}

// anchorsSince returns the readable anchors that other notes lack.
func (n Notes) anchorsSince(old Notes) ([]Anchor, error) {
	deltas, err := n.subtreeSince(old, indexDir)
	if err != nil {
		return nil, err
	}
	var anchors []Anchor
	for _, d := range deltas {
		if isStatement(d.Path) || isFailure(d.Path) {
			continue
		}
		a, ok, err := anchorIn(n.repo, d.Path, d.New)
		if err != nil {
			return nil, err
		}
		if ok {
			anchors = append(anchors, a)
		}
	}
	return anchors, nil
}

// Newest keeps the longest of each chain's anchors. Stacked branches hold one chain at several lengths.
func Newest(anchors []Anchor) []Anchor {
	var newest []Anchor
	for _, a := range anchors {
		if i := slices.IndexFunc(newest, a.sameChain); i < 0 {
			newest = append(newest, a)
		} else if a.Records > newest[i].Records {
			newest[i] = a
		}
	}
	return newest
}
