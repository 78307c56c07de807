package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func inspectCommand(e *app.Env) *cli.Command {
	formats := strings.Join(app.InspectFormats(), ", ")
	return &cli.Command{
		Name:      "inspect",
		Usage:     msg.T("show what a test, coverage or benchmark report parses to"),
		UsageText: "go test -json ./... | git tenon inspect --format gotest -",
		ArgsUsage: "FILE",
		Flags: []cli.Flag{
			oneOf("format", msg.Sprintf("the report's `FORMAT`: %s", formats), app.InspectFormats()...),
			&cli.BoolFlag{Name: "json", Usage: msg.T("print the totals as JSON")},
		},
		Action: func(c *cli.Context) error {
			if !c.IsSet("format") {
				return msg.Errorf("--format is needed: one of %s", formats)
			}
			return e.Inspect(c.String("format"), c.Args().First(), c.Bool("json"))
		},
	}
}
