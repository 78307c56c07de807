package anchor

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// draft marks an anchor that this clone wrote. Only such an anchor can be one
// that nobody else has seen: any other came by a fetch, perhaps a plain git one.
type draft struct {
	Heads []string        `json:"heads"`          // the head being written and the draft before it, should the write fail
	Over  json.RawMessage `json:"over,omitempty"` // the published anchor that it took the place of
	path  string
}

func draftFile(repo *git.Repo, a Anchor) string {
	return filepath.Join(repo.CommonDir, "tenon", a.path())
}

func readDraft(repo *git.Repo, a Anchor) (draft, bool) {
	d := draft{path: a.path()}
	data, err := os.ReadFile(draftFile(repo, a))
	ok := err == nil && json.Unmarshal(data, &d) == nil && slices.Contains(d.Heads, a.Head)
	return d, ok
}

func (d draft) over() (Anchor, bool) {
	a, err := parseAnchor(d.path, d.Over)
	return a, err == nil
}

// markDraft records that an anchor is about to replace another, which may be the zero Anchor.
func markDraft(repo *git.Repo, a, replaced Anchor) error {
	d := draft{Heads: []string{a.Head}}
	if replaced.Head != "" {
		d.Over = replaced.bytes()
		if earlier, ok := readDraft(repo, replaced); ok {
			d.Heads, d.Over = append(d.Heads, replaced.Head), earlier.Over
		}
	}
	file := draftFile(repo, a)
	data, err := json.Marshal(d)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o777)
	}
	if err == nil {
		err = renameio.WriteFile(file, data, 0o666, renameio.WithTempDir(filepath.Dir(file)))
	}
	if err != nil {
		return msg.Errorf("cannot write to the repository: %w", err)
	}
	return nil
}
