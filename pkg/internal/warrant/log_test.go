package warrant

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func appendCall(t testing.TB, l Log, i int) {
	t.Helper()
	r := Record{Tool: fmt.Sprint("tool", i), Arguments: map[string]any{"decision": Deny, "pad": strings.Repeat("x", 400)}, Decision: Allow}
	must(t, l.Append(r, func() time.Time { return noon().Add(time.Duration(i) * time.Minute) }))
}

func logOf(t testing.TB, n int) Log {
	l := Log(filepath.Join(t.TempDir(), "new", "audit.jsonl"))
	for i := range n {
		appendCall(t, l, i)
	}
	return l
}

func historyOf(t testing.TB, l Log) *History {
	h, err := l.Open()
	must(t, err)
	t.Cleanup(h.Close)
	return h
}

func breaksIn(t testing.TB, l Log) (int, string) {
	n, breaks, err := historyOf(t, l).Verify()
	must(t, err)
	return n, strings.Join(breaks, "; ")
}

func rewrite(t testing.TB, l Log, edit func([]byte) []byte) {
	data, err := os.ReadFile(string(l))
	must(t, err)
	must(t, os.WriteFile(string(l), edit(data), 0o600))
}

func TestVerifyFindsDamageToAnyLine(t *testing.T) {
	for name, damage := range map[string]func(lines []string, i int) []string{
		"edited": func(lines []string, i int) []string {
			lines[i] = strings.Replace(lines[i], Allow, Deny, 1)
			return lines
		},
		"removed":  func(lines []string, i int) []string { return slices.Delete(lines, i, i+1) },
		"repeated": func(lines []string, i int) []string { return slices.Insert(lines, i, lines[i]) },
		"cut off":  func(lines []string, i int) []string { return lines[:i] },
		"garbled":  func(lines []string, i int) []string { return slices.Replace(lines, i, i+1, "junk\n") },
	} {
		for i := range 4 {
			l := logOf(t, 4)
			rewrite(t, l, func(data []byte) []byte {
				return []byte(strings.Join(damage(slices.Collect(strings.Lines(string(data))), i), ""))
			})
			if _, breaks := breaksIn(t, l); breaks == "" {
				t.Errorf("line %d %s: not found", i+1, name)
			}
			appendCall(t, l, 9)
			if _, breaks := breaksIn(t, l); breaks == "" {
				t.Errorf("line %d %s: the next decision hid it", i+1, name)
			}
		}
	}
}

func TestAppendSurvivesACrash(t *testing.T) {
	for name, row := range map[string]struct {
		edit func([]byte) []byte
		left int
	}{
		"nothing":       {func(b []byte) []byte { return b }, 3},
		"a torn line":   {func(b []byte) []byte { return append(b, `{"at":"20`...) }, 3},
		"zeros":         {func(b []byte) []byte { return append(b, 0, 0, 0) }, 3},
		"a lost end":    {func(b []byte) []byte { return b[:len(b)-20] }, 2},
		"no line end":   {func(b []byte) []byte { return b[:len(b)-1] }, 3},
		"saved as CRLF": {func(b []byte) []byte { return []byte(byteOrderMark + strings.ReplaceAll(string(b), "\n", "\r\n\r\n")) }, 3},
	} {
		l := logOf(t, 3)
		rewrite(t, l, row.edit)
		for more := range 2 {
			if n, breaks := breaksIn(t, l); n != row.left+more || breaks != "" {
				t.Errorf("%s, then %d more: %d decisions, %q", name, more, n, breaks)
			}
			appendCall(t, l, 9)
		}
	}
	l := logOf(t, 2)
	behind, err := os.ReadFile(l.HeadPath())
	must(t, err)
	appendCall(t, l, 2)
	must(t, os.WriteFile(l.HeadPath(), behind, 0o600))
	appendCall(t, l, 3)
	if n, breaks := breaksIn(t, l); n != 4 || breaks != "" {
		t.Errorf("a head that was never written: %d decisions, %q", n, breaks)
	}
}

