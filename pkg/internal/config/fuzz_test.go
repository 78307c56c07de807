package config

import (
	"errors"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
)

func addExamples(f *testing.F) {
	examples, _ := manualBlocks(f, "(?:toml|json)")
	for _, example := range examples {
		f.Add(example)
	}
	f.Add("a = \"\"\"x\\\"\"\"\"\"\n'b'.\"c\" = [ # ]\n{d = 1979-05-27 07:32:00}, ['''']'''']]\n[[e.f]]\n[e.f.g]\nh = ''")
}

// Any input gives a result or a one-line Error, and what is written reads back.
func FuzzParse(f *testing.F) {
	addExamples(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []string{"catalog", "policy", "known", "plan", "baseline"} {
			parsed, err := parse(kind, text)
			if err != nil {
				if _, ok := errors.AsType[*Error](err); !ok || strings.ContainsAny(err.Error(), "\n\r\x1b") {
					t.Errorf("%s: %q", kind, err)
				}
			} else if file, ok := parsed.(interface{ Bytes() []byte }); ok {
				equal(t, must[any](t, kind, string(file.Bytes())), parsed)
			}
		}
	})
}

// The outline's limits protect the library only if it sees all that the library does.
func FuzzOutline(f *testing.F) {
	addExamples(f)
	f.Fuzz(func(t *testing.T, text string) {
		const deep = "\n[last]\nx = [[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]"
		text = new(document).text([]byte(text + deep))
		if _, limit := outline(text); limit == nil {
			if _, err := toml.Decode(text, new(map[string]any)); err == nil {
				t.Errorf("the outline missed the nesting after %q", text)
			}
		}
	})
}

func FuzzPlanKeepsItsDigestWhenWritten(f *testing.F) {
	f.Add("a \"b\"\n\\.go", "g › 100%25", " spaced ")
	f.Add("caf\xe9%E9%25%20%", "\xff\x7f", "\u0085é")
	f.Fuzz(func(t *testing.T, file, name, scenario string) {
		if strings.ContainsAny(file, "\x00/") || strings.TrimSpace(name) == "" || strings.TrimSpace(scenario) == "" {
			t.Skip()
		}
		plan := &Plan{Files: []string{"z", "t/x" + file}, Cases: []string{name, name}, Scenarios: []Scenario{{scenario, []string{name}}, {scenario, []string{"b"}}}}
		read := must[*Plan](t, "plan", string(plan.Bytes()))
		equal(t, []string{read.Digest(), read.Files[0]}, []string{plan.Digest(), "t/x" + file})
	})
}

func FuzzBaselineReadsBack(f *testing.F) {
	f.Add("pkg/a \"x\"\t<é>", 1520.25)
	f.Fuzz(func(t *testing.T, name string, sample float64) {
		if !utf8.ValidString(name) || sample < 0 || math.IsNaN(sample) || math.IsInf(sample, 0) {
			t.Skip()
		}
		baseline := &Baseline{Suite: "s", Profile: "p", Benchmarks: map[string][]float64{name: {sample, 1}, name + "2": {2}}}
		equal(t, must[*Baseline](t, "baseline", string(baseline.Bytes())), baseline)
	})
}

func FuzzScenariosIn(f *testing.F) {
	f.Add("#### Scenario: a #\n~~~\n~~~\n#### #\nScenario: b\n\"\"\"")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, s := range append(ScenariosIn("a.md", []byte(text)), ScenariosIn("a.feature", []byte(text))...) {
			if s.Name == "" || !strings.Contains(validText(lines[s.Line-1]), s.Name) {
				t.Errorf("%+v is not on its line", s)
			}
		}
	})
}
