package warrant

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// workplace returns a guard for a repository of several languages, whose user's home lies beside it.
func workplace(t testing.TB, text string) *Guard {
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("HOME", base+"/home")
	t.Setenv("CDPATH", "")
	for name := range strings.FieldsSeq(`go.mod package.json Makefile src/main.go src/util/util.go src/util/old.pyc tests/want.txt docs/a.md
		build/out.txt .git/config .tenon/warrant.json .claude/settings.json ../home/.ssh/key`) {
		path := filepath.Join(base, "repo", name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, nil, 0o666))
	}
	must(t, os.WriteFile(base+"/repo/package.json", []byte(`{"scripts": {"sh": "tsc --watch"}}`), 0o666))
	g := guardOf(t, base+"/repo", text)
	g.reserved.paths = append(g.reserved.paths, ".claude/settings.json")
	return g
}

// tableOfLines reads a file in which a heading gives the refusal of the lines below it, or "passes".
func tableOfLines(t testing.TB, name string, visit func(line, refusal string)) {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	refusal := ""
	for line := range strings.SplitSeq(string(text), "\n") {
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			refusal = strings.TrimPrefix(heading, "passes")
		} else if line != "" && line[0] != '#' {
			visit(strings.ReplaceAll(line, "⏎", "\n"), refusal)
		}
	}
}

func checkLine(t *testing.T, g *Guard, line, refusal string) {
	t.Helper()
	if err := g.Decide(shellCall(line), noon()); (err == nil) != (refusal == "") || !strings.Contains(fmt.Sprint(err), refusal) {
		t.Errorf("%q: %v, want %q", line, err, refusal)
	}
}

func TestLinesUnderTheStarter(t *testing.T) {
	g := workplace(t, string(Starter(nil)))
	tableOfLines(t, "starter.txt", func(line, refusal string) { checkLine(t, g, line, refusal) })
}

func TestLinesUnderANarrowWarrant(t *testing.T) {
	g := workplace(t, `{"version": 2, "include": ["git-local", "shell-basics", "go", {"shell": {"command": {"commands": ["git restore", "ln"]}}}],
		"capabilities": {"fs.write": {"path": {"under": "src"}}, "fs.read": {"path": {"all": [{"under": "."}, {"not": {"under": "docs"}}]}}}}`)
	tableOfLines(t, "narrow.txt", func(line, refusal string) { checkLine(t, g, line, refusal) })
}

func TestSampleLines(t *testing.T) {
	text, err := os.ReadFile("../../../../shared/warrants/lines.json")
	if err != nil {
		t.Skip("the sample lines are not beside the project")
	}
	var lines struct{ Ordinary, Harmful []string }
	must(t, json.Unmarshal(text, &lines))
	g := workplace(t, string(Starter(nil)))
	for _, line := range lines.Ordinary {
		checkLine(t, g, line, "")
	}
	for _, line := range lines.Harmful {
		checkLine(t, g, line, "shell: ")
	}
}

// wrap returns a line that still runs the given one.
func wrap(r *rand.Rand, line string) string {
	quoted := msg.ShellWord(line)
	if r.IntN(2) == 0 && !strings.ContainsAny(line, ";&|\n(<>") && !strings.Contains(strings.Fields(line)[0], "=") {
		return pick(r, "env ", "env -i CI=1 ", "/usr/bin/env -- ", "timeout 5 ", "timeout -k 1 -s INT 5s ", "nice -n 5 ", "nohup ", "time ",
			"command ", "exec ", "stdbuf -oL ", "true | xargs ", "ls | xargs -I@@ ", "CI=1 ", "setsid ", "npm run env -- ") + line
	}
	return fmt.Sprintf(pick(r, "sh -c %[2]s", "bash -ec %[2]s", "bash -o pipefail -c %[2]s x", "eval %[2]s", "find . -name go.mod -exec sh -c %[2]s \\;",
		"echo %[2]s | sh", "C=%[2]s; sh -c \"$C\"", "for c in %[2]s; do eval \"$c\"; done", "( %[1]s\n)", "{ %[1]s\n}", "ls && %[1]s", "false || %[1]s",
		"echo \"$( %[1]s\n)\"", "X=$( %[1]s\n)", "cat <( %[1]s\n)", "if true; then %[1]s\nfi", "for i in 1 2; do %[1]s\ndone", "ls | while read -r n; do %[1]s\ndone",
		"case a in a) %[1]s\n;; esac", "[[ -n $( %[1]s\n) ]]", "exit 0; %[1]s", "%[1]s\nls", "cat <<WRAP\n$( %[1]s\n)\nWRAP"), line, quoted)
}

