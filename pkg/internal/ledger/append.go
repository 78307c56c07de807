package ledger

import (
	"maps"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Author is who writes entries, and when.
type Author struct {
	User string
	Sign SignFunc // nil leaves entries unsigned
	Now  time.Time
}

// Append adds bodies to the author's chain in a Change, and writes them with
// some other files as one step. A Change that starts here has no chains yet.
func (s *Store) Append(change *Change, by Author, bodies []Body, files map[string][]byte) error {
	var earlier []*Entry
	if chain := change.Chain(by.User); chain != nil {
		earlier = chain.Entries
	}
	if len(earlier)+len(bodies) > maxEntries {
		return msg.Errorf("%s holds more than the limit of %d entries", chainDir(change.ID, by.User), maxEntries)
	}
	added, err := extend(change.ID, earlier, by, bodies)
	if err != nil {
		return err
	}
	all := map[string][]byte{}
	maps.Copy(all, files)
	if len(added) > 0 {
		all[chainDir(change.ID, by.User)+"/"+headFile] = []byte(added[len(added)-1].Digest + "\n")
	}
	return s.write(added, all)
}

// extend seals bodies as the entries that follow every end of a chain.
func extend(change string, earlier []*Entry, by Author, bodies []Body) ([]*Entry, error) {
	prev, seq := tips(earlier), 0
	if len(earlier) > 0 {
		seq = earlier[len(earlier)-1].Seq
	}
	var added []*Entry
	for _, body := range bodies {
		seq++
		e := &Entry{
			Schema: schema, Kind: body.kind(), Change: change, User: Text(by.User),
			Seq: seq, Prev: prev, At: by.Now.UTC().Truncate(time.Millisecond), Body: body,
		}
		if run, ok := body.(*Run); ok {
			e.Body = run.abridged(earlier)
		}
		if err := e.seal(e, by.Sign, maxEntrySize); err != nil {
			return nil, err
		}
		e.Body = body
		added, prev = append(added, e), []string{e.Digest}
	}
	return added, nil
}
