package result

import (
	"bufio"
	"bytes"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// libtestBinary is one test program's run, from "running N tests" to its summary.
type libtestBinary struct {
	group          string
	planned, first int
	failures       int            // the report's when it started
	failed         map[string]int // cases by printed name, to give them their output
	waiting        int            // a case whose verdict is not printed yet, or -1
	waitingName    string
	reporting      bool // past the verdicts, where captured output may look like anything
	explaining     int  // the case whose captured output is being read, or -1
}

type libtestParser struct {
	cases  *caseSet
	group  string // from cargo's latest heading
	binary *libtestBinary
	output excerpt
	seen   bool
	blank  bool // the previous line was
}

func parseLibtest(r *bufio.Reader, cases *caseSet) error {
	p := &libtestParser{cases: cases}
	err := eachLine(r, func(_ int, line []byte) error {
		if err := p.line(withoutColor(line)); err != nil {
			return err
		}
		p.blank = len(line) == 0
		return cases.err
	})
	if err != nil {
		return err
	}
	p.crash()
	if !p.seen {
		return msg.Errorf("the report has no line \"running N tests\", as cargo test prints")
	}
	return nil
}

func (p *libtestParser) line(line []byte) error {
	b := p.binary
	if b != nil && hasPrefix(line, "test result: ") {
		var verdict string
		var passed, failed, ignored, measured int
		_, err := fmt.Sscanf(string(line), "test result: %s %d passed; %d failed; %d ignored; %d measured",
			&verdict, &passed, &failed, &ignored, &measured)
		if err == nil && passed+failed+ignored+measured == b.planned {
			return p.summary(failed)
		}
	}
	if b != nil && b.reporting {
		p.captured(line)
		return nil
	}
	if group, ok := libtestHeading(line); ok {
		p.crash()
		p.group = group
		return nil
	}
	if planned, ok := libtestPlan(line); ok && (b == nil || p.blank || (b.waiting < 0 && p.cases.count-b.first == b.planned)) {
		p.crash()
		p.binary = &libtestBinary{
			group: p.group, planned: planned, first: p.cases.count, failures: p.cases.failures,
			failed: map[string]int{}, waiting: -1, explaining: -1,
		}
		p.seen = true
		p.output.reset()
		return nil
	}
	if b != nil {
		p.verdicts(line)
		return nil
	}
	p.output.writeLine(line)
	if hasPrefix(line, "error: could not compile") && p.cases.failures == 0 {
		p.cases.add(Case{Name: buildCase, Status: Failed, Unbuilt: true}, &p.output)
		p.seen = true
	}
	return nil
}

// verdicts reads "test NAME ... ok". What a test prints uncaptured can come
// before that, or between the dots and the verdict.
func (p *libtestParser) verdicts(line []byte) {
	b := p.binary
	if string(line) == "failures:" || string(line) == "successes:" {
		b.reporting = p.cases.count-b.first >= b.planned || p.cases.count == b.first
		if b.reporting {
			p.settle(Passed)
			return
		}
	}
	_, rest, _ := bytes.Cut(line, []byte("test "))
	name, verdict, found := bytes.Cut(rest, []byte(" ..."))
	name = bytes.TrimSpace(name)
	if found && isLibtestName(name) && p.cases.count-b.first < b.planned {
		p.settle(Passed) // if it failed, the summary shows that
		b.waitingName = string(name)
		b.waiting = p.cases.start(b.group, libtestName(b.waitingName), "")
		line = skipBlanks(verdict)
	}
	if status, ok := libtestVerdict(line); ok && b.waiting >= 0 {
		p.settle(status)
	} else if len(line) > 0 {
		p.output.writeLine(line)
	}
}

// settle ends the case that is waiting for its verdict, if there is one.
func (p *libtestParser) settle(status Status) {
	b := p.binary
	if b.waiting < 0 {
		return
	}
	p.cases.finish(b.waiting, status, &p.output)
	if status == Failed && len(b.failed) < maxBuffers {
		b.failed[withoutTestMode(b.waitingName)] = b.waiting
	}
	b.waiting = -1
	p.output.reset()
}

// captured reads the sections "---- NAME stdout ----" that follow the verdicts.
func (p *libtestParser) captured(line []byte) {
	name, opens := cutPrefix(line, "---- ")
	name, closes := bytes.CutSuffix(name, []byte(" stdout ----"))
	if (!opens || !closes) && string(line) != "failures:" {
		p.output.writeLine(line)
		return
	}
	b := p.binary
	if b.explaining >= 0 && len(p.output.head) > 0 {
		delete(p.cases.outputs, b.explaining)
		p.cases.explain(b.explaining, &p.output)
	}
	p.output.reset()
	b.explaining = -1
	if index, known := b.failed[string(name)]; known {
		b.explaining = index
	}
}

// summary ends a binary. A failure whose verdict was drowned in output still counts.
func (p *libtestParser) summary(failed int) error {
	b := p.binary
	if b.planned > 0 && p.cases.count == b.first {
		return msg.Hint(msg.Errorf("the report does not name its tests"), "run `cargo test` without --quiet")
	}
	p.settle(Passed)
	if failed == 0 { // what looked like a verdict was a test's own output
		for _, index := range b.failed {
			p.cases.at(index).Status = Passed
			delete(p.cases.outputs, index)
		}
	}
	if failed > p.cases.failures-b.failures {
		p.cases.add(Case{Group: b.group, Name: suiteCase, Status: Failed}, &p.output)
	}
	p.binary = nil
	p.output.reset()
	return nil
}

// crash ends a binary that printed no summary.
func (p *libtestParser) crash() {
	switch b := p.binary; {
	case b == nil:
		return
	case b.waiting >= 0:
		p.settle(Failed)
	case !b.reporting || p.cases.failures == b.failures:
		p.cases.add(Case{Group: b.group, Name: suiteCase, Status: Failed}, &p.output)
	}
	p.binary = nil
	p.output.reset()
}

// libtestHeading names a binary from the line that cargo prints before it:
// "Running unittests src/lib.rs (target/debug/deps/calc-0123abcd)" or "Doc-tests calc".
func libtestHeading(line []byte) (group string, ok bool) {
	if crate, found := cutPrefix(line, "   Doc-tests "); found {
		return string(crate) + " (doc)", true
	}
	rest, found := cutPrefix(line, "     Running ")
	if !found || (hasPrefix(rest, "`") && !bytes.Contains(rest, []byte("/deps/"))) {
		return "", false
	}
	source, program, found := strings.Cut(strings.TrimPrefix(slashed(string(rest)), "unittests "), " (")
	if !found { // old and verbose versions print only the command
		program, _, _ = strings.Cut(strings.Trim(source, "`"), " ")
	}
	program = path.Base(strings.TrimSuffix(program, ")"))
	if at := strings.LastIndexByte(program, '-'); at >= 0 {
		program = program[:at]
	}
	if !found {
		return program, true
	}
	return program + " (" + source + ")", true
}

func libtestPlan(line []byte) (planned int, ok bool) {
	line, ok = cutPrefix(line, "running ")
	if !ok {
		return 0, false
	}
	planned, line, ok = cutNumber(line)
	return planned, ok && (string(line) == " test" || string(line) == " tests" || hasPrefix(line, " tests (shuffle"))
}

func libtestVerdict(text []byte) (Status, bool) {
	word := text
	if at := bytes.IndexAny(text, " ,"); at >= 0 {
		word = text[:at]
	}
	rest := text[len(word):]
	switch bare := len(rest) == 0 || hasPrefix(rest, " <"); { // --report-time adds <0.001s>
	case string(word) == "ok" && bare, string(word) == "bench:":
		return Passed, true
	case string(word) == "ignored" && (bare || rest[0] == ','):
		return Skipped, true
	case string(word) == "FAILED" && (bare || hasPrefix(rest, " (")), bytes.HasSuffix(text, []byte("FAILED")):
		return Failed, true
	}
	return Passed, false
}

// isLibtestName tells a test's name from a sentence that holds "test" and dots.
func isLibtestName(name []byte) bool {
	return len(name) > 0 && (!bytes.Contains(name, []byte(" ")) || bytes.Contains(name, []byte(" - ")) || bytes.Contains(name, []byte("::")) || name[0] == '[')
}

func withoutTestMode(name string) string {
	for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
		name = strings.TrimSuffix(name, mode)
	}
	return name
}

// libtestName drops a test's mode, and a doctest's line number.
func libtestName(name string) string {
	name = withoutTestMode(name)
	if at := strings.LastIndex(name, " (line "); at >= 0 {
		name = slashed(strings.TrimSuffix(name[:at], " -"))
	}
	return name
}

// colors matches the escapes that --color=always prints.
var colors = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b.[ -?]*.|\x0f") })

func withoutColor(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) < 0 {
		return line
	}
	return colors().ReplaceAll(line, nil)
}
