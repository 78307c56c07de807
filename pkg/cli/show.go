package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func showCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name: "show", UsageText: "git tenon show --head origin/feature",
		Usage: msg.T("open the reviewer's page in the browser"),
		Flags: []cli.Flag{
			sinceFlag(),
			nonEmpty("head", msg.T("judge the commit `REV`")),
			nonEmpty("change", msg.T("judge the Change that starts with `NAME`")),
		},
		Action: func(c *cli.Context) error {
			if err := atMostOne(c, "since", "change"); err != nil {
				return err
			}
			return e.Show(c.Context, branch.Selection{Since: c.String("since"), Head: c.String("head"), Change: c.String("change")})
		},
	}
}
