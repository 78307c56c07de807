package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func anchorCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      "anchor",
		Usage:     msg.T("copy the head of each chain into a git note, where a force-push cannot reach it"),
		UsageText: "git tenon anchor --push",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "commit", Usage: msg.T("anchor the chains as `REV` has them (default: HEAD)")},
			&cli.StringFlag{Name: "change", Usage: msg.T("anchor only the Change that `NAME` starts")},
			&cli.BoolFlag{Name: "push", Usage: msg.T("publish the anchors too")},
			&cli.StringFlag{Name: "remote", Usage: msg.T("publish to `REMOTE` (default: where the branch pushes)")},
		},
		Action: func(c *cli.Context) error {
			return e.Anchor(c.Context, app.AnchorOptions{
				Commit: c.String("commit"), Change: c.String("change"), Push: c.Bool("push"), Remote: c.String("remote"),
			})
		},
	}
}

func hooksCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      "hooks",
		Usage:     msg.T("have git add trailers, write anchors and verify pushes"),
		UsageText: "git tenon hooks install",
		Subcommands: []*cli.Command{
			{
				Name:      "install",
				Usage:     msg.T("install the commit-msg, post-commit and pre-push hooks, keeping any that are there"),
				UsageText: "git tenon hooks install",
				Action:    func(c *cli.Context) error { return e.HooksInstall(c.Context) },
			},
			{
				Name:      "uninstall",
				Usage:     msg.T("remove the hooks, and put earlier ones back"),
				UsageText: "git tenon hooks uninstall",
				Action:    func(c *cli.Context) error { return e.HooksUninstall(c.Context) },
			},
			{
				Name:      "status",
				Usage:     msg.T("show which of the hooks git would run"),
				UsageText: "git tenon hooks status",
				Action:    func(c *cli.Context) error { return e.HooksStatus(c.Context) },
			},
		},
	}
}

// hookEntryPoints is what the shims and the hook managers call, with git's own arguments.
func hookEntryPoints(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Hidden:    true,
		Usage:     msg.T("run one of the hooks; to set them up, see `git tenon hooks`"),
		UsageText: "git tenon hook post-commit",
		Subcommands: []*cli.Command{
			{
				Name:      "commit-msg",
				Usage:     msg.T("add the trailers to a commit message"),
				UsageText: "git tenon hook commit-msg .git/COMMIT_EDITMSG",
				ArgsUsage: "FILE",
				Action:    func(c *cli.Context) error { return e.HookCommitMsg(c.Context, c.Args().First()) },
			},
			{
				Name:      "post-commit",
				Usage:     msg.T("anchor the commit just made"),
				UsageText: "git tenon hook post-commit",
				Action:    func(c *cli.Context) error { return e.HookPostCommit(c.Context) },
			},
			{
				Name:      "pre-push",
				Usage:     msg.T("verify and anchor the branches that standard input names, and publish the anchors"),
				UsageText: "git tenon hook pre-push origin </dev/null",
				ArgsUsage: "[REMOTE] [URL]",
				Action:    func(c *cli.Context) error { return e.HookPrePush(c.Context, c.Args().Get(0), c.Args().Get(1)) },
			},
			{
				Name:      "after-push",
				Hidden:    true,
				Usage:     msg.T("wait for a push to end, and withdraw its anchors if the server refused it; pre-push starts this"),
				UsageText: "git tenon hook after-push '{}'",
				ArgsUsage: "PUSH",
				Action:    func(c *cli.Context) error { return e.HookAfterPush(c.Context, c.Args().First()) },
			},
		},
	}
}
