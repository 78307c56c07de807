package cli

import (
	"context"
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	// completeCommand is what the scripts call on each TAB. They know nothing of
	// the commands, so an installed script never goes out of date.
	completeCommand = "__complete"
	// completeFiles, as the only answer, leaves the word to the shell's own file completion.
	completeFiles = ":files"
)

//go:embed completion
var completionScripts embed.FS

func shells() []string { return []string{"bash", "zsh", "fish"} }

func printCompletionScript(w io.Writer, shell string) error {
	if !slices.Contains(shells(), shell) {
		return msg.Errorf("SHELL is one of %s, not %q", strings.Join(shells(), ", "), shell)
	}
	script, err := completionScripts.ReadFile("completion/" + shell)
	if err == nil {
		_, err = w.Write(script)
	}
	return err
}

// suggestion is a word that may come next.
type suggestion struct{ word, help string }

func suggest(words ...string) []suggestion {
	all := make([]suggestion, len(words))
	for i, word := range words {
		all[i].word = word
	}
	return all
}

// printCompletions prints what may stand for the last of a program's arguments:
// a word a line, with a tab before any help.
func printCompletions(ctx context.Context, e *app.Env, program string, args []string) error {
	root := tenonProgram(e)
	if program == "git-tenon-notes" {
		root = notesProgram(e)
	}
	typed := args[len(args)-1]
	at := positionAfter(ctx, root, args[:len(args)-1])
	for _, s := range at.suggestions(typed) {
		switch {
		case s.word == completeFiles:
			fmt.Fprintln(e.Stdout, completeFiles)
		case strings.HasPrefix(s.word, typed) && s.word == msg.Clean(s.word):
			fmt.Fprintln(e.Stdout, strings.TrimSuffix(s.word+"\t"+msg.Clean(s.help), "\t"))
		}
	}
	return nil
}

// position is where some arguments leave a command line.
type position struct {
	ctx     context.Context
	command *cli.Command
	words   []string // the positionals so far
	flags   []cli.Flag
	pending cli.Flag // it still needs its value
	literal bool     // after "--"
}

// positionAfter reads arguments as dispatch does, but forgives every mistake.
func positionAfter(ctx context.Context, root *cli.Command, args []string) *position {
	p := &position{ctx: ctx, command: root}
	if len(args) > 0 && args[0] == "help" {
		args = args[1:]
	}
	for _, arg := range args {
		switch {
		case p.pending != nil:
			p.pending = nil
		case arg == "--" && !p.literal:
			p.literal = true
		case p.isFlag(arg):
			name, _, hasValue := strings.Cut(arg, "=")
			flag := flagNamed(p.command, name)
			if !isSwitch(flag) && !hasValue {
				p.pending = flag
			}
			p.flags = append(p.flags, flag)
		case p.atCommand() && p.command.Command(arg) != nil:
			p.command = p.command.Command(arg)
		default:
			p.words = append(p.words, arg)
		}
	}
	return p
}

func (p *position) isFlag(arg string) bool { return !p.literal && strings.HasPrefix(arg, "-") }

func (p *position) atCommand() bool { return len(p.words)+len(p.flags) == 0 && !p.literal }

func (p *position) suggestions(typed string) []suggestion {
	name, value, hasValue := strings.Cut(typed, "=")
	switch {
	case p.pending != nil:
		return p.flagValues(p.pending, typed)
	case p.isFlag(typed) && hasValue && flagNamed(p.command, name) != nil:
		values := p.flagValues(flagNamed(p.command, name), value)
		for i := range values {
			if values[i].word != completeFiles {
				values[i].word = name + "=" + values[i].word
			}
		}
		return values
	case p.isFlag(typed):
		return append(p.unusedFlags(), suggestion{"-h", msg.T("show the usage")})
	}
	var all []suggestion
	if p.atCommand() {
		for _, name := range commandNames(p.command) {
			all = append(all, suggestion{name, p.command.Command(name).Usage})
		}
	}
	expected := strings.Fields(p.command.ArgsUsage)
	if len(p.words) < len(expected) || strings.Contains(p.command.ArgsUsage, "...") {
		placeholder := strings.Trim(expected[min(len(p.words), len(expected)-1)], "[].")
		return append(all, slices.DeleteFunc(p.valuesOf(placeholder), func(s suggestion) bool { return slices.Contains(p.words, s.word) })...)
	}
	if len(all) == 0 && !p.literal {
		return p.unusedFlags()
	}
	return all
}

func (p *position) unusedFlags() []suggestion {
	var all []suggestion
	for _, flag := range p.command.Flags {
		if _, repeats := flag.(*cli.StringSliceFlag); repeats || !slices.Contains(p.flags, flag) {
			_, usage := describeFlag(flag)
			all = append(all, suggestion{"--" + flag.Names()[0], usage})
		}
	}
	return all
}
