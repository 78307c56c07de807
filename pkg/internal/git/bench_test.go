package git

import (
	"os/exec"
	"testing"
)

// BenchmarkHundredBlobs reads a hundred files the size of ledger entries from a
// repository that was just opened.
func BenchmarkHundredBlobs(b *testing.B) {
	dir := b.TempDir()
	env := environment{"PATH=/usr/bin:/bin:/usr/local/bin", "HOME=" + dir}
	for _, step := range [][2]string{
		{"loose", "git init -q; for i in $(seq 100); do seq $i 400 >$i; done; git add -A; git -c user.name=a -c user.email=a@b commit -qm x"},
		{"packed", "git gc -q"},
	} {
		prepare := exec.Command("sh", "-ec", step[1])
		prepare.Dir, prepare.Env = dir, env
		if out, err := prepare.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		for _, reader := range []string{"libgit2", "plumbing"} {
			b.Run(step[0]+"/"+reader, func(b *testing.B) {
				for b.Loop() {
					readEveryBlob(b, dir, env.with("TENON_GIT_BACKEND="+reader))
				}
			})
		}
	}
}

func readEveryBlob(b *testing.B, dir string, env environment) {
	b.StopTimer()
	r, err := open(b.Context(), dir, env)
	if err != nil {
		b.Skip(err)
	}
	defer r.Close()
	head, _, _ := r.Resolve("HEAD")
	commit, _ := r.Commit(head)
	entries, err := r.Tree(commit.Tree)
	if len(entries) != 100 {
		b.Fatalf("%d files: %v", len(entries), err)
	}
	b.StartTimer()
	for _, e := range entries {
		if _, err := r.Blob(e.ID, 1<<20); err != nil {
			b.Fatal(err)
		}
	}
}
