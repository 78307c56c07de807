package anchor

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

const fix, other = "fix-0123abcd", "other-89abcdef"

func TestRoundTripInEachObjectFormat(t *testing.T) {
	for _, format := range []string{"--object-format=sha1", "--object-format=sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			remote := newRemote(t, format)
			c := newClone(t, remote, format).fetch()
			c.expectNone(fix)
			a := c.anchor(fix, "one")
			before := c.git("rev-parse", Ref)
			c.write(a)
			if c.git("rev-parse", Ref) != before {
				t.Error("anchoring again made a commit")
			}
			if shown := c.git("notes", "--ref=tenon", "show") + "\n"; shown != string(NoteText([]Anchor{a}, true)) {
				t.Errorf("git shows %s", shown)
			}
			c.push(a)
			newClone(t, remote, format).fetch().expect(a)
			if refs := c.git("for-each-ref", "refs/tenon/scratch"); refs != "" {
				t.Errorf("left behind: %s", refs)
			}
		})
	}
}

func TestOnlyPublishesNothingOfOtherWork(t *testing.T) {
	t.Parallel()
	remote := newRemote(t)
	c := newClone(t, remote)
	first := c.anchor(fix, "one")
	second, private := c.anchor(fix, "two"), c.anchor(other, "three")
	c.push(first)
	ci := newClone(t, remote).fetch()
	ci.expect(first)
	ci.expectNone(other)
	if notes := ci.git("notes", "--ref=tenon", "list"); strings.Contains(notes, "\n") {
		t.Errorf("more than one note was published:\n%s", notes)
	}
	c.expect(second)
	c.push()
	ci.fetch().expect(second)
	ci.expect(private)
}

func TestRewrittenChainNeverDisplacesAPublishedHead(t *testing.T) {
	t.Parallel()
	remote := newRemote(t)
	honest := newClone(t, remote)
	published := honest.anchor(fix, "one")
	honest.push()

	// This clone has never fetched the notes, and its chain is the longer.
	rewriter := newClone(t, remote)
	rewriter.grow(fix, "forged")
	forged := rewriter.anchor(fix, "forged again")
	for _, only := range [][]Anchor{nil, {forged}} {
		if pushed := rewriter.push(only...); len(pushed.Refused) != 1 {
			t.Errorf("refused %+v", pushed.Refused)
		}
	}
	rewriter.expect(published)
	if w := rewriter.write(forged); len(w.Lost) != 1 {
		t.Errorf("wrote %+v", w)
	}
	newClone(t, remote).fetch().expect(published)
}

func TestDraftsAreReplacedAndFetchedAnchorsAreNot(t *testing.T) {
	t.Parallel()
	remote := newRemote(t)
	author := newClone(t, remote)
	published := author.anchor(fix, "one")
	author.git("push", "-q", "origin", "main", Ref)

	c := newClone(t, remote)
	c.git("fetch", "-q", "origin", "main", Ref+":"+Ref) // plain git leaves no tracking ref
	c.git("reset", "-q", "--hard", "origin/main")
	c.anchor(fix, "draft")
	c.git("reset", "-q", "--hard", "HEAD~")
	c.expect(c.anchor(fix, "another draft"))
	c.git("reset", "-q", "--hard", "HEAD~")
	check(t, DropDrafts(c.Repo, c.change(fix)))
	c.expect(published)
	c.git("reset", "-q", "--hard", "HEAD~")
	check(t, DropDrafts(c.Repo, c.change(fix)))
	c.expect(published)
}

func TestOldCloneDoesNotMoveAnAnchorBack(t *testing.T) {
	t.Parallel()
	remote := newRemote(t)
	c := newClone(t, remote)
	c.anchor(fix, "one")
	c.push()
	old := newClone(t, remote).fetch()
	newest := c.anchor(fix, "two")
	c.push()
	own := old.anchor(other, "own")
	if pushed := old.push(); len(pushed.Refused) != 0 || !pushed.Sent {
		t.Errorf("pushed %+v", pushed)
	}
	c.fetch().expect(newest)
	c.expect(own)
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	t.Parallel()
	c := newClone(t, newRemote(t))
	anchors := make([]Anchor, 16)
	for i := range anchors {
		anchors[i] = c.grow(fmt.Sprintf("work-%08x", i), "one")
	}
	var group sync.WaitGroup
	for _, a := range anchors {
		group.Go(func() {
			if _, err := Write(c.Repo, a.Commit, []Anchor{a}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	for _, a := range anchors {
		c.expect(a)
	}
}

func TestUpdateYieldsToAWriterThatTakesNoLock(t *testing.T) {
	t.Parallel()
	c := newClone(t, newRemote(t))
	a := c.grow(fix, "one")
	tries := 0
	check(t, update(c.Repo, func(n Notes) (git.ID, error) {
		tries++
		if tries < 3 {
			c.git("notes", "--ref=tenon", "append", "-m", "by git")
		}
		var e edits
		e.put(a.path(), a.bytes())
		return n.extend(&e, "test", "")
	}))
	c.expect(a)
	if got := c.git("notes", "--ref=tenon", "show"); got != "by git\n\nby git" {
		t.Errorf("git's note is %q", got)
	}
}

// Git rewrites the whole tree in the fan-out that it prefers whenever it adds a note.
func TestGitAndWeShareTheTreeAtAnyFanOut(t *testing.T) {
	for _, count := range []int{3, 600} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			t.Parallel()
			remote := newRemote(t)
			c := newClone(t, remote)
			check(t, update(c.Repo, func(n Notes) (git.ID, error) {
				var e edits
				for i := range count {
					e.put(fmt.Sprintf("%08x%032d", uint32(i+1)*2654435761, 0), []byte("foreign\n"))
				}
				return n.extend(&e, "test", "")
			}))
			first := c.anchor(fix, "one")
			c.push()
			peer := newClone(t, remote).fetch()
			theirs := peer.anchor(other, "theirs")
			peer.push()

			c.git("notes", "--ref=tenon", "add", "-m", "by git", "HEAD~")
			c.expect(first)
			c.write(c.grow("third-00000000", "three"))
			c.write(Of(c.change(fix), git.ID(c.git("rev-parse", "HEAD")))[0])
			c.push()
			all, err := List(peer.fetch().Repo)
			if listed := strings.Count(peer.git("notes", "--ref=tenon", "list"), "\n") + 1; err != nil || len(all) != count+4 || listed != len(all) {
				t.Errorf("we list %d notes and git %d, want %d (%v)", len(all), listed, count+4, err)
			}
			c.git("notes", "--ref=tenon", "prune")
			c.expect(theirs)
		})
	}
}

func TestDamagedAnchorIsReportedAndCanBeWrittenAgain(t *testing.T) {
	t.Parallel()
	c := newClone(t, newRemote(t))
	a := c.anchor(fix, "one")
	check(t, update(c.Repo, func(n Notes) (git.ID, error) {
		var e edits
		e.put(a.path(), []byte("{"))
		return n.extend(&e, "test", "")
	}))
	if _, err := c.notes().Anchors(fix); !isUnreadable(err) {
		t.Fatalf("got %v, want an unreadable anchor", err)
	}
	c.write(a)
	c.expect(a)
}
