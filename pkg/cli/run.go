package cli

import (
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func runCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name: "run", ArgsUsage: "[SUITE...]", UsageText: "git tenon run --force",
		Usage: msg.T("run the stale suites, and stage the evidence"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "force", Usage: msg.T("also run suites that are fresh or unaffected")},
			&cli.BoolFlag{Name: "no-probe", Usage: msg.T("leave the probes for later")},
			&cli.StringFlag{Name: "jobs", Usage: msg.T("run up to `N` suites and shards side by side")},
			// A matrix gives an empty --env or --shard for none.
			&cli.StringFlag{Name: "env", Usage: msg.T("record the runs as those of the environment `NAME`")},
			&cli.StringFlag{Name: "shard", Usage: msg.T("run only the part `I/N` of the tests")},
			nonEmpty("from", msg.T("run nothing, and record the `REPORT` that a test step wrote")),
			nonEmpty("out", msg.T("write statements to `DIR`, and leave the tree alone")),
			changeFlag(),
		},
		Action: func(c *cli.Context) error {
			o, err := runOptions(c)
			if err != nil {
				return err
			}
			return e.Run(c.Context, o)
		},
	}
}

func runOptions(c *cli.Context) (app.RunOptions, error) {
	o := app.RunOptions{
		Suites: c.Args().Slice(), Force: c.Bool("force"), NoProbe: c.Bool("no-probe"), Change: c.String("change"),
		Env: c.String("env"), Shard: c.String("shard"), From: c.String("from"), Out: c.String("out"),
	}
	if c.IsSet("jobs") {
		o.Jobs, _ = strconv.Atoi(c.String("jobs"))
		if o.Jobs < 1 {
			return o, msg.Errorf("--jobs takes a whole number from 1, not %q", c.String("jobs"))
		}
	}
	return o, atMostOne(c, "change", "out")
}

func matrixCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name: "matrix", UsageText: "git tenon matrix --since origin/main",
		Usage:  msg.T("print the CI jobs that lack fresh evidence, as JSON"),
		Flags:  []cli.Flag{sinceFlag()},
		Action: func(c *cli.Context) error { return e.Matrix(c.Context, c.String("since")) },
	}
}
