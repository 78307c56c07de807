package config

import (
	"errors"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// version is the newest format of configuration file that this program reads.
const version = 1

// document is one file being read. It keeps the first fault, so that reading
// goes on in a straight line and is checked once, at the end.
type document struct {
	path  string
	fault *Error
}

func (d *document) fail(line int, err error) {
	if d.fault == nil {
		d.fault = &Error{Path: d.path, Line: line, Err: err}
	}
}

// err returns the first fault, if there was one.
func (d *document) err() error {
	if d.fault == nil {
		return nil
	}
	return d.fault
}

// text returns a file's content, the same however an editor saved it.
func (d *document) text(data []byte) string {
	if len(data) > MaxSize {
		d.fail(0, msg.Errorf("the file is larger than the limit of %d MiB", MaxSize>>20))
		return ""
	}
	text := string(data)
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		d.fail(1, msg.Errorf("the file is in UTF-16; save it as UTF-8"))
		return ""
	}
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}

// readTOML returns a file's top table, which may hold version and the known keys.
//
// The library decodes into plain maps here because, into structs, it matches
// keys in any letter case and cannot give the line of an unknown one.
func readTOML(path string, data []byte, known ...string) (*document, table) {
	d := &document{path: path}
	text := d.text(data)
	places, limit := outline(text)
	fields := map[string]any{}
	if limit != nil {
		d.fail(limit.Line, limit.Err)
	} else if _, err := toml.Decode(text, &fields); err != nil {
		d.failSyntax(text, err)
	}
	return d, d.top(fields, places, known)
}

func (d *document) failSyntax(text string, err error) {
	syntax := toml.ParseError{Message: err.Error()}
	errors.As(err, &syntax)
	err = msg.Errorf("this is not valid TOML: %s", excerpt(syntax.Message))
	start := max(0, min(syntax.Position.Start, len(text)))
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:start], '\n')+1:], "\n")
	line = strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(line, "<<<<<<<"):
		err = msg.Hint(msg.Errorf("the file has an unresolved merge conflict"), "keep the lines that you want, and delete the conflict markers")
	case strings.HasPrefix(line, "expires"):
		err = msg.Errorf("%s is not a TOML date: write year-month-day, as in expires = 2027-01-20", quote(line))
	}
	d.fail(syntax.Position.Line, err)
}

// top checks the version before the keys, since a newer file may have new ones.
func (d *document) top(fields map[string]any, places *place, known []string) table {
	t := value{doc: d, at: places, raw: fields}.anyTable()
	v := t.get("version")
	if n := v.integer(version, 1, 1<<31-1); n > version && d.fault == nil {
		v.fail(msg.Hint(msg.Errorf("the file has version %d, and this git tenon reads version %d", n, version), "upgrade git tenon"))
		d.fault.newer = true
	}
	t.allow(append(known, "version"))
	return t
}
