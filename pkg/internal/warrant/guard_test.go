package warrant

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func noon() time.Time { return time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project returns a root with some directories, and links that lead out of src.
func project(t testing.TB) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, dir := range []string{"src/deep", "src-x", "docs", "secrets", ".git"} {
		must(t, os.MkdirAll(filepath.Join(root, dir), 0o777))
	}
	for link, target := range map[string]string{
		"src/out": "../docs", "src/dangling": "../new.txt", "src/loop": "loop", "src/git": "../.git", "docs/in": "../src/deep",
	} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	return root
}

func guardOf(t testing.TB, root string, texts ...string) *Guard {
	t.Helper()
	var warrants []*Warrant
	for i, text := range texts {
		w, err := Parse([]byte(text))
		must(t, err)
		w.name = fmt.Sprint("warrant", i)
		warrants = append(warrants, w)
	}
	g, err := NewGuard(root, warrants, []string{".git", ".tenon/warrant.json", ".tenon/changes"}, []string{".claude/agents"})
	must(t, err)
	return g
}

// Decide returns nil if every warrant admits the call, or else the reason.
func (g *Guard) Decide(call *Call, now time.Time) error { return g.Judge(call, now).Refusal }

func callOf(t testing.TB, tool, arguments string) *Call {
	t.Helper()
	fields, err := DecodeObject([]byte(arguments))
	must(t, err)
	return &Call{Tool: tool, Arguments: fields}
}

// Each row lists the values for which the constraint holds, fails, and cannot
// be decided. Negation must swap the first two and still refuse the third.
func TestConstraints(t *testing.T) {
	root := project(t)
	for _, row := range []struct{ constraint, holds, fails, undecided string }{
		{`"*"`, `"x", 1, null, {}`, ``, ``},
		{`"list"`, `"list"`, `"List", "list "`, `["list"], 1, null`},
		{`1`, `1, 1.0, 10e-1`, `2, 1.0000000000000000001`, `"1", true`},
		{`9007199254740993`, `9007199254740993`, `9007199254740992`, ``},
		{`true`, `true`, `false`, `"true"`},
		{`null`, `null`, `0, ""`, ``},
		{`["a", {"b": 1}]`, `["a", {"b": 1.0}]`, `["a"], ["a", {"b": 2}]`, `"a"`},
		{`{"one_of": ["list", "*", 3]}`, `"list", "*", 3`, `"add", 4`, `["list"]`},
		{`{"one_of": []}`, ``, `"a", 1`, ``},
		{`{"range": {"min": 1, "max": 10}}`, `1, 10, 5.5`, `0, 11, 10.00000000000000000001`, `"5", null, 1e999`},
		{`{"range": {"max": 0}}`, `-1e9, 0, -0`, `1e-400`, `1e-99999999`},
		{`{"glob": "release-*"}`, `"release-", "release-a/b\nc"`, `"Release-1", "a release-1"`, `1`},
		{`{"glob": "?[a]{b}*z"}`, `"é[a]{b}zaz"`, `"xabz", "[a]{b}z"`, ``},
		{`{"regex": "a|b+"}`, `"a", "bb"`, `"ab", "a\n", "xb"`, `["a"]`},
		{`{"regex": ".*rm.*"}`, `"a rm b"`, `"ls"`, `"ls\nrm"`},
		{`{"all": [{"glob": "a*"}, {"glob": "*z"}]}`, `"az"`, `"a", "z"`, `1`},
		{`{"glob": "a*", "regex": ".."}`, `"ab"`, `"abc", "bb"`, ``},
		{`{"any": [{"glob": "a*"}, {"range": {"min": 1}}]}`, `"a", 2`, ``, `"b", 0`},
		{`{"any": ["a", "b"]}`, `"a", "b"`, `"c"`, `1`},
		{
			`{"under": "/data/reports"}`,
			`"/data/reports", "/data/reports/", "/data//reports/./q/../a"`,
			`"/data/reports/../../etc/passwd", "/data/reports-x", "/data", "data/reports"`,
			`"", "/data/reports/a\u0000", 7`,
		},
		{
			`{"under": "src"}`,
			`"src", "src/new/a.go", "./src/deep/../a", "docs/in/a", "ROOT/src/a"`,
			`"src/../.env", "src-x/a", "src/out/a", "src/dangling", "../src/a", "src/none/../out/a"`,
			`"src/loop/a", "src/out/../a", "docs/in/../a"`,
		},
		{
			`{"url": {"hosts": ["example.com", "*.example.org", "example.net:8443"], "schemes": ["https"]}}`,
			`"https://example.com/a?b", "HTTPS://EXAMPLE.COM.:444", "https://a.b.example.org", "https://example.net:8443"`,
			`"http://example.com", "https://example.com.bad.test", "https://example.com@bad.test", "https://bad.test/example.com",
			 "https://bad.test#.example.org", "https://example.org", "https://example.net", "https://192.0.2.1"`,
			`"example.com", "https://bad.test\\@example.com", "https://ехample.com", "https:example.com", "https://0xc0000201", " https://example.com", 1`,
		},
		{`{"url": {"hosts": ["192.0.2.1", "[2001:db8::1]"]}}`, `"ftp://192.0.2.1", "http://[::ffff:192.0.2.1]", "http://[2001:DB8:0::1]:81"`, `"http://192.0.2.10"`, `"http://192.0.2.01"`},
		{`{"commands": ["git push"]}`, `"git push", "git 'push' -f"`, `"git status", "ls | wc"`, `"ls; git push", "git $X", "if", ["git", "push"]`},
	} {
		plain := guardOf(t, root, `{"capabilities": {"t": {"a": `+row.constraint+`}}}`)
		negated := guardOf(t, root, `{"capabilities": {"t": {"a": {"not": `+row.constraint+`}}}}`)
		for want, values := range map[outcome]string{holds: row.holds, fails: row.fails, undecided: row.undecided} {
			for _, value := range callOf(t, "t", `{"a": [`+strings.ReplaceAll(values, "ROOT", root)+`]}`).Arguments["a"].([]any) {
				call := &Call{Tool: "t", Arguments: map[string]any{"a": value, "free": "x"}}
				if err := plain.Decide(call, noon()); (err == nil) != (want == holds) {
					t.Errorf("%s on %s: %v", row.constraint, encode(value), err)
				}
				if err := negated.Decide(call, noon()); (err == nil) != (want == fails) {
					t.Errorf("not %s on %s: %v", row.constraint, encode(value), err)
				}
			}
		}
	}
}

