package result

import (
	"bufio"
	"bytes"
	"path"
	"strings"
	"time"
)

// junitElement is an open <testsuite> or <testcase>.
type junitElement struct {
	isCase   bool
	index    int    // of a case
	attempt  string // of a case of pytest's: its key in attempts
	title    string // of a case, as the report spells it
	name     string // of a suite
	file     string // of a suite, if it says
	project  string // of a suite of Playwright's
	nested   string // a suite's name after those of the suites around it
	failures int    // the report's when a suite opened

	failed, skipped, todo, flaky bool
	unbuilt                      bool     // its failure says that its file did not load
	output                       *excerpt // nil until it fails
}

type junitParser struct {
	cases *caseSet
	stack []junitElement
	class string // the latest class name, which most cases repeat

	playwright, pytest bool           // who wrote the report
	attempts           map[string]int // pytest's cases that have not failed or been skipped
}

func parseJUnit(r *bufio.Reader, cases *caseSet) error {
	// The first element stands for whatever is outside every suite.
	p := &junitParser{cases: cases, stack: make([]junitElement, 1), attempts: map[string]int{}}
	return walkXML(r, p, "testsuites", "testsuite", "testrun")
}

func (p *junitParser) top() *junitElement { return &p.stack[len(p.stack)-1] }

func isJUnitElement(name string) bool {
	return name == "testcase" || name == "testsuite" || name == "testsuites"
}

func (p *junitParser) open(x *xmlScanner) error {
	top := p.top()
	switch x.name() {
	case "testsuites":
		p.playwright = x.attr("id") != nil
		p.pytest = string(x.attr("name")) == "pytest tests"
		p.stack = append(p.stack, junitElement{failures: p.cases.failures})
	case "testsuite":
		name := stableName(string(x.attr("name")), p.cases.roots)
		nested := stableName(nest(top.nested, name), nil)
		suite := junitElement{name: name, nested: nested, file: string(x.attr("file")), failures: p.cases.failures}
		if p.playwright && isScriptFile(name) { // others put the machine's name there
			suite.project = string(x.attr("hostname"))
		}
		p.stack = append(p.stack, suite)
	case "testcase":
		p.stack = append(p.stack, p.openCase(x))
	default:
		if isJUnitElement(x.ancestor(1)) {
			top.note(x)
		}
	}
	return p.cases.err
}

func (p *junitParser) inPytest() bool { return p.pytest || p.top().name == "pytest" }

func (p *junitParser) openCase(x *xmlScanner) junitElement {
	name := string(x.attr("name"))
	group := p.group(x, name)
	file := p.file(x, name)
	if project := p.top().project; project != "" && !strings.HasPrefix(name, "["+project+"] ") {
		group = inProject(group, project)
	}
	e := junitElement{isCase: true, title: name, skipped: isSkip(x.attr("status")) || isSkip(x.attr("result"))}
	// pytest has no namesakes, and writes an empty element for an attempt that it repeats.
	if p.inPytest() {
		e.attempt = p.class + "\x00" + name
		e.index, e.flaky = p.attempts[e.attempt]
		delete(p.attempts, e.attempt)
	}
	if !e.flaky {
		e.index = p.cases.start(group, name, file)
	}
	c := p.cases.at(e.index)
	c.Duration += parseDuration(x.attr("time"), time.Second)
	// In JavaScript and Ruby a title is free text, so a repeat is a namesake.
	c.mayBeAttempt = p.class != "test" && p.class != name && !isScriptFile(file) && path.Ext(file) != ".rb"
	return e
}

// isSkip reads the attributes with which googletest and CTest mark a case that did not run.
func isSkip(word []byte) bool {
	switch string(word) {
	case "disabled", "notrun", "skipped", "suppressed":
		return true
	}
	return false
}

// note takes in a direct child of a suite or a case.
func (e *junitElement) note(x *xmlScanner) {
	switch x.name() {
	case "failure", "error":
		e.failed = true
		if e.output == nil {
			e.output = new(excerpt)
		}
		if message := x.attr("message"); len(message) > 0 {
			e.output.writeLine(message)
			e.unbuilt = e.unbuilt || string(message) == "collection failure" // pytest
		}
		x.capture(e.output)
	case "skipped":
		e.skipped = true
		e.todo = string(x.attr("type")) == "todo" || bytes.HasSuffix(x.attr("message"), []byte("!mayfail"))
	case "flakyFailure", "flakyError":
		e.flaky = true
	case "system-out", "system-err":
		if e.failed {
			x.capture(e.output)
		}
	}
}

func (p *junitParser) close(x *xmlScanner) error {
	if !isJUnitElement(x.name()) {
		return nil
	}
	switch e := p.top(); {
	case e.isCase:
		c := p.cases.at(e.index)
		c.Unbuilt = e.status() == Failed && (e.unbuilt || standsForFile(e.title))
		c.tolerable = e.skipped && e.status() == Failed
		if e.attempt != "" && !e.failed && !e.skipped {
			p.attempts[e.attempt] = e.index
		}
		p.cases.finish(e.index, e.status(), e.output)
	case e.failed && e.failures == p.cases.failures:
		p.cases.add(Case{Group: e.name, Name: suiteCase, Status: Failed}, e.output)
	}
	p.stack = p.stack[:len(p.stack)-1]
	return p.cases.err
}

func (e *junitElement) status() Status {
	switch {
	case e.failed && !e.todo: // node --test expects a "todo" to fail, and Catch2 a "!mayfail"
		return Failed
	case e.skipped:
		return Skipped
	case e.flaky:
		return Flaky
	}
	return Passed
}
