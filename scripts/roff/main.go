// Command roff builds manual pages from Markdown: roff DIR NAME.N.md... writes
// DIR/manN/NAME.N. It is go-md2man, with tables that fit a terminal and
// examples that can be pasted into a shell.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: roff DIR NAME.N.md...")
		os.Exit(1)
	}
	for _, source := range os.Args[2:] {
		if err := build(os.Args[1], source); err != nil {
			fmt.Fprintln(os.Stderr, "roff:", err)
			os.Exit(1)
		}
	}
}

func build(dir, source string) error {
	markdown, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(filepath.Base(source), ".md")
	dir = filepath.Join(dir, "man"+strings.TrimPrefix(filepath.Ext(name), "."))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), []byte(render(markdown)), 0o666)
}

// plainLayout turns off hyphenation and justification, which break up commands
// and paths. The man macros restore both from HY and AD.
const plainLayout = ".nr HY 0\n.nh\n.ds AD l\n.ad l\n"

func render(markdown []byte) string {
	var page strings.Builder
	for rest := string(md2man.Render(markdown)); rest != ""; {
		var text, table string
		text, rest, _ = strings.Cut(rest, "\n.TS\n")
		table, rest, _ = strings.Cut(rest, "\n.TE\n")
		page.WriteString(text + "\n")
		if table != "" {
			page.WriteString(parseTable(table).roff())
		}
	}

	var out strings.Builder
	inName := false
	for line := range strings.Lines(page.String()) {
		switch {
		case strings.HasPrefix(line, ".TH "):
			line += ".\\\" Built by scripts/man from the Markdown page; do not edit.\n" + plainLayout
		case line == ".EX\n":
			line = ".RS 2\n.EX\n"
		case line == ".EE\n":
			line = ".EE\n.RE\n"
		case strings.HasPrefix(line, "."):
			inName = line == ".SH NAME\n"
		case line != "'\\\" t\n" && !inName: // apropos reads the name as it stands
			line = literal(line)
		}
		out.WriteString(ascii(line))
	}
	return out.String()
}

// literal keeps groff from turning the shell's punctuation into a typesetter's.
func literal(text string) string {
	return strings.NewReplacer(`\\`, `\\`, `\-`, `\-`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`).Replace(text)
}

// ascii spells other characters by number, since a formatter must guess a page's encoding.
func ascii(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < 0x80 {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\[u%04X]`, r)
		}
	}
	return out.String()
}
