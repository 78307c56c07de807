package main

import (
	"fmt"
	"strconv"
)

// verifyCI must pass, and on the evidence of the suite's 200 cases.
func verifyCI(repo, since, head string, flags ...string) command {
	selection := []string{"verify", "--ci", "--since", since}
	if head != "HEAD" {
		selection = []string{"verify", "--head", head, "--since", since}
	}
	return tenon(repo, "200 passed", append(selection, flags...)...)
}

func verifyRows(l *lab) {
	big, little, young := l.restored(large()), l.restored(small()), l.restored(fresh())
	hashAll := shell(big, `git ls-files -z | xargs -0 "$(command -v sha256sum || echo shasum)" >/dev/null`)
	for _, reader := range l.readers {
		in := func(repo string) command { return verifyCI(repo, "main", "HEAD").through(reader) }
		s := l.compare(l.rounds, in(big), hashAll)
		l.ratio("verify --ci / sha256sum of every file", reader, s[0].wall, s[1].wall, 1.0/25)
		s = l.compare(quick*l.rounds, in(big), in(little), in(young))
		l.ratio("verify --ci: 100,000 files / 100", reader, s[0].wall, s[1].wall, 2)
		l.ratio("verify --ci: 100,000 files / 100 with no history", reader, s[0].wall, s[2].wall, 2)
		l.memory("verify --ci: peak memory", reader, s[0], 64)
	}
}

func notesRows(l *lab) {
	repo := l.restored(large())
	for _, reader := range l.readers {
		with, without := verifyCI(repo, "main", "HEAD", "--require-anchor").through(reader), verifyCI(repo, "main", "HEAD").through(reader)
		with.before = func() { l.sh(repo, `git update-ref "$1" "$2"`, notesRef, keptNotesRef) }
		without.before = func() { l.sh(repo, `git update-ref -d "$1"`, notesRef) }
		s := l.compare(quick*l.rounds, with, without)
		l.ratio("verify --ci: 10,000 notes / none", reader, s[0].wall, s[1].wall, 1.3)
	}
}

// signed verifies a chain of some length under require_signed.
func signed(repo string, entries int, reader string) command {
	c := verifyCI(repo, "signed-base", fmt.Sprint("signed-", entries), "--format", "json").through(reader)
	c.says = fmt.Sprintf("\"records\": %d\n", entries)
	return c
}

func signedRows(l *lab) {
	big, young := l.restored(large()), l.restored(fresh())
	for _, reader := range l.readers {
		long, short := signed(big, 100, reader), signed(big, 3, reader)
		s := l.compare(quick*l.rounds, long, short, signed(young, 100, reader), signed(young, 3, reader))
		l.ratio("verify: 100 signed entries / 3", reader, s[0].wall, s[1].wall, 2)
		l.ratio("verify: 100 signed entries / 3, on 100 files", reader, s[2].wall, s[3].wall, 2)
		// With only git on the PATH, nothing else can be started.
		path := "PATH=" + l.onlyGit()
		long.env, short.env = append(long.env, path), append(short.env, path)
		many, few := l.gitProcesses(long), l.gitProcesses(short)
		l.row("verify: more processes for 100 entries than for 3", reader, fmt.Sprintf("%d - %d", many, few), strconv.Itoa(many-few), "0", many <= few)
	}
	gittufRows(l, big)
}

// onlyGit returns a PATH that holds git and the program, and nothing else.
func (l *lab) onlyGit() string {
	dir := l.scratch("only-git")
	l.sh(dir, `ln -s "$(command -v git)" "$(command -v git-tenon)" .`)
	return dir
}
