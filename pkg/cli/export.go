package cli

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// longestModel is Agent Trace's limit on a model's id.
const longestModel = 250

// exporter is a format of `export`, with the flags that only some formats take.
type exporter struct {
	format string
	run    func(*app.Env, context.Context, app.ExportOptions) error
	flags  []string
}

func exporters() []exporter {
	return []exporter{
		{"agent-trace", (*app.Env).ExportAgentTrace, []string{"contributor", "model"}},
		{"otel", (*app.Env).ExportOTel, nil},
		{"in-toto", (*app.Env).ExportInToto, nil},
		{"git-notes", (*app.Env).ExportNotes, []string{"apply", "anchor"}},
		{"trailer", (*app.Env).ExportTrailer, []string{"apply"}},
	}
}

func exportFormats() []string {
	var names []string
	for _, x := range exporters() {
		names = append(names, x.format)
	}
	return names
}

func exportCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     msg.T("write a Change's evidence in another tool's format"),
		UsageText: "git tenon export --format in-toto",
		ArgsUsage: "[CHANGE]",
		Flags: []cli.Flag{
			oneOf("format", msg.Sprintf("the `FORMAT` to write: %s", strings.Join(exportFormats(), ", ")), exportFormats()...),
			&cli.StringFlag{Name: "out", Usage: msg.T("write to `FILE`, not to standard output")},
			&cli.StringFlag{Name: "commit", Usage: msg.T("export the evidence and the files of `REV`")},
			oneOf("contributor", msg.T("agent-trace: assert `WHO` wrote the lines: human, ai or mixed"), "human", "ai", "mixed"),
			&cli.StringFlag{Name: "model", Usage: msg.T("agent-trace: the `MODEL` that wrote them, as provider/name")},
			&cli.BoolFlag{Name: "anchor", Usage: msg.T("git-notes: include the chain's anchor")},
			&cli.BoolFlag{Name: "apply", Usage: msg.T("git-notes, trailer: write the note, or amend HEAD")},
		},
		Action: func(c *cli.Context) error {
			x, err := chooseExporter(c)
			if err != nil {
				return err
			}
			o, err := exportOptions(c)
			if err != nil {
				return err
			}
			return x.run(e, c.Context, o)
		},
	}
}

// chooseExporter returns the format asked for. It refuses a flag that the
// format would ignore, since the user expects something of it.
func chooseExporter(c *cli.Context) (exporter, error) {
	format := c.String("format")
	if format == "" {
		return exporter{}, msg.Errorf("--format is needed: one of %s", strings.Join(exportFormats(), ", "))
	}
	chosen := exporters()[slices.Index(exportFormats(), format)]
	for _, other := range exporters() {
		for _, flag := range other.flags {
			if c.IsSet(flag) && !slices.Contains(chosen.flags, flag) {
				return exporter{}, msg.Errorf("--%s does not apply to --format %s", flag, format)
			}
		}
	}
	return chosen, nil
}

func exportOptions(c *cli.Context) (app.ExportOptions, error) {
	o := app.ExportOptions{
		Change: c.Args().First(), Out: c.String("out"), Commit: c.String("commit"),
		Contributor: c.String("contributor"), Model: c.String("model"), Apply: c.Bool("apply"), Anchor: c.Bool("anchor"),
	}
	switch {
	case o.Model != "" && (o.Contributor == "" || o.Contributor == "human"):
		return o, msg.Errorf("--model needs --contributor ai or mixed")
	case utf8.RuneCountInString(o.Model) > longestModel:
		return o, msg.Errorf("--model is longer than the limit of %d characters", longestModel)
	}
	return o, nil
}
