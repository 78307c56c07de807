package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func everydayCommands(e *app.Env) []*cli.Command {
	return []*cli.Command{
		runCommand(e),
		{
			Name: "status", UsageText: "git tenon status",
			Usage:  msg.T("show what is fresh, what is failing and what to do next"),
			Action: func(c *cli.Context) error { return e.Status(c.Context) },
		},
		verifyCommand(e),
		matrixCommand(e),
		{
			Name: "log", ArgsUsage: "[CHANGE]", UsageText: "git tenon log --all",
			Usage:  msg.T("list the records of this branch's Changes"),
			Flags:  []cli.Flag{&cli.BoolFlag{Name: "all", Usage: msg.T("include the Changes that have landed")}},
			Action: func(c *cli.Context) error { return e.Log(c.Context, c.Args().First(), c.Bool("all")) },
		},
		{
			Name: "doctor", UsageText: "git tenon doctor",
			Usage:  msg.T("check the set-up"),
			Action: func(c *cli.Context) error { return e.Doctor(c.Context) },
		},
		probeCommand(e),
		showCommand(e),
	}
}