func TestDecide(t *testing.T) {
	root := project(t)
	const (
		open   = `{"capabilities": {"fs.write": "*", "fs.read": "*", "eval": "*", "cron": {"action": "*"}}}`
		narrow = `{"capabilities": {"fs.write": {"path": {"under": "src"}}}}`
	)
	read := func(constraint string) []string {
		return []string{`{"capabilities": {"fs.read": {"path": ` + constraint + `}}}`}
	}
	for _, row := range []struct {
		warrants                 []string
		tool, arguments, refusal string
	}{
		{nil, "anything", `{}`, ""},
		{nil, "fs.write", `{"path": ".git/config"}`, ""},
		{[]string{open}, "eval", `{}`, ""},
		{[]string{open}, "Eval", `{}`, `does not name the tool "Eval"`},
		{[]string{open}, "cron", `{}`, `"action" is missing`},
		{[]string{`{"expires_at": "2027-01-01T12:00:01Z", "capabilities": {"eval": {}}}`}, "eval", `{}`, ""},
		{[]string{`{"expires_at": "2027-01-01T13:00:00+01:00", "capabilities": {"eval": {}}}`}, "eval", `{}`, "expired at 2027-01-01T12:00:00Z"},
		{[]string{`{"expires_at": "2027-01-01 06:30:00.0-0530", "capabilities": {"eval": {}}}`}, "eval", `{}`, "expired at 2027-01-01T12:00:00Z"},
		{[]string{open, narrow}, "fs.write", `{"path": "src/a"}`, ""},
		{[]string{open, narrow}, "fs.write", `{"path": "docs/a"}`, `warrant1: fs.write: the argument "path" is "docs/a", which breaks {"under":"src"}`},
		{[]string{open, narrow}, "eval", `{}`, "warrant1"},
		{[]string{narrow}, "fs.write", `{"path": "src/out/a"}`, `leads to "docs/a"`},
		{[]string{open}, "fs.write", `{"path": ".gitignore"}`, ""},
		{[]string{open}, "fs.write", `{"path": ".tenon/policy.toml"}`, ""},
		{[]string{open}, "fs.write", `{"path": "src/git/config"}`, "no warrant can grant"},
		{[]string{open}, "fs.write", `{"path": "sub/.GIT/config"}`, "no warrant can grant"},
		{[]string{open}, "fs.write", `{"path": ".tenon"}`, "no warrant can grant"},
		{[]string{open}, "fs.write", `{"path": ".tenon/changes/a/head"}`, "no warrant can grant"},
		{[]string{open}, "fs.write", `{"path": [".git/config"]}`, "not a string"},
		{read(`{"under": "."}`), "fs.read", `{"path": "~/x"}`, "breaks"},
		{read(`{"not": {"under": "secrets"}}`), "fs.read", `{"path": "src"}`, ""},
		{read(`{"not": {"under": "secrets"}}`), "fs.read", `{"path": "."}`, "everything beneath it"},
		{read(`{"not": {"glob": "*.env"}}`), "fs.read", `{"path": "src/a.go"}`, ""},
		{read(`{"not": {"glob": "*.env"}}`), "fs.read", `{"path": "src"}`, "everything beneath it"},
		{read(`{"not": {"glob": "secrets/*"}}`), "fs.read", `{"path": "src"}`, ""},
		{read(`{"not": ".env"}`), "fs.read", `{"path": "src/../.env"}`, "breaks"},
		{read(`{"not": ".env"}`), "fs.read", `{"path": "."}`, "everything beneath it"},
		{read(`{"glob": "src/*"}`), "fs.read", `{"path": "` + root + `/src/deep"}`, ""},
		{read(`{"not": {"glob": "~/*.pem"}}`), "fs.read", `{"path": "../a.pem"}`, "breaks"},
		{read(`{"not": "~/a.pem"}`), "fs.read", `{"path": "../a.pem"}`, "breaks"},
		{read(`{"not": {"glob": "~/*.pem"}}`), "fs.read", `{"path": "/a.pem"}`, ""},
		{read(`{"glob": "src/*"}`), "fs.read", `{"path": "src/../.env"}`, "breaks"},
		{read(`{"glob": "` + root + `/src/*"}`), "fs.read", `{"path": "src/a"}`, ""},
		{read(`{"regex": "src/[a-z]+"}`), "fs.read", `{"path": "./src/a"}`, ""},
		{read(`{"regex": "src/[a-z]+"}`), "fs.read", `{"path": "src/deep"}`, "everything beneath it"},
	} {
		t.Setenv("HOME", filepath.Dir(root))
		err := guardOf(t, root, row.warrants...).Decide(callOf(t, row.tool, row.arguments), noon())
		if (err == nil) != (row.refusal == "") || !strings.Contains(fmt.Sprint(err), row.refusal) {
			t.Errorf("%s %s under %s: %v, want %q", row.tool, row.arguments, row.warrants, err, row.refusal)
		}
	}
}

