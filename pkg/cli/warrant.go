package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/guard"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func warrantCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      "warrant",
		Usage:     msg.T("show or manage what a coding agent may do"),
		UsageText: "git tenon warrant init && git tenon warrant install claude",
		Flags:     settingFlags(),
		Action:    func(c *cli.Context) error { return e.WarrantShow(c.Context, false, warrantOptions(c)) },
		Subcommands: []*cli.Command{{
			Name:      "show",
			Usage:     msg.T("show the warrants in force"),
			UsageText: "git tenon warrant show --expanded",
			Flags:     settingFlags(&cli.BoolFlag{Name: "expanded", Usage: msg.T("print them as JSON, with the presets spelled out")}),
			Action:    func(c *cli.Context) error { return e.WarrantShow(c.Context, c.Bool("expanded"), warrantOptions(c)) },
		}, {
			Name:      "init",
			Usage:     msg.T("write a starter warrant for ordinary work"),
			UsageText: "git tenon warrant init",
			Flags:     []cli.Flag{warrantFlag(), &cli.BoolFlag{Name: "force", Usage: msg.T("replace the warrant that is there")}},
			Action:    func(c *cli.Context) error { return e.WarrantInit(c.Context, c.Bool("force"), warrantOptions(c)) },
		}, {
			Name:      "install",
			Usage:     msg.T("add the hooks to the settings of claude, codex, cursor, gemini or copilot"),
			UsageText: "git tenon warrant install claude",
			ArgsUsage: "HOST",
			Flags:     settingFlags(userFlag(), &cli.BoolFlag{Name: "no-stop", Usage: msg.T("let the agent finish whatever verify says")}),
			Action: func(c *cli.Context) error {
				return e.WarrantInstall(c.Context, c.Args().First(), !c.Bool("no-stop"), warrantOptions(c))
			},
		}, {
			Name:      "uninstall",
			Usage:     msg.T("take the hooks out of a host's settings"),
			UsageText: "git tenon warrant uninstall claude",
			ArgsUsage: "HOST",
			Flags:     []cli.Flag{userFlag()},
			Action:    func(c *cli.Context) error { return e.WarrantUninstall(c.Context, c.Args().First(), c.Bool("user")) },
		}, {
			Name:      "grant",
			Usage:     msg.T("let one refused call pass for a while"),
			UsageText: "git tenon warrant grant 1a2b3c4d --for 10m",
			ArgsUsage: "ID",
			Flags:     settingFlags(&cli.StringFlag{Name: "for", Value: "1h", Usage: msg.T("how long it passes, as a `TIME` such as 10m or 8h")}),
			Action: func(c *cli.Context) error {
				return e.WarrantGrant(c.Context, c.Args().First(), c.String("for"), warrantOptions(c))
			},
		}, {
			Name:      "learn",
			Usage:     msg.T("propose the narrowest additions that admit the logged denials"),
			UsageText: "git tenon warrant learn --write",
			Flags:     settingFlags(&cli.BoolFlag{Name: "write", Usage: msg.T("put them in the warrant")}),
			Action:    func(c *cli.Context) error { return e.WarrantLearn(c.Context, c.Bool("write"), warrantOptions(c)) },
		}, {
			Name:      "use",
			Usage:     msg.T("narrow the warrant to a task"),
			UsageText: "git tenon warrant use task.json",
			ArgsUsage: "[FILE]",
			Flags:     []cli.Flag{&cli.BoolFlag{Name: "clear", Usage: msg.T("end the task")}},
			Action:    func(c *cli.Context) error { return e.WarrantUse(c.Context, c.Args().First(), c.Bool("clear")) },
		}, {
			Name:      "check",
			Usage:     msg.T("say whether a call would pass, without logging it"),
			UsageText: `git tenon warrant check shell '{"command": "go test ./..."}'`,
			ArgsUsage: "TOOL [ARGS_JSON]",
			Flags:     settingFlags(hostFlag()),
			Action: func(c *cli.Context) error {
				return e.WarrantCheck(c.Context, cmp.Or(c.String("host"), agent.Generic), c.Args().First(), c.Args().Get(1), warrantOptions(c))
			},
		}, {
			Name:      "audit",
			Usage:     msg.T("list the logged decisions"),
			UsageText: "git tenon warrant audit --denied",
			Flags: settingFlags(
				&cli.BoolFlag{Name: "denied", Usage: msg.T("list only the denials")},
				&cli.BoolFlag{Name: "verify", Usage: msg.T("check that no line was edited or removed")},
				&cli.BoolFlag{Name: "json", Usage: msg.T("print one JSON object a line")},
			),
			Action: func(c *cli.Context) error {
				return e.WarrantAudit(c.Context, app.AuditOptions{Denied: c.Bool("denied"), Verify: c.Bool("verify"), JSON: c.Bool("json")}, warrantOptions(c))
			},
		}, {
			Name:      "sign",
			Usage:     msg.T("write the warrant's HMAC signature beside it"),
			UsageText: "git tenon warrant sign --key-env TENON_WARRANT_KEY",
			Flags:     []cli.Flag{warrantFlag(), keyEnvFlag()},
			Action:    func(c *cli.Context) error { return e.WarrantSign(c.Context, warrantOptions(c)) },
		}, {
			Name:      "hook",
			Usage:     msg.T("decide and log the tool call on standard input"),
			UsageText: `echo '{"tool": "fs.read", "arguments": {"path": "README.md"}}' | git tenon warrant hook --host generic`,
			Flags:     settingFlags(hookHostFlag(), projectFlag(), userHookFlag()),
			Action:    func(c *cli.Context) error { return e.WarrantHook(c.Context, c.String("host"), warrantOptions(c)) },
		}, {
			Name:      "stop",
			Usage:     msg.T("send an agent back to work while verify has errors that it can mend"),
			UsageText: "git tenon warrant stop --host generic </dev/null",
			Flags:     []cli.Flag{hookHostFlag(), projectFlag(), userHookFlag()},
			Action:    func(c *cli.Context) error { return e.WarrantStop(c.Context, c.String("host"), warrantOptions(c)) },
		}, {
			Name:      "mcp",
			Usage:     msg.T("serve tenuo_check, tenuo_audit and tenon_verify over MCP on standard input and output"),
			UsageText: "git tenon warrant mcp",
			Flags:     settingFlags(hostFlag(), projectFlag()),
			Action:    func(c *cli.Context) error { return e.WarrantMCP(c.Context, c.String("host"), warrantOptions(c)) },
		}, {
			Name:      "proxy",
			Usage:     msg.T("start an MCP server, and hold its tool calls to the warrant"),
			UsageText: "git tenon warrant proxy --name files -- mcp-server-filesystem .",
			ArgsUsage: "SERVER...",
			Flags:     settingFlags(projectFlag(), &cli.StringFlag{Name: "name", Usage: msg.T("judge each tool as mcp__`NAME`__TOOL")}),
			Action: func(c *cli.Context) error {
				return e.WarrantProxy(c.Context, guard.Proxy{Options: warrantOptions(c), Server: c.Args().Slice(), Name: c.String("name")})
			},
		}},
	}
}

