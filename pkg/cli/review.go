package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func reviewCommand(e *app.Env) *cli.Command {
	review := func(action string) cli.ActionFunc {
		return func(c *cli.Context) error {
			o := app.ReviewOptions{
				Action: action, Change: c.String("change"), Yes: c.Bool("yes"), Head: c.String("head"), Since: c.String("since"),
				Publish: c.Bool("publish"), Remote: c.String("remote"), Out: c.String("out"), Approvals: c.StringSlice("approval"),
			}
			if o.Change != "" && o.OutsideChain() {
				return msg.Errorf("--change puts the approval in a chain, so it cannot be used with --head, --publish or --out")
			}
			return e.Review(c.Context, o)
		}
	}
	return &cli.Command{
		Name: "review", UsageText: "git tenon review", Action: review(""),
		Usage: msg.T("show the protected edits and signals that await an approval"),
		Flags: diffFlags(),
		Subcommands: []*cli.Command{
			{
				Name: "request", UsageText: "git tenon review request", Action: review(app.ReviewRequest),
				Usage: msg.T("record that you ask for an approval"),
				Flags: []cli.Flag{changeFlag()},
			},
			{
				Name: "acknowledge", UsageText: "git tenon review acknowledge --head origin/bump-go --publish", Action: review(app.ReviewAcknowledge),
				Usage: msg.T("approve exactly what is shown"),
				Flags: append(statementFlags(), changeFlag()),
			},
			{
				Name: "reject", UsageText: "git tenon review reject --head origin/bump-go --publish", Action: review(app.ReviewReject),
				Usage: msg.T("withdraw the approvals of a diff"),
				Flags: statementFlags(),
			},
		},
	}
}

func diffFlags() []cli.Flag {
	return []cli.Flag{
		nonEmpty("head", msg.T("review the diff of commit `REV`, without checking it out")),
		sinceFlag(),
	}
}

func statementFlags() []cli.Flag {
	return slices.Concat(diffFlags(), []cli.Flag{
		&cli.BoolFlag{Name: "publish", Usage: msg.T("push it to the remote's notes")},
		nonEmpty("remote", msg.T("publish to `REMOTE`, not to that of the base")),
		nonEmpty("out", msg.T("write it to `FILE`, as text to paste into a comment")),
		&cli.StringSliceFlag{Name: "approval", Usage: msg.T("a `FILE` with earlier reviews that travelled as text")},
		&cli.BoolFlag{Name: "yes", Usage: msg.T("do not ask on the terminal")},
	})
}
