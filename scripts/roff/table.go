package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	lineWidth   = 70 // of a page's body on a terminal of 80 columns
	columnGap   = 2
	narrowProse = 16 // a column that wraps is never narrower
	tallestRow  = 30
)

// A table is rows of cells in roff; the first row is the heading.
type table [][]string

// parseTable reads what go-md2man writes between .TS and .TE.
func parseTable(source string) table {
	_, body, _ := strings.Cut(source, ".\n")
	var t table
	for row := range strings.SplitSeq(strings.NewReplacer("T{\n", "", "\nT}", "").Replace(body), "\n") {
		t = append(t, strings.Split(row, "\t"))
	}
	return t
}

// roff sets the table in columns that wrap, or as a list if they cannot fit.
func (t table) roff() string {
	widths := t.widths()
	if widths == nil {
		return t.list()
	}
	var out strings.Builder
	// A terminal's page grows on request, and a row must not meet its end.
	fmt.Fprintf(&out, ".if n .ne %d\n.TS\n", len(t)*tallestRow)
	last := len(widths) - 1
	for _, width := range widths[:last] {
		fmt.Fprintf(&out, "l%dw(%dn) ", columnGap, width)
	}
	fmt.Fprintf(&out, "lw(%dn).\n", widths[last])
	wraps := slices.ContainsFunc(t, func(row []string) bool {
		for i, cell := range row {
			if utf8.RuneCountInString(visible(cell)) > widths[i] {
				return true
			}
		}
		return false
	})
	for i, row := range t {
		if i == 1 {
			out.WriteString("_\n")
		} else if i > 1 && wraps {
			out.WriteString(".sp\n")
		}
		out.WriteString("T{\n\\&" + strings.Join(row, "\nT}\tT{\n\\&") + "\nT}\n")
	}
	return out.String() + ".TE\n"
}

// widths gives each column its longest word, then shares out the rest of the
// line by how much text each has. It is nil if the words alone do not fit.
func (t table) widths() []int {
	columns := len(t[0])
	widths, longest, text := make([]int, columns), make([]int, columns), make([]int, columns)
	for _, row := range t {
		for i, cell := range row {
			length := utf8.RuneCountInString(visible(cell))
			longest[i], text[i] = max(longest[i], length), text[i]+length
			widths[i] = max(widths[i], min(length, narrowProse))
			for word := range strings.FieldsSeq(visible(cell)) {
				widths[i] = max(widths[i], utf8.RuneCountInString(word))
			}
		}
	}
	spare := lineWidth - columnGap*(columns-1)
	for _, width := range widths {
		spare -= width
	}
	if spare < 0 {
		return nil
	}
	for ; spare > 0; spare-- {
		fullest := -1
		for i := range widths {
			if widths[i] < longest[i] && (fullest < 0 || text[i]*widths[fullest] > text[fullest]*widths[i]) {
				fullest = i
			}
		}
		if fullest < 0 {
			break
		}
		widths[fullest]++
	}
	return widths
}

// list makes each row a paragraph under its first cell.
func (t table) list() string {
	var out strings.Builder
	for _, row := range t[1:] {
		out.WriteString(".TP\n\\&" + row[0] + "\n")
		for i, cell := range row[1:] {
			if cell != "" {
				fmt.Fprintf(&out, "%s: %s\n.br\n", strings.Replace(t[0][i+1], `\fB`, `\fI`, 1), cell)
			}
		}
	}
	return out.String() + ".PP\n"
}

// visible returns a cell without its escapes.
func visible(cell string) string {
	return strings.NewReplacer(`\\`, `\`, `\fB`, "", `\fI`, "", `\fR`, "", `\fP`, "", `\&`, "").Replace(cell)
}
