package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

var errHelp = errors.New("help requested")

// dispatch finds the command that args name and runs it alone. The library is
// given only that command, with its flags first: it would otherwise take flags
// after a positional as positionals, claim the word "help", and report
// mistakes in English.
func dispatch(ctx context.Context, e *app.Env, program *cli.Command, args []string) error {
	if slices.Equal(args, []string{"--version"}) {
		args = []string{"version"}
	}
	command, path := program, program.Name
	for len(args) > 0 && len(command.Subcommands) > 0 && !strings.HasPrefix(args[0], "-") {
		if args[0] == "help" {
			args = append(slices.Clone(args[1:]), "-h")
			continue
		}
		next := command.Command(args[0])
		if next == nil {
			return unknownCommand(command, path, args[0])
		}
		command, path, args = next, path+" "+next.Name, args[1:]
	}
	if at := lateSubcommand(command, args); at >= 0 {
		meant := slices.Concat(args[at:at+1], args[:at], args[at+1:])
		for i, word := range meant {
			meant[i] = msg.ShellWord(word)
		}
		return msg.Hint(msg.Errorf("flags go after the command %q", args[at]), "did you mean `%s %s`?", path, strings.Join(meant, " "))
	}
	flags, words, err := splitArgs(command, args)
	if errors.Is(err, errHelp) {
		printHelp(e.Stdout, path, command)
		return nil
	}
	if err == nil {
		err = checkWords(command, words)
	}
	if err != nil {
		return msg.Hint(err, "`%s -h` shows the usage", path)
	}
	if command.Action == nil {
		printHelp(e.Stderr, path, command)
		return msg.Errorf("a command is needed")
	}
	single := &cli.App{
		Name: path, Flags: command.Flags, Action: command.Action,
		HideHelp: true, HideVersion: true, DisableSliceFlagSeparator: true,
		Reader: e.Stdin, Writer: e.Stdout, ErrWriter: e.Stderr,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	return single.RunContext(ctx, slices.Concat([]string{path}, flags, []string{"--"}, words))
}

// lateSubcommand returns the index of a subcommand that follows flags, or -1.
// That order is explained rather than accepted, because the warrant guard knows
// the commands that an agent may never run by their first words.
func lateSubcommand(command *cli.Command, args []string) int {
	if slices.Contains(args, "-h") || slices.Contains(args, "--help") {
		return -1
	}
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch {
		case command.Command(args[i]) != nil:
			return i
		case strings.HasPrefix(args[i], "-") && takesValue(command, args[i]):
			i++
		}
	}
	return -1
}

// takesValue reports whether a command, or one below it, has such a flag that is not a switch.
func takesValue(command *cli.Command, arg string) bool {
	if flag := flagNamed(command, arg); flag != nil && !isSwitch(flag) {
		return true
	}
	return slices.ContainsFunc(command.Subcommands, func(sub *cli.Command) bool { return takesValue(sub, arg) })
}

// splitArgs separates a command's flags, with their values, from its positionals.
func splitArgs(command *cli.Command, args []string) (flags, words []string, err error) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return flags, append(words, args[i+1:]...), nil
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			words = append(words, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if name == "h" || name == "help" {
			return nil, nil, errHelp
		}
		flag := flagNamed(command, name)
		if flag == nil {
			return nil, nil, unknownFlag(command, arg)
		}
		switch _, notBool := strconv.ParseBool(value); {
		case isSwitch(flag) && !hasValue:
			value = "true"
		case isSwitch(flag) && notBool != nil:
			return nil, nil, msg.Errorf("--%s takes no value", name)
		case !hasValue && (i+1 == len(args) || strings.HasPrefix(args[i+1], "--")):
			// After an unset variable in a script, the next flag would be swallowed.
			return nil, nil, msg.Errorf("--%s needs a value", name)
		case !hasValue:
			i++
			value = args[i]
		}
		flags = append(flags, "--"+flag.Names()[0]+"="+value)
	}
	return flags, words, nil
}

func unknownCommand(parent *cli.Command, path, name string) error {
	err := msg.Errorf("unknown command %q", name)
	if meant := likelyMeant(name, commandNames(parent)); meant != "" {
		return msg.Hint(err, "did you mean `%s %s`?", path, meant)
	}
	return msg.Hint(err, "`%s -h` shows the usage", path)
}

// likelyMeant returns the known word that a word is the start of or a slip for, if any.
func likelyMeant(word string, known []string) string {
	if at := slices.IndexFunc(known, func(name string) bool { return strings.HasPrefix(name, word) }); at >= 0 && word != "" {
		return known[at]
	}
	// A slip adds or drops at most two letters.
	nearest := msg.Nearest(word, known)
	if len(word) > 1 && lettersNotIn(nearest, strings.ToLower(word))+lettersNotIn(strings.ToLower(word), nearest) <= 2 {
		return nearest
	}
	return ""
}

func lettersNotIn(word, other string) int {
	for _, letter := range other {
		word = strings.Replace(word, string(letter), "", 1)
	}
	return len(word)
}

func unknownFlag(command *cli.Command, arg string) error {
	typed, _, _ := strings.Cut(arg, "=")
	err := msg.Errorf("unknown flag %s", typed)
	var known []string
	for _, flag := range command.Flags {
		known = append(known, flag.Names()[0])
	}
	if meant := likelyMeant(strings.TrimLeft(typed, "-"), known); meant != "" {
		return msg.Hint(err, "did you mean --%s?", meant)
	}
	return err
}

// checkWords holds the positionals to the command's ArgsUsage, in which [X] is
// optional and X... repeats.
func checkWords(command *cli.Command, words []string) error {
	expected := strings.Fields(command.ArgsUsage)
	if len(words) < len(expected) && !strings.HasPrefix(expected[len(words)], "[") {
		return msg.Errorf("%s is missing", strings.TrimSuffix(expected[len(words)], "..."))
	}
	if len(words) > len(expected) && !strings.Contains(command.ArgsUsage, "...") {
		return msg.Errorf("unexpected argument %q", words[len(expected)])
	}
	return nil
}

func commandNames(parent *cli.Command) []string {
	var names []string
	for _, command := range parent.Subcommands {
		if !command.Hidden {
			names = append(names, command.Name)
		}
	}
	return names
}
