package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
)

const (
	notesRef     = "refs/notes/tenon"
	keptNotesRef = "refs/bench/notes" // where the notes stood when the fixture was built
	suiteCommand = "cat report.tap"
)

// shape is the size of a fixture. Each landed Change has five commits and five notes.
type shape struct {
	name           string
	files, changes int
}

func large() shape { return shape{"large", 100_000, 2_000} }
func small() shape { return shape{"small", 100, 2_000} }
func fresh() shape { return shape{"fresh", 100, 0} }

func isTest(n int) bool { return n%10 == 0 }

// sourcePath puts fifty files in a directory, and forty of those in the next.
func sourcePath(n int) string {
	suffix := ""
	if isTest(n) {
		suffix = "_test"
	}
	return fmt.Sprintf("src/area%02d/part%02d/file%02d%s.go", n/2000, n/50%40, n%50, suffix)
}

// source returns about 1 KiB of Go.
func source(n, version int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "package part\n\nconst version%d = %d\n", n, version)
	for random := rand.New(rand.NewPCG(uint64(n), 0)); b.Len() < 1000; {
		if isTest(n) {
			fmt.Fprintf(&b, "\nfunc Test%X(t *testing.T) {\n\tif got := f(); got != %d {\n\t\tt.Fatal(got)\n\t}\n}\n", random.Uint32(), random.Uint32())
		} else {
			fmt.Fprintf(&b, "\nfunc f%x() int {\n\treturn %d\n}\n", random.Uint32(), random.Uint32())
		}
	}
	return b.String()
}

// govern makes an empty directory a repository whose one suite passes 200 cases.
func (l *lab) govern(repo string) {
	l.write(repo+"/.tenon/catalog.toml", fmt.Sprintf("[suite.unit]\ncommand = %q\ntests = [\"**/*_test.go\"]\nreport = { format = \"tap\" }\n", suiteCommand))
	l.write(repo+"/.tenon/policy.toml", "[test.default]\nintegrity = \"cases\"\n")
	report := "1..200\n"
	for n := range 200 {
		report += fmt.Sprintf("ok %d - handles case number %[1]d\n", n+1)
	}
	l.write(repo+"/report.tap", report)
	l.sh(repo, `git init -q; git commit -q --allow-empty -m start; git switch -q -c seed
		git tenon run; git add -A; git commit -q -m adopt; git switch -q -C main`)
}

// repository returns a fixture, packed as a clone is. Its branch "work" changes
// 20 files of main; "signed-3" and "signed-100" do the same to "signed-base",
// with that many signed entries.
func (l *lab) repository(s shape) string {
	return l.cached(s.name, func(repo string) {
		l.govern(repo)
		l.importHistory(repo, s)
		l.sh(repo, `git reset -q --hard; git switch -q -c work`)
		if s.changes > 0 {
			// The oldest and the newest of the imported Changes must hold as real ones do.
			for _, back := range []int{commitsPerChange * (s.changes - 1), 0} {
				l.run(verifyCI(repo, fmt.Sprint("main~", back+commitsPerChange), fmt.Sprint("main~", back), "--require-anchor"))
			}
		}
		l.editTwenty(repo, s, -1)
		l.sh(repo, `git tenon run; git add -A; git commit -q -m work; git tenon anchor
			git switch -q -c signed-base main
			printf '[trust]\nrequire_signed = true\n' >>.tenon/policy.toml
			git tenon trust add "$1" "$2.pub"; git add -A; git commit -q -m trust
			git switch -q -c signed-3`, user, l.key())
		l.editTwenty(repo, s, -1)
		l.sh(repo, `git -c tenon.base=signed-base -c tenon.signingKey="$1" tenon run
			git add -A; git commit -q -m signed; git switch -q -c signed-100`, l.key())
		l.lengthen(repo, "signed-3", 100)
		l.sh(repo, `git add -A; git commit -q -m longer; git switch -q work
			git update-ref "$1" "$2"; git repack -q -a -d -f; git pack-refs --all`, keptNotesRef, notesRef)
	})
}

// editTwenty edits 20 files, spread evenly over the tree. Two are tests.
func (l *lab) editTwenty(repo string, s shape, version int) {
	for i := range 20 {
		n := i * (s.files/20 + 1) % s.files
		l.write(filepath.Join(repo, sourcePath(n)), source(n, version))
	}
}

// restored returns a fixture on a copy of "work", less whatever a measurement left in it.
func (l *lab) restored(s shape) string {
	repo := l.repository(s)
	// Git rereads each file that is as new as the index, so the index is made newer.
	l.sh(repo, `git tenon hooks uninstall; git switch -q -f -C measured work; git clean -q -f -d
		git update-ref "$1" "$2"; rm -rf .git/tenon
		sleep 1; git update-index -q --refresh --force-write-index`, notesRef, keptNotesRef)
	return repo
}
