package app

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/hook"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// HooksInstall puts the shims in place, and gives the lines to add where another tool owns a hook.
func (e *Env) HooksInstall(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		setup, err := hook.Install(w.repo)
		if err != nil {
			return err
		}
		w.printHooks(setup)
		if setup.Shared {
			w.note("other repositories use %s too; the hooks do nothing in those without .tenon/", setup.Dir)
		}
		return nil
	})
}

// HooksUninstall removes the shims, and puts earlier hooks back.
func (e *Env) HooksUninstall(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		removed, setup, err := hook.Uninstall(w.repo)
		for _, h := range removed {
			if h.Earlier != "" {
				w.say("%s: removed, and the earlier hook is back", h.Name)
			} else {
				w.say("%s: removed", h.Name)
			}
		}
		if err != nil {
			return err
		}
		for _, h := range setup.Hooks {
			if h.State == hook.Called {
				w.say("%s: still called from %s; remove that call by hand", h.Name, shorten(w.repo.Root, h.Path))
			}
		}
		if len(removed) == 0 {
			w.say("no shim is installed")
		}
		return nil
	})
}

// HooksStatus says which of the hooks git would run.
func (e *Env) HooksStatus(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		setup, err := hook.Inspect(w.repo)
		if err != nil {
			return err
		}
		w.printHooks(setup)
		for _, problem := range w.setupProblems(setup) {
			w.note("warning: %v", problem)
			w.noteHints(problem)
		}
		return nil
	})
}

func (w *workspace) printHooks(setup *hook.Setup) {
	for _, h := range setup.Hooks {
		switch file := shorten(w.repo.Root, h.Path); {
		case h.State == hook.Installed && h.Earlier != "":
			w.say("%s: installed in %s, and runs %s first", h.Name, file, shorten(w.repo.Root, h.Earlier))
		case h.State == hook.Installed:
			w.say("%s: installed in %s", h.Name, file)
		case h.State == hook.Called:
			w.say("%s: called from %s", h.Name, file)
		case h.State == hook.Disabled:
			w.say("%s: does not run, since %s is not executable", h.Name, file)
		case h.State == hook.Unhooked:
			w.say("%s: named in %s, but does not run until you run `%s`", h.Name, file, h.Command)
		case h.State == hook.NeedsEdit:
			w.say("%s: not installed, since the hook is not ours to change; add this to %s, before its other commands:", h.Name, file)
			fmt.Fprintf(w.Stdout, "\n%s\n", h.Lines)
		default:
			w.say("%s: not installed", h.Name)
		}
	}
}

// hookProblems sums up the hooks, and returns why any that are wanted would not run.
func (w *workspace) hookProblems() (summary string, problems []error) {
	setup, err := hook.Inspect(w.repo)
	if err != nil {
		return msg.T("hooks: unknown"), []error{err}
	}
	if !setup.Wanted {
		return msg.T("hooks: not installed; `git tenon hooks install` adds them"), nil
	}
	var running []string
	for _, h := range setup.Hooks {
		problem := msg.Errorf("the %s hook of git tenon would not run", h.Name)
		switch {
		case h.Runs():
			running = append(running, h.Name)
		case h.State == hook.Disabled:
			problems = append(problems, msg.Hint(problem, "it is not executable: run `chmod +x %s`", msg.ShellWord(h.Path)))
		case h.State == hook.Unhooked:
			problems = append(problems, msg.Hint(problem, "run `%s`", h.Command))
		case h.State == hook.NeedsEdit:
			problems = append(problems, msg.Hint(problem, "`git tenon hooks status` gives the lines to add to %s", shorten(w.repo.Root, h.Path)))
		default:
			problems = append(problems, msg.Hint(problem, "run `git tenon hooks install`"))
		}
	}
	summary = msg.Sprintf("hooks: %s", strings.Join(running, ", "))
	if len(running) == 0 {
		summary = msg.T("hooks: none of them runs")
	}
	return summary, append(problems, w.setupProblems(setup)...)
}

// setupProblems returns what is wrong beyond any one hook.
func (w *workspace) setupProblems(setup *hook.Setup) []error {
	var problems []error
	if setup.Shadowed != "" {
		problems = append(problems, msg.Hint(msg.Errorf("core.hooksPath hides the shims in %s", shorten(w.repo.Root, setup.Shadowed)),
			"run `git tenon hooks install`"))
	}
	hasShim := slices.ContainsFunc(setup.Hooks, func(h hook.Hook) bool { return h.State == hook.Installed })
	if program := hook.LostProgram(w.repo); program != "" && hasShim {
		problems = append(problems, msg.Hint(msg.Errorf("%s is gone, so the hooks would not run in a GUI client", program),
			"run `git tenon hooks install`"))
	}
	if setup.LacksLFS {
		problems = append(problems, msg.Hint(msg.Errorf("the pre-push hook of Git LFS is missing, so large files would not be uploaded"),
			"run `git tenon hooks uninstall && git lfs install && git tenon hooks install`"))
	}
	return problems
}

// shorten returns a path relative to root if it lies beneath it.
func shorten(root, path string) string {
	if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
