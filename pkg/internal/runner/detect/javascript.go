package detect

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

//go:embed reporters/jest.cjs
var jestReporter []byte

const scriptExtensions = "{js,jsx,mjs,cjs,ts,tsx,mts,cts}"

func scriptRunner(title, name string, propose func(*Tree, string) Proposal) runner {
	return runner{
		title: title, name: name, nesting: collectsNested, propose: propose,
		tests: []string{
			"**/*.{test,spec}." + scriptExtensions, "**/__tests__/**/*." + scriptExtensions,
			"**/test/**/*." + scriptExtensions, "**/{test,test-*,*-test,*_test}." + scriptExtensions,
		},
		declared: func(t *Tree, dir string) bool { return t.scriptRunnerIn(dir) == name },
	}
}

func vitestRunner() runner { return scriptRunner("Vitest", "vitest", proposeVitest) }

func jestRunner() runner { return scriptRunner("Jest", "jest", proposeJest) }

func nodeRunner() runner {
	r := scriptRunner("node --test", "node", proposeNode)
	r.marker = "node:test"
	return r
}

// packageJSON is the part of a package.json that matters here.
type packageJSON struct {
	Name    string
	Scripts struct{ Test, Pretest string }
	Jest    json.RawMessage

	Dependencies, DevDependencies map[string]string
}

func (t *Tree) packageJSON(dir string) packageJSON {
	var p packageJSON
	_ = json.Unmarshal([]byte(t.read(path.Join(dir, "package.json"))), &p) // what cannot be read declares nothing
	return p
}

func (p packageJSON) needs(name string) bool {
	return p.Dependencies[name] != "" || p.DevDependencies[name] != ""
}

// lastCommand returns the words of the test script's last command, which is the
// one that gets the arguments of "npm test".
func (p packageJSON) lastCommand() []string {
	return strings.Fields(p.Scripts.Test[strings.LastIndexAny(p.Scripts.Test, "&|;")+1:])
}

// runnerOf names the runner that these words start, or is "".
func runnerOf(words []string) string {
	for _, word := range words {
		switch path.Base(word) {
		case "vitest":
			return "vitest"
		case "jest", "jest.js", "react-scripts":
			return "jest"
		case "--test":
			return "node"
		}
	}
	return ""
}

// scriptRunnerIn names a package's runner. Its test script knows best.
func (t *Tree) scriptRunnerIn(dir string) string {
	if !t.has(dir, "package.json") {
		return ""
	}
	p := t.packageJSON(dir)
	switch scripted := runnerOf(strings.Fields(p.Scripts.Test)); {
	case scripted != "":
		return scripted
	case p.needs("vitest") || t.has(dir, "vitest.config.*"):
		return "vitest"
	case p.needs("jest") || p.Jest != nil || t.has(dir, "jest.config.*"):
		return "jest"
	case dir != "." && t.anyHolds(t.matching(dir, []string{"**/*test*." + scriptExtensions, "test/**"}), "node:test"):
		return "node"
	}
	return ""
}

// launcher returns the words that start a runner, ready for more arguments. The
// project's test script is preferred, for its flags and its environment.
func (t *Tree) launcher(dir, name string) string {
	p := t.packageJSON(dir)
	scripted := runnerOf(p.lastCommand()) == name && !slices.ContainsFunc(p.lastCommand(), func(word string) bool {
		return word == "watch" || word == "--ui" || strings.HasPrefix(word, "--watch") && !strings.HasSuffix(word, "=false")
	})
	// Modern Yarn may have no node_modules in which npm could find anything.
	switch yarn := t.has(dir, ".yarnrc.yml") || t.has(".", ".yarnrc.yml"); {
	case yarn && scripted:
		return "yarn test"
	case yarn:
		return "yarn " + name
	case scripted:
		return "npm test --"
	}
	return "npx --no -- " + name
}

// scriptLitter has no slash after node_modules, which may be a symlink.
func scriptLitter(dir string) []Litter {
	return []Litter{{"node_modules", path.Join(dir, "node_modules"), true}}
}

