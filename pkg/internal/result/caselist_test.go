package result

import (
	"slices"
	"strings"
	"testing"
)

func TestCaseList(t *testing.T) {
	list := NewCaseList([]Case{
		{Group: "p", Name: "b", Status: Skipped},
		{Group: "p", Name: "b", Status: Failed},
		{Group: "p", Name: "b"},
		{Group: "p", Name: "RunsOnDarwinOnly"},
		{Group: "a › b", Name: "100% of\t%41"},
	}, []string{"*OnDarwin*"})
	const want = "a > b › 100% of%09%2541\np › b\np › b\np › b\tskip\n"
	if got := string(list.Bytes()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	saved := ParseCaseList([]byte("\ufeffp › b\tskip \r\n\r\np › b\r\np › b\r\na > b › 100% of%09%2541"))
	if saved.Digest() != list.Digest() || saved.Digest() == list[1:].Digest() {
		t.Errorf("saved on Windows, it reads as %q", saved.Bytes())
	}
}

func FuzzCaseList(f *testing.F) {
	f.Add("group", "name")
	f.Add("", "\ufeffa\tskip")
	f.Add("a ›", " b\r\n › \xff%0A ")
	f.Fuzz(func(t *testing.T, group, name string) {
		if name == "" {
			return
		}
		list := NewCaseList([]Case{{Group: group, Name: name}, {Group: group, Name: name, Status: Skipped}}, nil)
		if got := ParseCaseList(list.Bytes()); !slices.Equal(got, list) {
			t.Errorf("%+v reads back as %+v", list, got)
		}
		if _, got := SplitID(list[0].ID); group != "" && got != escapeName(name) {
			t.Errorf("%q splits to the name %q", list[0].ID, got)
		}
	})
}

func TestMatchCase(t *testing.T) {
	for pattern, want := range map[string]bool{
		"pkg/a › Test[1]/x": true, "Test[1]/x": true, "*": true, "pkg*x": true, "T*[*]*": true,
		"Test": false, "pkg/a": false, "": false, "*x*x": false, "Test?1]/x": false,
	} {
		if MatchCase(pattern, "pkg/a › Test[1]/x") != want {
			t.Errorf("%q: want %v", pattern, want)
		}
	}
}

func TestStableName(t *testing.T) {
	for name, want := range map[string]string{
		"reads[/app/data/a.txt]":           "reads[data/a.txt]",
		"file:///app/a.js":                 "a.js",
		"TestRead//app/a.txt":              "TestRead/a.txt",
		"runs in /app":                     "runs in .",
		"GET /v1/app/x and /apple":         "GET /v1/app/x and /apple",
		"eq #<User:0x000055d5c0a8b2c0>":    "eq #<User:0x…>",
		"f[<function f at 0x7f3a5c1d2e>]":  "f[<function f at 0x…>]",
		"[1] java.lang.Object@1b6d3586":    "[1] java.lang.Object@…",
		"mails ana@facade.org, 0xdeadbeef": "mails ana@facade.org, 0xdeadbeef",
	} {
		if got := stableName(name, []string{"/app"}); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
	long := strings.Repeat("é", maxName)
	if a, b := stableName(long+"a", nil), stableName(long+"b", nil); a == b || len(a) > maxName || escapeName(a) != a {
		t.Errorf("long names became %q and %q", a, b)
	}
}
