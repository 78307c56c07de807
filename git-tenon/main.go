// Command git-tenon records test runs and verifies that evidence.
package main

import (
	"context"
	"os"

	"github.com/git-tenon/git-tenon/pkg/cli"
)

func main() {
	os.Exit(cli.Tenon(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
