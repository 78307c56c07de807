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

// MaxShards is the most parts into which a suite may be split.
const MaxShards = 1024

// Catalog is catalog.toml: the suites of a repository, in the file's order.
type Catalog struct {
	Suites   []Suite
	Services map[string]Service
}

// Suite is one test command, and what it reads and writes.
type Suite struct {
	Name    string
	Command string // for sh -c
	Dir     string // where it runs, from the root
	Timeout time.Duration
	Select  string // a narrower command, with placeholders; see Narrowed
	Shards  int    // how many jobs share it in a matrix; 0 and 1 both mean one

	Services []string // the names of those that it needs, in the order in which they start
	services []Service

	Inputs    Globs    // what makes a run stale
	Tests     Globs    // the test files that it claims
	Support   Globs    // the other files of the test side; nil means the runners' conventions
	Outputs   Globs    // what it writes, besides its reports and artifacts
	Artifacts Globs    // what it writes that is worth keeping
	Volatile  []string // cases that come and go between runs
	Retries   int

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
	MaxRegression float64          // percent
	Metrics       map[string]Bound // by the metric's name
}

// Which way a metric is better.
const (
	BetterLower  = "lower"
	BetterHigher = "higher"
)

// Bound is what a catalog demands of one metric.
type Bound struct {
	Min, Max *float64 // nil is no bound
	Better   string   // "" leaves it to the format
}

// ParseCatalog reads catalog.toml.
func ParseCatalog(data []byte) (*Catalog, error) {
	doc, top := readTOML(CatalogPath, data, "suite", "service")
	if _, isList := top.get("suite").elements(); isList {
		top.get("suite").fail(msg.Errorf("a suite is headed by its name, as in [suite.unit]"))
	}
	suites := top.get("suite").anyTable()
	catalog := &Catalog{Services: readServices(top.get("service"))}
	for _, name := range suites.names() {
		if doc.fault == nil {
			catalog.Suites = append(catalog.Suites, readSuite(name, suites.get(name), catalog.Services))
		}
	}
	if err := doc.err(); err != nil {
		return nil, err
	}
	return catalog, nil
}

func readSuite(name string, v value, services map[string]Service) Suite {
	if _, isTable := v.raw.(map[string]any); !isTable {
		v.fail(msg.Errorf("a suite is headed by its name, as in [suite.unit]"))
	}
	if !isName(name) {
		v.fail(msg.Errorf("%s cannot name a suite: use up to %d letters, digits, dots, dashes and underscores, starting with a letter or digit", quote(name), maxNameLength))
	}
	t := v.table("command", "dir", "timeout", "inputs", "tests", "outputs", "volatile", "retries", "report", "coverage", "benchmark",
		"support", "select", "shards", "services", "artifacts")
	dir := t.get("dir")
	s := Suite{
		Name:      name,
		Command:   t.get("command").required().text(""),
		Dir:       dir.inRepository(".", dir.text(".")),
		Timeout:   t.get("timeout").duration(defaultTimeout),
		Select:    readSelect(t.get("select")),
		Shards:    t.get("shards").integer(0, 1, MaxShards),
		Support:   t.get("support").globs(),
		Artifacts: t.get("artifacts").list(func(item value) string { return item.output(".") }),
		Inputs:    t.get("inputs").globs(),
		Tests:     t.get("tests").globs(),
		Outputs:   t.get("outputs").list(func(item value) string { return item.output(".") }),
		Volatile:  t.get("volatile").list(value.word),
		Retries:   t.get("retries").integer(0, 0, maxRetries),
	}
	s.Services = t.get("services").list(func(item value) string { return item.service(services) })
	for _, name := range s.Services {
		s.services = append(s.services, services[name])
	}
	if inputs := t.get("inputs"); !inputs.isSet() {
		s.Inputs = Globs{"**"}
	} else if len(s.Inputs) == 0 {
		inputs.fail(msg.Errorf("%s must not be empty", inputs.key))
	}

	report := t.get("report").required().table("format", "path")
	s.Report = readSource(report, s.Dir, result.TestFormats())
	if s.Report.Format == result.ExitCode && s.Report.Path != "" {
		report.get("path").fail(msg.Errorf("%s is set, but the format exit-code reads no file", report.get("path").key))
	}
	if coverage := t.get("coverage").table("format", "path"); coverage.isSet() {
		s.Coverage = new(readSource(coverage, s.Dir, result.CoverageFormats()))
	}
	if benchmark := t.get("benchmark").table("format", "path", "max_regression", "metric"); benchmark.isSet() {
		s.Benchmark = &BenchmarkSource{
			Source:        readSource(benchmark, s.Dir, result.BenchmarkFormats()),
			MaxRegression: benchmark.get("max_regression").percent(defaultMaxRegression, maxRegression),
			Metrics:       readBounds(benchmark.get("metric")),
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

func readBounds(v value) map[string]Bound {
	if !v.isSet() {
		return nil
	}
	metrics := v.anyTable()
	bounds := map[string]Bound{}
	for _, name := range metrics.keys() {
		t := metrics.get(name).table("max", "min", "better")
		bound := Bound{Min: t.get("min").limit(), Max: t.get("max").limit(), Better: t.get("better").choice("", BetterLower, BetterHigher)}
		if bound.Min != nil && bound.Max != nil && *bound.Min > *bound.Max {
			t.get("min").fail(msg.Errorf("%s is above %s, so no value could pass", t.get("min").key, t.get("max").key))
		}
		bounds[name] = bound
	}
	return bounds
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

// AllOutputs returns the suite's outputs, its artifacts and the paths of its reports.
func (s *Suite) AllOutputs() Globs {
	outputs := slices.Concat(s.Outputs, s.Artifacts)
	for _, source := range s.sources() {
		if source.Path != "" && !slices.Contains(outputs, source.Path) {
			outputs = append(outputs, source.Path)
		}
	}
	return outputs
}

// Digest identifies the suite's definition, however the file is formatted. It
// leaves out the thresholds, which are applied when verifying, and the number of
// shards, which changes no result. Editing those needs no new run.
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
	d.addSet("support", s.Support)
	d.add("select", s.Select)
	d.addSet("artifact", s.Artifacts)
	for _, service := range s.services {
		d.add("service", service.Name)
		d.add("service.start", service.Start)
	}
	return d.sum()
}
