package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func notesProgram(e *app.Env) *cli.Command {
	return &cli.Command{
		Name:      notesName,
		Usage:     msg.T("keep the anchors and statements in refs/notes/tenon in step between clones"),
		UsageText: "git tenon-notes fetch && git tenon-notes list",
		Subcommands: []*cli.Command{
			{
				Name:      "list",
				Usage:     msg.T("list the noted chains and the statements"),
				UsageText: "git tenon-notes list",
				Action:    func(c *cli.Context) error { return e.NotesList(c.Context) },
			},
			{
				Name:      "show",
				Usage:     msg.T("print the note and the statements on a commit (default: HEAD), or one statement"),
				UsageText: "git tenon-notes show HEAD",
				ArgsUsage: "[REV|DIGEST]",
				Action:    func(c *cli.Context) error { return e.NotesShow(c.Context, c.Args().First()) },
			},
			{
				Name:      "fetch",
				Usage:     msg.T("get a remote's notes and merge them"),
				UsageText: "git tenon-notes fetch origin",
				ArgsUsage: "[REMOTE]",
				Action:    func(c *cli.Context) error { return e.NotesFetch(c.Context, c.Args().First()) },
			},
			{
				Name:      "push",
				Usage:     msg.T("publish all notes, merging first; never forces"),
				UsageText: "git tenon-notes push origin",
				ArgsUsage: "[REMOTE]",
				Action:    func(c *cli.Context) error { return e.NotesPush(c.Context, c.Args().First()) },
			},
			{
				Name:      "merge",
				Usage:     msg.T("merge the notes at a ref (default: those last fetched)"),
				UsageText: "git tenon-notes merge",
				ArgsUsage: "[REF]",
				Action:    func(c *cli.Context) error { return e.NotesMerge(c.Context, c.Args().First()) },
			},
			{
				Name:      "prune",
				Usage:     msg.T("remove our notes and runs of work that is gone; what is published stays"),
				UsageText: "git tenon-notes prune --dry-run",
				Flags:     []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: msg.T("only say what would be removed")}},
				Action:    func(c *cli.Context) error { return e.NotesPrune(c.Context, c.Bool("dry-run")) },
			},
			versionCommand(e, notesName),
		},
	}
}
