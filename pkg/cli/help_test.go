package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
)

// invoke runs git tenon in this process, for what needs no repository.
func invoke(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	code = Tenon(t.Context(), args, strings.NewReader(""), &out, &errs)
	return code, out.String(), errs.String()
}

// eachShownCommand visits a command and all below it that help lists.
func eachShownCommand(command *cli.Command, words []string, visit func(*cli.Command, []string)) {
	visit(command, words)
	for _, name := range commandNames(command) {
		eachShownCommand(command.Command(name), append(slices.Clone(words), name), visit)
	}
}

// TestHelp holds every help text to testdata/golden/help. UPDATE_SCRIPTS=1 writes them anew.
func TestHelp(t *testing.T) {
	for _, build := range []func(*app.Env) *cli.Command{tenonProgram, notesProgram} {
		var all bytes.Buffer
		e := &app.Env{Stdout: &all, Stderr: &all}
		program := build(e)
		eachShownCommand(program, nil, func(command *cli.Command, words []string) {
			all.WriteString(strings.Join(slices.Concat([]string{"$", program.Name}, words, []string{"-h\n"}), " "))
			if code := execute(t.Context(), e, program, append(words, "-h")); code != 0 {
				t.Errorf("%v -h exits %d", words, code)
			}
			all.WriteString("\n")
			if command.Usage == "" || command.UsageText == "" {
				t.Errorf("%s %v lacks a summary or an example", program.Name, words)
			}
		})
		golden := filepath.Join("../../testdata/golden/help", strings.ReplaceAll(program.Name, " ", "-")+".txt")
		if os.Getenv("UPDATE_SCRIPTS") != "" {
			if err := os.WriteFile(golden, all.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(golden); err != nil || !bytes.Equal(all.Bytes(), want) {
			t.Errorf("the help differs from %s (%v); see how with UPDATE_SCRIPTS=1 go test ./pkg/cli -run TestHelp && git diff", golden, err)
		}
	}
}

func TestHelpSpellings(t *testing.T) {
	_, want, _ := invoke(t, "plan", "add", "-h")
	for _, line := range []string{"help plan add", "plan add --help", "plan add x --case -h", "plan help add"} {
		if code, got, _ := invoke(t, strings.Fields(line)...); code != 0 || got != want {
			t.Errorf("%s: exit %d, output %q", line, code, got)
		}
	}
}

func TestUsageErrors(t *testing.T) {
	for line, want := range map[string]string{
		"verfy":                                "unknown command \"verfy\"\nhint: did you mean `git tenon verify`?\n",
		"frobnicate":                           "unknown command \"frobnicate\"\nhint: `git tenon -h` shows the usage\n",
		"run --froce":                          "unknown flag --froce\nhint: did you mean --force?\n",
		"run -x":                               "unknown flag -x\nhint: `git tenon run -h` shows the usage\n",
		"run --force=maybe":                    "--force takes no value\n",
		"run --change":                         "--change needs a value\n",
		"run --change=":                        "--change needs a value\n",
		"review acknowledge --head= --publish": "--head needs a value\n",
		"review acknowledge --out=":            "--out needs a value\n",
		"review reject --remote=":              "--remote needs a value\n",
		"review --since=":                      "--since needs a value\n",
		"verify --since --ci":                  "--since needs a value\n",
		"start":                                "NAME is missing\n",
		"start a b":                            "unexpected argument \"b\"\n",
		"verify --ci":                          "--ci needs one of",
		"verify --ci --staged":                 "--ci and --staged cannot be used together\n",
		"verify --candidate lax":               "--candidate takes one of error, warn, off, not \"lax\"\n",
		"verify --since a --change":            "--change needs a value\n",
	} {
		if code, stdout, stderr := invoke(t, strings.Fields(line)...); code != 1 || stdout != "" || !strings.HasPrefix(stderr, "git tenon: "+want) {
			t.Errorf("%s: exit %d, output %q, errors %q", line, code, stdout, stderr)
		}
	}
}

func TestSplitArgs(t *testing.T) {
	command := &cli.Command{Flags: []cli.Flag{&cli.BoolFlag{Name: "force"}, &cli.StringFlag{Name: "out"}, &cli.StringSliceFlag{Name: "also"}}}
	for line, want := range map[string]string{
		"unit --force help":    "--force=true | unit help",
		"--out - -- --force":   "--out=- | --force",
		"--out=--x --out=":     "--out=--x --out= | ",
		"--also a,b --also=c=": "--also=a,b --also=c= | ",
	} {
		flags, words, err := splitArgs(command, strings.Fields(line))
		if got := strings.Join(flags, " ") + " | " + strings.Join(words, " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
}
