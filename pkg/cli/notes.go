package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
)

func notesProgram(*app.Env) *cli.Command { return &cli.Command{Name: "git tenon-notes"} }
