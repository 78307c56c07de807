package result

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func treeOf(root, dir string, files map[string]string) Tree {
	return Tree{
		Root: root, Dir: dir,
		Exists: func(name string) bool { _, found := files[name]; return found },
		All:    func() []string { return slices.Sorted(maps.Keys(files)) },
		Read: func(name string) []byte {
			if files[name] == "" {
				return nil
			}
			return []byte(files[name])
		},
	}
}

func mustCoverage(t *testing.T, format, report string) *Coverage {
	t.Helper()
	c, err := ParseCoverage(format, strings.NewReader(report))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func reportOf(format, source, name string) string {
	return fmt.Sprintf(map[string]string{
		"lcov":      "%sSF:%s\nDA:1,1\nend_of_record\n",
		"gocover":   "%smode: set\n%s:1.1,1.9 1 1\n",
		"cobertura": `<coverage><source>%s</source><class filename="%s"><lines><line number="1" hits="1"/></lines></class></coverage>`,
		"jacoco":    `<report><package name="%s"><sourcefile name="%s"><line nr="1" ci="1"/></sourcefile></package></report>`,
	}[format], source, name)
}

func TestInRepository(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	link := filepath.Join(outside, "link")
	if err := os.Symlink(root, link); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(outside, "util.py"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"go.mod": "module ex.com/m // main\n", "tools/go.mod": "module \"other.org/t/v2\"\r\n"}
	for name := range strings.FieldsSeq(`a.go tools/a.go index.js util.py src/calc/util.py web/index.js web/src/app.js
		core/src/main/java/com/x/A.java one/com/x/B.java two/com/x/B.java core/src/main/kotlin/K.kt`) {
		files[name] = ""
	}
	for _, c := range []struct {
		format, dir, source, name, want string
		walks                           bool
	}{
		{"lcov", ".", "", root + "/web/index.js", "web/index.js", false},
		{"lcov", ".", "", link + "/index.js", "index.js", false},
		{"lcov", "web", "", "index.js", "web/index.js", false},
		{"lcov", "web", "", "../index.js", "index.js", false},
		{"lcov", "web", "", `src\app.js`, "web/src/app.js", false},
		{"lcov", "web", "", `C:\build\src\app.js`, "web/src/app.js", false},
		{"lcov", ".", "", "/no-such-container/web/index.js", "web/index.js", false},
		{"lcov", ".", "", "src/app.js", "web/src/app.js", true},
		{"lcov", ".", "", "node_modules/x/index.js", "", false},
		{"lcov", ".", "", root + "/dist/index.js", "", false},
		{"lcov", ".", "", outside + "/util.py", "", false},
		{"lcov", ".", "", "/venv/site-packages/calc/util.py", "src/calc/util.py", false},
		{"lcov", ".", "", ".tox/py/lib/site-packages/calc/util.py", "src/calc/util.py", false},
		{"lcov", ".", "", "/venv/site-packages/other/util.py", "", false},
		{"cobertura", ".", root + "/src/calc", "util.py", "src/calc/util.py", false},
		{"cobertura", ".", "src", "calc/util.py", "src/calc/util.py", false},
		{"cobertura", ".", "/no-such-container/src/calc", "util.py", "src/calc/util.py", false},
		{"cobertura", ".", "/", root[1:] + "/index.js", "index.js", false},
		{"cobertura", ".", outside, "util.py", "", false},
		{"jacoco", "core", "com/x", "A.java", "core/src/main/java/com/x/A.java", false},
		{"jacoco", ".", "com/x", "A.java", "core/src/main/java/com/x/A.java", true},
		{"jacoco", ".", "com/x", "B.java", "", true},
		{"jacoco", "two", "com/x", "B.java", "two/com/x/B.java", false},
		{"jacoco", ".", "com/x", "K.kt", "core/src/main/kotlin/K.kt", true},
		{"gocover", ".", "", "ex.com/m/a.go", "a.go", false},
		{"gocover", "tools", "", "other.org/t/v2/a.go", "tools/a.go", false},
		{"gocover", ".", "", "other.org/t/v2/a.go", "tools/a.go", true},
		{"gocover", ".", "", "dependency.org/a.go", "", true},
		{"gocover", ".", "", "_" + root + "/a.go", "a.go", false},
	} {
		tree, walked := treeOf(root, c.dir, files), false
		all := tree.All
		tree.All = func() []string { walked = true; return all() }
		mapped := mustCoverage(t, c.format, reportOf(c.format, c.source, c.name)).InRepository(tree)
		if got := strings.Join(slices.Collect(maps.Keys(mapped)), " "); got != c.want || walked != c.walks {
			t.Errorf("%+v: got %q, walked: %v", c, got, walked)
		}
	}
}

func TestMergeKeepsPackagesApart(t *testing.T) {
	one := mustCoverage(t, "cobertura", reportOf("cobertura", "/repo/one", "index.js"))
	two := mustCoverage(t, "cobertura", strings.Replace(reportOf("cobertura", "/repo/two", "index.js"), `hits="1"`, `hits="0"`, 1))
	merged := MergeCoverage([]*Coverage{one, two, one})
	got := fmt.Sprint(merged.Covered, merged.Total, merged.InRepository(treeOf("/repo", ".", map[string]string{"one/index.js": "", "two/index.js": ""})))
	if want := "1 2 map[one/index.js:{[1] []} two/index.js:{[] [1]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRealGoProfile(t *testing.T) {
	root := t.TempDir()
	files := map[string]string{
		"go.mod":    "module ex.com/m\n",
		"a_test.go": "package m\nimport \"testing\"\nfunc TestF(*testing.T) { F(1) }\n",
		"a.go": `package m

func F(x int) int {
	if x < 0 {
		// never reached

		return -x
	}
	return x
}
`,
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-coverprofile=cover.out")
	run.Dir = root
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	profile, err := os.ReadFile(filepath.Join(root, "cover.out"))
	if err != nil {
		t.Fatal(err)
	}
	lines := mustCoverage(t, "gocover", string(profile)).InRepository(treeOf(root, ".", files))["a.go"]
	if !slices.Equal(lines.Uncovered, []int{7}) || !slices.Contains(lines.Covered, 4) || !slices.Contains(lines.Covered, 9) {
		t.Errorf("got %+v", lines)
	}
}
