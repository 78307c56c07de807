package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestLocateAgreesWithGit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh(`git init -q; save sub/f; git clone -q --bare . ../bare; git -C ../bare worktree add -q ../of-bare
		git init -q ../outer; git -C ../outer submodule -q add ../repo inner; ln -s repo/sub ../link
		git init -q ../moved; mkdir ../tree; git -C ../moved config core.worktree ../../tree; mkdir sub/.git`)
	for _, c := range []struct{ dir, env string }{
		{".", ""}, {"sub", ""}, {"../link", ""}, {".git/refs", ""}, {"../bare/refs", ""}, {"../of-bare", ""},
		{"../outer/inner/sub", ""}, {"../moved", ""}, {"../tree", "GIT_DIR=../moved/.git"}, {"sub", "GIT_DIR=../.git"},
		{"../bare", "GIT_DIR=."}, {"../tree", "GIT_DIR=../bare GIT_WORK_TREE=."}, {".", "GIT_WORK_TREE=sub"},
		{"../of-bare", "GIT_DIR=.git"},
	} {
		at := s.with(strings.Fields(c.env)...)
		at.dir += "/" + c.dir
		want := at.sh(`git rev-parse --path-format=absolute --git-dir --git-common-dir; git rev-parse --show-toplevel || echo`)
		r := at.open()
		s.equal(fmt.Sprint(c), r.GitDir+"\n"+r.CommonDir+"\n"+r.Root, want)
		seen, _ := r.Git("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel").Line()
		s.equal(fmt.Sprint(c, " as git commands see it"), seen, strings.TrimSuffix(want, "\n"))
	}
	for _, at := range []sandbox{s.in("../tree"), s.in("absent"), s.with("GIT_DIR=sub"), s.in("sub").with("GIT_CEILING_DIRECTORIES=" + s.dir)} {
		_, err := locate(at.dir, at.env)
		s.equal("no repository in "+at.dir, errors.Is(err, ErrNoRepository), true)
	}
}

func TestOpenRefusesWhatGitRefuses(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, complaint string }{
		"unknown extension":    {"git config core.repositoryFormatVersion 1; git config extensions.future yes", "future"},
		"broken configuration": {"echo '[core' >>.git/config", "bad config"},
		"implicitly bare":      {"git config core.bare true; git config --global safe.bareRepository explicit; mv .git/* .; rmdir .git", "safe.bareRepository"},
		"another owner":        {"chown -R 12345 .", "safe.directory"},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "another owner" && os.Geteuid() != 0 {
				t.Skip("only root can give a repository away")
			}
			s := newSandbox(t)
			s.sh("git init -q; save f; " + c.script)
			s.eachReader(func(s sandbox) {
				_, err := open(s.Context(), s.dir, s.env)
				s.failsWith(err, c.complaint)
			})
			if name == "another owner" {
				s.sh("git config --global safe.directory '*'")
				s.eachReader(func(s sandbox) { s.equal("head", s.commit(s.open(), "HEAD").ID, s.id("HEAD")) })
			}
		})
	}
}

func TestChoosingTheReader(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q")
	absent := s.with("TENON_LIBGIT2=" + s.dir + "/absent.so")
	name, why := absent.open().Backend()
	s.equal("without the library", []any{name, strings.Contains(why, "libgit2")}, []any{"plumbing", true})
	_, err := open(t.Context(), s.dir, absent.env.with("TENON_GIT_BACKEND=libgit2"))
	s.failsWith(err, "asks for libgit2, but")
	_, err = open(t.Context(), s.dir, s.env.with("TENON_GIT_BACKEND=jgit"))
	s.failsWith(err, "must be libgit2 or plumbing")
	version := needLibgit2(t).Version()
	name, why = s.with("TENON_GIT_BACKEND=libgit2").open().Backend()
	s.equal("forced", []any{name, strings.Contains(why, version)}, []any{"libgit2", true})
}

// A cancelled context lets no process start, so once the repository is open all of this is read in process.
func TestLibgit2StartsNoProcess(t *testing.T) {
	t.Parallel()
	needLibgit2(t)
	s := newSandbox(t)
	s.sh("git init -q; save a; git update-ref refs/remotes/origin/main HEAD; git gc -q; git worktree add -q ../linked; git config tenon.base x; cd ../linked; save b")
	ctx, cancel := context.WithCancel(t.Context())
	r, err := open(ctx, s.in("../linked").dir, s.env)
	cancel()
	s.check(err)
	defer r.Close()
	head, base := s.commit(r, "HEAD"), s.commit(r, "origin/main")
	bases, err := r.MergeBases(head.ID, base.ID)
	s.check(err)
	index, err := r.IndexTree()
	s.check(err)
	data, err := r.ReadFile(index, "b", 10)
	s.check(err)
	s.equal("answers", []any{r.Config("tenon.base"), r.Branch(), bases, index, string(data)}, []any{"x", "linked", []ID{base.ID}, head.Tree, "b\n"})
	_, err = r.Ref("refs/notes/tenon")
	s.equal("absent ref", errors.Is(err, ErrNotFound), true)
	s.equal("a command", errors.Is(r.Git("version").Run(), context.Canceled), true)
}

