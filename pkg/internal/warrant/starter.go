package warrant

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/warrant/shell"
)

// Starter returns a warrant under which an agent can do ordinary work: every
// preset, and those commands of some shell lines that the presets lack.
func Starter(lines []string) []byte {
	var items []any
	for _, name := range presetNames() {
		items = append(items, name)
	}
	w, _ := parseFields(map[string]any{"version": version2, "include": items}) // The presets are valid.
	listed := w.tools[Shell][0].constraint.(commands)
	var own []any
	for _, line := range lines {
		script := shell.Read(line, shell.Place{Dir: "/", Root: "/", Resolve: resolve}, true)
		if script.Err != nil {
			continue // `git tenon run` still runs it.
		}
		for _, cmd := range script.Commands {
			words := strings.Join(cmd.Words, " ")
			if !cmd.Wrapper && !cmd.More && slices.Equal(strings.Fields(words), cmd.Words) && !listed.admits(cmd) {
				listed, own = append(listed, cmd.Words), append(own, words)
			}
		}
	}
	if own != nil {
		items = append(items, object(Shell, object("command", object("commands", own))))
	}
	return format(map[string]any{"version": version2, "include": items, "capabilities": map[string]any{}})
}
