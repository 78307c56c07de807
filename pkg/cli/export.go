package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
)

func exportCommands(*app.Env) []*cli.Command { return nil }
