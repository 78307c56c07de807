package guard

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

// Proposal is what one warrant would have to add to admit the logged denials.
type Proposal struct {
	Path      string
	Additions []string
	IsTask    bool // The task's warrant is in force as a copy, so its file is never written.

	text []byte
}

// Write puts the additions in the warrant.
func (p Proposal) Write() error {
	path, err := filepath.EvalSymlinks(p.Path)
	if err != nil {
		return err
	}
	return writeIfChanged(path, p.text)
}

// Learn returns the narrowest additions that admit the logged denials, and says
// of each denial that none would admit why that is.
func (s *Setup) Learn(ctx context.Context, now time.Time) (proposals []Proposal, hopeless []string, err error) {
	l, err := s.load(ctx, false)
	if err != nil {
		return nil, nil, err
	}
	calls, hopeless, err := s.deniedCalls(l.Guard)
	if err != nil {
		return nil, nil, err
	}
	lessons, reasons := l.Learn(calls, now)
	for _, call := range calls {
		if reasons[call] != nil {
			hopeless = append(hopeless, reasons[call].Error())
		}
	}
	for i, path := range l.paths {
		if len(lessons[i].Additions) > 0 {
			proposals = append(proposals, Proposal{path, lessons[i].Additions, i == len(s.Warrants), lessons[i].Text})
		}
	}
	return proposals, hopeless, nil
}

// deniedCalls returns each denied call once, and says which were too long for the log to hold.
func (s *Setup) deniedCalls(g *warrant.Guard) (calls []*warrant.Call, shortened []string, err error) {
	history, err := s.History()
	if err != nil {
		return nil, nil, err
	}
	defer history.Close()
	seen := map[string]bool{}
	err = history.Search(`"decision":"deny"`, func(r *warrant.Record) bool {
		// A call that could not be read has no tool.
		if r.Decision != warrant.Deny || r.Tool == "?" {
			return true
		}
		call := cmp.Or(agent.Find(r.Host), agent.Find(agent.Generic)).Call(r.Tool, r.Arguments, r.Cwd)
		if len(call.Uses) == 0 && r.Host != agent.Generic && r.Host != proxyHost {
			// Some hosts run one another's hooks.
			call = agent.CallOfAny(r.Tool, r.Arguments, r.Cwd)
		}
		call.Agent = r.Agent
		key := g.Digest(&call) + r.Agent
		switch {
		case seen[key]:
		case r.Arguments["…"] != nil || warrant.IsShortened(r.Arguments["command"]) || warrant.IsShortened(r.Arguments["input"]):
			shortened = append(shortened, msg.Sprintf("%s: the log holds only the start of %s", r.Tool, r.Summary()))
		default:
			calls = append(calls, &call)
		}
		seen[key] = true
		return true
	})
	slices.Reverse(calls)
	return calls, shortened, err
}
