package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/setup"
	"github.com/git-tenon/git-tenon/pkg/internal/setup/pipeline"
)

func initCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     msg.T("detect the test runners and write .tenon/"),
		UsageText: "git tenon init --ci github",
		Flags: []cli.Flag{
			nonEmpty("command", msg.T("run the shell line `COMMAND` instead of a detected runner")),
			oneOf("format", msg.T("the `FORMAT` of its report: junit, gotest, tap, trx, libtest, jest-json, playwright-json, ctrf or exit-code"), result.TestFormats()...),
			&cli.StringFlag{Name: "report", Usage: msg.T("the `PATH` of its report, if not standard output")},
			oneOf("ci", msg.T("also write the pipeline for `VENDOR`: github or gitlab"), pipeline.GitHub, pipeline.GitLab),
			nonEmpty("from", msg.T("have it install git tenon from `SOURCE`: GIT-URL[#REV] or TARBALL-URL#sha256=DIGEST")),
			oneOf("store", msg.T("keep the runs in the `tree|notes`"), config.StoreTree, config.StoreNotes),
		},
		Action: func(c *cli.Context) error {
			return e.Init(c.Context, setup.Options{
				Command: c.String("command"), Format: c.String("format"), Report: c.String("report"),
				CI: c.String("ci"), From: c.String("from"), Store: c.String("store"),
			})
		},
	}
}
