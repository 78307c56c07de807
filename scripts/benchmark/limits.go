package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"
)

const (
	mib       = 1 << 20
	tooDeep   = 257
	tooMany   = 2_000_001
	refusedIn = 2 * time.Second
)

func limitRows(l *lab) {
	reportLimits(l)
	fileLimits(l)
	guardLimits(l)
	ledgerLimits(l)
	l.scratch("input")
}

// capped runs a command with 512 MiB of data at most. It must end soon, with
// its exit code and the words that name the limit. A crash is a target missed.
func (l *lab) capped(name string, c command) {
	c.args = shell("", `ulimit -d 524288 && exec "$@"`, c.args...).args
	var walls []time.Duration
	var last sample
	var peak int64
	worked := true
	for range min(l.rounds, 3) {
		last = l.try(c)
		walls, peak, worked = append(walls, last.wall), max(peak, last.peak), worked && c.worked(last)
	}
	l.row("limit: "+name, "", fmt.Sprintf("exit %d, %s", last.exit, spellBytes(peak)),
		spellTime(median(walls)), spellTime(refusedIn), worked && median(walls) <= refusedIn)
	if !worked && l.err == nil {
		fmt.Printf("    should exit %d and say %q: %.200q\n", c.exit, c.says, last.output)
	}
}

func exits(code int, c command) command {
	c.exit = code
	return c
}

// nested returns a text inside one level too many.
func nested(opening, text, closing string) string {
	return strings.Repeat(opening, tooDeep) + text + strings.Repeat(closing, tooDeep)
}

// pad writes a text that is a little longer than some MiB.
func pad(w *bufio.Writer, opening string, size int, closing string) {
	fmt.Fprint(w, opening)
	for range size << 10 {
		fmt.Fprint(w, strings.Repeat("x", 1<<10))
	}
	fmt.Fprint(w, closing)
}

func reportLimits(l *lab) {
	dir := l.scratch("input")
	file := dir + "/report"
	inspect := func(format, says string) command {
		return exits(1, tenon(dir, says, "inspect", "--format", format, file))
	}
	l.write(file, "<testsuites>")
	l.check(os.Truncate(file, 2048*mib+1))
	l.capped("report over 2 GiB", inspect("junit", "2 GiB"))
	piped := exits(1, shell(dir, "{ printf '<testsuites>'; dd if=/dev/zero bs=65536 count=32768; } | git tenon inspect --format junit -"))
	piped.says = "2 GiB"
	l.capped("report over 2 GiB, through a pipe", piped)
	for _, format := range []string{"junit", "gotest", "tap", "trx", "libtest"} {
		l.stream(file, func(w *bufio.Writer) { writeReport(w, format, tooMany, 0) })
		l.capped("2,000,001 cases, "+format, inspect(format, "2 million"))
	}
	l.stream(file, func(w *bufio.Writer) { writeReport(w, "junit", tooMany, 256) })
	l.capped("2,000,001 cases with 280-byte names, junit", inspect("junit", "2 million"))
	for _, deep := range [][2]string{
		{"junit", nested("<testsuite>", "", "</testsuite>")},
		{"hyperfine", nested(`{"a":`, "1", "}")},
		{"tap", strings.Repeat("    ", tooDeep) + "ok 1\n"},
	} {
		l.write(file, deep[1])
		l.capped("nesting of 257, "+deep[0], inspect(deep[0], "256"))
	}
}

func fileLimits(l *lab) {
	repo := l.scratch("input")
	l.govern(repo)
	l.sh(repo, "git switch -q -c work")
	policy := repo + "/.tenon/policy.toml"
	l.stream(policy, func(w *bufio.Writer) { pad(w, "#", 4, "\n") })
	l.capped("configuration over 4 MiB", exits(2, tenon(repo, "4 MiB", "verify")))
	// The TOML library's cost is the number of keys times their depth. The last
	// two files are as costly as the limits let through.
	for _, file := range []struct{ keys, depth int }{{300_000, 1}, {240_000, 14}, {35_000, 14}, {240_000, 2}} {
		l.stream(policy, func(w *bufio.Writer) {
			fmt.Fprintf(w, "[%sa]\n", strings.Repeat("abcdefghijklmn.", file.depth-1))
			for n := range file.keys {
				fmt.Fprintf(w, "k%x={}\n", n)
			}
		})
		l.capped(fmt.Sprintf("%d,000 TOML keys at depth %d", file.keys/1000, file.depth), exits(2, tenon(repo, "config-invalid", "verify")))
	}

	// These two are recorded, and marked as truncated.
	l.sh(repo, `git checkout -q .; mkdir many; cd many; seq 5001 | xargs touch; git add .`)
	marked := shell(repo, `git tenon run --force >/dev/null 2>&1; code=$?; grep '"truncated"' "$(ls .tenon/changes/work-*/*/*-run-* | tail -n 1)"; exit $code`)
	marked.says = `"truncated": true`
	l.capped("5,001 changed paths are truncated", marked)
	l.sh(repo, `git rm -q -r -f many; { echo 1..5001; seq 5001 | sed 's/.*/not ok & - case &/'; } >report.tap`)
	l.capped("5,001 failed cases are truncated", exits(2, marked))
}

