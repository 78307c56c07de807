package git

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// newForge makes a bare remote in which main has 300 commits. Pull request 1
// has 20 and left main 30 ago; pull request 2 has 2 and left 5 ago.
func newForge(t *testing.T) sandbox {
	s := newSandbox(t)
	var stream strings.Builder
	mark := 0
	grow := func(ref string, from, n int) {
		for range n {
			mark++
			fmt.Fprintf(&stream, "commit %s\nmark :%d\ncommitter Ana <ana@example.com> %d +0000\ndata 0\n", ref, mark, 1e9+int64(mark))
			if from > 0 {
				fmt.Fprintf(&stream, "from :%d\n", from)
			}
			from = mark
		}
	}
	grow("refs/heads/main", 0, 300)
	grow("refs/heads/one", 270, 20)
	grow("refs/heads/two", 295, 2)
	s.pipe(`git init -q --bare; git fast-import --quiet
		merge() { git update-ref "$1" "$(git commit-tree -m merge -p "$2" -p "$3" 'main^{tree}')"; }
		merge refs/pull/1/merge main one; merge refs/pull/2/merge main two; merge refs/heads/queue refs/pull/2/merge one
		git tag -am release v1 main~10`, stream.String())
	return s
}

// checkout copies what a CI system does: one ref, and no base.
func (s sandbox) checkout(ref, options string) sandbox {
	job := s.in(s.TempDir())
	job.sh("git init -q; git remote add origin file://" + s.dir + "; git fetch -q --no-tags " + options + " origin +" + ref + ":refs/remotes/ci; git checkout -q refs/remotes/ci")
	return job
}

func TestFetch(t *testing.T) {
	t.Parallel()
	forge := newForge(t)
	for name, c := range map[string]struct {
		head, options, script, ref, means string
		tips                              string // whose merge-bases must be right
	}{
		"test merge":      {"refs/pull/1/merge", "--depth=1", "", "origin/main", "main", "refs/pull/1/merge one"},
		"merge queue":     {"queue", "--depth=1", "", "refs/remotes/origin/main", "main", "queue one two"},
		"source tip":      {"one", "--depth=20", "", "main", "main", "one"},
		"by id":           {"two", "--depth=1", "", string(forge.id("main~2")), "main~2", "two"},
		"by tag":          {"one", "--depth=1", "", "v1", "v1", "one"},
		"default branch":  {"two", "--depth=1", "", "origin/HEAD", "main", "two"},
		"with a suffix":   {"two", "--depth=1", "", "origin/main~20", "main~20", "two"},
		"base is shallow": {"one", "--depth=1", "git fetch -q --depth=1 --no-tags origin main", "origin/main", "main", "one"},
		"base is stale":   {"one", "", "git update-ref refs/remotes/origin/main HEAD~25", "origin/main", "main", "one"},
		"single branch":   {"one", "", "git remote set-branches origin one", "origin/main", "main", "one"},
		"another remote":  {"two", "--depth=1", "git remote rename origin up/stream", "up/stream/main", "main", "two"},
		"old protocol":    {"refs/pull/1/merge", "--depth=1", "git config protocol.version 0", "origin/main", "main", "one"},
		"local commit":    {"one", "--depth=1", "save local", "origin/main", "main", "one"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			forge := forge.under(t)
			s := forge.checkout(c.head, c.options)
			s.sh(c.script)
			r := s.open()
			s.check(r.Fetch(c.ref, s.id("HEAD")))
			base := s.commit(r, c.ref).ID
			s.equal("base", base, forge.id(c.means+"^{commit}"))
			for tip := range strings.FieldsSeq(c.tips) {
				bases, err := r.MergeBases(forge.id(tip), base)
				s.check(err)
				hidden, err := r.HidesHistory(forge.id(tip), bases)
				s.equal(tip, []any{joinIDs(bases), hidden, err}, []any{forge.sh("git merge-base --all " + tip + " " + c.means), false, nil})
			}
			// A server that cannot be asked for a commit by id may have to send everything.
			frugal := c.options != "" && name != "old protocol"
			if n, _ := strconv.Atoi(s.sh("git rev-list --count --all")); frugal && n > 200 {
				t.Errorf("fetched %d commits, far more than needed", n)
			}
		})
	}
}

func TestFetchFailures(t *testing.T) {
	t.Parallel()
	s := newForge(t).checkout("two", "--depth=1")
	head := s.id("HEAD")
	s.failsWith(s.open().Fetch("origin/nope", head), "cannot fetch origin/nope")
	s.failsWith(s.open().Fetch("nope", head), "no branch or tag")
	s.failsWith(s.open().Fetch("--upload-pack=x", head), "no branch or tag")
	s.sh("git tag origin/main; git tag main")
	for _, ref := range []string{"origin/main", "main"} {
		s.equal("a tag does not pass for "+ref, errors.Is(s.open().Fetch(ref, head), ErrAmbiguous), true)
	}
	s.sh("git remote remove origin")
	s.failsWith(s.open().Fetch("other", head), "no remote")
}

func TestFetchOfUnrelatedHistoryEnds(t *testing.T) {
	t.Parallel()
	forge := newForge(t)
	forge.sh(`git branch alone "$(git commit-tree -m alone 'main^{tree}')"`)
	s := forge.checkout("two", "--depth=1")
	r := s.open()
	s.check(r.Fetch("origin/alone", s.id("HEAD")))
	bases, err := r.MergeBases(s.id("HEAD"), s.id("origin/alone"))
	s.equal("nothing in common", []any{len(bases), err, s.sh("git rev-list --count HEAD")}, []any{0, nil, "297"})
}

// A short side branch shows an old merge-base while the true one is hidden.
func TestShallowCloneWithTheWrongMergeBase(t *testing.T) {
	t.Parallel()
	forge := newForge(t)
	forge.sh(`git branch mixed "$(git commit-tree -m merge -p one -p main~35 'main^{tree}')"`)
	s := forge.checkout("mixed", "--depth=3")
	s.sh("git fetch -q --depth=40 --no-tags origin main")
	r, head, base := s.open(), s.id("HEAD"), s.id("origin/main")
	for _, want := range []string{"main~35", "main~30"} {
		bases, err := r.MergeBases(head, base)
		s.check(err)
		hidden, err := r.HidesHistory(head, bases)
		s.equal(want, []any{bases, hidden, err}, []any{[]ID{forge.id(want)}, want == "main~35", nil})
		s.check(r.Fetch("origin/main", head))
	}
}
