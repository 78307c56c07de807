package hook

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

func TestReadPush(t *testing.T) {
	id, none := strings.Repeat("a", 64), strings.Repeat("0", 64)
	p, err := readPush("origin", "url", strings.NewReader(
		"(delete) "+none+" refs/heads/old "+id+"\n\nHEAD@{1 day ago} "+id+" refs/heads/new "+none+"\r\n"))
	if want := []refUpdate{{"refs/heads/new", git.ID(id), ""}}; err != nil || !slices.Equal(p.Updates, want) {
		t.Errorf("got %+v, %v", p, err)
	}
	for _, bad := range []string{"a b", "a --x refs/heads/a " + none} {
		if _, err := readPush("origin", "url", strings.NewReader(bad)); err == nil {
			t.Errorf("accepted %q", bad)
		}
	}
}

func TestEverySnippetCallsItsHook(t *testing.T) {
	for _, name := range names() {
		for _, m := range managers() {
			for _, other := range names() {
				if calls([]byte(m.lines(name)), other) != (name == other) {
					t.Errorf("wrong lines for %s:\n%s", name, m.lines(name))
				}
			}
		}
		if !isShim(shim(name, false)) || !isShim(shim(name, true)) {
			t.Errorf("the %s shim would not be recognised", name)
		}
	}
}

func FuzzReadPush(f *testing.F) {
	f.Add("a " + strings.Repeat("a", 40) + " refs/heads/a 0\n")
	f.Fuzz(func(t *testing.T, input string) {
		p, err := readPush("origin", "", strings.NewReader(input))
		if err != nil {
			return
		}
		for _, update := range p.Updates {
			if _, ok := git.ParseID(string(update.New)); !ok {
				t.Errorf("accepted %+v", update)
			}
		}
	})
}
