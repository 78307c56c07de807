package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

func sampleAuthor() Author {
	return Author{User: sampleUser, Now: time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)}
}

func sampleReview(action string, beats ...string) *Review {
	added := Edit{Path: ".tenon/policy.toml", New: Version{Mode: "100644", Blob: sampleCommit}}
	return &Review{Action: action, Base: sampleCommit, Head: sampleCommit, Files: []Edit{added}, Beats: beats}
}

func sampleRun(cases result.CaseList) *Run {
	return &Run{
		Tested: Tested{Candidate: sampleCommit, Base: sampleCommit, Files: []TestedFile{{Path: "gone.go"}}},
		Suites: []SuiteRun{{
			Name: "unit", Definition: digestPrefix + strings.Repeat("ab", 32), Totals: result.Totals{Passed: 2, Skipped: 1},
			Cases: cases.Digest(), Started: sampleAuthor().Now, DurationMS: 1200, Profile: "ci",
		}},
	}
}

func mustState(t testing.TB, body Body, cases map[string]result.CaseList) *Statement {
	t.Helper()
	s, err := NewStatement(sampleAuthor(), body, cases)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// sampleStatements returns a run, an approval and its rejection.
func sampleStatements(t testing.TB) []*Statement {
	cases := result.CaseList{{ID: "auth › 100%\xff"}, {ID: "auth › TestLogin", Skipped: true}, {ID: "text › " + textBegin}}
	approval := mustState(t, sampleReview(ReviewApproval), nil)
	return []*Statement{
		mustState(t, sampleRun(cases), map[string]result.CaseList{"unit": cases}),
		approval, mustState(t, sampleReview(ReviewRejection, approval.Digest), nil),
	}
}

// The vectors are a promise: a failure here is a change of the format.
func TestStatementVectors(t *testing.T) {
	for i, name := range []string{"statement-run.json", "statement-approval.txt", "statement-rejection.json"} {
		want := sampleStatements(t)[i]
		got, err := readStatementFile(filepath.Join(vectorsDir, name))
		if err != nil {
			t.Fatal(err)
		}
		if len(got) != 1 || got[0].Digest != want.Digest || !reflect.DeepEqual(got[0].Body, want.Body) || !reflect.DeepEqual(got[0].Cases, want.Cases) {
			t.Errorf("%s parses to %+v; want %+v", name, got, want)
		}
	}
}

func TestTextSurvivesAPaste(t *testing.T) {
	want := sampleStatements(t)[1]
	text := string(want.Text())
	eachLine := func(prefix string) string { return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix) }
	for name, pasted := range map[string]string{
		"CRLF and a BOM":   byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n"),
		"a fence":          "Looks good.\n\n```text\n" + text + "```\nThanks!",
		"a quote":          "> Rae wrote:\n" + eachLine("> > "),
		"indented":         eachLine("\t  "),
		"one line":         strings.ReplaceAll(text, "\n", " "),
		"hard spaces":      strings.ReplaceAll(text, "\n", "\u00a0\n\n"),
		"quoted in reply":  text + "\nthanks\n" + eachLine("> "),
		"a forge's JSON":   fmt.Sprintf(`{"body": %q}`, strings.ReplaceAll(text, "\n", "\r\n")),
		"UTF-16":           "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00",
		"after a mention":  "Paste from " + textBegin + " on.\n" + text,
		"after a brace":    "{edited} " + text,
		"JSON from a mail": byteOrderMark + "\r\n" + strings.ReplaceAll(string(want.Bytes()), "\n", "\r\n"),
	} {
		got, err := parseStatements([]byte(pasted))
		if err != nil || len(got) != 1 || got[0].Digest != want.Digest {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestBadStatementsNameTheirCause(t *testing.T) {
	all := sampleStatements(t)
	text := string(all[1].Text())
	sealed := func(schema string, body Body, cases map[string][]Text) string {
		e := &Entry{Schema: schema, Kind: body.kind(), User: sampleUser, Body: body}
		if err := e.seal(storedStatement{e, cases}, nil, MaxStatementSize); err != nil {
			t.Fatal(err)
		}
		return string(e.stored)
	}
	review := func(spoil func(*Review)) string {
		body := sampleReview(ReviewApproval)
		spoil(body)
		return sealed(statementSchema, body, nil)
	}
	for name, test := range map[string]struct{ data, want string }{
		"empty":           {"", "holds no statement"},
		"cut short":       {text[:len(text)/2], "cut short"},
		"altered":         {strings.Replace(text, "\ne", "\n*", 1), "altered"},
		"edited":          {strings.Replace(string(all[1].Bytes()), "ana", "rae", 1), "does not match its digest"},
		"of a chain":      {string(sampleEntries(t)[4].stored), "record of a chain"},
		"newer":           {sealed("tenon-statement/v2", &Plan{}, nil), "newer git tenon"},
		"another kind":    {sealed(statementSchema, &Plan{}, nil), "a run or a review"},
		"another action":  {review(func(r *Review) { r.Action = "merge" }), "a run or a review"},
		"an option":       {review(func(r *Review) { r.Base = "--upload-pack=x" }), "does not name the diff"},
		"a bad blob":      {review(func(r *Review) { r.Files[0].Old = Version{"100644", "HEAD:f"} }), "does not name the diff"},
		"out of order":    {review(func(r *Review) { r.Files = append(r.Files, Edit{Path: "."}) }), "does not name the diff"},
		"other cases":     {sealed(statementSchema, all[0].Body, map[string][]Text{"unit": {"other"}}), "not those that the run names"},
		"too many":        {strings.Repeat(text, maxPasted+1), "limit of 1000"},
		"too large":       {strings.Repeat(" ", MaxStatementSize+1), "limit of 64 MiB"},
		"nested too deep": {`{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}", "256"},
	} {
		if _, err := parseStatements([]byte(test.data)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
	if _, err := parseEntry(all[0].Bytes()); err == nil || errors.As(err, new(newerError)) {
		t.Errorf("a statement in a chain: got %v", err)
	}
}

func TestDirectoriesOfStatements(t *testing.T) {
	dir, all := t.TempDir(), sampleStatements(t)
	var name string
	for _, sub := range []string{".", "job-1/deep"} {
		for _, s := range all {
			var err error
			name, err = WriteStatement(filepath.Join(dir, sub), s)
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "report.json"), []byte("{"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadStatements(dir); err != nil || len(got) != len(all) {
		t.Errorf("got %v, %v", got, err)
	}
	if err := os.Truncate(name, 20); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadStatements(dir); err == nil || !strings.Contains(err.Error(), name) {
		t.Errorf("a damaged file: got %v", err)
	}
	if _, err := ReadStatements(filepath.Join(dir, "absent")); err == nil {
		t.Error("an absent directory is taken for an empty one")
	}
}

// FuzzStatement lets no input crash the reader, and holds the two forms to each other.
func FuzzStatement(f *testing.F) {
	for _, s := range sampleStatements(f) {
		f.Add(s.Bytes())
		f.Add(slices.Concat([]byte("> "), bytes.ReplaceAll(s.Text(), []byte("\n"), []byte("\r\n> "))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		found, _ := parseStatements(data)
		for _, s := range found {
			again, err := parseStatements(s.Text())
			if err != nil || len(again) != 1 || again[0].Digest != s.Digest {
				t.Fatalf("%q reads back as %v, %v", s.Text(), again, err)
			}
		}
	})
}
