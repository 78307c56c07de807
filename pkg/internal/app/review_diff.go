package app

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// printEdit prints a diff of our own, which no attribute or diff driver of the branch can blank.
func (w *workspace) printEdit(d git.Delta) error {
	switch {
	case !d.Old.Exists():
		w.say("protected file %s is added, with mode %s", d.Path, d.New.Mode)
	case !d.New.Exists():
		w.say("protected file %s is deleted", d.Path)
	case d.Old.Mode != d.New.Mode:
		w.say("protected file %s changes its mode from %s to %s", d.Path, d.Old.Mode, d.New.Mode)
	default:
		w.say("protected file %s changes", d.Path)
	}
	old, errOld := w.linesOf(d.Old)
	now, errNow := w.linesOf(d.New)
	if err := cmp.Or(errOld, errNow); err != nil {
		return err
	}
	emit := func(mark string, tint color.Attribute, lines []string) {
		pen := color.New(tint)
		if pen.DisableColor(); wantsColor(w.Stdout) {
			pen.EnableColor()
		}
		for _, line := range lines {
			fmt.Fprintln(w.Stdout, pen.Sprint(mark+msg.Clean(strings.ReplaceAll(line, "\t", "    "))))
		}
	}
	const context = 2
	hunks, shown := git.DiffLines(old, now), 0
	if len(hunks) == 0 && d.Old.Exists() && d.New.Exists() && d.Old.ID != d.New.ID {
		w.say("only its line ends differ")
	}
	for i, h := range hunks {
		first, end, next := h.OldStart-1, h.OldStart-1+h.OldLines, len(old)
		if i+1 < len(hunks) {
			next = hunks[i+1].OldStart - 1
		}
		if i == 0 || first-context > shown {
			emit("@@ ", color.FgCyan, []string{msg.Sprintf("line %d", h.NewStart)})
		}
		emit(" ", color.Reset, old[max(shown, first-context):first])
		emit("-", color.FgRed, old[first:end])
		emit("+", color.FgGreen, now[h.NewStart-1:][:h.NewLines])
		shown = min(end+context, next)
		emit(" ", color.Reset, old[end:shown])
	}
	fmt.Fprintln(w.Stdout)
	return nil
}

// linesOf returns a file's lines, or one line that names content which is not text.
func (w *workspace) linesOf(file git.File) ([]string, error) {
	if !file.Exists() {
		return nil, nil
	}
	if file.Mode != git.ModeSubmodule {
		data, err := w.repo.Blob(file.ID, 16<<20)
		if !errors.Is(err, git.ErrTooLarge) && !bytes.Contains(data, []byte{0}) {
			return git.SplitLines(data), err
		}
	}
	return []string{msg.Sprintf("(not shown: object %s)", file.ID)}, nil
}
