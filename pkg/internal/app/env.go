// Package app holds the use cases, one to a file. Each gathers its inputs,
// calls the packages below and prints the result.
package app

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Version is this release. scripts/package sets it from the tag.
var Version = "0.2.0"

// ErrFailed means that a command worked and its answer is no: exit code 2. The
// command has already said why.
var ErrFailed = errors.New("failed")

// Env is what a use case gets from the process.
type Env struct {
	Stdin  io.Reader
	Stdout io.Writer // results only
	Stderr io.Writer // progress and advice
	Now    func() time.Time
}

// say prints one line of the result.
func (e *Env) say(format string, args ...any) {
	fmt.Fprintln(e.Stdout, msg.Clean(msg.Sprintf(format, args...)))
}

// note prints one line of progress or advice.
func (e *Env) note(format string, args ...any) {
	fmt.Fprintln(e.Stderr, msg.Clean(msg.Sprintf(format, args...)))
}

func (e *Env) noteLine(line string) { e.note("%s", line) }

// noteHints prints the hints of an error that does not end the command.
func (e *Env) noteHints(err error) {
	for _, hint := range msg.Hints(err) {
		e.note("hint: %s", hint)
	}
}

// isTerminal reports whether a stream is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isLive reports whether w is a terminal that can redraw a line.
func isLive(w io.Writer) bool { return isTerminal(w) && os.Getenv("TERM") != "dumb" }

// wantsColor reports whether output to w may be coloured.
func wantsColor(w io.Writer) bool { return isLive(w) && os.Getenv("NO_COLOR") == "" }

// emit writes to a file, or to standard output for "" and "-".
func emit(stdout io.Writer, out string, data []byte) error {
	if out != "" && out != "-" {
		// A rename would not do, since CI systems hand us pipes and files that they hold open.
		return os.WriteFile(out, data, 0o666)
	}
	_, err := stdout.Write(data)
	return err
}
