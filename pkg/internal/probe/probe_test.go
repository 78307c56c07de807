package probe

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

func TestWithBaseSettings(t *testing.T) {
	for _, c := range []struct{ file, before, after, want string }{
		{"pyproject.toml", "[project]\nversion='1'\n[tool.pytest]\na=1\n", "[project]\nversion='2'\n[tool.pytest]\na = 1\r\n", ""},
		{"pyproject.toml", "[tool.pytest]\na=1\n[project]\nv=1\n", "[tool.pytest]\na=2\n[project]\nv=2\n", "[project]\nv=2\n\n[tool.pytest]\na=1\n"},
		{"lib/setup.cfg", "[metadata]\n", "[metadata]\n[tool:pytest]\naddopts = -p patch\n", "[metadata]\n\n"},
		{"package.json", `{"jest": {"a": 1}, "version": "1"}`, `{"version": "2", "jest": {"a":1}}`, ""},
		{"package.json", `{"version": "1"}`, `{"version": "2", "jest": {"a": 1}}`, `{"version":"2"}`},
		{"package.json", `{"jest": {}}`, `null`, ""},
		{"other.toml", "[tool.pytest]\na=1\n", "[tool.pytest]\na=2\n", ""},
	} {
		if got := withBaseSettings(c.file, []byte(c.before), []byte(c.after)); string(got) != c.want {
			t.Errorf("%s from %q to %q: got %q", c.file, c.before, c.after, got)
		}
	}
}

func TestTune(t *testing.T) {
	t.Setenv("PYTEST_ADDOPTS", "-q")
	for _, c := range []struct {
		command, format string
		hasty           bool
		want, wantEnv   string
	}{
		{"go test -json -coverprofile=c.out ./...", "gotest", true, "go test -vet=off -failfast -json ./...", ""},
		{"go test -json -coverprofile=c.out . && check c.out", "gotest", false, "go test -vet=off -json -coverprofile=c.out . && check c.out", ""},
		{"cargo test --no-fail-fast 2>&1", "libtest", true, "cargo test 2>&1", ""},
		{"cargo test --no-fail-fast 2>&1", "libtest", false, "cargo test --no-fail-fast 2>&1", ""},
		{"pytest --cov=a", "junit", true, "pytest --cov=a", "PYTEST_ADDOPTS=-q --continue-on-collection-errors --exitfirst --no-cov"},
		{"vitest --run --coverage.enabled --coverage.provider=v8", "jest-json", true, "vitest --run --coverage.provider=v8", ""},
		{"jest --coverage --coverageThreshold={}", "jest-json", true, "jest --coverageThreshold={}", ""},
		{"jest --coverage --json && check coverage", "jest-json", true, "jest --coverage --json && check coverage", ""},
		{"make check", "tap", true, "make check", ""},
	} {
		suite := &config.Suite{Command: c.command, Report: config.Source{Format: c.format}}
		if env := tune(suite, experiment{hasty: c.hasty}); suite.Command != c.want || strings.Join(env, " ") != c.wantEnv {
			t.Errorf("%s: got %q with %q", c.command, suite.Command, env)
		}
	}
}

func TestLocatorFindsACasesFile(t *testing.T) {
	files := &locator{
		paths: []string{"a/sum_test.go", "b/sum_test.go", "test/cart.test.js", "tests/test_pay.py", "tests/test_pay_more.py"},
		contents: [][]byte{
			[]byte("func TestSum(t *testing.T) {}"), []byte("func TestSum(t *testing.T) {}\nfunc TestSumAll(t *testing.T) {}"),
			[]byte("it('adds (twice)', f)"), []byte("def test_gross(): pass"), []byte("def test_gross(): pass"),
		},
	}
	for id, want := range map[string]string{
		"example.com/m/a › TestSum/empty":       "a/sum_test.go",
		"example.com/m/b › TestSum":             "b/sum_test.go",
		"example.com/m/b › TestOther":           "",
		"cart › adds (twice)":                   "test/cart.test.js",
		"tests.test_pay › test_gross[1-2]":      "tests/test_pay.py",
		"tests.test_pay_more › test_gross[1-2]": "tests/test_pay_more.py",
	} {
		if got := files.find(id); got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}

func TestNamedInPrefersWholePaths(t *testing.T) {
	file := git.File{Mode: git.ModeFile, ID: "1"}
	files := versions{"a/x_test.go": file, "b/x_test.go": file, "gone_test.go": {}}
	for messages, want := range map[string]string{
		"a/x_test.go:3:1: undefined: F": "a/x_test.go",
		"./x_test.go:3:1: undefined: F": "a/x_test.go b/x_test.go",
		"gone_test.go:1:1: what":        "",
	} {
		if got := strings.Join(namedIn(messages, files), " "); got != want {
			t.Errorf("%s: got %q", messages, got)
		}
	}
}

func TestPropertyGitAppliesASurvivorsDiff(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	text := func(n int) string {
		var b strings.Builder
		for range n {
			b.WriteString([]string{"a", "b", "\n", "\n", "\r\n"}[random.IntN(5)])
		}
		return b.String()
	}
	for range 40 {
		lead, trail := text(random.IntN(20)), text(random.IntN(20))
		before, after := lead+"x"+text(2)+trail, lead+"y"+text(2)+trail
		if err := os.WriteFile(filepath.Join(dir, "f"), []byte(before), 0o666); err != nil {
			t.Fatal(err)
		}
		apply := exec.Command("git", "apply", "--whitespace=nowarn")
		apply.Dir, apply.Stdin = dir, strings.NewReader(unifiedDiff("f", before, after))
		out, err := apply.CombinedOutput()
		if got, _ := os.ReadFile(filepath.Join(dir, "f")); err != nil || string(got) != after {
			t.Fatalf("from %q to %q: got %q, %v: %s", before, after, got, err, out)
		}
	}
}
