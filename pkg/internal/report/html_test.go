package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

func edited(path, before, after string) changedFile {
	return changedFile{path: path, read: func() ([]byte, []byte, bool) { return []byte(before), []byte(after), true }}
}

func written(t *testing.T, v *finding.Verdict, d details) string {
	t.Helper()
	out, err := newPage(v, d).write()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

// markup counts a page's tags with their attributes' names, and fails on a link that leads nowhere.
func markup(t *testing.T, page string) map[string]int {
	t.Helper()
	count, ids, links := map[string]int{}, map[string]bool{}, []string{}
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.StartTagToken && token.Data != "code" {
			count[token.Data]++
		}
		for _, a := range token.Attr {
			count[token.Data+" "+a.Key]++
			if a.Key == "id" {
				ids["#"+a.Val] = true
			} else if a.Key == "href" && token.Data == "a" {
				links = append(links, a.Val)
			}
		}
	}
	for _, link := range links {
		if !ids[link] {
			t.Errorf("%s leads nowhere", link)
		}
	}
	return count
}

func TestNamesStayTextOnThePage(t *testing.T) {
	page := func(name string) string {
		run := &ledger.SuiteRun{Name: name, Env: name, Failed: []string{name}}
		return written(t, naming(name), details{
			files: []changedFile{edited(name, "a\n", "a\n"+strings.ReplaceAll(name, "\n", "")+"\n")}, runs: []timedRun{{run, name, true}},
			benchmarks: []benchmark{{name: name, baseline: []float64{1}, fresh: []float64{2}}}, metrics: []metric{{job: name, name: name}},
			conversations: []ledger.Conversation{{Host: name, Model: name, Tools: []ledger.ToolCount{{Tool: name, Deny: 1}}}},
		})
	}
	tame := markup(t, page("tame"))
	for _, name := range []string{"<script>alert(1)</script>", "javascript:alert(1)", `"><img src=x onerror=y>`, "</style></title><!--", hostile, escapes + "\xff"} {
		if got := markup(t, page(name)); !maps.Equal(got, tame) {
			t.Errorf("%q changes the page from\n%v to\n%v", name, tame, got)
		}
	}
}

func TestEachChangedLineGetsTheBestThatIsKnownOfIt(t *testing.T) {
	v := &finding.Verdict{Probes: []finding.Probes{
		{Lines: []finding.ProbedLine{{Path: "a", Line: 2, State: finding.LineHeld}, {Path: "a", Line: 3, State: finding.LineUntried}}},
		{Lines: []finding.ProbedLine{{Path: "a", Line: 2, State: finding.LineNeverRun}, {Path: "a", Line: 4, State: finding.LineNeverRun}}},
	}}
	d := details{
		files:    []changedFile{edited("a", "same\nold\n", "same\n\ttwo\nthree\nfour\nfive\n")},
		coverage: map[spot]finding.LineState{{"a", 2}: finding.LineExecuted, {"a", 3}: finding.LineExecuted},
	}
	if got := noticedBreaks(v.Probes); got != (finding.Ratio{Covered: 1, Total: 2}) {
		t.Errorf("breaks noticed: %+v", got)
	}
	var got []string
	for _, row := range newDiff(v, d).Files[0].Rows {
		line := row.Old + "|" + row.New + "|" + row.Code
		if row.Mark != nil {
			line += "|" + row.Mark.Word
		}
		got = append(got, line)
	}
	if want := []string{"1|1|same", "2||old", "|2|\ttwo|held", "|3|three|executed", "|4|four|never run", "|5|five"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHugeChangeKeepsWhatTheReviewerIsSentTo(t *testing.T) {
	v, d := green(), details{}
	text := strings.Repeat(strings.Repeat(`"`, 500)+"\n", 500) // grows most when escaped
	for i := range 400 {
		d.files = append(d.files, edited(fmt.Sprint("file", i), "", text))
		v.Findings = append(v.Findings, finding.Finding{Code: finding.ChangeUntested, Path: fmt.Sprint("file", i/8), Line: 1 + i%8*50, Message: text})
	}
	for i := range 200_000 {
		v.Tests.Added = append(v.Tests.Added, finding.TestCase{Case: fmt.Sprint(i)})
	}
	v.Review = []finding.Pointer{{Topic: finding.NotHeld, Path: "file399", Line: 490, Message: "look here"}}
	p := newPage(v, d)
	out := written(t, v, d)
	if markup(t, out)["tr"] == 0 || len(out) >= 5_000_000 || !strings.HasSuffix(p.Review[0].Place.Anchor, "-490") {
		t.Errorf("%d bytes, and the list leads to %q", len(out), p.Review[0].Place.Anchor)
	}
	for _, said := range []string{"Left out to keep this page small: file", "changed lines left out", "199802 more"} {
		if !strings.Contains(out, said) {
			t.Errorf("the page does not say %q", said)
		}
	}
}

func TestThePageShowsRunsBenchmarksMetricsAndTheAgent(t *testing.T) {
	at := time.Date(2030, 1, 2, 3, 4, 0, 0, time.UTC)
	out := written(t, red(), details{
		runs:          []timedRun{{SuiteRun: &ledger.SuiteRun{Name: "unit", Env: "py311", Shard: ledger.Shard{Index: 2, Total: 4}, Started: at}}},
		benchmarks:    []benchmark{{"Parse", []float64{1000, 1001, 1002, 1003, 1004}, []float64{2000, 2002, 2004, 2006, 2008}, 10}},
		metrics:       []metric{{"site", "p95", 412, config.Bound{Max: new(300.0)}}},
		conversations: []ledger.Conversation{{Host: "claude", First: at, Last: at, Tools: []ledger.ToolCount{{Tool: "fs.write", Allow: 7, Deny: 2}}}},
	})
	for _, want := range []string{
		"2030-01-02 03:04 UTC", "unit · py311 · 2/4", "4 shards", "web (node24)", "baseline · 1µs", "this change · 2µs", "100.0% slower", `cx="98%"`,
		"✗ 412", "≤ 300", "fs.write ×7", "fs.write ×2", "fails without the change",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestABreakThatOneSuiteMissedCountsThoughAnotherLeftItUntried(t *testing.T) {
	var probes []finding.Probes
	for _, state := range []finding.LineState{finding.LineExecuted, finding.LineUntried} {
		probes = append(probes, finding.Probes{Lines: []finding.ProbedLine{{Path: "a", Line: 1, State: state}}})
	}
	if got := noticedBreaks(probes); got != (finding.Ratio{Covered: 0, Total: 1}) {
		t.Errorf("breaks noticed: %+v", got)
	}
}
