// Package cli holds the entry points of git-tenon and git-tenon-notes: their
// commands, flags, help and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	tenonName = "git tenon"
	notesName = "git tenon-notes"
)

// Tenon runs git-tenon with the arguments after the program's name, and
// returns its exit code: 0 passed, 2 failed, 1 usage or environment error.
func Tenon(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	e := &app.Env{Stdin: stdin, Stdout: stdout, Stderr: stderr, Now: time.Now}
	return execute(ctx, e, tenonProgram(e), args)
}

// Notes runs git-tenon-notes as Tenon runs git-tenon.
func Notes(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	e := &app.Env{Stdin: stdin, Stdout: stdout, Stderr: stderr, Now: time.Now}
	return execute(ctx, e, notesProgram(e), args)
}

func tenonProgram(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      tenonName,
		Usage:     msg.T("show that the tests ran on this tree, and that they hold the change"),
		UsageText: "git tenon init && git tenon run",
		Subcommands: slices.Concat(
			[]*cli.Command{initCommand(e)}, everydayCommands(e), changeCommands(e),
			[]*cli.Command{trustCommand(e), inspectCommand(e), anchorCommand(e), hooksCommand(e), hookEntryPoints(e), exportCommand(e), warrantCommand(e)},
			manualCommands(e),
		),
	}
}

// execute runs one command of a program and maps its error to an exit code.
func execute(ctx context.Context, e *app.Env, program *cli.Command, args []string) int {
	err := dispatch(ctx, e, program, args)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, app.ErrFailed):
		return 2
	}
	fmt.Fprintf(e.Stderr, "%s: %s\n", program.Name, msg.Clean(msg.Sprintf("%v", err)))
	for _, hint := range msg.Hints(err) {
		fmt.Fprintln(e.Stderr, msg.Sprintf("hint: %s", msg.Clean(hint)))
	}
	return 1
}