func TestResolve(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh(`git init -q; save a; git branch old; git tag tree 'HEAD^{tree}'; git update-ref refs/remotes/origin/main HEAD
		git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main; git symbolic-ref refs/remotes/gone/HEAD refs/remotes/gone/main
		git update-ref refs/remotes/up/main HEAD; save b; git tag up/main; git tag refs/remotes/up/main; git update-ref refs/tags/HEAD old
		git branch -q -u old; git update-ref ORIG_HEAD old; git branch LOUD_HEAD old`)
	head, old := s.id("refs/heads/main"), s.id("old")
	s.eachReader(func(s sandbox) {
		r := s.open()
		for rev, want := range map[string]Ref{
			"HEAD": {"refs/heads/main", head}, "@": {"refs/heads/main", head}, "HEAD^": {"", old}, "ORIG_HEAD": {"ORIG_HEAD", old},
			"origin": {"refs/remotes/origin/main", old}, "origin/HEAD": {"refs/remotes/origin/main", old},
			"refs/remotes/up/main": {"refs/remotes/up/main", old}, "@{u}": {"refs/heads/old", old}, "main@{1}": {"", old},
			"LOUD_HEAD": {"refs/heads/LOUD_HEAD", old}, old.Short(): {"", old}, strings.ToUpper(string(old)): {"", old}, ":/b": {"", head},
		} {
			id, full, err := r.Resolve(rev)
			s.equal(rev, []any{Ref{full, id}, err}, []any{want, nil})
		}
		for want, revs := range map[error][]string{
			ErrAmbiguous: {"up/main", "up/main~0", "up/main^{commit}"},
			ErrNotFound: {"", "nope", "gone", "tree", "--all", "--git-dir", "main~9", "^main", "old..main", "main:a", "config", "../HEAD",
				"refs/heads/*", "a\x00b", "deadbeef", strings.Repeat("1", 40), strings.Repeat("1", 64)},
		} {
			for _, rev := range revs {
				if _, _, err := r.Resolve(rev); !errors.Is(err, want) {
					s.Errorf("%q: got %v, want %v", rev, err, want)
				}
			}
		}
	})
}

func TestRefsNamedLikeHEADDoNotStandInForIt(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; save a; git update-ref refs/tags/HEAD HEAD; git branch work/HEAD main; git symbolic-ref HEAD refs/heads/unborn")
	s.eachReader(func(s sandbox) {
		r := s.open()
		_, _, err := r.Resolve("HEAD")
		s.equal("unborn", []any{errors.Is(err, ErrNotFound), r.Branch()}, []any{true, "unborn"})
	})
	s.sh("git symbolic-ref HEAD refs/heads/work/HEAD")
	s.eachReader(func(s sandbox) {
		id, full, err := s.open().Resolve("HEAD")
		s.equal("born", []any{Ref{full, id}, err}, []any{Ref{"refs/heads/work/HEAD", s.id("main")}, nil})
	})
}

func TestUnbornAndRebasing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q")
	s.eachReader(func(s sandbox) {
		r := s.open()
		_, _, err := r.Resolve("HEAD")
		s.failsWith(err, "no commits yet")
		index, indexErr := r.IndexTree()
		s.equal("unborn", []any{errors.Is(err, ErrNotFound), r.Branch(), string(index), indexErr},
			[]any{true, "main", s.sh("git hash-object -t tree /dev/null"), nil})
	})
	s.sh("save f; git branch topic/x; save f ours; git checkout -q topic/x; save f theirs; ! git rebase -q main")
	s.eachReader(func(s sandbox) {
		r := s.open()
		s.equal("branch", r.Branch(), "topic/x")
		_, err := r.IndexTree()
		s.failsWith(err, "f has an unresolved merge conflict")
	})
}

func TestObjects(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; : >empty; ln -s empty link; seq 300000 >big; git add -A; save dir/f")
	s.eachReader(func(s sandbox) {
		r := s.open()
		tree := s.commit(r, "HEAD").Tree
		for path, want := range map[string][]byte{"empty": {}, "absent": nil, "empty/x": nil, "dir/f": []byte("dir/f\n")} {
			data, err := r.ReadFile(tree, path, 6)
			s.equal(path, []any{data, err}, []any{want, nil})
		}
		for _, path := range []string{"dir", "link"} {
			_, err := r.ReadFile(tree, path, 6)
			s.failsWith(err, path+" is not a regular file")
		}
		_, err := r.ReadFile(tree, "big", 1<<20)
		s.failsWith(err, "big is over the limit of 1 MiB")
		_, err = r.ReadFile(tree, "dir/f", 5)
		s.equal("one byte over", errors.Is(err, ErrTooLarge), true)
		_, err = r.Commit(tree)
		s.failsWith(err, "is a tree, not a commit")

		// Git may write and repack while the repository is open.
		for i, script := range []string{"", "git gc -q", ""} {
			text := fmt.Sprint(s.env.get("TENON_GIT_BACKEND"), i)
			s.sh("save later" + text + " " + text + "; " + script)
			data, err := r.ReadFile(s.commit(r, "main").Tree, "later"+text, 99)
			s.equal("written after opening", []any{string(data), err}, []any{text + "\n", nil})
		}

		var readers sync.WaitGroup
		for range 8 {
			readers.Go(func() {
				for range 20 {
					data, err := r.ReadFile(tree, "dir/f", 6)
					s.equal("concurrent read", []any{string(data), err}, []any{"dir/f\n", nil})
				}
			})
		}
		readers.Wait()
	})
}

