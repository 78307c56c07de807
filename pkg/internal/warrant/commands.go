package warrant

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// commands holds for a shell line in which every simple command starts with
// listed words, and every file written by a redirection passes fs.write.
type commands [][]string

func parseCommands(value any) (constraint, error) {
	lines, err := parseStrings("commands", value)
	listed := make(commands, len(lines))
	for i, line := range lines {
		listed[i] = strings.Fields(line)
	}
	return listed, err
}

// check fails only a line with no listed command in it, and leaves a mixed one
// undecided. So {"not": {"commands": ["git push"]}} refuses "ls; git push".
func (c commands) check(s *scope, value any) outcome {
	line, ok := value.(string)
	if !ok || s.redirect || s.guard == nil {
		return s.wrongType()
	}
	script, err := readScript(line, s.dir)
	if err != nil {
		return s.unsure(err.Error())
	}
	for _, path := range script.writes {
		if err := s.checkRedirection(path); err != nil {
			return s.unsure(msg.Sprintf("a redirection is refused: %s", err))
		}
	}
	var unlisted, listed *command // the first that is not surely listed, and the first that may be
	for i, cmd := range script.commands {
		if cmd.changesTrust() {
			return s.unsure(msg.Sprintf("no warrant can grant %s, which is for a person to run", brief(cmd.source)))
		}
		result := c.lists(cmd)
		if result != fails && listed == nil {
			listed = &script.commands[i]
		}
		if result != holds && unlisted == nil {
			unlisted = &script.commands[i]
		}
	}
	if unlisted == nil {
		return holds
	}
	s.detail = msg.Sprintf("%s does not start with listed words", brief(unlisted.source))
	if listed == nil {
		return fails
	}
	if s.negated {
		s.detail = msg.Sprintf("%s is among the commands that are ruled out", brief(listed.source))
	}
	return undecided
}

func (s *scope) checkRedirection(path string) error {
	inner := &scope{guard: s.guard, warrant: s.warrant, dir: s.dir, subtrees: true, redirect: true}
	if err := inner.checkReserved(path); err != nil {
		return err
	}
	return inner.checkUse(Use{Write, path}, nil)
}

func (c commands) lists(cmd command) outcome {
	result := fails
	for _, prefix := range c {
		n := min(len(prefix), len(cmd.words))
		switch {
		case !slices.Equal(prefix[:n], cmd.words[:n]):
		case n == len(prefix):
			return holds
		case cmd.more:
			result = undecided
		}
	}
	return result
}

// changesTrust reports whether the command is, or may expand to, one of ours
// that approves, signs, changes the guard or adds to its log.
func (cmd command) changesTrust() bool {
	words := cmd.words
	switch filepath.Base(words[0]) {
	case "env", "command", "exec", "find", "nice", "nohup", "sudo", "time", "timeout", "xargs":
		at := slices.IndexFunc(words, func(word string) bool {
			return filepath.Base(word) == "git" || filepath.Base(word) == "git-tenon"
		})
		if at < 0 {
			return false
		}
		words = words[at:]
	}
	switch filepath.Base(words[0]) {
	case "git":
		if words = skipGitOptions(words[1:]); len(words) == 0 {
			return cmd.more
		}
		if words[0] != "tenon" {
			return false
		}
	case "git-tenon":
	default:
		return false
	}
	// The next two words decide: a subcommand comes before any flag.
	words = words[1:]
	switch {
	case len(words) == 0:
		return cmd.more
	case words[0] != "review" && words[0] != "warrant":
		return words[0] == "trust"
	case len(words) == 1:
		return cmd.more
	}
	return slices.Contains([]string{"acknowledge", "sign", "install", "uninstall", "init", "hook"}, words[1])
}

func skipGitOptions(words []string) []string {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		switch words[0] {
		case "-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source":
			words = words[min(2, len(words)):]
		default:
			words = words[1:]
		}
	}
	return words
}
