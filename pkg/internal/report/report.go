// Package report owns how a verdict is shown: on a terminal, as JSON, in a pull
// request, as a page, and to code scanners.
package report

import (
	"io"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Options say how to show a report.
type Options struct {
	Color    bool               // only the text format has colour
	Evidence *evidence.Evidence // what the verdict rests on, if that is at hand
}

type format struct {
	name   string
	render func(*finding.Verdict, Options) ([]byte, error)
}

func formats() []format {
	return []format{
		{"text", renderText},
		{"json", renderJSON},
		{"sarif", renderSARIF},
		{"markdown", renderMarkdown},
		{"codequality", renderCodeQuality},
		{"html", renderHTML},
	}
}

// Formats returns the names that Write accepts.
func Formats() []string {
	var names []string
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

// Write writes a verdict in the named format.
func Write(w io.Writer, name string, v *finding.Verdict, o Options) error {
	for _, f := range formats() {
		if f.name != name {
			continue
		}
		data, err := f.render(v, o)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	}
	return msg.Errorf("unknown report format %q", name)
}
