package anchor

import (
	"errors"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// merger joins other notes into this clone's.
type merger struct {
	ours, theirs, base Notes
	known              chains
	edits
	displaced []Anchor
	declined  bool // something of ours stands against theirs
}

// Merge joins the notes at a commit into Ref, as their union. It returns the
// anchors of this clone that gave way to a head which they do not follow.
func Merge(repo *git.Repo, commit git.ID) (displaced []Anchor, err error) {
	theirs, err := at(repo, commit)
	if err != nil || commit == "" {
		return nil, err
	}
	err = update(repo, func(ours Notes) (git.ID, error) {
		if ours.commit == "" || ours.commit == commit {
			return commit, nil
		}
		m := merger{ours: ours, theirs: theirs, known: newChains(repo)}
		id, err := m.merge()
		displaced = m.displaced
		return id, err
	})
	return displaced, err
}

func (m *merger) merge() (git.ID, error) {
	repo := m.ours.repo
	bases, err := repo.MergeBases(m.ours.commit, m.theirs.commit)
	if err != nil {
		return "", err
	}
	m.base, err = at(repo, append(bases, "")[0])
	if err != nil {
		return "", err
	}
	ours, err := repo.Subtree(m.ours.tree, indexDir)
	if err != nil {
		return "", err
	}
	theirs, err := repo.Subtree(m.theirs.tree, indexDir)
	if err != nil {
		return "", err
	}
	if err := m.mergeIndex(indexDir, ours, theirs); err != nil {
		return "", err
	}
	if m.base.commit == m.ours.commit && !m.declined {
		return m.theirs.commit, nil
	}
	if err := m.mergeNotes(); err != nil {
		return "", err
	}
	if m.base.commit == m.theirs.commit {
		return m.ours.extend(&m.edits, "Restore published anchors", "")
	}
	return m.ours.extend(&m.edits, "Merge notes", m.theirs.commit)
}

// mergeIndex compares a directory of the two sides directly, since no deletion
// is passed on there. What only they have is taken whole and unread, so that a
// new clone's first merge does not cost as much as the notes are large.
func (m *merger) mergeIndex(dir string, ours, theirs git.ID) error {
	ourEntries, err := m.ours.repo.Tree(ours)
	if err != nil {
		return err
	}
	theirEntries, err := m.ours.repo.Tree(theirs)
	if err != nil {
		return err
	}
	onlyOurs := map[string]git.File{}
	for _, entry := range ourEntries {
		onlyOurs[entry.Name] = entry.File
	}
	for _, entry := range theirEntries {
		if err := m.mergeEntry(git.Delta{Path: dir + "/" + entry.Name, Old: onlyOurs[entry.Name], New: entry.File}); err != nil {
			return err
		}
		delete(onlyOurs, entry.Name)
	}
	m.declined = m.declined || len(onlyOurs) > 0
	return nil
}

// mergeEntry settles one path of the index, where Old is ours and New is theirs.
func (m *merger) mergeEntry(d git.Delta) (err error) {
	take := !d.Old.IsTree()
	switch {
	case d.Old == d.New:
		return nil
	case d.Old.IsTree() && d.New.IsTree():
		return m.mergeIndex(d.Path, d.Old.ID, d.New.ID)
	case take && d.Old.Exists():
		take, err = m.yields(d)
	}
	if take {
		m.set(d.Path, d.New)
	} else {
		m.declined = true
	}
	return err
}

// yields decides whether our anchor of a chain gives way to theirs.
func (m *merger) yields(d git.Delta) (bool, error) {
	repo := m.ours.repo
	if isStatement(d.Path) {
		data, err := statementBytes(repo, d.Path, d.Old)
		return data == nil, err
	}
	ours, oursOK, oursErr := anchorIn(repo, d.Path, d.Old)
	theirs, theirsOK, theirsErr := anchorIn(repo, d.Path, d.New)
	base, baseErr := repo.Lookup(m.base.tree, d.Path)
	switch err := errors.Join(oursErr, theirsErr, baseErr); {
	case err != nil:
		return false, err
	case !oursOK || !theirsOK:
		return !oursOK, nil
	case ours.Head == theirs.Head:
		return base == d.Old, nil // the same chain on another commit: the side that moved it wins
	case ours.Records > theirs.Records && m.known.holds(ours, theirs.Head):
		return false, nil
	case m.known.holds(theirs, ours.Head):
		return true, nil
	}
	// Without their commit, a longer chain may well be ours continued elsewhere.
	mayFollow := theirs.Records > ours.Records && m.known.of(theirs) == nil
	published, err := m.ours.Published(ours.Change)
	if err != nil || hasHead(published, ours) || base == d.Old {
		return mayFollow, err
	}
	m.displaced = append(m.displaced, ours)
	return true, nil
}

// mergeNotes takes what they changed since the base, and unites what both did.
func (m *merger) mergeNotes() error {
	repo := m.ours.repo
	changes, err := m.theirs.changesSince(m.base)
	if err != nil {
		return err
	}
	for _, d := range changes {
		path, ours, err := m.ours.locate(d.Path)
		switch {
		case err != nil:
			return err
		case ours == d.New:
		case ours == d.Old || !ours.Exists():
			m.set(path, d.New)
		case ours.IsRegular() && d.New.IsRegular():
			a, errA := repo.Blob(ours.ID, maxNoteSize)
			b, errB := repo.Blob(d.New.ID, maxNoteSize)
			if err := errors.Join(errA, errB); err != nil {
				return err
			}
			m.put(path, unite(a, b))
		}
	}
	return nil
}
