package warrant

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant/shell"
)

// survey notes what a call writes, and refuses what no warrant admits: all that
// could switch the guard off or forge its evidence. It looks at the whole call,
// so that a refusal which a person may lift never hides one which they may not.
func (s *scope) survey(uses []Use, d *Decision) error {
	var refusals []error
	d.Opaque = len(uses) == 0
	for _, use := range uses {
		text, isText := use.Value.(string)
		switch {
		case use.Capability == Write && !isText:
			refusals = append(refusals, final{msg.Errorf("%s: the argument \"path\" is missing or is not a string", Write)})
		case use.Capability == Write:
			refusals = append(refusals, s.checkWrite(text, true, d))
		case use.Capability == Shell && isText:
			refusals = append(refusals, s.surveyLine(s.script(text, true), d)...)
		}
	}
	if at := slices.IndexFunc(refusals, isFinal); at >= 0 {
		return refusals[at]
	}
	return cmp.Or(refusals...)
}

// final marks a refusal that no grant lifts.
type final struct{ error }

func isFinal(err error) bool { return errors.As(err, new(final)) }

func (s *scope) surveyLine(script *shell.Script, d *Decision) []error {
	var refusals []error
	d.Opaque = d.Opaque || script.Opaque
	isNew := s.guard.newest() > 1
	// A warrant of version 1 that admits every line is held only to direct writes.
	isStrict := isNew || slices.ContainsFunc(s.guard.warrants, func(w *Warrant) bool { return len(w.tools[Shell]) > 0 })
	for _, e := range script.Effects {
		var err error
		switch {
		case e.Access == shell.Writes:
			err = s.checkWrite(e.Path, e.Reach == shell.Whole && isStrict, d)
		case e.Access == shell.Mentions && isNew:
			err = s.checkMention(e.Path)
		}
		if err != nil {
			refusal := msg.Errorf("%s: %s", Shell, explain(e, err))
			if isFinal(err) {
				refusal = final{refusal}
			}
			refusals = append(refusals, refusal)
		}
	}
	if !isNew {
		return refusals
	}
	if why := forAPerson(script); why != "" {
		return append(refusals, final{msg.Errorf("%s: %s", Shell, why)})
	}
	for _, move := range script.Moves {
		refusals = append(refusals, s.checkMove(move))
	}
	return refusals
}

// forAPerson says why a script is refused if it holds one of our commands that only a person may run.
func forAPerson(script *shell.Script) string {
	if at := slices.IndexFunc(script.Commands, shell.Command.IsForAPerson); at >= 0 {
		return msg.Sprintf("no warrant can grant %s, which is for a person to run", brief(script.Commands[at].Source))
	}
	return ""
}

// checkWrite refuses a write to a reserved path, and with whole to a directory that holds one.
func (s *scope) checkWrite(path string, whole bool, d *Decision) error {
	files, err := s.files(path)
	if err != nil {
		return final{err}
	}
	for _, f := range files {
		d.Writes = append(d.Writes, f.relative)
	}
	refuse := func(at string) error {
		return msg.Errorf("%s: the argument \"path\" is %s, and no warrant can grant a write to %s", Write, brief(path), at)
	}
	at, above, err := s.guard.reserved.among(s.guard.root, files)
	definition, _, definitionErr := s.guard.definitions.among(s.guard.root, files)
	switch {
	case err != nil:
		return final{err}
	case at != "":
		return final{refuse(at)}
	case above != "" && whole:
		return msg.Errorf("%s holds %s, and no warrant can grant a write to that; name narrower paths", brief(files[0].relative), above)
	case definition != "":
		return refuse(definition)
	}
	return definitionErr
}

// checkMention keeps reserved paths from a tool, which might take one for its output.
func (s *scope) checkMention(path string) error {
	files, err := s.files(path)
	if err != nil {
		return nil // The tool cannot open it either.
	}
	at, above, err := s.guard.reserved.among(s.guard.root, files)
	// Tools are given the whole project all the time, so only a directory within it counts.
	if !within(s.guard.root, files[0].absolute) {
		at = cmp.Or(at, above)
	}
	if err == nil && at != "" {
		err = msg.Errorf("the tool might write to %s, which no warrant can grant", at)
	}
	return err
}

// pathSet is some paths that are kept from being written.
type pathSet struct {
	paths   []string
	targets []string // where each leads, in lower case; filled in by the first write
}

// among returns a path of the set that one of some files is at or beneath, and
// one that lies beneath one of them. Letter case is ignored, as some file systems do.
func (set *pathSet) among(root string, files []file) (at, above string, err error) {
	for _, reserved := range set.paths[len(set.targets):] {
		target, err := resolve(root, reserved)
		if err != nil {
			return "", "", err
		}
		set.targets = append(set.targets, strings.ToLower(target))
	}
	for _, f := range files {
		absolute, relative := strings.ToLower(f.absolute), "/"+strings.ToLower(f.relative)+"/"
		for i, reserved := range set.paths {
			if within(absolute, set.targets[i]) || strings.Contains(relative, "/"+reserved+"/") {
				return reserved, "", nil
			}
			// A host that starts in a subdirectory reads the settings there.
			top, _, nested := strings.Cut(reserved, "/")
			if above == "" && (within(set.targets[i], absolute) || (nested && top != "" && strings.HasSuffix(relative, "/"+top+"/"))) {
				above = reserved
			}
		}
	}
	return "", above, nil
}

// checkMove refuses a switch or a stash that would put another warrant in force, or drop a hook.
func (s *scope) checkMove(move shell.Move) error {
	if s.guard.Moved == nil {
		return nil
	}
	path, err := s.guard.Moved(move, s.guard.reserved.paths)
	switch {
	case err != nil:
		return msg.Errorf("%s: %s cannot be checked: %w", Shell, brief(move.Source), err)
	case path != "":
		return msg.Errorf("%s: %s would change %s, and no warrant can grant a write to that", Shell, brief(move.Source), path)
	}
	return nil
}
