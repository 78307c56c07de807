package agent

import (
	"cmp"
	"io"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

const maxPayload = 64 << 20

// bareArgument is the name given to arguments that are not an object.
const bareArgument = "input"

// Request is one tool call as a host describes it.
type Request struct {
	warrant.Call
	Caller
	ID, Model string
}

// ReadAll reads a payload, up to the limit on its size.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPayload+1))
	if len(data) > maxPayload {
		return nil, msg.Errorf("a payload may not be larger than 64 MiB")
	}
	return data, err
}

func readPayload(r io.Reader) (map[string]any, error) {
	data, err := ReadAll(r)
	if err != nil {
		return nil, err
	}
	return warrant.DecodeObject(data)
}

// ReadRequest reads what the host sends before a tool call.
func (h *Host) ReadRequest(r io.Reader) (*Request, error) {
	payload, err := readPayload(r)
	if err != nil {
		return nil, msg.Errorf("the hook's input cannot be read: %w", err)
	}
	// Cursor also runs Claude's hooks, with its own tools and fields.
	if h.Name == "claude" && payload["cursor_version"] != nil {
		h = cursor()
	}
	// Copilot uses Claude's fields and tool names for a hook listed as PreToolUse.
	if h.Name == "copilot" && payload[h.fields.tool] == nil && payload["hook_event_name"] != nil {
		h = claude()
	}
	keys := h.fields
	name := firstText(payload, keys.tool)
	if name == "" {
		return nil, msg.Errorf("the hook's input names no tool in %q", keys.tool)
	}
	arguments, err := h.argumentsOf(payload[keys.arguments])
	if err != nil {
		return nil, msg.Errorf("the hook's input has bad %q: %w", keys.arguments, err)
	}
	caller := callerOf(payload)
	call := h.Call(name, arguments, caller.Cwd)
	call.Agent = cmp.Or(firstText(payload, "agent_type", "agentType"), caller.Subagent)
	return &Request{Call: call, Caller: caller, ID: firstText(payload, keys.call), Model: firstText(payload, "model")}, nil
}

func (h *Host) argumentsOf(value any) (map[string]any, error) {
	switch value := value.(type) {
	case nil:
		return map[string]any{}, nil
	case map[string]any:
		return value, nil
	case string:
		if strings.HasPrefix(strings.TrimSpace(value), "{") {
			return warrant.DecodeObject([]byte(value))
		}
	}
	if h.Name == Generic {
		return nil, msg.Errorf("the JSON is not an object")
	}
	return map[string]any{bareArgument: value}, nil
}

// Caller says which agent a hook is called for, and where it works.
type Caller struct {
	Cwd          string
	Conversation string // which a subagent shares with the main agent
	Subagent     string // its id; "" for the main agent, or if the host does not say
}

func callerOf(payload map[string]any) Caller {
	dir := firstText(payload, "cwd")
	if roots, _ := payload["workspace_roots"].([]any); dir == "" && len(roots) > 0 {
		dir, _ = roots[0].(string)
	}
	return Caller{
		Cwd: dir,
		// Copilot gives a subagent a session of its own.
		Conversation: firstText(payload, "parentAgentId", "conversation_id", "session_id", "sessionId", "conversation"),
		Subagent:     firstText(payload, "agent_id", "agentId", "agent"),
	}
}

func firstText(payload map[string]any, keys ...string) string {
	for _, key := range keys {
		if text, _ := payload[key].(string); text != "" {
			return text
		}
	}
	return ""
}

// Stop is an agent's wish to finish.
type Stop struct {
	Caller
	Interrupted bool // by the user or by an error, so not to be sent back
}

// ReadStop reads what a host sends when its agent wants to finish. Nothing in
// it is needed, so input that cannot be read counts as empty.
func ReadStop(r io.Reader) Stop {
	payload, _ := readPayload(r)
	return Stop{callerOf(payload), payload["status"] == "aborted" || payload["status"] == "error"}
}
