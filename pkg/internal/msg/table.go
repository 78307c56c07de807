package msg

import (
	"bytes"
	"io"
	"strings"
	"text/tabwriter"

	"golang.org/x/text/width"
)

// Width returns how many columns of a terminal text takes: two for each wide
// character, such as a Chinese one.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		columns++
		if isWide(r) {
			columns++
		}
	}
	return columns
}

func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

// Table lines up tab-separated cells, wide characters included. Nothing is
// written until Flush.
type Table struct {
	out   io.Writer
	gap   int
	cells bytes.Buffer
}

// NewTable returns a table that leaves gap spaces between its columns.
func NewTable(out io.Writer, gap int) *Table { return &Table{out: out, gap: gap} }

// Write adds text to the table.
func (t *Table) Write(text []byte) (int, error) { return t.cells.Write(text) }

// Flush writes the table out and empties it.
func (t *Table) Flush() error {
	// tabwriter counts characters, so each wide one gets a filler for the time
	// being. Clean leaves no NUL in a cell.
	const filler = "\x00"
	var padded, aligned strings.Builder
	for _, r := range t.cells.String() {
		padded.WriteRune(r)
		if isWide(r) {
			padded.WriteString(filler)
		}
	}
	t.cells.Reset()
	columns := tabwriter.NewWriter(&aligned, 0, 0, t.gap, ' ', 0)
	if _, err := io.WriteString(columns, padded.String()); err != nil {
		return err
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(t.out, strings.ReplaceAll(aligned.String(), filler, ""))
	return err
}
