package warrant

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant/shell"
)

// commands holds for a shell line in which every command starts with listed
// words, and every file that it uses passes fs.write or fs.read.
type commands [][]string

func parseCommands(value any) (constraint, error) {
	lines, err := parseStrings("commands", value)
	listed := make(commands, len(lines))
	for i, line := range lines {
		listed[i] = strings.Fields(line)
	}
	return listed, err
}

type scriptKey struct {
	line string
	deep bool
}

// script reads a line once, however many warrants ask.
func (s *scope) script(line string, deep bool) *shell.Script {
	key := scriptKey{line, deep}
	if s.scripts[key] == nil {
		s.scripts[key] = shell.Read(line, shell.Place{Dir: s.dir, Root: s.guard.root, Resolve: resolve}, deep)
	}
	return s.scripts[key]
}

// check fails only a line with no listed command in it, and leaves a mixed one
// undecided. So {"not": {"commands": ["git push"]}} refuses "ls; git push".
func (c commands) check(s *scope, value any) outcome {
	line, ok := value.(string)
	if !ok || s.effect || s.guard == nil {
		return s.wrongType()
	}
	script, deep := s.script(line, s.warrant.Version > 1), s.script(line, true)
	if script.Err != nil {
		return s.refuseLine(script.Err.Error(), &need{})
	}
	if why := forAPerson(deep); why != "" {
		return s.refuseLine(why, &need{})
	}
	at := slices.IndexFunc(script.Commands, func(cmd shell.Command) bool { return !cmd.Wrapper && !c.admits(cmd) })
	if at < 0 || s.negated {
		for _, e := range script.Effects {
			if needed, err := s.checkEffect(e); err != nil {
				return s.refuseLine(explain(e, err), needed)
			}
		}
	}
	if at < 0 {
		return holds
	}
	unlisted := script.Commands[at]
	s.need = needOfCommand(unlisted)
	s.detail = msg.Sprintf("%s does not start with listed words", brief(spelled(unlisted)))
	if len(unlisted.Risks) > 0 && slices.ContainsFunc(c, func(prefix []string) bool { return hasPrefix(unlisted.Words, prefix) }) {
		s.detail = msg.Sprintf("%s has %s, which can discard work, skip a check or run a program, and so must be among the listed words",
			brief(unlisted.Source), brief(unlisted.Risks[0]))
	}
	ruledOut := slices.IndexFunc(deep.Commands, c.mayRun)
	switch {
	case ruledOut < 0 && !deep.Hides:
		return fails
	case s.negated && ruledOut >= 0:
		s.detail = msg.Sprintf("%s is among the commands that are ruled out", brief(deep.Commands[ruledOut].Source))
	case s.negated:
		s.detail = deep.Err.Error()
	}
	return undecided
}

// spelled returns a command as the agent wrote it, or without its wrappers if it has some.
func spelled(cmd shell.Command) string {
	if strings.HasPrefix(cmd.Source, cmd.Words[0]) {
		return cmd.Source
	}
	return strings.Join(cmd.Words, " ")
}

// refuseLine gives a reason that has nothing to do with the listed words.
func (s *scope) refuseLine(why string, needed *need) outcome {
	s.need, s.complete = needed, s.warrant.Version > 1
	return s.unsure(why)
}

// checkEffect holds a file that a line uses to the warrant, and says what is lacking if it fails.
func (s *scope) checkEffect(e shell.Effect) (*need, error) {
	capability := Write
	if e.Access == shell.Reads {
		capability = Read
	}
	entry := s.warrant.entryFor(capability)
	switch {
	case e.Access == shell.Mentions || (entry != "" && len(s.warrant.tools[entry]) == 0):
		return nil, nil
	case e.Path == "":
		return &need{}, msg.Errorf("which file that is cannot be known without running it; name it")
	}
	inner := &scope{guard: s.guard, warrant: s.warrant, dir: s.dir, subtrees: e.Reach != shell.Entry, effect: true}
	err := inner.checkUse(Use{capability, e.Path}, nil)
	return inner.need, err
}

func explain(e shell.Effect, why error) string {
	switch {
	case e.Redirection:
		return msg.Sprintf("a redirection is refused: %s", why)
	case e.Access == shell.Reads:
		return msg.Sprintf("%s reads a file that is refused: %s", brief(e.Source), why)
	}
	return msg.Sprintf("%s writes a file that is refused: %s", brief(e.Source), why)
}

func hasPrefix(words, prefix []string) bool {
	return len(prefix) <= len(words) && slices.Equal(prefix, words[:len(prefix)])
}

// admits reports whether a command starts with listed words that hold each of its risks.
func (c commands) admits(cmd shell.Command) bool {
	return slices.ContainsFunc(c, func(prefix []string) bool {
		starts := hasPrefix(cmd.Words, prefix) || hasPrefix(cmd.Typed, prefix)
		// A command that is listed in full is meant as it stands, though a bare interpreter is not.
		whole := len(prefix) > 1 && len(prefix) == max(len(cmd.Words), len(cmd.Typed)) && !cmd.More
		return starts && (whole || !slices.ContainsFunc(cmd.Risks, func(risk string) bool { return !spells(prefix, risk) }))
	})
}

func spells(words []string, option string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word == option || strings.HasPrefix(word, option+"=") })
}

// mayRun reports whether a command could be a listed one: by another path, after
// an expansion, or as the arguments of a program that the table does not have.
func (c commands) mayRun(cmd shell.Command) bool {
	return slices.ContainsFunc(c, func(prefix []string) bool {
		for i := range cmd.Words {
			words := cmd.Words[i:]
			n := min(len(prefix), len(words))
			same := filepath.Base(words[0]) == filepath.Base(prefix[0]) && slices.Equal(prefix[1:n], words[1:n])
			if same && (n == len(prefix) || cmd.More) {
				return true
			}
			if cmd.Known {
				break
			}
			if quoted := strings.Fields(words[0]); len(quoted) > 1 && hasPrefix(quoted, prefix) {
				return true
			}
		}
		return hasPrefix(cmd.Typed, prefix)
	})
}
