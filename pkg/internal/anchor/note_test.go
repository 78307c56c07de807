package anchor

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

func sample(change, user, records int) Anchor {
	return Anchor{
		Change: fmt.Sprintf("work-%08x", change), User: []string{ana, "bo/\"b\xff%"}[user], Records: records,
		Head: fmt.Sprintf("sha256:%064x", records), Commit: git.ID(strings.Repeat("ab", 20)), At: time.Unix(int64(records), 0).UTC(),
	}
}

func TestUniteIsAUnion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	note := func() []byte {
		anchors := make([]Anchor, 1+random.IntN(3))
		for i := range anchors {
			anchors[i] = sample(random.IntN(3), random.IntN(2), 1+random.IntN(3))
		}
		return NoteText(anchors, random.IntN(2) == 0)
	}
	for range 300 {
		a, b, c := note(), note(), note()
		if !bytes.Equal(unite(a, b), unite(b, a)) || !bytes.Equal(unite(a, a), a) ||
			!bytes.Equal(unite(unite(a, b), c), unite(a, unite(b, c))) {
			t.Fatalf("the order matters for\n%s%s%s", a, b, c)
		}
	}
}

func TestUniteKeepsForeignNotes(t *testing.T) {
	ours := string(NoteText([]Anchor{sample(1, 0, 1)}, true))
	extended := strings.Replace(ours, "{", `{"reviewed": true,`, 1)
	newer := strings.Replace(ours, "/v1", "/v2", 1)
	for _, c := range [][3]string{
		{ours, "mine\n", "mine\n"},
		{"mine\n", ours, "mine\n"},
		{ours, extended, extended},
		{newer, ours, newer},
		{ours + "\nappended\n", ours, ours + "\nappended\n"},
		{"a\n", "b\n", "b\n\na\n"},
		{"a\n", "b\n\na\n", "b\n\na\n"},
		{"\ufeff" + strings.ReplaceAll(ours+"\n"+ours, "\n", "\r\n"), ours, ours},
	} {
		if got := string(unite([]byte(c[0]), []byte(c[1]))); got != c[2] {
			t.Errorf("unite(%q, %q) = %q", c[0], c[1], got)
		}
	}
}

func TestAnchorCountsOnlyAtItsOwnPath(t *testing.T) {
	a := sample(1, 1, 2)
	if got, err := parseAnchor(a.path(), a.bytes()); err != nil || got != a {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := parseAnchor(sample(2, 1, 2).path(), a.bytes()); err == nil {
		t.Error("another Change's anchor was accepted")
	}
}

func FuzzParseNote(f *testing.F) {
	a := sample(1, 1, 2)
	for _, seed := range [][]byte{a.bytes(), NoteText([]Anchor{a, sample(2, 0, 1)}, false), []byte("null"), slices.Repeat([]byte("["), 300)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := parseAnchor(a.path(), data); err == nil && !got.sameChain(a) {
			t.Errorf("accepted %+v", got)
		}
		if entries, ok := parseNote(data); ok {
			text := encode("", entries)
			if again, ok := parseNote(text); !ok || !bytes.Equal(encode("", again), text) {
				t.Errorf("%q does not survive a round trip", text)
			}
		}
	})
}
