package result

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// repeated reads as head, n copies of body, and tail, without holding them.
func repeated(head, body string, n int, tail string) io.Reader {
	const batch = 1000
	parts := []io.Reader{strings.NewReader(head + strings.Repeat(body, n%batch))}
	many := strings.Repeat(body, batch)
	for range n / batch {
		parts = append(parts, strings.NewReader(many))
	}
	return io.MultiReader(append(parts, strings.NewReader(tail))...)
}

func TestLimits(t *testing.T) {
	huge, err := os.Create(filepath.Join(t.TempDir(), "huge"))
	if err != nil {
		t.Fatal(err)
	}
	defer huge.Close()
	if err := huge.Truncate(maxReport + 1); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		format string
		report io.Reader
		want   string
	}{
		{"junit", huge, "2 GiB"},
		{"junit", repeated("<testsuite>", "<testcase/>", MaxCases+1, ""), "2 million cases"},
		{"tap", repeated("", "ok\n", MaxCases+1, ""), "2 million cases"},
		{"junit", repeated("", "<testsuite>", maxNesting+1, ""), "256 levels"},
		{"tap", repeated("", "    ", maxNesting+1, "ok"), "256 levels"},
		{"hyperfine", repeated(`{"x":`, "[", maxNesting, ""), "256 levels"},
		{"tap", &limitedReader{r: repeated("", "#\n", 1000, ""), left: 100}, "2 GiB"},
	} {
		if got := describe(c.format, c.report); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.100q, want the limit of %s", c.format, got, c.want)
		}
	}
	deepest := strings.Repeat("<testsuite>", maxNesting) + strings.Repeat("</testsuite>", maxNesting)
	if got := describe("junit", strings.NewReader(deepest)); got != "" {
		t.Errorf("at the limit: %s", got)
	}
}

func TestGiantTextCostsNoMemory(t *testing.T) {
	for _, c := range []struct{ format, head, tail string }{
		{"junit", "<testsuite><testcase><failure>first", "last</failure></testcase></testsuite>"},
		{"junit", "<testsuite><testcase><failure><![CDATA[first", "last]]></failure></testcase></testsuite>"},
		{"junit", `<testsuite><testcase><failure message="first`, `">last</failure></testcase></testsuite>`},
		{"tap", "1..1\nnot ok 1\n# first", "\n# last\n"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		cases, err := ParseTests(c.format, repeated(c.head, strings.Repeat("x", 64), 1<<20, c.tail), Options{})
		runtime.ReadMemStats(&after)
		if err != nil || len(cases) != 1 {
			t.Fatalf("%s: %d cases, %v", c.head, len(cases), err)
		}
		output := cases[0].Output
		if len(output) > 2*excerptHalf+16 || !strings.Contains(output, "first") || !strings.HasSuffix(output, "last") {
			t.Errorf("%s: kept %d bytes, or lost an end", c.head, len(output))
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 {
			t.Errorf("%s: allocated %d bytes for 64 MiB of text", c.head, used)
		}
	}
}
