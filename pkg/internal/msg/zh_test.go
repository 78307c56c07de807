package msg

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"
)

var (
	verbPattern = regexp.MustCompile(`%([-+#0]*[0-9]*(?:\.[0-9]+)?)(?:\[([0-9]+)\])?([a-zA-Z%])`)
	// What a user types or a program reads: code spans, flags, markers and our paths.
	literalPattern = regexp.MustCompile("`[^`]*`|--[a-z][a-z-]*|\\[(?:FAIL|WARN|NOTE)\\]|\\.tenon/|\t|\n")
)

func TestEveryMessageIsTranslated(t *testing.T) {
	found, unknown := loadSource(t, os.DirFS("../../..")).messages()
	for _, place := range unknown {
		t.Errorf("%s: the text is not a constant, so it cannot be translated", place)
	}
	unused := maps.Clone(zh())
	var missing strings.Builder
	file := ""
	for _, m := range found {
		if _, ok := unused[m.text]; !ok && hasWords(m.text) {
			if m.place.Filename != file {
				file = m.place.Filename
				fmt.Fprintf(&missing, "// %s\n", file)
			}
			fmt.Fprintf(&missing, "{%q, \"\"},\n", m.text)
		}
		delete(unused, m.text)
	}
	if missing.Len() > 0 {
		t.Errorf("translate these in a zh_*.go table:\n%s", &missing)
	}
	for _, english := range slices.Sorted(maps.Keys(unused)) {
		t.Errorf("no longer used: %q", english)
	}
}

func TestTranslationsKeepWhatIsNotProse(t *testing.T) {
	seen := map[string]bool{}
	for _, entry := range zhEntries() {
		if seen[entry.english] {
			t.Errorf("translated twice: %q", entry.english)
		}
		seen[entry.english] = true
		if fault := compare(entry); fault != "" {
			t.Errorf("%s:\n%q\n%q", fault, entry.english, entry.chinese)
		}
	}
}

// compare says what is wrong with a translation, if anything.
func compare(entry translation) string {
	english, chinese := numberVerbs(entry.english), numberVerbs(entry.chinese)
	same := func(pattern *regexp.Regexp) bool {
		a, b := pattern.FindAllString(english, -1), pattern.FindAllString(chinese, -1)
		slices.Sort(a)
		slices.Sort(b)
		return slices.Equal(slices.Compact(a), slices.Compact(b))
	}
	switch {
	case chinese == "":
		return "the translation is empty"
	case !same(verbPattern):
		return "the formatting verbs differ"
	case !same(literalPattern) || strings.Count(english, "\t") != strings.Count(chinese, "\t"):
		return "the commands, flags, placeholders or cells differ"
	}
	return ""
}

// numberVerbs gives each verb the index of the argument that it takes.
func numberVerbs(format string) string {
	argument := 0
	return verbPattern.ReplaceAllStringFunc(format, func(verb string) string {
		parts := verbPattern.FindStringSubmatch(verb)
		if parts[3] == "%" {
			return verb
		}
		argument++
		if index, err := strconv.Atoi(parts[2]); err == nil {
			argument = index
		}
		return fmt.Sprintf("%%%s[%d]%s", parts[1], argument, parts[3])
	})
}

// hasWords is false for a pure format, such as "%s: %w".
func hasWords(text string) bool {
	return strings.ContainsFunc(verbPattern.ReplaceAllString(text, ""), unicode.IsLetter)
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		translation
		good bool
	}{
		{translation{"%s has %d", "%[2]d 个在 %[1]s"}, true},
		{translation{"run `x %s` in %s", "在 %[2]s 运行 `x %[1]s`"}, true},
		{translation{"%.1f%% of %s", "%[2]s 的 %.1[1]f%%"}, true},
		{translation{"%s has %d", "%d 个在 %s"}, false},
		{translation{"%s: %w", "%s：%v"}, false},
		{translation{"run `x %s` in %s", "在 %s 运行 `x %s`"}, false},
		{translation{"write to `FILE`", "写入`文件`"}, false},
		{translation{"pass --force", "加上 --forse"}, false},
		{translation{"a\tb\tc", "甲\t乙丙"}, false},
		{translation{"word", ""}, false},
	} {
		if fault := compare(c.translation); (fault == "") != c.good {
			t.Errorf("%q as %q: fault %q", c.english, c.chinese, fault)
		}
	}
}

func TestMessagesAreFoundByShape(t *testing.T) {
	own, err := os.ReadFile("msg.go")
	if err != nil {
		t.Fatal(err)
	}
	found, unknown := loadSource(t, fstest.MapFS{
		"pkg/internal/msg/msg.go": {Data: own},
		"pkg/sample/sample.go": {Data: []byte(`package sample
import (
	"fmt"
	"` + msgPath + `"
)
const named = "named " + "constant"
type row struct{ code string; title msg.Text }
type env struct{}
func (env) say(level int, format string) { fmt.Println(msg.Sprintf(format)) }
func (e env) outer(format string)        { e.say(0, format) }
func use(e env) {
	e.outer("wrapped twice")
	fail := func(format string) error { return msg.Errorf(format, "not this") }
	_ = msg.Hint(fail("closure"), named)
	_ = msg.Count(2, "one", "many")
	_ = []row{{"nor this", "in a " + "table"}}
	e.outer(fmt.Sprint("computed"))
}`)},
	}).messages()
	var got []string
	for _, m := range found {
		if m.place.Filename == "pkg/sample/sample.go" {
			got = append(got, m.text)
		}
	}
	if want := []string{"wrapped twice", "named constant", "closure", "one", "many", "in a table"}; !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
	if len(unknown) != 1 || unknown[0].Line != 17 {
		t.Errorf("texts that are not constant: %v, want one on line 17", unknown)
	}
}

// go vet cannot see through a translation, so it checks none of these calls.
func TestFormatsGetTheirArguments(t *testing.T) {
	s := loadSource(t, os.DirFS("../../.."))
	s.walk(func(node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok || call.Ellipsis.IsValid() {
			return
		}
		for _, format := range s.formats(call) {
			value := s.info.Types[format].Value
			if signature, ok := s.object(call.Fun).Type().(*types.Signature); value == nil || !ok || !signature.Variadic() {
				continue
			}
			wanted := 0
			for _, verb := range verbPattern.FindAllStringSubmatch(numberVerbs(constant.StringVal(value)), -1) {
				index, _ := strconv.Atoi(verb[2])
				wanted = max(wanted, index)
			}
			if given := len(call.Args) - slices.Index(call.Args, format) - 1; given != wanted {
				t.Errorf("%s: the format takes %d arguments, and gets %d", s.fset.Position(call.Pos()), wanted, given)
			}
		}
	})
}