func TestDamagedRepository(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; save a; git branch old; save b; save c; save d")
	head, old, lost, torn := s.id("HEAD"), s.id("old"), s.id("HEAD:a"), s.id("HEAD:b")
	s.sh(`file() { git rev-parse "$1" | sed 's|^..|.git/objects/&/|'; }
		rm -f "$(file HEAD:a)" "$(file HEAD~2)"; torn=$(file HEAD:b); chmod +w "$torn"; truncate -s 10 "$torn"`)
	s.eachReader(func(s sandbox) {
		r := s.open()
		_, err := r.Blob(lost, 99)
		s.failsWith(err, string(lost))
		s.equal("missing is not found", errors.Is(err, ErrNotFound), true)
		_, err = r.Blob(torn, 99)
		s.failsWith(err, string(torn))
		_, err = r.MergeBases(head, old)
		s.failsWith(err, "merge-base")
		data, err := r.ReadFile(s.commit(r, "HEAD").Tree, "c", 99)
		s.equal("the rest is readable", []any{string(data), err}, []any{"c\n", nil})
	})
}

func TestHistory(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; save a; save '*'; save b")
	first, second, head := s.id("HEAD~2"), s.id("HEAD~"), s.id("HEAD")
	s.eachReader(func(s sandbox) {
		r := s.open()
		for _, c := range []struct {
			stop, want ID
			path       string
		}{{"", first, "a"}, {first, "", "a"}, {first, second, "*"}, {ID(strings.Repeat("1", 40)), first, "a"}, {"", "", "never"}} {
			got, err := r.LastChange(head, c.stop, c.path)
			s.equal(fmt.Sprint(c), []any{got, err}, []any{c.want, nil})
		}
		for pair, want := range map[[2]ID]bool{{first, head}: true, {head, head}: true, {head, first}: false} {
			got, err := r.IsAncestor(pair[0], pair[1])
			s.equal(fmt.Sprint(pair), []any{got, err}, []any{want, nil})
		}
	})
}

func TestCommand(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; git config color.ui always; git config diff.noprefix true; save f; echo x >>f")
	r := s.open()
	out, err := r.Git("diff").Line()
	s.equal("plain output", []any{strings.HasPrefix(out, "diff --git a/f b/f\n"), err}, []any{true, nil})
	out, err = r.Git("hash-object", "--stdin").Stdin([]byte("f\n")).Line()
	s.equal("input", []any{ID(out), err}, []any{s.id("HEAD:f"), nil})
	err = r.Git("-c", "a.b=c", "cat-file", "-t", "nope").Run()
	s.equal("exit code", ExitCode(err), 128)
	s.failsWith(err, "git cat-file failed: Not a valid object name nope")
	version, err := r.Version()
	s.equal("version", []any{"git version " + version, err}, []any{s.sh("git version"), nil})
	s.equal("clean environment", CleanEnv([]string{"GIT_DIR=x", "GIT_SSH=y", "GIT_INDEX_FILE=z", "A=b"}), []string{"GIT_SSH=y", "A=b"})
}

func TestPlumbingOutlivesAnInterruptedCatFile(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; save a")
	p, head := &plumbing{repo: s.open()}, s.id("HEAD")
	defer p.close()
	_, err := p.object(head, noLimit)
	s.check(err)
	s.check(p.batch.process.Process.Signal(os.Interrupt))
	_, err = p.batch.answers.Peek(1)
	s.equal("the process has ended", err, io.EOF)
	o, err := p.object(head, noLimit)
	s.equal("the next read", []any{o.kind, err}, []any{kindCommit, nil})
}

func TestAlternatesThatOnlyGitFollows(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh(`git init -q; save f; cd ..; git clone -qs repo middle; git clone -qs middle nested; git clone -qs repo quoted
		echo ../../../repo/.git/objects >middle/.git/objects/info/alternates
		echo ../../../middle/.git/objects >nested/.git/objects/info/alternates
		echo "\"$PWD/repo/.git/objects\"" >quoted/.git/objects/info/alternates`)
	for _, clone := range []string{"../nested", "../quoted"} {
		s.in(clone).eachReader(func(s sandbox) {
			r := s.open()
			data, err := r.ReadFile(s.commit(r, "HEAD").Tree, "f", 9)
			s.equal(clone, []any{string(data), err}, []any{"f\n", nil})
		})
	}
}