func TestToolNamedOutrightTakesPrecedence(t *testing.T) {
	g := guardOf(t, project(t), `{"capabilities": {"fs.write": {"path": {"under": "src"}}, "Write": {"file_path": {"under": "docs"}}}}`)
	for _, row := range []struct {
		tool, path string
		passes     bool
	}{{"Write", "docs/a", true}, {"Write", "src/a", false}, {"Edit", "src/a", true}, {"Edit", "docs/a", false}, {"Write", "docs/.git/a", false}} {
		call := &Call{Tool: row.tool, Arguments: map[string]any{"file_path": row.path}, Uses: []Use{{Write, row.path}}}
		if err := g.Decide(call, noon()); (err == nil) != row.passes {
			t.Errorf("%s %s: %v", row.tool, row.path, err)
		}
	}
}

func TestMayWrite(t *testing.T) {
	for capabilities, paths := range map[string][2]string{
		`{}`:                                     {"", "a"},
		`{"fs.write": "*"}`:                      {"a b/c", ""},
		`{}, "version": 2, "include": ["agent"]`: {"", "a tmp/a"},
		`{}, "version": 2, "include": ["agent", "edit"]`:                              {"a b/c", ""},
		`{"fs.write": {"path": {"under": "./src/"}, "content": "x"}}`:                 {"src/a src/b/\xff", "src-x/a a/src/b"},
		`{"fs.write": {"path": {"any": [{"glob": "*.md"}, "go.mod"]}}}`:               {"a/b.md go.mod", "a/go.mod"},
		`{"fs.write": {"path": {"all": [{"under": "."}, {"not": {"under": "ci"}}]}}}`: {"a cid", "ci/a"},
		`{"fs.write": {"path": {"under": "/src"}}}`:                                   {"", "src/a"},
	} {
		w, err := Parse([]byte(`{"expires_at": "2001-01-01T00:00:00Z", "capabilities": ` + capabilities + `}`))
		must(t, err)
		for i, list := range paths {
			for path := range strings.FieldsSeq(list) {
				if w.MayWrite(path) != (i == 0) {
					t.Errorf("%s: MayWrite(%q) is %v", capabilities, path, i != 0)
				}
			}
		}
	}
}

