package result

import (
	"bufio"
	"path"
)

type jacocoParser struct {
	coverage *Coverage
	pkg      string
	file     *fileCoverage
}

func parseJaCoCo(r *bufio.Reader, c *Coverage) error {
	return walkXML(r, &jacocoParser{coverage: c}, "report")
}

func (p *jacocoParser) open(x *xmlScanner) error {
	switch x.name() {
	case "package":
		p.pkg = string(x.attr("name"))
	case "sourcefile":
		p.file = p.coverage.file(fileKey{path: path.Join(p.pkg, string(x.attr("name"))), kind: packagePath})
	case "line":
		if x.ancestor(1) != "sourcefile" {
			break
		}
		if err := addXMLLine(x, p.coverage, p.file, "nr", "ci"); err != nil {
			return err
		}
	}
	return p.coverage.checkSize()
}

func (*jacocoParser) close(*xmlScanner) error { return nil }