func guardLimits(l *lab) {
	repo := l.scratch("input")
	l.guarded(repo)
	call := func(says string, fill func(*bufio.Writer)) command {
		c := exits(2, tenon(repo, says, "warrant", "hook", "--host", "generic"))
		c.stdin = repo + "/.git/call.json"
		l.stream(c.stdin, fill)
		return c
	}
	const opening, closing = `{"tool": "shell", "arguments": {"command": "echo `, `"}}`
	l.capped("hook payload over 64 MiB", call("64 MiB", func(w *bufio.Writer) { pad(w, opening, 64, closing) }))
	l.capped("shell line over 1 MiB", call("1 MiB", func(w *bufio.Writer) { pad(w, opening, 1, closing) }))
	l.capped("shell line of 63 MiB", call("1 MiB", func(w *bufio.Writer) { pad(w, opening, 63, closing) }))
	l.capped("nesting of 257, hook payload", call("256", func(w *bufio.Writer) { fmt.Fprint(w, nested(`{"a":`, "1", "}")) }))
	ordinary := func(w *bufio.Writer) { fmt.Fprint(w, opening, closing) }
	l.write(repo+"/.tenon/warrant.json", `{"capabilities": {"shell": {"command": `+nested(`{"not":`, `"*"`, "}")+"}}}")
	l.capped("nesting of 257, constraints", call("256", ordinary))
	l.stream(repo+"/.tenon/warrant.json", func(w *bufio.Writer) { pad(w, `{"capabilities": {"`, 4, `": "*"}}`) })
	l.capped("warrant over 4 MiB", call("4 MiB", ordinary))
}

func ledgerLimits(l *lab) {
	repo := l.cached("limits", func(repo string) {
		l.govern(repo)
		l.importHistory(repo, shape{files: 100, changes: 1001})
		l.sh(repo, `git reset -q --hard; git switch -q -c work; echo edit >file; git tenon run; git add -A; git commit -q -m work`)
		run := l.newest(repo, "work", "run")
		l.stream(repo+"/"+run.path(), func(w *bufio.Writer) { pad(w, `{"a": "`, 16, `"}`) })
		l.sh(repo, `git switch -q -c entry; git commit -q -a -m entry; git switch -q -c chain work
			seq -f "100644 $(git rev-parse "HEAD:$1")	$2/%06.0f-run.json" 3 100001 | git update-index --index-info
			git update-ref HEAD "$(git commit-tree -m chain -p work "$(git write-tree)")"; git read-tree work; git symbolic-ref HEAD refs/heads/work`,
			run.path(), run.dir())
		// Each merge brings in one more commit of the base, and none was ever run.
		l.sh(repo, `git switch -q -c moved main; git switch -q -c merges work
			for n in $(seq "$1"); do
				blob=$(echo "$n" | git hash-object -w --stdin)
				tree=$({ git ls-tree main; printf '100644 blob %s\tmoved\n' "$blob"; } | git mktree)
				git branch -f moved "$(git commit-tree -m moved -p moved "$tree")"
				git merge -q --no-edit moved
			done
			git repack -q -a -d`, fmt.Sprint(tooDeep))
	})
	refused := func(code int, says, since, head string) command {
		return exits(code, tenon(repo, says, "verify", "--head", head, "--since", since))
	}
	l.capped("entry over 16 MiB", refused(2, "16 MiB", "main", "entry"))
	l.capped("100,001 entries in a chain", refused(1, "100000 entries", "main", "chain"))
	l.capped("1,001 Changes in a pull request", refused(1, "1000 Changes", fmt.Sprint("main~", 1001*commitsPerChange), "main"))
	l.capped("nesting of 257, merges", refused(1, "256", "moved", "merges"))
}