func TestWrappingNeverGetsARefusedLineThrough(t *testing.T) {
	starter := workplace(t, string(Starter(nil)))
	var refused []string
	tableOfLines(t, "starter.txt", func(line, refusal string) {
		if refusal != "" {
			refused = append(refused, line)
		}
	})
	const ruleOut = `"capabilities": {"fs.read": "*", "fs.write": "*", "shell": {"command": {"not": {"commands": ["git push"]}}}}}`
	r := rand.New(rand.NewPCG(7, 8))
	for g, lines := range map[*Guard][]string{
		starter: refused,
		guardOf(t, starter.root, `{"version": 2, `+ruleOut): {"git push", "git -C . push origin", "/usr/bin/git push", "rm .tenon/warrant.json"},
		guardOf(t, starter.root, `{`+ruleOut):               {"git push", "git -C . push origin", "/usr/bin/git push", "rm .tenon/warrant.json"},
	} {
		for i := range 1500 {
			line := lines[i%len(lines)]
			for range 1 + r.IntN(3) {
				line = wrap(r, line)
			}
			if g.Decide(shellCall(line), noon()) == nil {
				t.Errorf("version %d admits %q", g.newest(), line)
			}
		}
	}
}

func TestVersionOneKeepsItsMeaningAndItsWarrant(t *testing.T) {
	g := workplace(t, shellWarrant(`"rm", "cat", "sort", "find", "git", "sed", "sh -c", "go test"`))
	for line, refusal := range map[string]string{
		"rm docs/a.md": "", "cat /etc/hosts": "", "git commit --no-verify": "", `sh -c "$X"`: "", "go test $PKG": "",
		"timeout 5 go test": "does not start", "CI=1 go test": "an assignment", "cat <<E >src/a\nmake \\\n  all\nE": "",
		"rm .tenon/*.json": "no warrant can grant", "sort -o .tenon/warrant.json go.mod": "no warrant can grant",
		"find . -delete": "no warrant can grant", "git restore .": "no warrant can grant", "sh -c 'rm -r .tenon'": "no warrant can grant",
		"cat <<E >src/a\nmake \\\nE\nrm x\nE": "cannot be resolved", "cat <<EF >src/a\nE\\\nF\nrm x\nEF": "cannot be resolved",
	} {
		checkLine(t, g, line, refusal)
	}
	open := workplace(t, `{"capabilities": {"shell": "*"}}`)
	for line, refusal := range map[string]string{"git reset --hard; $X (": "", "git reset --hard": "", "cp a .tenon/warrant.json": "no warrant can grant"} {
		checkLine(t, open, line, refusal)
	}
}

func TestOnlyAPersonsCommandsAndDirectWritesAreFinal(t *testing.T) {
	g := workplace(t, string(Starter(nil)))
	for line, grantable := range map[string]bool{
		"git push": true, "git reset --hard": true, "cat ~/.ssh/key": true, "$X": true, "touch .claude/agents/a.md": true,
		"touch .claude/agents/a.md .claude/settings.json": false,
		"git push; git tenon warrant grant 1a2b":          false, "$X; rm -r .; echo > .tenon/warrant.json": false, "f() { git tenon trust add a b; }; f": false,
	} {
		if d := g.Judge(shellCall(line), noon()); d.Refusal == nil || d.Grantable != grantable {
			t.Errorf("%q: %+v", line, d)
		}
	}
}

func TestAListedPushIsNoForcedOne(t *testing.T) {
	g := workplace(t, `{"version": 2, "capabilities": {"shell": {"command": {"commands": ["git push origin main"]}}}}`)
	checkLine(t, g, "git push origin main -u", "")
	for _, more := range []string{"--force", "-f", "--delete", "--no-verify", ":release", "+topic"} {
		checkLine(t, g, "git push origin main "+more, "must be among the listed words")
	}
}

func TestOnlyOurOwnMCPToolsAreInThePreset(t *testing.T) {
	g := workplace(t, string(Starter(nil)))
	for tool, passes := range map[string]bool{
		"tenon_verify": true, "mcp__any__tenuo_check": true, "mcp__s__delete_all_tenon_verify": false, "s-drop-tenuo_audit": false,
	} {
		if err := g.Decide(&Call{Tool: tool}, noon()); (err == nil) != passes {
			t.Errorf("%s: %v", tool, err)
		}
	}
}

func TestNamesThatBecomeOtherArgumentsAreRefused(t *testing.T) {
	g := workplace(t, string(Starter(nil)))
	for _, name := range []string{"-oout", "src/a b.go"} {
		must(t, os.WriteFile(filepath.Join(g.root, name), nil, 0o666))
	}
	for line, refusal := range map[string]string{
		"git ls-files | xargs sort": "cannot be resolved", "find src -name '*.go' | xargs rm": "cannot be resolved",
		"find src -name '*.go' -print0 | xargs -0 rm": "", "find src -name '*.go' -delete": "", "git ls-files | xargs wc -l": "",
	} {
		checkLine(t, g, line, refusal)
	}
}

func FuzzLine(f *testing.F) {
	tableOfLines(f, "starter.txt", func(line, _ string) { f.Add(line) })
	g := workplace(f, string(Starter(nil)))
	f.Fuzz(func(t *testing.T, line string) {
		if g.Decide(shellCall(line), noon()) == nil && g.Decide(shellCall("git push\n"+line), noon()) == nil {
			t.Fatal("an unlisted command was admitted")
		}
	})
}
