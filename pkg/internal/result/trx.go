package result

import (
	"bufio"
	"bytes"
	"hash/maphash"
	"strings"
	"time"
)

// trxResult is an open <UnitTestResult>. Those of data-driven tests nest.
type trxResult struct {
	c               Case
	test            uint64
	output          *excerpt
	count, failures int // the report's when it opened
}

// trxParser joins results to their definitions, which come before or after them.
type trxParser struct {
	cases   *caseSet
	stack   []trxResult
	seed    maphash.Seed
	tests   []uint64          // each case's test id, hashed to save room
	classes map[uint64]string // by test id
	test    uint64            // the open definition's id

	aborted, runError bool
	runOutput         excerpt
}

func parseTRX(r *bufio.Reader, cases *caseSet) error {
	p := &trxParser{cases: cases, seed: maphash.MakeSeed(), classes: map[uint64]string{}}
	if err := walkXML(r, p, "TestRun"); err != nil {
		return err
	}
	if err := cases.names.restore(cases); err != nil {
		return err
	}
	for index, test := range p.tests {
		if class := p.classes[test]; class != "" {
			c := cases.at(index)
			c.place = cases.place(class, "")
			// xUnit repeats the class in the name; NUnit and MSTest do not.
			if name, found := strings.CutPrefix(c.Name, class+"."); found && name != "" {
				c.Name = name
			}
		}
	}
	if p.aborted && p.runError && cases.failures == 0 { // the test host crashed
		cases.add(Case{Name: suiteCase, Status: Failed}, &p.runOutput)
	}
	return nil
}

func (p *trxParser) open(x *xmlScanner) error {
	switch x.name() {
	case "UnitTestResult":
		result := trxResult{test: maphash.Bytes(p.seed, x.attr("testId")), count: p.cases.count, failures: p.cases.failures}
		result.c = Case{Name: string(x.attr("testName")), Status: trxStatus(x.attr("outcome")), Duration: trxDuration(x.attr("duration"))}
		if result.c.Status == Failed {
			result.output = new(excerpt)
		}
		p.stack = append(p.stack, result)
	case "Message", "StackTrace", "StdOut", "StdErr":
		if n := len(p.stack); n > 0 && p.stack[n-1].output != nil {
			x.capture(p.stack[n-1].output)
		}
	case "UnitTest":
		p.test = maphash.Bytes(p.seed, x.attr("id"))
	case "TestMethod":
		// Old versions add the assembly and its version after a comma.
		class, _, _ := strings.Cut(string(x.attr("className")), ", ")
		if len(p.classes) < MaxCases {
			p.classes[p.test] = p.cases.group(class)
		}
	case "ResultSummary":
		p.aborted = trxStatus(x.attr("outcome")) == Failed
	case "RunInfo":
		if string(x.attr("outcome")) == "Error" {
			p.runError = true
			x.capture(&p.runOutput)
		}
	}
	return p.cases.err
}

// close adds a result as a case. One that holds rows is a case only if it fails
// although none of them did.
func (p *trxParser) close(x *xmlScanner) error {
	if x.name() != "UnitTestResult" {
		return nil
	}
	result := p.stack[len(p.stack)-1]
	p.stack = p.stack[:len(p.stack)-1]
	if p.cases.count == result.count || (result.c.Status == Failed && p.cases.failures == result.failures) {
		p.cases.add(result.c, result.output)
		p.tests = append(p.tests, result.test)
	}
	return p.cases.err
}

// trxDuration reads "00:01:02.5".
func trxDuration(text []byte) time.Duration {
	hours, text, _ := bytes.Cut(text, []byte(":"))
	minutes, seconds, _ := bytes.Cut(text, []byte(":"))
	return parseDuration(hours, time.Hour) + parseDuration(minutes, time.Minute) + parseDuration(seconds, time.Second)
}

func trxStatus(outcome []byte) Status {
	switch string(outcome) {
	case "Passed", "PassedButRunAborted", "Completed", "Warning":
		return Passed
	case "NotExecuted", "Inconclusive", "Pending":
		return Skipped
	}
	return Failed // also when absent: MSTest omits its default, Error
}
