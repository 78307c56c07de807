package app

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
)

// Show writes the reviewer's page, prints its path, and opens it in the browser.
func (e *Env) Show(ctx context.Context, selection branch.Selection) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.judge(selection, evidence.Request{})
		if err != nil {
			return err
		}
		var page bytes.Buffer
		if err := report.Write(&page, "html", s.Verdict, report.Options{Evidence: s.Evidence}); err != nil {
			return err
		}
		// One path for each working tree leaves no litter, and lets the browser reload the page.
		path := filepath.Join(w.repo.GitDir, "tenon-review.html")
		if err := os.WriteFile(path, page.Bytes(), 0o666); err != nil {
			return msg.Hint(msg.Errorf("cannot write the report: %w", err), "`git tenon verify --format html --out FILE` writes it anywhere")
		}
		e.say("%s", path)
		e.browse(path)
		return nil
	})
}

// browse opens a file. Without a browser, the path that was printed is still of use.
func (e *Env) browse(path string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	// Like git's editor, BROWSER is a line of shell.
	browser := exec.Command("sh", "-c", cmp.Or(os.Getenv("BROWSER"), opener)+` "$1"`, "sh", path)
	browser.Stdin, browser.Stdout = e.Stdin, e.Stdout
	if browser.Run() != nil {
		e.note("no browser could be started; open that file in one, or name one in BROWSER")
	}
}
