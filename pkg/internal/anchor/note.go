package anchor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	schemaFamily = "tenon-evidence-note/"
	schema       = schemaFamily + "v1"
	kindHead     = "chain-head"
	maxNoteSize  = 16 << 20
)

// document is a note on a commit, or a file of the index.
type document struct {
	Schema  string  `json:"schema"`
	Commit  git.ID  `json:"commit,omitempty"` // in the index only
	Changes []entry `json:"changes"`
}

type entry struct {
	Change    string      `json:"change"`
	User      ledger.Text `json:"user"`
	Chain     chainState  `json:"chain"`
	Anchor    *claim      `json:"anchor,omitempty"`
	CreatedAt time.Time   `json:"created_at"`
}

type chainState struct {
	Head    string `json:"head"`
	Records int    `json:"records"`
}

type claim struct {
	Kind string `json:"kind"`
	Head string `json:"head"`
}

func (e entry) valid() bool {
	return ledger.IsID(e.Change) && e.User != "" && ledger.IsDigest(e.Chain.Head) && e.Chain.Records > 0 &&
		(e.Anchor == nil || *e.Anchor == claim{kindHead, e.Chain.Head})
}

func (e entry) on(commit git.ID) Anchor {
	return Anchor{e.Change, string(e.User), e.Chain.Head, e.Chain.Records, commit, e.CreatedAt.UTC()}
}

func entriesOf(anchors []Anchor, anchored bool) []entry {
	entries := make([]entry, len(anchors))
	for i, a := range anchors {
		entries[i] = entry{a.Change, ledger.Text(a.User), chainState{a.Head, a.Records}, nil, a.At.UTC()}
		if anchored {
			entries[i].Anchor = &claim{kindHead, a.Head}
		}
	}
	return entries
}

// NoteText returns the note that describes some chains, with or without the claim that anchors them.
func NoteText(anchors []Anchor, anchored bool) []byte {
	return encode("", entriesOf(anchors, anchored))
}

// encode keeps one entry for each chain, and gives the same bytes for any order of entries.
func encode(commit git.ID, entries []entry) []byte {
	unclaimed := func(e entry) int {
		if e.Anchor == nil {
			return 1
		}
		return 0
	}
	entries = append([]entry{}, entries...)
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Change, b.Change), cmp.Compare(a.User, b.User),
			cmp.Compare(b.Chain.Records, a.Chain.Records), unclaimed(a)-unclaimed(b),
			cmp.Compare(a.Chain.Head, b.Chain.Head), a.CreatedAt.Compare(b.CreatedAt))
	})
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.Change == b.Change && a.User == b.User })
	data, _ := json.MarshalIndent(document{schema, commit, entries}, "", "  ") // no field can fail
	return append(data, '\n')
}

func (a Anchor) bytes() []byte { return encode(a.Commit, entriesOf([]Anchor{a}, true)) }

// parseNote returns the entries of a note of ours, and false for a foreign one.
// A note with fields that we do not know is foreign, since rewriting it would
// lose them. It may hold several documents: notes.rewriteRef concatenates notes.
func parseNote(data []byte) ([]entry, bool) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	var entries []entry
	for {
		var doc document
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			return entries, len(entries) > 0
		}
		if err != nil || doc.Schema != schema || slices.ContainsFunc(doc.Changes, func(e entry) bool { return !e.valid() }) {
			return nil, false
		}
		entries = append(entries, doc.Changes...)
	}
}

// parseAnchor reads the file of the index at a path.
func parseAnchor(path string, data []byte) (Anchor, error) {
	var doc document
	err := json.Unmarshal(data, &doc)
	if doc.Schema != schema && strings.HasPrefix(doc.Schema, schemaFamily) {
		return Anchor{}, unreadable{msg.Errorf("a newer git tenon wrote the anchor %s:%s", Ref, path)}
	}
	commit, ok := git.ParseID(string(doc.Commit))
	if err == nil && ok && doc.Schema == schema && len(doc.Changes) == 1 && doc.Changes[0].valid() {
		if a := doc.Changes[0].on(commit); a.path() == path {
			return a, nil
		}
	}
	return Anchor{}, damaged(path)
}

func damaged(path string) error {
	return unreadable{msg.Errorf("the anchor %s:%s is damaged", Ref, path)}
}

// unite merges two notes on one commit. A foreign note always survives; ours
// can yield to it, because the index holds the anchor as well.
func unite(ours, theirs []byte) []byte {
	a, aIsOurs := parseNote(ours)
	b, bIsOurs := parseNote(theirs)
	switch {
	case aIsOurs && bIsOurs:
		return encode("", append(a, b...))
	case aIsOurs:
		return theirs
	case bIsOurs:
		return ours
	case bytes.Contains(theirs, ours):
		return theirs
	case bytes.Contains(ours, theirs):
		return ours
	}
	return slices.Concat(bytes.TrimRight(theirs, "\n"), []byte("\n\n"), ours)
}
