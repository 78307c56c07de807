package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
)

func initCommands(*app.Env) []*cli.Command { return nil }
