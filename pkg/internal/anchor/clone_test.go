package anchor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

const ana = "ana@example.com"

func TestMain(m *testing.M) {
	environ := git.CleanEnv(os.Environ())
	os.Clearenv()
	for _, pair := range append(environ, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Ana", "GIT_AUTHOR_EMAIL="+ana, "GIT_COMMITTER_NAME=Ana", "GIT_COMMITTER_EMAIL="+ana) {
		name, value, _ := strings.Cut(pair, "=")
		_ = os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

// clone is a real repository whose origin is a bare one.
type clone struct {
	*git.Repo
	t *testing.T
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func newRemote(t *testing.T, flags ...string) string {
	dir := filepath.Join(t.TempDir(), "origin.git")
	run(t, ".", append([]string{"init", "-q", "--bare", dir}, flags...)...)
	return dir
}

func newClone(t *testing.T, remote string, flags ...string) clone {
	dir := t.TempDir()
	run(t, dir, append([]string{"init", "-q", "-b", "main"}, flags...)...)
	run(t, dir, "remote", "add", "origin", remote)
	run(t, dir, "commit", "-q", "--allow-empty", "-m", "root")
	repo, err := git.Open(t.Context(), dir)
	check(t, err)
	t.Cleanup(repo.Close)
	return clone{repo, t}
}

func (c clone) git(args ...string) string { c.t.Helper(); return run(c.t, c.Root, args...) }

func (c clone) change(id string) *ledger.Change {
	change, err := ledger.Load(ledger.OnDisk(c.Root), id)
	check(c.t, err)
	return change
}

// grow commits one more entry of a chain, and returns its anchor unwritten.
func (c clone) grow(id, text string) Anchor {
	store, err := ledger.Lock(c.t.Context(), c.Repo)
	check(c.t, err)
	defer store.Unlock()
	by := ledger.Author{User: ana, Now: time.Unix(1_800_000_000, 0)}
	check(c.t, store.Append(c.change(id), by, []ledger.Body{&ledger.Plan{Digest: text}}, nil))
	c.git("commit", "-qm", text)
	return Of(c.change(id), git.ID(c.git("rev-parse", "HEAD")))[0]
}

func (c clone) write(a Anchor) Written {
	c.t.Helper()
	w, err := Write(c.Repo, a.Commit, []Anchor{a})
	check(c.t, err)
	return w
}

func (c clone) anchor(id, text string) Anchor {
	c.t.Helper()
	a := c.grow(id, text)
	if w := c.write(a); len(w.Anchored) != 1 {
		c.t.Fatalf("not anchored: %+v", w)
	}
	return a
}

func (c clone) push(only ...Anchor) Pushed {
	c.t.Helper()
	pushed, err := Push(c.Repo, Outgoing{Remote: "origin", Only: only})
	check(c.t, err)
	return pushed
}

func (c clone) fetch() clone {
	c.t.Helper()
	check(c.t, FetchNotes(c.Repo, "origin"))
	return c
}

func (c clone) notes() Notes {
	c.t.Helper()
	n, err := Read(c.Repo)
	check(c.t, err)
	return n
}

func (c clone) expect(want Anchor) {
	c.t.Helper()
	got, err := c.notes().Anchors(want.Change)
	check(c.t, err)
	if len(got) != 1 || got[0] != want {
		c.t.Fatalf("anchors are %+v, want %+v", got, want)
	}
}

func (c clone) expectNone(id string) {
	c.t.Helper()
	if got, err := c.notes().Anchors(id); err != nil || len(got) != 0 {
		c.t.Fatalf("anchors are %+v, %v; want none", got, err)
	}
}
