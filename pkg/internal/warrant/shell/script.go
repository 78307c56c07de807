// Package shell owns what a shell line can do: the commands that it may run and
// the files that they may read and write. It runs nothing, and judges nothing.
package shell

import (
	"io"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	maxLine  = 1 << 20
	maxDepth = 256
	maxPath  = 4096
	maxSteps = 200_000 // statements followed, and directory entries looked at
)

// Script is all that a line can do, whichever of its commands succeed.
type Script struct {
	Commands []Command
	Effects  []Effect
	Moves    []Move
	Opaque   bool  // It may change files that Effects does not name.
	Hides    bool  // It may run commands that Commands lacks.
	Err      error // The first thing that could not be followed.
}

// Command is a simple command.
type Command struct {
	Words   []string // as far as they are known without running anything; at least one
	Typed   []string // the same with the options before a subcommand, which Words leaves out
	More    bool     // It has a word that is not known.
	Wrapper bool     // It only starts other commands, which the script also has.
	Known   bool     // It does not start its arguments as a command.
	Risks   []string // its options that discard work, skip hooks or run a program
	Source  string
}

// Access is what a command does with a file.
type Access int

// A tool mentions each path among its arguments, since it might write there.
const (
	Reads Access = iota + 1
	Writes
	Mentions
)

// Reach is how much of a directory an effect covers.
type Reach int

// A formatter reaches only the sources, and ls or mkdir only the entry itself.
const (
	Whole Reach = iota
	Sources
	Entry
)

// Effect is one use of a file.
type Effect struct {
	Access      Access
	Reach       Reach
	Path        string // absolute; empty for a read of a file that is not known
	Redirection bool
	Source      string
}

// Move is git making the working tree follow the difference of two revisions.
type Move struct {
	Dir, From, To string // An empty From is the working tree.
	Untracked     bool   // Files that are not committed yet may go too.
	Source        string
}

// Place is where a line runs.
type Place struct {
	Dir, Root string
	Resolve   func(dir, path string) (string, error) // follows symbolic links
}

// reader follows one line.
type reader struct {
	Script
	place Place
	deep  bool
	line  string // the text being followed, which is another inside sh -c
	depth int
	steps int
	jumps state // where break and continue were met

	past
	printed map[syntax.Command][]arg // the lines that a simple command prints, where they are known
}

// past is what the earlier commands of a line may have done.
type past struct {
	wrote, staged, movedRefs, reset bool
	madeOddName                     bool // It may have made a name that holds a blank or starts with a dash.
}

// Read follows a line. A deep reading goes through wrappers, loops, variables
// and patterns, and finds the effects of the commands in the table. Any other
// finds only the commands as they are spelled, and the redirections that write.
func Read(line string, at Place, deep bool) *Script {
	r := &reader{place: at, deep: deep, printed: map[syntax.Command][]arg{}}
	r.text(line, state{dirs: []string{at.Dir}})
	return &r.Script
}

func (r *reader) text(line string, in state) exits {
	parsed, err := parse(line)
	if err != nil {
		r.fail(err)
		r.Hides = true
		return exits{in, in}
	}
	outer := r.line
	r.line = line
	defer func() { r.line = outer }()
	r.checkComments(parsed)
	return r.list(parsed.Stmts, in)
}

func parse(line string) (*syntax.File, error) {
	if len(line) > maxLine {
		return nil, msg.Errorf("a shell line may not be longer than 1 MiB")
	}
	// The parser takes these for blanks, and shells do not.
	if strings.ContainsAny(line, "\r\x00") {
		return nil, msg.Errorf("the line has a carriage return or a NUL")
	}
	parsed, err := syntax.NewParser(syntax.KeepComments(true)).Parse(shallowReader{strings.NewReader(line)}, "")
	if err != nil {
		return nil, msg.Errorf("the line cannot be parsed: %w", err)
	}
	return parsed, nil
}

// shallowReader stops the parser, which has no limit of its own, before deep
// nesting exhausts the stack. The exact limit is applied to the tree.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(maxDepth*32, frame[:]) > 0 {
		return 0, msg.Errorf("nested more than %d deep", maxDepth)
	}
	return r.Reader.Read(p)
}

// checkComments refuses a comment where the parser and a shell could disagree
// on what it hides: one that touches a word, or that ends in a backslash.
func (r *reader) checkComments(parsed *syntax.File) {
	if !strings.Contains(r.line, "#") {
		return
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			before := r.line[:min(int(comment.Pos().Offset()), len(r.line))]
			touches := before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n;")
			if touches || strings.HasSuffix(before, "\\\n") || strings.HasSuffix(strings.TrimSuffix(comment.Text, "\n"), `\`) {
				r.unresolved(r.source(node))
			}
		}
		return true
	})
}

func (r *reader) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(r.line))
	return r.line[min(int(node.Pos().Offset()), end):end]
}

// fail keeps the first error. Reading goes on, since a write that no warrant
// grants matters even in a line that a person could otherwise let through.
func (r *reader) fail(err error) {
	if r.Err == nil {
		r.Err, r.Opaque = err, true
	}
}

func (r *reader) refuse(why msg.Text, source string) {
	if r.Err == nil {
		r.fail(msg.Errorf("%s: %.200q", why, source))
	}
}

func (r *reader) unresolved(source string) {
	r.refuse(msg.Text("this cannot be resolved without running it"), source)
}

// hidden refuses a call that starts a command which cannot be seen.
func (r *reader) hidden(c *call) {
	r.Hides = true
	r.unresolved(c.source)
}

func (r *reader) assignment(source string) {
	r.refuse(msg.Text("an assignment can change what a command does"), source)
}

// step counts one piece of work, and is false once a limit is reached.
func (r *reader) step() bool {
	r.steps++
	switch {
	case r.depth > maxDepth:
		r.fail(msg.Errorf("nested more than %d deep", maxDepth))
	case r.steps > maxSteps:
		r.fail(msg.Errorf("the line covers more than %d commands or files; name fewer", maxSteps))
	default:
		return true
	}
	r.Hides = true
	return false
}

// join is filepath.Join that keeps an absolute path and does not fold "..". It
// returns "" for a relative path in a directory that is not known.
func join(dir, path string) string {
	switch {
	case filepath.IsAbs(path):
		return path
	case dir == "":
		return ""
	}
	return dir + "/" + path
}
