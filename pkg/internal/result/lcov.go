package result

import (
	"bufio"
	"bytes"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func parseLCOV(r *bufio.Reader, c *Coverage) error {
	var file *fileCoverage
	err := eachLine(r, func(number int, line []byte) error {
		line = skipBlanks(line)
		if name, found := cutPrefix(line, "SF:"); found {
			file = c.file(fileKey{path: string(skipBlanks(name))})
		} else if fields, found := cutPrefix(line, "DA:"); found {
			at, fields, _ := bytes.Cut(fields, []byte(","))
			hits, _, _ := bytes.Cut(fields, []byte(",")) // a checksum may follow
			listed, covered, ok := parseListing(at, hits)
			if !ok || file == nil {
				return msg.Errorf("line %d of the report is not a valid DA record of a file", number)
			}
			c.addLine(file, listed, covered)
		} else if string(line) == "end_of_record" {
			file = nil
		}
		return c.checkSize()
	})
	switch {
	case err != nil:
		return err
	case len(c.files) == 0:
		return msg.Errorf("the report has no SF record, as lcov has for each file")
	case file != nil:
		return msg.Errorf("the report is truncated: its last file has no end_of_record")
	}
	return nil
}
