package config

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

const (
	defaultTimeout       = 15 * time.Minute
	defaultMaxRegression = 10
	maxRegression        = 100_000
	maxRetries           = 100
	maxNameLength        = 100
)

// Catalog is catalog.toml: the suites of a repository, in the file's order.
type Catalog struct {
	Suites []Suite
}

// Suite is one test command, and what it reads and writes.
type Suite struct {
	Name    string
	Command string // for sh -c
	Dir     string // where it runs, from the root
	Timeout time.Duration

	Inputs   Globs    // what makes a run stale
	Tests    Globs    // the test files that it claims
	Outputs  Globs    // what it writes, besides its reports
	Volatile []string // cases that come and go between runs
	Retries  int

	Report    Source
	Coverage  *Source
	Benchmark *BenchmarkSource
}

// Source says where a suite leaves a report, and in which format.
type Source struct {
	Format string
	Path   string // a root-relative glob; "" is standard output
}

// BenchmarkSource is a Source with the slowdown that it tolerates.
type BenchmarkSource struct {
	Source
	MaxRegression float64 // percent
}

// ParseCatalog reads catalog.toml.
func ParseCatalog(data []byte) (*Catalog, error) {
	doc, top := readTOML(CatalogPath, data, "suite")
	if _, isList := top.get("suite").elements(); isList {
		top.get("suite").fail(msg.Errorf("a suite is headed by its name, as in [suite.unit]"))
	}
	suites := top.get("suite").anyTable()
	catalog := &Catalog{}
	for _, name := range suites.names() {
		if doc.fault == nil {
			catalog.Suites = append(catalog.Suites, readSuite(name, suites.get(name)))
		}
	}
	if err := doc.err(); err != nil {
		return nil, err
	}
	return catalog, nil
}

func readSuite(name string, v value) Suite {
	if _, isTable := v.raw.(map[string]any); !isTable {
		v.fail(msg.Errorf("a suite is headed by its name, as in [suite.unit]"))
	}
	if !isName(name) {
		v.fail(msg.Errorf("%s cannot name a suite: use up to %d letters, digits, dots, dashes and underscores, starting with a letter or digit", quote(name), maxNameLength))
	}
	t := v.table("command", "dir", "timeout", "inputs", "tests", "outputs", "volatile", "retries", "report", "coverage", "benchmark")
	dir := t.get("dir")
	s := Suite{
		Name:     name,
		Command:  t.get("command").required().text(""),
		Dir:      dir.inRepository(".", dir.text(".")),
		Timeout:  readTimeout(t.get("timeout")),
		Inputs:   t.get("inputs").globs(),
		Tests:    t.get("tests").globs(),
		Outputs:  t.get("outputs").list(func(item value) string { return item.output(".") }),
		Volatile: t.get("volatile").list(value.word),
		Retries:  t.get("retries").integer(0, 0, maxRetries),
	}
	if inputs := t.get("inputs"); !inputs.isSet() {
		s.Inputs = Globs{"**"}
	} else if len(s.Inputs) == 0 {
		inputs.fail(msg.Errorf("%s must not be empty", inputs.key))
	}

	report := t.get("report").required().table("format", "path")
	s.Report = readSource(report, s.Dir, result.TestFormats())
	if s.Report.Format == "exit-code" && s.Report.Path != "" {
		report.get("path").fail(msg.Errorf("%s is set, but the format exit-code reads no file", report.get("path").key))
	}
	if coverage := t.get("coverage").table("format", "path"); coverage.isSet() {
		s.Coverage = new(readSource(coverage, s.Dir, result.CoverageFormats()))
	}
	if benchmark := t.get("benchmark").table("format", "path", "max_regression"); benchmark.isSet() {
		s.Benchmark = &BenchmarkSource{
			Source:        readSource(benchmark, s.Dir, result.BenchmarkFormats()),
			MaxRegression: benchmark.get("max_regression").percent(defaultMaxRegression, maxRegression),
		}
	}
	return s
}

func readSource(t table, dir string, formats []string) Source {
	source := Source{Format: t.get("format").required().choice("", formats...)}
	if path := t.get("path"); path.text("") != "" {
		source.Path = path.output(dir)
	}
	return source
}

func readTimeout(v value) time.Duration {
	if !v.isSet() {
		return defaultTimeout
	}
	text, _ := v.raw.(string)
	timeout, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || timeout <= 0 {
		v.fail(msg.Errorf(`%s must be a length of time with its unit, such as "90s", "15m" or "1h30m"`, v.key))
	}
	return timeout
}

// isName reports whether text is fit for a file name and for a command line.
func isName(text string) bool {
	for i, r := range text {
		inner := strings.ContainsRune("._-", r) || unicode.IsMark(r)
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (i == 0 || !inner) {
			return false
		}
	}
	return text != "" && len(text) <= maxNameLength
}

// Suite returns the suite of that name, or nil.
func (c *Catalog) Suite(name string) *Suite {
	if i := slices.IndexFunc(c.Suites, func(s Suite) bool { return s.Name == name }); i >= 0 {
		return &c.Suites[i]
	}
	return nil
}

// Names returns the suites' names, in the file's order.
func (c *Catalog) Names() []string {
	names := make([]string, len(c.Suites))
	for i := range c.Suites {
		names[i] = c.Suites[i].Name
	}
	return names
}

// Outputs returns all that any suite writes.
func (c *Catalog) Outputs() Globs {
	var outputs Globs
	for i := range c.Suites {
		outputs = append(outputs, c.Suites[i].AllOutputs()...)
	}
	return sortedSet(outputs)
}

// IsTest reports whether any suite claims path as a test file.
func (c *Catalog) IsTest(path string) bool {
	return slices.ContainsFunc(c.Suites, func(s Suite) bool { return s.Tests.Match(path) })
}

// sources returns the report, the coverage and the benchmark, zero if absent.
func (s *Suite) sources() (sources [3]Source) {
	sources[0] = s.Report
	if s.Coverage != nil {
		sources[1] = *s.Coverage
	}
	if s.Benchmark != nil {
		sources[2] = s.Benchmark.Source
	}
	return sources
}

// AllOutputs returns the suite's outputs and the paths of its reports.
func (s *Suite) AllOutputs() Globs {
	outputs := slices.Clone(s.Outputs)
	for _, source := range s.sources() {
		if source.Path != "" && !slices.Contains(outputs, source.Path) {
			outputs = append(outputs, source.Path)
		}
	}
	return outputs
}

// Digest identifies the suite's definition, however the file is formatted. It
// leaves out max_regression: a threshold is applied when verifying, so editing
// it needs no new run.
func (s *Suite) Digest() string {
	d := newDigester("tenon-suite/v1")
	d.add("name", s.Name)
	d.add("command", s.Command)
	d.add("dir", s.Dir)
	d.add("timeout", strconv.FormatInt(s.Timeout.Nanoseconds(), 10))
	d.addSet("input", s.Inputs)
	d.addSet("test", s.Tests)
	d.addSet("output", s.Outputs)
	d.addSet("volatile", s.Volatile)
	d.add("retries", strconv.Itoa(s.Retries))
	sources := s.sources()
	for i, name := range [...]string{"report", "coverage", "benchmark"} {
		d.add(name+".format", sources[i].Format)
		d.add(name+".path", sources[i].Path)
	}
	return d.sum()
}