func TestAppendCutsNoOtherFile(t *testing.T) {
	for _, text := range []string{"notes", "my\nnotes"} {
		l := Log(filepath.Join(t.TempDir(), "notes.txt"))
		must(t, os.WriteFile(string(l), []byte(text), 0o600))
		err := l.Append(Record{Decision: Allow}, noon)
		if data, _ := os.ReadFile(string(l)); !bytes.HasPrefix(data, []byte(text)) {
			t.Errorf("%q became %q (%v)", text, data, err)
		}
	}
}

func TestLongArgumentsAreCutAndDigested(t *testing.T) {
	l, long, many := logOf(t, 0), strings.Repeat("é", 1<<20), map[string]any{}
	for i := range 10000 {
		many[fmt.Sprint(i)] = "x"
	}
	must(t, l.Append(Record{Tool: long, Arguments: map[string]any{"a": long, "b": []any{long}, "path": "kept"}, Decision: Deny, Reason: long}, noon))
	must(t, l.Append(Record{Arguments: many, Decision: Allow}, noon))
	data, err := os.ReadFile(string(l))
	must(t, err)
	if len(data) > 8<<10 || !bytes.Contains(data, []byte(digest([]byte(long)))) || !bytes.Contains(data, []byte(`"path":"kept"`)) {
		t.Errorf("the log is %s", cut(string(data), 2000))
	}
}

type countingReader struct {
	*bytes.Reader
	read int
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	c.read += len(p)
	return c.Reader.ReadAt(p, offset)
}

func TestTailOfAMillionLinesIsOneSmallRead(t *testing.T) {
	r := &countingReader{Reader: bytes.NewReader(bytes.Repeat([]byte("{}\n"), 1e6))}
	if last, err := readTail(r, r.Size()); err != nil || last.digest != digest([]byte("{}")) || r.read > 4096 {
		t.Errorf("read %d bytes for %v, %v", r.read, last, err)
	}
}

func TestHistoryFromAMarkOrATime(t *testing.T) {
	l := logOf(t, 30)
	mark := historyOf(t, l).End()
	appendCall(t, l, 30)
	h := historyOf(t, l)
	if !h.Holds(mark) || h.Holds(Mark{mark.Digest, h.End().Offset}) || h.Holds(Mark{mark.Digest, 1 << 40}) {
		t.Error("Holds confuses marks")
	}
	for minutes, want := range map[int]int{-1: 31, 0: 31, 10: 21, 30: 1, 31: 0} {
		offset, err := h.Since(noon().Add(time.Duration(minutes) * time.Minute))
		must(t, err)
		got := 0
		must(t, h.Each(offset, func(*Record) { got++ }))
		if got != want {
			t.Errorf("since minute %d: %d decisions, want %d", minutes, got, want)
		}
	}
	if n, denied, err := h.Count(); n != 31 || denied != 0 || err != nil {
		t.Errorf("counted %d, %d denied, %v", n, denied, err)
	}
}

func FuzzLog(f *testing.F) {
	f.Add([]byte(`{"at":"2027-01-01T00:00:00Z","decision":"allow","prev":""}` + "\n" + `{"at":"2`))
	f.Add([]byte("\r\n\n{}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		l := Log(filepath.Join(t.TempDir(), "log"))
		must(t, os.WriteFile(string(l), data, 0o600))
		if l.Append(Record{Tool: "new", Decision: Allow}, noon) != nil {
			return
		}
		breaksIn(t, l)
		records, err := historyOf(t, l).Newest(1, func(*Record) bool { return true })
		if err != nil || len(records) != 1 || records[0].Tool != "new" {
			t.Fatalf("the new line was lost: %v", err)
		}
	})
}

func TestCountTellsDecisionsFromArguments(t *testing.T) {
	l := logOf(t, 2)
	for _, decision := range []string{Deny, Grant} {
		must(t, l.Append(Record{Arguments: object("decision", Allow), Decision: decision}, noon))
	}
	if decisions, denied, err := historyOf(t, l).Count(); decisions != 3 || denied != 1 || err != nil {
		t.Errorf("%d decisions, %d denied: %v", decisions, denied, err)
	}
}
