package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// shopChange is twenty lines of code, whose tests miss one boundary.
// Its %d keeps one round from finding the last one's mutants in Go's build cache.
const (
	shopChange = `
func Fee(total, items int) int { // %d
	if total >= 5000 {
		return 0
	}
	fee := 300 + items*25
	if items > 10 {
		fee = fee - 100
	}
	if total < 1000 {
		fee = fee + 150
	}
	return fee
}

func Points(total, years int) int {
	points := total / 100
	if years >= 3 {
		points = points * 2
	}
	return points + years
}
`
	shopChangeTest = `
func TestFee(t *testing.T) {
	for _, c := range [][3]int{{5000, 1, 0}, {4999, 10, 550}, {1001, 11, 475}, {999, 2, 500}} {
		if Fee(c[0], c[1]) != c[2] {
			t.Error(c)
		}
	}
}

func TestPoints(t *testing.T) {
	if Points(1000, 2) != 12 || Points(1000, 3) != 23 {
		t.Fail()
	}
}
`
)

// shop returns a Go project of some packages whose tests take a second each, on
// a branch that changes twenty lines of one, and the environment for its commands.
func (l *lab) shop(packages int) (repo string, env []string) {
	repo, env = l.scratch("shop"), []string{"GOCACHE=" + strings.TrimSpace(l.goTool("env", "GOCACHE"))}
	l.write(repo+"/go.mod", "module example.com/shop\n\ngo 1.21\n")
	l.write(repo+"/.gitignore", "cover.out\n")
	l.write(repo+"/.tenon/policy.toml", "[test.default]\nprobe = \"notice\"\nprobe_budget = \"10m\"\n")
	l.write(repo+"/.tenon/catalog.toml", `[suite.unit]
command = "go test -p 1 -json -count=1 -coverprofile=cover.out ./..."
select = "go test -json -count=1 -run {pattern} {dirs}"
tests = ["**/*_test.go"]
report = { format = "gotest" }
coverage = { format = "gocover", path = "cover.out" }
`)
	for p := range packages {
		// Gremlins finds a package by its name, and takes one that it cannot find for a kill.
		code := fmt.Sprintf("package part%d\n", p)
		tests := code + "\nimport (\n\t\"testing\"\n\t\"time\"\n)\n"
		for n := range 10 {
			code += fmt.Sprintf("\nfunc Add%d(n int) int { return n + %[1]d }\n", n)
			tests += fmt.Sprintf("\nfunc TestAdd%d(t *testing.T) {\n\ttime.Sleep(80 * time.Millisecond)\n\tif Add%[1]d(0) != %[1]d {\n\t\tt.Fail()\n\t}\n}\n", n)
		}
		l.write(fmt.Sprintf("%s/part%d/part.go", repo, p), code)
		l.write(fmt.Sprintf("%s/part%d/part_test.go", repo, p), tests)
	}
	l.sh(repo, `export "$1"; git init -q; git commit -q --allow-empty -m start; git switch -q -c seed; git tenon run
		git add -A; git commit -q -m adopt; git switch -q -C main; git switch -q -c work
		printf %s "$2" >>part0/part.go; printf %s "$3" >>part0/part_test.go`,
		env[0], fmt.Sprintf(shopChange, time.Now().UnixNano()), shopChangeTest)
	return repo, env
}

func (c command) with(env []string) command {
	c.env = env
	return c
}

// probeRows measures all the probes against their suite, and what their facts cost afterwards.
func probeRows(l *lab) {
	repo, env := l.shop(10)
	suite := l.run(tenon(repo, "passed", "run", "--no-probe").with(env))
	l.sh(repo, `git add -A; git commit -q -m work; git branch unprobed`)
	probes := l.run(tenon(repo, "were noticed", "probe").with(env))
	l.ratio("probe: 20 lines, all probes / the suite", "", probes.wall, suite.wall, 4)

	l.sh(repo, `git commit -q -m probes`)
	verify := func(head string) command { return tenon(repo, "passed", "verify", "--head", head, "--since", "main") }
	s := l.compare(l.rounds*quick, verify("work"), verify("unprobed"))
	l.ratio("verify --ci: with probes' facts / without", "", s[0].wall, s[1].wall, 1.1)

	again := l.run(tenon(repo, "were noticed", "probe").with(env))
	l.sh(repo, `git switch -q -c docs main; echo words >README.md`)
	docs := l.run(tenon(repo, "passed", "run").with(env))
	probed := strings.Count(again.output+docs.output, "probing")
	l.row("probe: a repeat, and documentation only", "", "", fmt.Sprint(probed, " probed"), "none", probed == 0)
}

// mutantRows sets the mutants against gremlins' on the same change. Each side's
// time includes its own preparation: coverage there, and proving the checkout here.
func mutantRows(l *lab) {
	gremlins := filepath.Join(cmp.Or(os.Getenv("TENON_TEST_BIN"), "."), "gremlins")
	if _, err := os.Stat(gremlins); err != nil {
		fmt.Println(`gremlins is absent, so its row is left out: run eval "$(scripts/tools)" first`)
		return
	}
	repo, env := l.shop(1)
	l.run(tenon(repo, "passed", "run", "--no-probe").with(env))
	l.sh(repo, `git add -A; git commit -q -m work`)
	ours := l.run(tenon(repo, "were noticed", "probe", "--only", "mutants").with(env))
	// Gremlins sets its time-outs by one run of the tests, so that must not come from Go's cache.
	env = append(env, "GOFLAGS=-count=1")
	theirs := l.run(command{dir: repo, env: env, says: "Lived: 1,", args: []string{gremlins, "unleash", "--diff", "main", "--timeout-coefficient", "10"}})
	l.ratio("probe: time for each mutant tried / gremlins'", "",
		ours.wall/l.sum(ours, `of (\d+) breaks`), theirs.wall/l.sum(theirs, `(?:Killed|Lived|Timed out): (\d+)`), 0.5)
}

// scratchRows measures taking and resetting the kept checkout of 100,000 files.
func scratchRows(l *lab) {
	repo := l.restored(large())
	program := l.path("bin", "scratch.test")
	l.goTool("test", "-c", "-o", program, "./pkg/internal/record/scratch")
	reset := l.run(command{dir: repo, says: "ns/op", args: []string{program, "-test.run=^$", "-test.bench=Reset", "-test.benchtime=5x", "-repository", repo}})
	status := l.compare(l.rounds, command{dir: repo, args: []string{"git", "status"}})
	l.ratio("scratch checkout, 100,000 files / git status", "", l.sum(reset, `(\d+) ns/op`), status[0].wall, 3)
}

// sum adds up the numbers that a pattern's group finds in a command's output. It is at least 1.
func (l *lab) sum(s sample, pattern string) time.Duration {
	total := 0
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(s.output, -1) {
		n, err := strconv.Atoi(match[1])
		l.check(err)
		total += n
	}
	if total == 0 {
		l.check(fmt.Errorf("nothing matches %s in:\n%.2000s", pattern, s.output))
	}
	return time.Duration(max(total, 1))
}
