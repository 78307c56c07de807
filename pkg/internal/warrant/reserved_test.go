package warrant

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/warrant/shell"
)

func TestMovesThatGitIsAskedAbout(t *testing.T) {
	g := workplace(t, string(Starter(nil)))
	for line, want := range map[string]string{
		"git switch -":           "HEAD @{-1} false",
		"git stash":              " HEAD false",
		"git stash -u":           " HEAD true",
		"git stash -u -- pop .":  " HEAD true",
		"git add . && git stash": " HEAD true",
		"git stash pop":          "stash@{0}^ stash@{0} false",
		"git stash apply 2":      "stash@{2}^ stash@{2} false",
	} {
		var asked []string
		g.Moved = func(move shell.Move, _ []string) (string, error) {
			asked = append(asked, fmt.Sprint(move.From, " ", move.To, " ", move.Untracked))
			return "", nil
		}
		checkLine(t, g, line, "")
		if !slices.Equal(asked, []string{want}) {
			t.Errorf("%q: asked %q, want %q", line, asked, want)
		}
	}
	g.Moved = func(_ shell.Move, paths []string) (string, error) { return paths[1], nil }
	checkLine(t, g, "git switch old", "would change .tenon/warrant.json")
	g.Moved = func(shell.Move, []string) (string, error) { return "", errors.New("damaged") }
	checkLine(t, g, "git switch old", "cannot be checked: damaged")
}

func TestAWriteThatLeadsNowhereCertainIsRefused(t *testing.T) {
	g := guardOf(t, project(t), `{"version": 2, "capabilities": {"fs.write": "*"}}`)
	d := g.Judge(callOf(t, Write, `{"path": "src/loop"}`), noon())
	if d.Grantable || !strings.Contains(fmt.Sprint(d.Refusal), "too many symbolic links") {
		t.Errorf("%+v", d)
	}
}
