package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func inspectCommands(e *app.Env) []*cli.Command {
	formats := strings.Join(app.InspectFormats(), ", ")
	return []*cli.Command{{
		Name:      "inspect",
		Usage:     msg.T("show what a test, coverage or benchmark report parses to"),
		UsageText: "go test -json ./... | git tenon inspect --format gotest -",
		ArgsUsage: "FILE",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Usage: msg.Sprintf("the report's `FORMAT`: %s", formats)},
			&cli.BoolFlag{Name: "json", Usage: msg.T("print the totals as JSON")},
		},
		Action: func(c *cli.Context) error {
			format, err := choice(c, "format", app.InspectFormats()...)
			if err != nil {
				return err
			}
			if format == "" {
				return msg.Errorf("--format is needed: one of %s", formats)
			}
			return e.Inspect(format, c.Args().First(), c.Bool("json"))
		},
	}}
}
