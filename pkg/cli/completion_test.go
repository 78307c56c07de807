package cli

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
)

func completions(t *testing.T, line string) (words []string) {
	var out bytes.Buffer
	if err := printCompletions(t.Context(), &app.Env{Stdout: &out}, "git-tenon", strings.Split(line, " ")); err != nil {
		t.Fatal(err)
	}
	for answer := range strings.Lines(out.String()) {
		words = append(words, strings.Fields(answer)[0])
	}
	return words
}

func TestCompletionFollowsTheLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"ver":                              "verify version",
		"__":                               "",
		"help tr":                          "transition trust",
		"verify --s":                       "--since --staged --step --sample",
		"verify --since x --s":             "--staged --step --sample",
		"verify --also json=a --als":       "--also",
		"verify --also=s":                  "--also=sarif=",
		"verify --also sarif=a":            ":files",
		"verify --nonsense --candidate=w":  "--candidate=warn",
		"inspect --format junit ":          ":files",
		"inspect -- -":                     ":files",
		"completion bash ":                 "",
		"run ":                             "",
		"export --contributor ai --format": "--format",
	} {
		if got := strings.Join(completions(t, line), " "); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

// A flag that takes one of a few words lists them when it is given another.
func TestCompletionOffersWhatFlagsAccept(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_DIR", "absent")
	refusal, checked := regexp.MustCompile(`takes one of (.*), not "\?"`), 0
	var walk func(path []string, command *cli.Command)
	walk = func(path []string, command *cli.Command) {
		for _, name := range commandNames(command) {
			walk(append(slices.Clone(path), name), command.Command(name))
		}
		for _, flag := range command.Flags {
			if isSwitch(flag) {
				continue
			}
			var stderr bytes.Buffer
			e := &app.Env{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: &stderr, Now: time.Now}
			args := append(slices.Clone(path), "--"+flag.Names()[0])
			execute(t.Context(), e, tenonProgram(e), slices.Concat(args, []string{"?"}, strings.Fields(command.ArgsUsage)))
			if match := refusal.FindStringSubmatch(stderr.String()); match != nil {
				checked++
				if got := strings.Join(completions(t, strings.Join(args, " ")+" "), ", "); got != match[1] {
					t.Errorf("%v completes to %q, but takes %q", args, got, match[1])
				}
			}
		}
	}
	walk(nil, tenonProgram(&app.Env{}))
	if checked == 0 {
		t.Skip("the refusals are not in English")
	}
}
