package ledger

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// decodePlainRun is a short cut through the RFC 8785 form of a run, most of
// which is the list of tested files: reflection would take longer over that
// than checking the entry's signature does. It reports false, and leaves the run
// alone, unless the body has just the members of today and no path has an escape.
func decodePlainRun(body []byte, run *Run) bool {
	// No string holds a bare quotation mark, so these marks are structure.
	const opening, middle = `{"suites":`, `,"tested":{"base":"`
	cut := bytes.Index(body, []byte(middle))
	if cut < len(opening) || !bytes.HasPrefix(body, []byte(opening)) ||
		bytes.IndexByte(body[cut:], '\\') >= 0 || bytes.IndexByte(body[cut:], '%') >= 0 {
		return false
	}
	var plain Run
	c := cursor{rest: string(body[cut:]), ok: true}
	plain.Tested.Base = git.ID(c.text(middle))
	plain.Tested.Candidate = git.ID(c.text(`,"candidate":"`))
	c.expect(`,"files":[`)
	plain.Tested.Files = make([]TestedFile, 0, min(strings.Count(c.rest, "{"), MaxListed))
	for before := "{"; c.skip(before); before = ",{" {
		var file TestedFile
		if !strings.HasPrefix(c.rest, `"path"`) { // as for a file that was deleted
			file.Blob, file.Mode = git.ID(c.text(`"blob":"`)), c.text(`,"mode":"`)
			c.expect(",")
		}
		file.Path = Text(c.text(`"path":"`))
		c.expect("}")
		plain.Tested.Files = append(plain.Tested.Files, file)
	}
	if !c.ok || c.rest != "]}}" || json.Unmarshal(body[len(opening):cut], &plain.Suites) != nil {
		return false
	}
	*run = plain
	return true
}

// cursor reads text of a known shape, and stops at the first surprise.
type cursor struct {
	rest string
	ok   bool
}

func (c *cursor) skip(mark string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, mark)
	return found && c.ok
}

func (c *cursor) expect(mark string) { c.ok = c.skip(mark) }

// text returns what lies between a mark and the next quotation mark.
func (c *cursor) text(mark string) (text string) {
	if c.expect(mark); c.ok {
		text, c.rest, c.ok = strings.Cut(c.rest, `"`)
	}
	return text
}
