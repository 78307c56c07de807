package git

import (
	"fmt"
	"os"
	"sync"
	"testing"
	"time"
)

func TestStage(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh(`git init -q; save .gitignore out; save src/gone; save src/dir/gone; git sparse-checkout set --cone src
		rm -r src/gone src/dir; mkdir out; echo >out/ignored; echo >'s*'; echo >s-other`)
	r := s.in("src").open()
	s.check(r.Stage())
	s.check(r.Stage("never/there"))
	s.check(r.Stage("out/ignored", "s*", "src/gone", "src/dir/", "src/never"))
	s.equal("staged", s.sh("git diff --cached --name-status --no-renames"), "A\tout/ignored\nA\ts*\nD\tsrc/dir/gone\nD\tsrc/gone")
}

func TestStageRemovesOutsideASparseCheckout(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; save src/a; save far/gone; save far/kept; git sparse-checkout set --cone src")
	s.check(s.open().Stage("far/gone"))
	s.equal("staged", s.sh("git diff --cached --name-status"), "D\tfar/gone")
}

func TestStageWaitsForTheLock(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; touch .git/index.lock 0 1 2 3")
	r := s.open()
	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() { s.equal("error", r.Stage(fmt.Sprint(i)), nil) })
	}
	time.Sleep(50 * time.Millisecond)
	s.check(os.Remove(r.GitDir + "/index.lock"))
	writers.Wait()
	s.equal("staged", s.sh("git ls-files"), "0\n1\n2\n3")
}

func TestCheckout(t *testing.T) {
	t.Parallel()
	const clone = "; git clone -q file://$PWD ../source "
	for name, c := range map[string]struct{ needs, script, file, want string }{
		"plain":     {"", "git init -q; save f" + clone + "; echo dirty >../source/f", "f", "f"},
		"bare":      {"", "git init -q --object-format=sha256; save f" + clone + "--bare", "f", "f"},
		"shallow":   {"", "git init -q; save e; save f" + clone + "--depth=1", "f", "f"},
		"partial":   {"", "git init -q; save d/f" + clone + "--filter=blob:none --sparse", "d/f", "d/f"},
		"submodule": {"", "git init -q ../lib; (cd ../lib; save f); git init -q; git submodule -q add ../lib; save e" + clone + "--recurse-submodules; rm -rf ../lib", "lib/f", "f"},
		"fetched":   {"", "git init -q ../lib; (cd ../lib; save f); git init -q; git submodule -q add ../lib; save e" + clone, "lib/f", "f"},
		"LFS":       {"git lfs version", "git init -q ../source; cd ../source; git lfs install --local; git lfs track f; git add .gitattributes; save f", "f", "f"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			if _, err := s.try(c.needs, ""); err != nil {
				t.Skipf("this machine cannot run %q", c.needs)
			}
			s.sh(c.script)
			source, copied := s.in("../source"), s.in("../new/copy")
			source.sh("git tag v1")
			before := source.snapshot()
			s.check(source.open().Checkout(source.id("HEAD"), copied.dir))
			s.equal("clone", copied.sh("cat "+c.file+"; git describe --tags; git log --oneline >/dev/null"), c.want+"\nv1")
			copied.sh("save more")
			source.unchangedSince(before)
		})
	}
}
