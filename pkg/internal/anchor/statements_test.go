package anchor

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// commit commits some files, given as names and contents in turn.
func (c clone) commit(files ...string) git.Commit {
	c.t.Helper()
	for pair := range slices.Chunk(files, 2) {
		check(c.t, os.WriteFile(filepath.Join(c.Root, pair[0]), []byte(pair[1]), 0o666))
	}
	c.git("add", "-A")
	c.git("commit", "-qm", "work")
	commit, err := c.Commit(git.ID(c.git("rev-parse", "HEAD")))
	check(c.t, err)
	return commit
}

func (c clone) diff(base, head git.Commit) []git.Delta {
	deltas, err := c.Diff(base.Tree, head.Tree)
	check(c.t, err)
	return deltas
}

func (c clone) file(body ledger.Body, f Filing) *ledger.Statement {
	c.t.Helper()
	s, err := ledger.NewStatement(ledger.Author{User: ana, Now: time.Unix(1_800_000_000, 0)}, body, nil)
	check(c.t, err)
	check(c.t, File(c.Repo, s, f))
	return s
}

func (c clone) fileRun(base, head git.Commit, f Filing) *ledger.Statement {
	c.t.Helper()
	run := &ledger.Run{Tested: ledger.Tested{Candidate: head.Tree, Base: base.ID}}
	for _, d := range c.diff(base, head) {
		run.Tested.Files = append(run.Tested.Files, ledger.TestedFile{Path: ledger.Text(d.Path), Version: ledger.VersionOf(d.New)})
	}
	f.Suites = []*config.Suite{{Name: "unit"}}
	return c.file(run, f)
}

func (c clone) finds(q Query, want ...*ledger.Statement) {
	c.t.Helper()
	found, err := Find(c.Repo, q)
	check(c.t, err)
	ledger.SortStatements(want)
	if !slices.EqualFunc(found.Statements, want, func(a, b *ledger.Statement) bool { return a.Digest == b.Digest }) {
		c.t.Errorf("%+v finds %d statements, want %d", q, len(found.Statements), len(want))
	}
}

func TestARunIsFoundByItsTreeItsFilesAndItsBranch(t *testing.T) {
	c := newClone(t, newRemote(t))
	base := c.commit("f", "a\nb\nc\nd\n")
	head := c.commit("f", "A\nb\nc\nd\n")
	c.finds(Query{Candidates: []git.ID{head.Tree}})
	s := c.fileRun(base, head, Filing{Branch: "work"})
	documented := c.commit("README", "words")
	moved := c.commit("f", "a\nb\nc\nD\n")
	merged := c.commit("f", "A\nb\nc\nD\n")

	c.finds(Query{Candidates: []git.ID{head.Tree}}, s)
	c.finds(Query{Deltas: c.diff(base, documented)}, s)
	c.finds(Query{Deltas: c.diff(moved, merged)}, s)
	c.finds(Query{User: ana, Branch: "work"}, s)
	c.finds(Query{Candidates: []git.ID{moved.Tree}, Deltas: c.diff(base, moved), User: ana, Branch: "other"})
}

func TestARunIsFoundAfterEditsOfWhatIsNoInput(t *testing.T) {
	c := newClone(t, newRemote(t))
	filing := Filing{IsInput: func(_ *config.Suite, path string) bool { return path == "b" }}
	base := c.commit("a", "1")
	unchanged := c.fileRun(base, c.commit("a", "2"), filing)
	changed := c.fileRun(base, c.commit("b", "2", "c", "2", "d", "2", "e", "2"), filing)
	later := c.commit("a", "3", "c", "3", "d", "3", "e", "3")
	c.finds(Query{Deltas: c.diff(base, later)}, changed)
	c.finds(Query{Suites: []string{(&config.Suite{Name: "unit"}).Digest()}}, unchanged)
}

func TestARejectionIsFoundWithTheApprovalThatItNames(t *testing.T) {
	c := newClone(t, newRemote(t))
	base, head, later := c.commit("f", "1"), c.commit("f", "2"), c.commit("f", "3")
	review := func(action string, to git.Commit, beats ...string) *ledger.Statement {
		return c.file(&ledger.Review{Action: action, Base: base.ID, Head: to.ID, Files: ledger.EditsOf(c.diff(base, to)), Beats: beats}, Filing{})
	}
	approval := review(ledger.ReviewApproval, head)
	rejection := review(ledger.ReviewRejection, later, approval.Digest)
	c.finds(Query{Deltas: c.diff(base, head)}, approval, rejection)
	c.finds(Query{Approvals: []string{approval.Digest}}, rejection)
}

func TestOnlyTheNamedStatementsArePublished(t *testing.T) {
	remote := newRemote(t)
	c := newClone(t, remote)
	base, public, private := c.commit("f", "1"), c.commit("f", "2"), c.commit("f", "3")
	s := c.fileRun(base, public, Filing{Branch: "public"})
	c.fileRun(base, private, Filing{Branch: "private"})
	_, err := Push(c.Repo, Outgoing{Remote: "origin", Statements: []*ledger.Statement{s}})
	check(t, err)

	other := newClone(t, remote).fetch()
	other.finds(Query{User: ana, Branch: "public"}, s)
	other.finds(Query{Candidates: []git.ID{private.Tree}})
}

func TestADamagedStatementIsPassedOverAndMended(t *testing.T) {
	remote := newRemote(t)
	c := newClone(t, remote)
	head := c.commit("f", "2")
	s := c.fileRun(head, head, Filing{})
	c.push()

	vandal := newClone(t, remote).fetch()
	check(t, update(vandal.Repo, func(n Notes) (git.ID, error) {
		var e edits
		e.put(string(treeKey(head.Tree))+"/"+fileName(s.Bytes()), []byte("{}"))
		return n.extend(&e, "damage", "")
	}))
	vandal.git("push", "-q", "origin", Ref)
	found, err := Find(vandal.Repo, Query{Candidates: []git.ID{head.Tree}})
	if err != nil || len(found.Statements) != 0 || len(found.Unreadable) != 1 {
		t.Errorf("got %+v, %v", found, err)
	}
	c.fetch().push()
	vandal.fetch().finds(Query{Candidates: []git.ID{head.Tree}}, s)
}

func TestARefusalNamesTheOtherWays(t *testing.T) {
	remote := newRemote(t)
	run(t, remote, "config", "receive.hideRefs", "refs/notes")
	c := newClone(t, remote)
	head := c.commit("f", "2")
	c.fileRun(head, head, Filing{})
	_, err := Push(c.Repo, Outgoing{Remote: "origin"})
	if hints := strings.Join(msg.Hints(OtherWays(err)), "\n"); !errors.As(err, new(refusal)) || !strings.Contains(hints, "--approval FILE") {
		t.Errorf("got %v, %s", err, hints)
	}
	if _, err := Push(c.Repo, Outgoing{Remote: filepath.Join(remote, "absent")}); err == nil || errors.As(err, new(refusal)) {
		t.Errorf("a remote that is not there: got %v", err)
	}
}
