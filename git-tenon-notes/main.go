// Command git-tenon-notes keeps the anchors in refs/notes/tenon in step between clones.
package main

import (
	"context"
	"os"

	"github.com/git-tenon/git-tenon/pkg/cli"
)

func main() {
	os.Exit(cli.Notes(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
