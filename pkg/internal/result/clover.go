package result

import (
	"bufio"
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

type cloverParser struct {
	coverage *Coverage
	file     *fileCoverage // nil outside a file of the product
	seen     bool
}

func parseClover(r *bufio.Reader, c *Coverage) error {
	p := &cloverParser{coverage: c}
	if err := walkXML(r, p, "coverage"); err != nil {
		return err
	}
	if !p.seen { // Cobertura has the same root
		return msg.Errorf("the report has no <%s> element", "project")
	}
	return nil
}

func (p *cloverParser) open(x *xmlScanner) error {
	switch x.name() {
	case "project":
		p.seen = true
	case "file":
		if !slices.Contains(x.path, "testproject") {
			p.file = p.coverage.file(cmp.Or(string(x.attr("path")), string(x.attr("name"))), origin{})
		}
	case "line":
		if p.file == nil || string(x.attr("type")) == "method" {
			break
		}
		// Java's conditions count each way. Istanbul's falsecount means something else, but it has a count.
		counts := []string{"count"}
		if x.attr("count") == nil {
			counts = []string{"truecount", "falsecount"}
		}
		for _, count := range counts {
			if err := addXMLLine(x, p.coverage, p.file, "num", count); err != nil {
				return err
			}
		}
	}
	return p.coverage.checkSize()
}

func (p *cloverParser) close(x *xmlScanner) error {
	if x.name() == "file" {
		p.file = nil
	}
	return nil
}
