// Package agent owns the dialects of the programs that host coding agents: how
// each describes a tool call, what it takes for an answer, and where it keeps
// its hooks. It also speaks MCP.
package agent

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Deadline is how long a hook may take before it refuses. Hosts are told to
// wait twice as long, since most run the tool when a hook is late.
const Deadline = 5 * time.Second

// Generic is the host for programs of one's own.
const Generic = "generic"

// Host is one dialect.
type Host struct {
	Name string

	fields fields
	tools  []tool

	pass     string                  // never an approval, so the host's own prompts remain
	refuse   func(reason string) any // the answer to a tool call
	sendBack func(reason string) any // the answer to an agent that wants to finish

	layout   layout
	silence  msg.Text
	reserved []string // where the hooks can be switched off
}

// fields are the keys of a payload.
type fields struct{ tool, arguments, call string }

func hosts() []*Host {
	return []*Host{claude(), codex(), cursor(), gemini(), copilot(), generic()}
}

// Names returns the names of the hosts, Generic last.
func Names() []string {
	var names []string
	for _, h := range hosts() {
		names = append(names, h.Name)
	}
	return names
}

// Find returns the named host, or nil.
func Find(name string) *Host {
	for _, h := range hosts() {
		if h.Name == name {
			return h
		}
	}
	return nil
}

// Reserved returns the hook settings of every host, relative to a project or
// to the user's home, and those that the environment has moved.
func Reserved() []string {
	var paths []string
	for _, h := range hosts() {
		paths = append(paths, h.reserved...)
		if os.Getenv(h.layout.home.variable) != "" {
			paths = append(paths, h.UserSettingsPath())
		}
	}
	return paths
}

// Definitions returns where the hosts find subagents, skills and rules. These can
// bring hooks, servers or permissions, and what they start never meets the guard.
func Definitions() []string {
	return strings.Fields(`.claude/agents .claude/commands .claude/hooks .claude/skills .codex/agents .codex/rules
		.cursor/cli.json .gemini/agents .gemini/policies .github/agents .copilot/agents`)
}

// Installable returns the hosts that have settings to put hooks in.
func Installable() []*Host {
	return slices.DeleteFunc(hosts(), func(h *Host) bool { return h.Name == Generic })
}

// Silence returns the likely reason why the host has never called its hook.
func (h *Host) Silence() string { return h.silence.String() }

// Pass returns the answer that leaves a call to the host's own permissions.
func (h *Host) Pass() string { return h.pass }

// Refuse returns the answer that stops a call.
func (h *Host) Refuse(reason string) string { return jsonLine(h.refuse(reason)) }

// LetFinish returns the answer that lets an agent finish.
func (h *Host) LetFinish() string {
	if h.pass == "" {
		return ""
	}
	return "{}\n" // a host that wants JSON for a pass wants it here too
}

// SendBack returns the answer that keeps an agent from finishing.
func (h *Host) SendBack(reason string) string { return jsonLine(h.sendBack(reason)) }

func jsonLine(value any) string {
	text, _ := json.Marshal(value) // structs of strings always encode
	return string(text) + "\n"
}

// verdict is the answer that several hosts share.
type verdict struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

func deny(reason string) any  { return verdict{"deny", reason} }
func block(reason string) any { return verdict{"block", reason} }

// permission is Copilot's refusal, and the inside of Claude's.
type permission struct {
	Event    string `json:"hookEventName,omitempty"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

func denyPreToolUse(reason string) any {
	return struct {
		Output permission `json:"hookSpecificOutput"`
	}{permission{"PreToolUse", "deny", reason}}
}
