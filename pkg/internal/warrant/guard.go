package warrant

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant/shell"
)

// Call is one use of a tool.
type Call struct {
	Tool      string
	Arguments map[string]any // as DecodeObject gives them
	Dir       string         // where relative paths start; "" is the root
	Uses      []Use          // what the call amounts to, if the host's tool is known
	Agent     string         // the kind of subagent that makes it; "" for the main agent
}

// Use is a call, or a part of one, in terms of a capability.
type Use struct {
	Capability string
	Value      any // the path, command or URL; nil if the call lacks it
}

func (c *Call) uses() []Use {
	if argument := argumentOf(c.Tool); argument != "" && c.Uses == nil {
		return []Use{{c.Tool, c.Arguments[argument]}}
	}
	return c.Uses
}

// Guard decides calls against layered warrants.
type Guard struct {
	// Moved returns one of some paths that git would change in a move, or "".
	Moved func(move shell.Move, paths []string) (string, error)

	root                  string
	warrants              []*Warrant
	reserved, definitions pathSet
}

// NewGuard returns a guard for the repository at root. No warrant can grant a
// write to a reserved path or beneath it. A relative one is reserved in every
// directory, so that it covers other worktrees and the user's home too. The
// same goes for definitions, except that a person may let a write to one pass.
func NewGuard(root string, warrants []*Warrant, reserved, definitions []string) (*Guard, error) {
	root, err := resolve("/", root)
	return &Guard{root: root, warrants: warrants, reserved: pathSet{paths: reserved}, definitions: pathSet{paths: definitions}}, err
}

// Decision is what the warrants say of a call.
type Decision struct {
	Refusal   error    // nil if the call passes
	Grantable bool     // A person may let it pass all the same.
	Writes    []string // the files and directories that it is known to write
	Opaque    bool     // It may change other files too.

	refuser *Warrant
	need    *need
}

// Judge decides a call, apart from budgets and grants, which depend on earlier ones.
func (g *Guard) Judge(call *Call, now time.Time) Decision {
	var d Decision
	if len(g.warrants) == 0 {
		return d
	}
	s := &scope{guard: g, dir: g.dirOf(call), scripts: map[scriptKey]*shell.Script{}}
	uses := call.uses()
	s.subtrees = slices.ContainsFunc(uses, func(use Use) bool { return argumentOf(use.Capability) == "path" })
	d.Refusal = s.survey(uses, &d)

	d.Grantable = !isFinal(d.Refusal) && g.newest() > 1
	for _, w := range g.layers(call) {
		s.warrant, s.need = w, nil
		var err error
		if w.Expired(now) {
			err, d.Grantable = msg.Errorf("the warrant expired at %s", w.Expires.UTC().Format(time.RFC3339)), false
		} else if d.Refusal == nil {
			err = s.decide(call, uses)
		}
		if err != nil && d.Refusal == nil {
			d.Refusal, d.refuser, d.need = g.blame(w, err), w, s.need
		}
	}
	return d
}

func (g *Guard) dirOf(call *Call) string {
	if call.Dir == "" {
		return g.root
	}
	return join(g.root, call.Dir)
}

func (g *Guard) newest() int {
	version := 0
	for _, w := range g.warrants {
		version = max(version, w.Version)
	}
	return version
}

// blame says which warrant refused, where there is a choice.
func (g *Guard) blame(w *Warrant, err error) error {
	if len(g.warrants) == 1 && w == g.warrants[0] {
		return err
	}
	return msg.Errorf("%s: %w", w.name, err)
}

// Digest identifies a call for a grant. Where the tool is known it goes by what
// the call does, since an agent words a description anew when it tries again.
func (g *Guard) Digest(call *Call) string {
	identity := []any{call.Tool, call.Arguments}
	if uses := call.uses(); len(uses) > 0 {
		dir, _ := resolve("/", g.dirOf(call))
		identity = []any{uses, dir}
	}
	text, _ := json.Marshal(identity) // Decoded JSON always encodes.
	return strings.TrimPrefix(digest(text), "sha256:")
}

// argumentOf returns the argument that a capability is about.
func argumentOf(capability string) string {
	switch capability {
	case Read, Write:
		return "path"
	case Shell:
		return "command"
	case Fetch:
		return "url"
	}
	return ""
}

func (s *scope) decide(call *Call, uses []Use) error {
	if _, named := s.warrant.tools[call.Tool]; len(uses) == 0 || (named && argumentOf(call.Tool) == "") {
		return s.checkUse(Use{Capability: call.Tool}, call.Arguments)
	}
	for _, use := range uses {
		if err := s.checkUse(use, call.Arguments); err != nil {
			return err
		}
	}
	return nil
}

func (s *scope) checkUse(use Use, arguments map[string]any) error {
	entry, subject := s.warrant.entryFor(use.Capability), argumentOf(use.Capability)
	if entry == "" {
		s.need = s.needOfTool(use, arguments)
		return msg.Errorf("the warrant does not name the tool %s", brief(use.Capability))
	}
	for _, r := range s.warrant.tools[entry] {
		value, present := arguments[r.argument]
		isSubject := subject != "" && r.argument == subject
		if isSubject {
			value, present = use.Value, use.Value != nil
		}
		if !present {
			s.need = &need{tool: use.Capability, absent: r.argument}
			return msg.Errorf("%s: the argument %q is missing, and must meet %s", use.Capability, r.argument, r.excerpt())
		}
		s.detail, s.complete, s.need = "", false, nil
		if s.meets(r.constraint, value, isSubject && subject == "path") {
			continue
		}
		if s.need == nil {
			s.need = s.needOfValue(use.Capability, r.argument, value)
		} else if s.need.tool == "" && s.need.constraints != nil {
			s.need = &need{tool: use.Capability, constraints: map[string]any{r.argument: s.need.constraints["command"]}}
		}
		switch {
		case s.complete:
			return msg.Errorf("%s: %s", use.Capability, s.detail)
		case s.detail != "":
			return msg.Errorf("%s: %s; the argument %q is %s, which breaks %s", use.Capability, s.detail, r.argument, brief(value), r.excerpt())
		}
		return msg.Errorf("%s: the argument %q is %s, which breaks %s", use.Capability, r.argument, brief(value), r.excerpt())
	}
	return nil
}

func (s *scope) meets(c constraint, value any, isPath bool) bool {
	path, isText := value.(string)
	if !isPath || !isText {
		return c.check(s, value) == holds
	}
	files, err := s.files(path)
	if err != nil {
		s.detail = err.Error()
		return false
	}
	for _, f := range files {
		if c.check(s, f) != holds {
			if s.detail == "" && path != f.absolute && path != f.relative {
				s.detail = msg.Sprintf("the path leads to %s", brief(f.relative))
			}
			return false
		}
	}
	return true
}