func TestParseNamesTheMistake(t *testing.T) {
	rule := func(constraint string) string { return `{"capabilities": {"t": {"a": ` + constraint + `}}}` }
	for text, want := range map[string]string{
		``:                            "empty",
		`[]`:                          "not an object",
		`{}`:                          "capabilities must be",
		"{\n\"capabilities\": {},\n}": "bad JSON at line",
		`{"capabilities": {}} x`:      "text follows",
		"\xff\xfe{\x00}\x00":          "not UTF-8",
		`{“capabilities”: {}}`:        "“ is a curly quotation mark",
		"{\"capabilities\":\u00a0{}}": "U+00A0",
		`{"include": ["go"], "capabilities": {}}`:               `include needs "version": 2`,
		`{"version": 2, "include": ["golang"]}`:                 `no preset "golang"; there are agent`,
		`{"version": 2, "include": "go"}`:                       "list of presets",
		`{"version": 2, "include": [{"shell": 1}]}`:             `tool "shell" takes`,
		`{"version": 2, "budgets": {"shell": 1.5}}`:             "not a number of calls",
		`{"version": 2, "subagents": {"*": {"subagents": {}}}}`: `subagent "*": unknown key`,
		`{"expires": 1}`:                  `"expires_at"`,
		`{"Capabilities": {}}`:            "unknown key",
		`{"expires_at": "01/02/2030"}`:    `"01/02/2030", not a time`,
		`{"expires_at": "2030-01-02"}`:    "with a zone",
		`{"expires_at": null}`:            "not a time",
		`{"version": "1"}`:                "not 1",
		`{"capabilities": {"t": true}}`:   `tool "t" takes`,
		rule(`1, "a": 2`):                 `"a" is repeated`,
		rule(`{}`):                        "empty",
		rule(`{"undr": "x"}`):             `argument "a": unknown key "undr" (the nearest known one is "under")`,
		rule(`{"under": ""}`):             "takes a directory",
		rule(`{"glob": 1}`):               "takes a string",
		rule(`{"regex": "a)|(b"}`):        "bad regex",
		rule(`{"all": []}`):               "at least one",
		rule(`{"any": [{"x": 1}]}`):       "unknown key",
		rule(`{"one_of": "a"}`):           "takes a list",
		rule(`{"range": {"min": "1"}}`):   "numbers",
		rule(`{"range": {"low": 1}}`):     "unknown key",
		rule(`{"commands": ["ls", " "]}`): "none of them empty",
		rule(`{"url": {"host": []}}`):     `"hosts"`,

		rule(`{"range": {"min": 2, "max": 1}}`):                               "above its max",
		rule(`{"url": {"hosts": ["https://example.com"]}}`):                   "bare names",
		rule(strings.Repeat(`{"not":`, 254) + `1` + strings.Repeat(`}`, 254)): "nested more than 256",
		rule(`"` + strings.Repeat("x", maxSize) + `"`):                        "4 MiB",
	} {
		if _, err := Parse([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v, want %q", cut(text, 80), err, want)
		}
	}
	if _, err := Parse([]byte(`{"version": 3, "new": 1}`)); !errors.Is(err, ErrNewer) {
		t.Errorf("version 3: %v", err)
	}
}

func TestDigestIgnoresLayoutOnly(t *testing.T) {
	digestOf := func(text string) string { return guardOf(t, "/", text).warrants[0].Digest() }
	want := digest([]byte(`{"capabilities":{"a":"*","b":"*"}}`))
	if got := digestOf(byteOrderMark + "{\r\n \"capabilities\": {\"b\": \"*\",\r\n\r\n\"a\": \"*\"}}\r\n"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if digestOf(`{"capabilities": {"a": "*"}}`) == want {
		t.Error("another warrant has the same digest")
	}
}

func TestStarterListsTheSuites(t *testing.T) {
	g := guardOf(t, project(t), string(Starter([]string{"go test ./...", "cd web && ./check.sh --all > r.xml", "PATH=1 odd", "sh -c 'a b'"})))
	for line, passes := range map[string]bool{"./check.sh --all": true, "./check.sh": false, "odd": false, "sh -c x": false, "git push": false} {
		if err := g.Decide(shellCall(line), noon()); (err == nil) != passes {
			t.Errorf("%s: %v", line, err)
		}
	}
}

const sixConstraints = `{"expires_at": "2030-01-01T00:00:00Z", "capabilities": {"deploy": {
	"env": "staging", "action": {"one_of": ["list", "show", "apply"]}, "tag": {"glob": "release-*"},
	"replicas": {"range": {"min": 1, "max": 10}}, "id": {"regex": "[a-z]+-[0-9]+"},
	"endpoint": {"url": {"hosts": ["*.example.com"], "schemes": ["https"]}}}}}`

// BenchmarkDecide is one decision over six constraints that touch no file.
func BenchmarkDecide(b *testing.B) {
	g, now := guardOf(b, "/", sixConstraints), noon()
	call := callOf(b, "deploy", `{"env": "staging", "action": "apply", "tag": "release-1.4", "replicas": 3,
		"id": "web-42", "endpoint": "https://api.example.com/v1"}`)
	for b.Loop() {
		if err := g.Decide(call, now); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sixConstraints, `{"env": "staging", "replicas": 1e3, "endpoint": "https://[::1]:1"}`)
	f.Add(string(Starter(nil)), `{"path": "a/../b", "command": "ls > a", "url": "https://a"}`)
	f.Add(`{"capabilities": {"fs.write": {"path": {"not": {"any": ["a", {"glob": "*?"}, {"commands": ["a"]}]}}}}}`, `{"path": "a"}`)
	root := project(f)
	f.Fuzz(func(t *testing.T, text, arguments string) {
		w, err := Parse([]byte(text))
		if err != nil {
			return
		}
		again, err := Parse([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
		if err != nil || again.Digest() != w.Digest() {
			t.Fatalf("line ends changed the warrant: %v", err)
		}
		w.MayWrite(arguments)
		fields, _ := DecodeObject([]byte(arguments))
		g := &Guard{root: root, warrants: []*Warrant{w}}
		for _, tool := range sortedKeys(w.tools) {
			if g.Decide(&Call{Tool: tool, Arguments: fields}, noon()) == nil && w.Expired(noon()) {
				t.Fatal("an expired warrant admitted a call")
			}
		}
	})
}
