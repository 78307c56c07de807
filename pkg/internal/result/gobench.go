package result

import (
	"bufio"
	"bytes"
	"strconv"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// goBenchStream is one package's output, or all of a plain report.
type goBenchStream struct {
	pkg     string
	partial []byte // go test -json sends a result line in pieces
	waiting string // a name whose figures were pushed to a later line by the benchmark's output
}

type goBenchParser struct {
	set  *benchmarkSet
	seen bool
}

func parseGoBench(r *bufio.Reader, set *benchmarkSet) error {
	p := &goBenchParser{set: set}
	var plain goBenchStream
	streams := map[string]*goBenchStream{}
	err := eachLine(r, func(_ int, line []byte) error {
		event, ok := parseGoEvent(line)
		if !ok {
			return p.line(&plain, line)
		}
		p.seen = true
		if len(event.test) == 0 && string(event.action) != "output" {
			delete(streams, string(event.pkg))
		}
		if string(event.action) != "output" {
			return nil
		}
		stream := streams[string(event.pkg)]
		if stream == nil {
			stream = &goBenchStream{pkg: string(event.pkg)}
			if len(streams) < maxBuffers/8 {
				streams[stream.pkg] = stream
			}
		}
		return p.output(stream, event.output)
	})
	if err != nil {
		return err
	}
	if !p.seen {
		return msg.Errorf("the report is not the output of go test -bench")
	}
	dropProcessorCount(set.list)
	return nil
}

func (p *goBenchParser) output(stream *goBenchStream, output []byte) error {
	stream.partial = appendUnescaped(stream.partial, output)
	if !bytes.HasSuffix(stream.partial, []byte("\n")) && len(stream.partial) < maxLine {
		return nil
	}
	for line := range bytes.Lines(stream.partial) {
		if err := p.line(stream, bytes.TrimSpace(line)); err != nil {
			return err
		}
	}
	stream.partial = stream.partial[:0]
	return nil
}

func (p *goBenchParser) line(stream *goBenchStream, line []byte) error {
	if pkg, found := cutPrefix(line, "pkg:"); found {
		stream.pkg = string(bytes.TrimSpace(pkg))
	}
	p.seen = p.seen || hasPrefix(line, "goos:") || string(line) == "PASS" || hasPrefix(line, "ok  \t")
	if !hasPrefix(line, "Benchmark") && stream.waiting == "" {
		return nil
	}
	fields := strings.Fields(string(line))
	if hasPrefix(line, "Benchmark") {
		stream.waiting, fields = fields[0], fields[1:]
	}
	// The count of iterations comes first, then pairs of a value and its unit.
	if len(fields) < 3 || strings.Trim(fields[0], "0123456789") != "" {
		return nil
	}
	for i := 1; i+1 < len(fields); i += 2 {
		if value, err := strconv.ParseFloat(fields[i], 64); err == nil && fields[i+1] == "ns/op" {
			name := Case{Group: stream.pkg, Name: stream.waiting}.ID()
			stream.waiting, p.seen = "", true
			return p.set.add(name, 1, value)
		}
	}
	return nil
}

// dropProcessorCount removes the "-8" that go test appends, when all names have
// the same. With -cpu 1,8 they differ, and tell benchmarks apart.
func dropProcessorCount(list []Benchmark) {
	if len(list) == 0 {
		return
	}
	suffix := list[0].Name[max(0, strings.LastIndexByte(list[0].Name, '-')):]
	if len(suffix) < 2 || strings.TrimRight(suffix, "0123456789") != "-" {
		return
	}
	for _, b := range list {
		if !strings.HasSuffix(b.Name, suffix) {
			return
		}
	}
	for i := range list {
		list[i].Name = strings.TrimSuffix(list[i].Name, suffix)
	}
}