func proposeVitest(t *Tree, dir string) Proposal {
	p := Proposal{Report: config.Source{Format: "junit", Path: reportsDir + "/vitest.xml"}, Litter: scriptLitter(dir)}
	manifest := t.packageJSON(dir)
	p.Command = t.launcher(dir, "vitest")
	// Vitest refuses most flags when they come twice.
	add := func(flag, value string) {
		if !strings.HasPrefix(p.Command, "npm ") && !strings.HasPrefix(p.Command, "yarn test") || !strings.Contains(manifest.Scripts.Test, flag) {
			p.Command += " " + flag + value
		}
	}
	add("--run", "")
	p.Command += " --reporter=default --reporter=junit --outputFile.junit=" + fromDir(".", p.Report.Path)
	for _, provider := range []string{"v8", "istanbul"} {
		if name := "@vitest/coverage-" + provider; manifest.needs(name) || t.packageJSON(".").needs(name) {
			p.Coverage = config.Source{Format: "lcov", Path: reportsDir + "/vitest/lcov.info"}
			add("--coverage", ".enabled")
			add("--coverage.provider", "="+provider)
			p.Command += " --coverage.reporter=lcovonly --coverage.reportOnFailure --coverage.reportsDirectory=" + fromDir(".", path.Dir(p.Coverage.Path))
			break
		}
	}
	return p
}

func proposeJest(t *Tree, dir string) Proposal {
	p := Proposal{
		Report:   config.Source{Format: "junit", Path: reportsDir + "/jest.xml"},
		Coverage: config.Source{Format: "lcov", Path: reportsDir + "/jest/lcov.info"},
		Litter:   scriptLitter(dir),
		Reporter: &Reporter{ReportersDir + "/jest.cjs", jestReporter},
	}
	p.Command = t.launcher(dir, "jest") + " --reporters=default --reporters=" + fromDir(dir, p.Reporter.Path) +
		" --coverage --coverageThreshold={} --coverageReporters=lcovonly --coverageDirectory=" + fromDir(".", path.Dir(p.Coverage.Path))
	if strings.Contains(t.packageJSON(dir).Scripts.Test, "react-scripts") {
		p.Command += " --watchAll=false"
	}
	return p
}

// proposeNode copies the test script instead of calling it, because node takes
// its flags only before the files.
func proposeNode(t *Tree, dir string) Proposal {
	p := Proposal{Report: config.Source{Format: "tap"}, Litter: scriptLitter(dir)}
	scripts := t.packageJSON(dir).Scripts
	words := withoutNodeReporters(strings.Split(strings.TrimSpace(scripts.Test), " "))
	if !slices.Contains(words, "--test") {
		words = []string{"node", "--test"}
	}
	at := slices.Index(words, "--test") + 1
	flags := "--test-reporter=tap"
	// Node's coverage is unreliable through a loader such as tsx.
	if slices.Equal(words[:at], []string{"node", "--test"}) && !strings.Contains(scripts.Test, "--import") && t.nodeWritesLcov(dir) {
		p.Coverage = config.Source{Format: "lcov", Path: reportsDir + "/node.lcov"}
		flags += " --test-reporter-destination=stdout --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=" + p.Coverage.Path
	}
	p.Command = strings.Join(slices.Insert(words, at, flags), " ")
	if words[0] != "node" || strings.ContainsAny(p.Command, "&|;") {
		p.Command = "npx -c " + msg.ShellWord(p.Command) // with the package's own programs on PATH
	}
	if scripts.Pretest != "" {
		p.Command = "npm run pretest >&2 && " + p.Command
	}
	return p
}

// withoutNodeReporters drops the flags that would clash with ours.
func withoutNodeReporters(words []string) []string {
	var kept []string
	for i := 0; i < len(words); i++ {
		switch flag, _, hasValue := strings.Cut(words[i], "="); flag {
		case "--test-reporter", "--test-reporter-destination":
			if !hasValue {
				i++
			}
		case "--watch":
		default:
			kept = append(kept, words[i])
		}
	}
	return kept
}

// nodeWritesLcov reports whether node is 20.11 or newer.
func (t *Tree) nodeWritesLcov(dir string) bool {
	version, _ := t.ask(dir, "node --version")
	var major, minor int
	_, err := fmt.Sscanf(version, "v%d.%d", &major, &minor)
	return err == nil && (major > 21 || major == 21 && minor >= 2 || major == 20 && minor >= 11)
}
