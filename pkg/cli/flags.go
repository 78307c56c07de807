package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// nonEmpty returns a flag that refuses an empty value, so that an unset
// variable in a script does not quietly choose a default.
func nonEmpty(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Action: func(_ *cli.Context, value string) error {
		if value == "" {
			return msg.Errorf("--%s needs a value", name)
		}
		return nil
	}}
}

// choiceFlag takes one of a few words, which completion offers.
type choiceFlag struct {
	*cli.StringFlag
	words []string
}

func oneOf(name, usage string, words ...string) *choiceFlag {
	check := func(_ *cli.Context, value string) error {
		if !slices.Contains(words, value) {
			return msg.Errorf("--%s takes one of %s, not %q", name, strings.Join(words, ", "), value)
		}
		return nil
	}
	return &choiceFlag{&cli.StringFlag{Name: name, Usage: usage, Action: check}, words}
}

func changeFlag() cli.Flag {
	return nonEmpty("change", msg.T("use the Change that starts with `NAME`, not the current one"))
}

func sinceFlag() cli.Flag { return nonEmpty("since", msg.T("judge what head adds to `REF`")) }

// flagNamed returns the command's flag that an argument names, or nil.
func flagNamed(command *cli.Command, arg string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) {
			return flag
		}
	}
	return nil
}

func isSwitch(flag cli.Flag) bool {
	_, ok := flag.(*cli.BoolFlag)
	return ok
}

func atMostOne(c *cli.Context, flags ...string) error {
	given := slices.DeleteFunc(flags, func(name string) bool { return !c.IsSet(name) })
	if len(given) > 1 {
		return msg.Errorf("--%s and --%s cannot be used together", given[0], given[1])
	}
	return nil
}
