package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gowebpki/jcs"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

const (
	sampleChange = "login-0a1b2c3d"
	sampleUser   = "ana@example.com"
	sampleCommit = git.ID("4b825dc642cb6eb9a060e54bf8d69288fbee4904")
	vectorsDir   = "../../../testdata/vectors"
)

// sampleEntries returns a chain with an entry of every kind.
func sampleEntries(t testing.TB) []*Entry {
	t.Helper()
	at := time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)
	digest := digestPrefix + strings.Repeat("ab", 32)
	blob := Version{Mode: "100644", Blob: sampleCommit}
	entries, err := extend(sampleChange, nil, Author{User: sampleUser, Now: at}, []Body{
		&Start{Owner: sampleUser, Branch: "login", Base: sampleCommit, Workflow: config.Workflow{Name: "lite", Steps: []config.Step{
			{ID: "build", On: map[string]string{"done": "done", "scope-expanded": "escalated"}},
		}}},
		&Plan{Digest: digest},
		&Activity{Warrant: digest, LogHead: digest, LogSize: 412, Conversations: []Conversation{
			{ID: "c1", Host: "generic", First: at, Last: at, Tools: []ToolCount{{Tool: "shell", Allow: 2, Deny: 1}}},
		}},
		&Run{
			Tested: Tested{Candidate: sampleCommit, Base: sampleCommit, Files: []TestedFile{{"a/登录 <&>\n100%\xff.go", blob}, {Path: "gone.go"}}},
			Suites: []SuiteRun{{
				Name: "unit", Definition: digest, ExitCode: 1, Totals: result.Totals{Passed: 3, Failed: 1},
				Failed: []string{"auth › TestLogin"}, Cases: digest, Report: digest, Started: at, DurationMS: 1200, Profile: "ci",
				Coverage:   &Coverage{Covered: 8, Total: 10, Languages: []string{"go"}, Files: []FileCoverage{{"a.go", sampleCommit, "3-9,12", "14"}}},
				Benchmarks: []Benchmark{{"auth › BenchmarkLogin", []float64{0.25, 1500, 1e21}}},
			}},
		},
		&Review{Action: ReviewApproval, Base: sampleCommit, Files: []Edit{{Path: ".tenon/policy.toml", New: blob}}},
		&Transition{Event: "done", From: "build", To: "done"},
		&Repair{Reason: "fork"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

// The vectors are a promise to other implementations and to old ledgers: a
// failure here is a change of the format, not a reason to write them again.
func TestVectors(t *testing.T) {
	for _, want := range sampleEntries(t) {
		name := filepath.Join(vectorsDir, want.fileName())
		stored, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		got, err := parseEntry(stored)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s parses to %+v, %v; want %+v", name, got, err, want)
		}
	}
}

func TestVectorWithUnknownFields(t *testing.T) {
	stored, err := os.ReadFile(filepath.Join(vectorsDir, "unknown-fields.json"))
	if err != nil {
		t.Fatal(err)
	}
	if e, err := parseEntry(stored); err != nil || e.Kind != KindRepair {
		t.Fatalf("got %+v, %v", e, err)
	}
	if _, err := parseEntry(bytes.Replace(stored, []byte("later"), []byte("Later"), 1)); err == nil {
		t.Error("an edit of an unknown field went unnoticed")
	}
}

func TestFormattingChangesNothing(t *testing.T) {
	for _, e := range sampleEntries(t) {
		var generic any
		if err := json.Unmarshal(e.stored, &generic); err != nil {
			t.Fatal(err)
		}
		resorted, _ := json.MarshalIndent(generic, "", "\t") // also escapes <, & and >
		for name, data := range map[string][]byte{
			"CRLF": bytes.ReplaceAll(e.stored, []byte("\n"), []byte("\r\n")), "resorted": resorted,
			"BOM": slices.Concat([]byte("\ufeff\n"), e.stored, []byte("\n\n")),
		} {
			if got, err := parseEntry(data); err != nil || got.Digest != e.Digest || !reflect.DeepEqual(got.Body, e.Body) {
				t.Errorf("%s %s: got %+v, %v", e.Kind, name, got, err)
			}
		}
	}
}

func TestNewerEntryAsksForUpgrade(t *testing.T) {
	for _, e := range []*Entry{{Schema: "tenon-entry/v2", Kind: KindPlan}, {Schema: schema, Kind: "oracle"}} {
		if err := e.seal(e, nil, maxEntrySize); err != nil {
			t.Fatal(err)
		}
		if _, err := parseEntry(e.stored); !errors.As(err, new(newerError)) {
			t.Errorf("%s %s: got %v", e.Schema, e.Kind, err)
		}
	}
}

// inMemory is a ledger of some files.
func inMemory(files map[string][]byte) Source {
	return func(dir string) ([]item, error) {
		var items []item
		for path, data := range files {
			rest, ok := strings.CutPrefix(path, dir+"/")
			name, _, isDir := strings.Cut(rest, "/")
			if it := (item{name: name, isDir: isDir}); ok && !slices.ContainsFunc(items, func(other item) bool { return other.name == name }) {
				if !isDir {
					it.read = func() ([]byte, error) { return data, nil }
				}
				items = append(items, it)
			}
		}
		return items, nil
	}
}

// meaning is a file's content less its formatting, by an independent reading.
func meaning(data []byte) string {
	if canonical, err := jcs.Transform(bytes.TrimSpace(data)); err == nil && json.Valid(data) {
		return string(canonical)
	}
	return string(bytes.TrimSpace(data))
}

func TestAnyChangeOfContentIsCaught(t *testing.T) {
	entries := sampleEntries(t)
	paths := []string{chainDir(sampleChange, sampleUser) + "/" + headFile}
	files := map[string][]byte{paths[0]: []byte(entries[len(entries)-1].Digest + "\n")}
	for _, e := range entries {
		files[e.Path()], paths = e.stored, append(paths, e.Path())
	}
	faults := func() int {
		change, err := Load(inMemory(files), sampleChange)
		if err != nil {
			t.Fatal(err)
		}
		return len(change.Faults())
	}
	if faults() > 0 {
		t.Fatal("the untouched chain has faults")
	}
	random := rand.New(rand.NewPCG(2026, 12))
	for _, path := range paths {
		original := files[path]
		for at := range original {
			const likely = `0123456789abcdefE"\ ,:{}[]-.` + "\n\xff"
			letter := []byte{likely[random.IntN(len(likely))]}
			files[path] = [][]byte{
				slices.Concat(original[:at], letter, original[at+1:]),
				slices.Concat(original[:at], letter, original[at:]),
				slices.Concat(original[:at], original[min(len(original), at+1+random.IntN(40)):]),
			}[random.IntN(3)]
			if changed := meaning(files[path]) != meaning(original); changed != (faults() > 0) {
				t.Fatalf("content changed: %v, faults: %d, for %s:\n%s", changed, faults(), path, files[path])
			}
		}
		delete(files, path)
		if faults() == 0 {
			t.Errorf("deleting %s went unnoticed", path)
		}
		files[path] = original
	}
}

func TestNestingLimit(t *testing.T) {
	nested := func(depth int) []byte {
		return []byte(`{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}")
	}
	if _, err := canonicalize(nested(maxNesting)); err != nil {
		t.Error(err)
	}
	if _, err := canonicalize(nested(maxNesting + 1)); err == nil || !strings.Contains(err.Error(), "256") {
		t.Errorf("got %v", err)
	}
}

// FuzzEntry holds our canonical form to the library's, and lets no input crash the reader.
func FuzzEntry(f *testing.F) {
	for _, e := range sampleEntries(f) {
		f.Add(e.stored)
	}
	for _, seed := range []string{
		`{"\u20ac":1,"\r":2,"\ufb33":3,"1":4,"\ud83d\ude00":5,"\u0080":6,"ö":7}`, `{"a":1,"a":2}`, `{"\/":"\u0041\u001f\u007f"}`,
		`{"n":[333333333.33333329,1E30,4.50,2e-3,0.000000000000000000000000001,-0,9007199254740993,null,true]}`, `[]`, `{"a":1e999}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = parseEntry(data)
		doc, err := canonicalize(data)
		if err != nil {
			return
		}
		want, err := jcs.Transform(bytes.TrimPrefix(data, []byte("\ufeff")))
		if got := doc.text; err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %s, want %s, %v", got, want, err)
		}
	})
}
