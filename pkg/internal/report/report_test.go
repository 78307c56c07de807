package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
)

func TestGolden(t *testing.T) {
	for name, v := range map[string]*finding.Verdict{"green": green(), "red": red()} {
		golden(t, "testdata/golden/report/"+name+".txt", render(t, "text", v, Options{}))
		golden(t, "testdata/golden/report/"+name+".md", render(t, "markdown", v, Options{}))
	}
}

func TestColourOnlyDecorates(t *testing.T) {
	plain, coloured := render(t, "text", red(), Options{}), render(t, "text", red(), Options{Color: true})
	if stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); coloured == plain || stripped != plain {
		t.Errorf("coloured:\n%s\nplain:\n%s", coloured, plain)
	}
}

func TestNoFormatCarriesTerminalEscapes(t *testing.T) {
	for _, format := range Formats() {
		out := render(t, format, naming(escapes+"\xff"), Options{})
		at := strings.IndexFunc(out, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
		if at >= 0 || !utf8.ValidString(out) || strings.Contains(out, "\n[FAIL] forged") || !strings.Contains(out, "forged") {
			t.Errorf("%s, at %d:\n%q", format, at, out)
		}
	}
}

func TestAFloodIsFolded(t *testing.T) {
	var flood []finding.Finding
	for i := range 500 {
		flood = append(flood, finding.Finding{
			Code: finding.TestIntegrity, Severity: finding.Error, Path: "list", Message: fmt.Sprint("gone ", i), Fix: "restore",
		})
	}
	flood = append(flood, finding.Finding{Code: finding.TestFailed, Severity: finding.Error, Path: "a", Line: 3, Message: "last"})
	var out bytes.Buffer
	Findings(&out, flood, Options{})
	for part, want := range map[string]int{"[FAIL] test-integrity list\n": 1, "gone": 10, "490 more": 1, "fix: restore": 1, "[FAIL] test-failed a:3\n": 1} {
		if got := strings.Count(out.String(), part); got != want {
			t.Errorf("%q %d times, want %d:\n%s", part, got, want, &out)
		}
	}
}

func TestJSONKeepsEveryName(t *testing.T) {
	for name, want := range map[string]string{hostile: hostile, escapes: escapes, "100%.go": "100%.go", "caf\xe9 \xe8.go": "caf%E9 %E8.go"} {
		v := naming(name)
		out := render(t, "json", v, Options{})
		var back finding.Verdict
		if err := json.Unmarshal([]byte(out), &back); err != nil {
			t.Fatal(err)
		}
		if got := back.Changes[0].Findings[1].Path; got != want || back.Approvals[0].Paths[0] != want {
			t.Errorf("path %q, want %q", got, want)
		}
		if strings.Contains(out, "null") || v.Approvals[0].Paths[0] != name {
			t.Errorf("a list is null, or the verdict was altered:\n%s", out)
		}
	}
}

func TestCodeQuality(t *testing.T) {
	v := red()
	v.Findings = append(v.Findings, v.Findings[0])
	var issues []struct {
		Description, Fingerprint, Severity string
		Check                              string `json:"check_name"`
		Location                           struct {
			Path  string
			Lines struct{ Begin int }
		}
	}
	if err := json.Unmarshal([]byte(render(t, "codequality", v, Options{})), &issues); err != nil {
		t.Fatal(err)
	}
	distinct := map[string]bool{}
	for _, issue := range issues {
		distinct[issue.Fingerprint] = true
		if !strings.Contains(issue.Description, "git tenon") || issue.Check == "" || issue.Location.Path == "" ||
			issue.Location.Lines.Begin < 1 || !slices.Contains([]string{"major", "minor"}, issue.Severity) {
			t.Errorf("incomplete: %+v", issue)
		}
	}
	if len(distinct) != len(v.All()) {
		t.Errorf("%d fingerprints for %d findings", len(distinct), len(v.All()))
	}
	if out := render(t, "codequality", &finding.Verdict{}, Options{}); out != "[]\n" {
		t.Errorf("with no findings: %q", out)
	}
}

func TestPercentNeverRoundsUp(t *testing.T) {
	for ratio, want := range map[finding.Ratio]string{{Covered: 7999, Total: 10000}: "79.9%", {Covered: 29, Total: 100}: "29%", {}: "100%"} {
		if got := percent(ratio); got != want {
			t.Errorf("%v: %s, want %s", ratio, got, want)
		}
	}
}

func TestWrapKeepsCommandsWhole(t *testing.T) {
	for _, paragraph := range []string{strings.Repeat("then run `git tenon run --force` ", 9), strings.Repeat("测试证据，", 40)} {
		lines := wrap(paragraph)
		for _, line := range lines {
			if columns(line) > pageWidth || strings.Count(line, "`")%2 != 0 || strings.HasPrefix(line, "，") {
				t.Errorf("bad line %q", line)
			}
		}
		if squeeze := strings.NewReplacer(" ", "").Replace; squeeze(strings.Join(lines, "")) != squeeze(paragraph) {
			t.Errorf("lost text: %q", lines)
		}
	}
}
