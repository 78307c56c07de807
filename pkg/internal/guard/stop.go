package guard

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
)

const (
	stopRefusals = 3  // of one agent on one tree
	stopFindings = 10 // shown to the agent
	stopDeadline = 100 * time.Second
)

// Judge returns the verdict on the working tree at a directory, and its candidate.
type Judge func(dir string) (*branch.State, git.ID, error)

// Verifier returns the Judge that verify uses.
func Verifier(ctx context.Context, now func() time.Time, version string) Judge {
	return func(dir string) (*branch.State, git.ID, error) {
		clone, err := branch.Open(ctx, dir, now, version)
		if err != nil {
			return nil, "", err
		}
		defer clone.Close()
		state, err := clone.Survey("")
		if err != nil {
			return nil, "", err
		}
		id, err := candidate.ID(clone.Repo, state.Head.Tree)
		return state, id, err
	}
}

// stopping is how often one agent has been sent back.
type stopping struct {
	Candidate git.ID   `json:"candidate"`
	Refusals  int      `json:"refusals"` // on that candidate
	Handed    []string `json:"handed,omitempty"`
}

// Parting is the answer to an agent that wants to finish.
type Parting struct {
	Reason string // why it must go on; "" if it may finish
	Note   string // for the user
}

// Stop sends an agent back to work while verify has errors that it caused and
// can mend. Unlike the guard it fails open: an agent that could never finish
// would only loop, and CI judges the same tree again.
func Stop(ctx context.Context, o Options, wish agent.Stop, judge Judge) Parting {
	if wish.Interrupted {
		return Parting{}
	}
	var parting Parting // It is read only if stop has returned in time.
	err := failClosed(stopDeadline, func() (err error) {
		parting, err = stop(ctx, o, wish, judge)
		return err
	})
	if err != nil {
		return Parting{Note: msg.Sprintf("git tenon: the work could not be verified: %s", err)}
	}
	return parting
}

func stop(ctx context.Context, o Options, wish agent.Stop, judge Judge) (Parting, error) {
	o.OnDenial = new("") // It does not matter here, so a bad one must not stand in the way.
	s, err := openAt(ctx, o, wish.Cwd)
	if err != nil || (o.User && !s.Guards()) {
		return Parting{}, err
	}
	if err := s.needWorktree(); err != nil {
		return Parting{}, err
	}
	var work turn
	watched := wish.Conversation != "" && s.Guards()
	err = s.converse(wish.Conversation, func(c *conversation) error {
		work, watched = c.Turns[wish.Subagent], watched || c.Last != 0
		return nil
	})
	if err != nil || (watched && work.Since == 0 && len(work.Wrote) == 0) {
		return Parting{}, err
	}
	state, id, err := judge(s.Dir)
	if err != nil {
		return Parting{}, err
	}
	// Where the guard has not seen the agent's calls, every change counts as its own.
	found := mendable(state, func(path string) bool { return !watched || work.changed(s.Dir, path) })
	var parting Parting
	err = s.converse(wish.Conversation, func(c *conversation) error {
		key := fmt.Sprint(wish.Subagent, " ", o.User)
		count := c.Stops[key]
		parting = count.answer(id, found)
		c.Stops[key] = count
		// What the user edits from now on is not the agent's.
		if parting == (Parting{}) {
			delete(c.Turns, wish.Subagent)
		}
		return nil
	})
	return parting, err
}

// mendable returns the errors, and the warnings of the probes, that the agent
// can mend and that are about what it changed. There are none in a repository
// that never had a catalog.
func mendable(s *branch.State, isAgents func(path string) bool) []finding.Finding {
	own := map[string]bool{} // of each changed file, whether the agent changed it
	for _, delta := range s.Evidence.Head.Deltas {
		if !strings.HasPrefix(delta.Path, config.ChangesDir+"/") {
			own[delta.Path] = isAgents(delta.Path)
		}
	}
	_, catalogChanged := own[config.CatalogPath]
	ungoverned := len(s.Verdict.Having(finding.TestCatalogMissing)) > 0 && !catalogChanged
	// A run rewrites the case lists, whoever edited the tests.
	for _, suite := range s.Evidence.Suites {
		delete(own, config.CasesPath(suite.Name))
	}
	if ungoverned || !slices.Contains(slices.Collect(maps.Values(own)), true) {
		return nil
	}
	for _, suite := range s.Evidence.Suites {
		if tests := slices.DeleteFunc(slices.Clone(suite.Affected), func(path string) bool { return !suite.Tests.Match(path) }); len(tests) > 0 {
			own[config.CasesPath(suite.Name)] = slices.ContainsFunc(tests, func(path string) bool { return own[path] })
		}
	}
	return slices.DeleteFunc(s.Verdict.All(), func(f finding.Finding) bool {
		counts := f.Severity == finding.Error || (f.Severity == finding.Warning && isFromProbes(f))
		isOwn, changed := own[f.Path]
		if f.Remedy == finding.Run {
			// Its path is only one of those that call for a run.
			causes := causesOfRun(s.Evidence, f.Subject)
			isOwn, changed = slices.ContainsFunc(causes, func(path string) bool { return own[path] }), len(causes) > 0
		}
		// A test that the user wrote can fail by the agent's edit.
		isUsers := changed && !isOwn && f.Code != finding.TestFailed
		return !counts || f.Mender != finding.Author || isUsers
	})
}

// causesOfRun returns the changed files that call for a run of a suite, or of any if there is none of that name.
func causesOfRun(e *evidence.Evidence, name string) []string {
	var paths []string
	for _, suite := range e.Suites {
		if suite.Name == name || e.Suite(name) == nil {
			paths = append(paths, suite.Affected...)
		}
	}
	return paths
}

func isFromProbes(f finding.Finding) bool {
	return f.Code == finding.ChangeUntested || f.Code == finding.NewTestsPassOnBase
}

// answer counts a refusal. It goes by the candidate, so that recording the same
// failed run again is not progress.
func (st *stopping) answer(id git.ID, found []finding.Finding) Parting {
	faults := finding.Errors(found)
	if len(faults) == 0 {
		return st.handOver(found)
	}
	if st.Candidate != id {
		st.Candidate, st.Refusals = id, 0
	}
	st.Refusals++
	if st.Refusals > stopRefusals {
		return Parting{Note: msg.Sprintf("git tenon: verify still fails, but the agent was already sent back %d times on this tree", stopRefusals)}
	}
	return sendBack(faults, msg.Count(len(faults),
		"The work is not finished: `git tenon verify` has %d error that you can mend.",
		"The work is not finished: `git tenon verify` has %d errors that you can mend."))
}

// handOver gives the agent the warnings on each file once. Lines move as it works, so they do not count.
func (st *stopping) handOver(warnings []finding.Finding) Parting {
	key := func(f finding.Finding) string { return string(f.Code) + " " + f.Path }
	warnings = slices.DeleteFunc(warnings, func(f finding.Finding) bool { return slices.Contains(st.Handed, key(f)) })
	if len(warnings) == 0 {
		return Parting{}
	}
	for _, f := range warnings {
		st.Handed = append(st.Handed, key(f))
	}
	return sendBack(warnings, msg.T("The tests pass, but they may not hold your change. Mend what is worth mending, or say why not; you are asked only once."))
}

func sendBack(findings []finding.Finding, heading string) Parting {
	var b strings.Builder
	fmt.Fprintln(&b, heading)
	report.Findings(&b, findings[:min(len(findings), stopFindings)], report.Options{})
	return Parting{Reason: b.String()}
}