// settingFlags returns a command's own flags and those that override git config.
func settingFlags(own ...cli.Flag) []cli.Flag {
	return append(own, warrantFlag(), keyEnvFlag(),
		&cli.StringFlag{Name: "audit-log", Usage: msg.T("keep the decisions in `FILE` (git config tenon.auditLog)")},
		&cli.StringFlag{Name: "on-denial", Usage: msg.T("`block` a denied call, or only log it (git config tenon.onDenial)")},
	)
}

func warrantFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "warrant", KeepSpace: true, Usage: msg.T("the warrant `FILE`; repeat it to layer warrants (git config tenon.warrant)")}
}

func keyEnvFlag() cli.Flag {
	return &cli.StringFlag{Name: "key-env", Usage: msg.T("the `VARIABLE` that holds the HMAC key (git config tenon.keyEnv)")}
}

func hostFlag() *choiceFlag {
	return oneOf("host", msg.T("speak as `HOST` does: claude, codex, cursor, gemini, copilot or generic"), agent.Names()...)
}

// hookHostFlag leaves the check of its value to the hook, which must refuse the call by its exit code.
func hookHostFlag() cli.Flag {
	flag := hostFlag()
	flag.Action = nil
	return flag
}

func userFlag() cli.Flag {
	return &cli.BoolFlag{Name: "user", Usage: msg.T("use your own settings, which hold in every directory and on every branch")}
}

func userHookFlag() cli.Flag {
	return &cli.BoolFlag{Name: "user", Usage: msg.T("do nothing in a repository that has no warrant")}
}

func projectFlag() cli.Flag {
	return &cli.StringFlag{Name: "project", Usage: msg.T("use the repository at `DIR`, and start relative paths at its root")}
}

func warrantOptions(c *cli.Context) guard.Options {
	given := func(flag string) *string {
		if !c.IsSet(flag) {
			return nil
		}
		return new(c.String(flag))
	}
	o := guard.Options{KeyEnv: given("key-env"), AuditLog: given("audit-log"), OnDenial: given("on-denial"), Project: c.String("project"), User: c.Bool("user")}
	if c.IsSet("warrant") {
		o.Warrants = c.StringSlice("warrant")
	}
	return o
}
