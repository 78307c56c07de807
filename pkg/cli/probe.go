package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func probeCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name: "probe", ArgsUsage: "[SUITE...]", UsageText: "git tenon probe --show",
		Usage: msg.T("find out whether the tests hold the change"),
		Flags: []cli.Flag{
			oneOf("only", msg.T("make just the probe `base-tests|new-tests|mutants`"), ledger.ProbeNames()...),
			&cli.StringFlag{Name: "budget", Usage: msg.T("spend up to `TIME` on each suite, in place of the policy's budget")},
			&cli.BoolFlag{Name: "show", Usage: msg.T("print the breaks that no test noticed, as diffs")},
		},
		Action: func(c *cli.Context) error {
			o := app.ProbeOptions{Suites: c.Args().Slice(), Only: c.String("only"), Show: c.Bool("show")}
			if c.IsSet("budget") {
				budget, err := config.ParseDuration("--budget", c.String("budget"))
				if err != nil {
					return err
				}
				o.Budget = budget
			}
			return e.Probe(c.Context, o)
		},
	}
}
