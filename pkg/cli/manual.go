package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func manualCommands(e *app.Env) []*cli.Command {
	return []*cli.Command{{
		Name:      "explain",
		Usage:     msg.T("say what a finding means and how to mend it, or list every code"),
		UsageText: "git tenon explain candidate-mismatch",
		ArgsUsage: "[CODE]",
		Action:    func(c *cli.Context) error { return e.Explain(c.Args().First()) },
	}, {
		Name:      "completion",
		Usage:     msg.T("print the completion script for bash, zsh or fish"),
		UsageText: "git tenon completion bash",
		ArgsUsage: "SHELL",
		Action:    func(c *cli.Context) error { return printCompletionScript(e.Stdout, c.Args().First()) },
	}, {
		Name:      completeCommand,
		Hidden:    true,
		Usage:     msg.T("list what may complete the last word of a command line"),
		UsageText: "git tenon " + completeCommand + " -- git-tenon verify --f",
		ArgsUsage: "PROGRAM WORD...",
		Action:    func(c *cli.Context) error { return printCompletions(c.Context, e, c.Args().First(), c.Args().Tail()) },
	}, versionCommand(e, tenonName)}
}

func versionCommand(e *app.Env, program string) *cli.Command {
	return &cli.Command{
		Name:      "version",
		Usage:     msg.T("print the version"),
		UsageText: program + " version",
		Action: func(*cli.Context) error {
			_, err := fmt.Fprintln(e.Stdout, program, app.Version)
			return err
		},
	}
}
