package msg

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// speak fixes the language for one test. The choice itself is made once for
// each process, so the scripts in testdata/script/language test it.
func speak(t *testing.T, wantChinese bool) {
	before := chinese
	chinese = func() bool { return wantChinese }
	t.Cleanup(func() { chinese = before })
}

func TestBothLanguages(t *testing.T) {
	missing := &fs.PathError{Op: "open", Path: "a"}
	_, err := os.Stat(filepath.Join(t.TempDir(), "a"))
	missing.Err = errors.Unwrap(err)
	for _, c := range []struct {
		say              func() string
		english, chinese string
	}{
		{func() string { return T("passed") }, "passed", "通过"},
		{Text("passed").String, "passed", "通过"},
		{func() string { return T("in no table") }, "in no table", "in no table"},
		{func() string { return Count(1, "%d error", "%d errors") }, "1 error", "1 个错误"},
		{func() string { return Count(0, "%d error", "%d errors") }, "0 errors", "0 个错误"},
		{func() string { return List([]string{"a", "b"}, 2) }, "a, b", "a、b"},
		{func() string { return List([]string{"a", "b", "c"}, 2) }, "a, b and 1 more", "a、b 及另外 1 项"},
		{
			func() string { return Errorf("cannot read %s as %s: %w", "a", "tap", missing).Error() },
			"cannot read a as tap: open a: no such file or directory", "无法按 tap 格式读取 a：open a: 没有该文件或目录",
		},
	} {
		for wantChinese, want := range map[bool]string{false: c.english, true: c.chinese} {
			speak(t, wantChinese)
			if got := c.say(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestErrorsKeepTheirCauseAndHints(t *testing.T) {
	_, cause := os.Stat(filepath.Join(t.TempDir(), "a"))
	for _, wantChinese := range []bool{false, true} {
		speak(t, wantChinese)
		err := Hint(Errorf("cannot read %s as %s: %w", "a", "tap", Hint(cause, "%s", "inner")), "%s", "outer")
		if !errors.Is(err, fs.ErrNotExist) || !slices.Equal(Hints(err), []string{"inner", "outer"}) {
			t.Errorf("%v lost its cause, or has the hints %q", err, Hints(err))
		}
	}
	if hints := Hints(cause); hints != nil {
		t.Errorf("a plain error has the hints %q", hints)
	}
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"pkg › 用例 é":     "pkg › 用例 é",
		"\x1b[31mred":    `\x1b[31mred`,
		"a\r\nb\tc\x00":  `a\r\nb\tc\x00`,
		"\u202eevil":     `\u202eevil`,
		"\u009b\u2028":   `\u009b\u2028`,
		"caf\xe9 \ufffd": "caf\\xe9 \ufffd",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzClean(f *testing.F) {
	f.Add("a\x1b]0;title\a\xff\u2066")
	f.Fuzz(func(t *testing.T, text string) {
		got := Clean(text)
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unicode.IsControl) || Clean(got) != got {
			t.Errorf("Clean(%q) = %q", text, got)
		}
	})
}

func TestShellWordSurvivesAShell(t *testing.T) {
	alphabet := []rune("ab-/ '\"\\$`*?~#;&|<>(){}=!\n\t用")
	random := rand.New(rand.NewPCG(1, 2))
	var script, want strings.Builder
	for range 500 {
		word := make([]rune, random.IntN(6))
		for i := range word {
			word[i] = alphabet[random.IntN(len(alphabet))]
		}
		fmt.Fprintf(&script, "printf '[%%s]' %s\n", ShellWord(string(word)))
		fmt.Fprintf(&want, "[%s]", string(word))
	}
	shell := exec.Command("sh", "-c", script.String())
	shell.Dir = t.TempDir()
	if got, err := shell.Output(); err != nil || string(got) != want.String() {
		t.Errorf("the shell read %q (%v), want %q", got, err, &want)
	}
	if got := ShellWord("src/a_b.go"); got != "src/a_b.go" {
		t.Errorf("a plain word became %s", got)
	}
}

func TestNearest(t *testing.T) {
	known := []string{"run", "verify", "version", "review"}
	for word, want := range map[string]string{"verfy": "verify", "RUN": "run", "vrsion": "version", "": "run"} {
		if got := Nearest(word, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestTableLinesUpWideCharacters(t *testing.T) {
	var out strings.Builder
	table := NewTable(&out, 2)
	fmt.Fprint(table, "unit\t通过\t2\n单元测试\tok\t3\né\t（是）\t4\n")
	want := "unit      通过    2\n单元测试  ok      3\né         （是）  4\n"
	if err := table.Flush(); err != nil || out.String() != want {
		t.Errorf("got (%v)\n%swant\n%s", err, &out, want)
	}
	if got := Width("a（是）é"); got != 8 {
		t.Errorf("Width = %d, want 8", got)
	}
}
