package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

// WarrantHook decides the tool call on standard input, logs the decision and
// answers in the host's dialect. Every failure of its own is a refusal.
func (e *Env) WarrantHook(ctx context.Context, hostName string, o WarrantOptions) error {
	host := agent.Find(hostName)
	if host == nil {
		fmt.Fprintln(e.Stderr, "git tenon:", errUnknownHost(hostName))
		return ErrFailed
	}
	refusal := failClosed(agent.Deadline, func() error { return e.guardCall(ctx, host, o) })
	if refusal == nil {
		fmt.Fprint(e.Stdout, host.Pass())
		return nil
	}
	reason := msg.Clean(msg.Sprintf("git tenon refused this call, and the tool did not run: %s", refusal))
	_, err := fmt.Fprint(e.Stdout, host.Refuse(reason))
	if err != nil || host.Name == agent.Generic {
		fmt.Fprintln(e.Stderr, reason)
		return ErrFailed
	}
	return nil
}

func errUnknownHost(name string) error {
	return msg.Errorf("--host takes one of %s, not %q", strings.Join(agent.Names(), ", "), name)
}

// failClosed returns what decide returns, or an error if it panics or is late.
func failClosed(deadline time.Duration, decide func() error) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- msg.Errorf("the guard crashed: %v", cause)
			}
		}()
		done <- decide()
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(deadline):
		return msg.Errorf("the guard reached no decision within %s", deadline)
	}
}

// guardCall returns nil if the tool may run, or else the reason.
func (e *Env) guardCall(ctx context.Context, host *agent.Host, o WarrantOptions) error {
	request, failure := host.ReadRequest(e.Stdin)
	if failure != nil {
		request = &agent.Request{Call: warrant.Call{Tool: "?"}} // still logged and counted
	}
	s, err := warrantSetupAt(ctx, o, request.Cwd)
	if err != nil {
		return err
	}
	if len(s.warrants) == 0 {
		return failure
	}
	guard, digests, err := s.guard()
	if failure == nil {
		failure = err
	}
	record := warrant.Record{
		Tool: request.Tool, Arguments: request.Arguments, Decision: warrant.Allow, CallID: request.ID,
		Host: host.Name, Conversation: request.Conversation, Model: request.Model, Warrants: digests,
	}
	refusal := failure
	if failure == nil {
		refusal = guard.Decide(&request.Call, e.Now())
	}
	if refusal != nil {
		record.Decision, record.Reason = warrant.Deny, refusal.Error()
		// Only a warrant's own denial can be let through, never a broken guard.
		record.Ran = failure == nil && s.onDenial == denialLog
	}
	log, err := s.log()
	if err == nil {
		err = log.Append(record, e.Now)
	}
	switch {
	case refusal != nil && !record.Ran:
		return refusal
	case err != nil:
		return msg.Errorf("the audit log cannot be written: %w", err)
	}
	return nil
}

// warrantSetupAt is the set-up for an agent that works in dir. A host may start
// its hooks outside any repository; the agent's directory then names it.
func warrantSetupAt(ctx context.Context, o WarrantOptions, dir string) (*warrantSetup, error) {
	s, err := newWarrantSetup(ctx, o)
	if err == nil && s.GitDir == "" && dir != "" && len(s.warrants) == 0 {
		o.Project = dir
		if there, err := newWarrantSetup(ctx, o); !errors.Is(err, fs.ErrNotExist) {
			return there, err
		}
	}
	if err == nil {
		s.follow(dir)
	}
	return s, err
}
