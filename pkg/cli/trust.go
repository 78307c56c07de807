package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func trustCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      "trust",
		Usage:     msg.T("list, add and remove the keys that may sign evidence and approvals"),
		UsageText: "git tenon trust list",
		Action:    func(c *cli.Context) error { return e.TrustList(c.Context) },
		Subcommands: []*cli.Command{
			{
				Name:      "add",
				Usage:     msg.T("let a key sign a user's evidence, or their approvals"),
				UsageText: "git tenon trust add ana@example.com ~/.ssh/id_ed25519.pub",
				ArgsUsage: "PRINCIPAL KEY.pub",
				Flags:     []cli.Flag{&cli.BoolFlag{Name: "approver", Usage: msg.T("list the key for approvals instead of evidence")}},
				Action: func(c *cli.Context) error {
					return e.TrustAdd(c.Context, c.Args().Get(0), c.Args().Get(1), c.Bool("approver"))
				},
			},
			{
				Name:      "list",
				Usage:     msg.T("show each listed key and what it may sign"),
				UsageText: "git tenon trust list",
				Action:    func(c *cli.Context) error { return e.TrustList(c.Context) },
			},
			{
				Name:      "remove",
				Usage:     msg.T("remove all of a user's keys, or one given as a file or a fingerprint"),
				UsageText: "git tenon trust remove ana@example.com",
				ArgsUsage: "PRINCIPAL [KEY.pub]",
				Action:    func(c *cli.Context) error { return e.TrustRemove(c.Context, c.Args().First(), c.Args().Tail()) },
			},
		},
	}
}
