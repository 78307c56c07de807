package app

import (
	"context"
	"encoding/json"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

const checkSchema = `{"type": "object", "required": ["tool"], "additionalProperties": false, "properties": {
	"tool": {"type": "string"}, "arguments": {"type": "object"}}}`

const auditSchema = `{"type": "object", "additionalProperties": false, "properties": {
	"denied": {"type": "boolean", "default": false},
	"limit": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 20}}}`

// WarrantMCP serves tenuo_check and tenuo_audit until standard input ends. Each
// call reads the settings and the warrants anew.
func (e *Env) WarrantMCP(ctx context.Context, host string, o WarrantOptions) error {
	server := agent.Server{Version: Version, Tools: []agent.ServedTool{{
		Name:        "tenuo_check",
		Description: msg.T("Say whether the warrant admits a call, without making or logging it. The tool is a name, or fs.read or fs.write (argument path), shell (command) or web.fetch (url)."),
		InputSchema: json.RawMessage(checkSchema),
		Call:        func(input []byte) (any, error) { return e.mcpCheck(ctx, agent.Find(host), o, input) },
	}, {
		Name:        "tenuo_audit",
		Description: msg.T("Return the newest logged decisions on tool calls, oldest first, or only the denied ones."),
		InputSchema: json.RawMessage(auditSchema),
		Call:        func(input []byte) (any, error) { return mcpAudit(ctx, o, input) },
	}}}
	return server.Serve(e.Stdin, e.Stdout)
}

func (e *Env) mcpCheck(ctx context.Context, host *agent.Host, o WarrantOptions, input []byte) (any, error) {
	fields, err := warrant.DecodeObject(input)
	if err != nil {
		return nil, err
	}
	tool, _ := fields["tool"].(string)
	arguments, isObject := fields["arguments"].(map[string]any)
	if tool == "" || !isObject && fields["arguments"] != nil {
		return nil, msg.Errorf("tool must be a name, and arguments an object")
	}
	s, err := newWarrantSetup(ctx, o)
	if err != nil {
		return nil, err
	}
	type result struct {
		Decision string `json:"decision"`
		Reason   string `json:"reason,omitempty"`
	}
	if refusal := s.check(host.Call(tool, arguments, ""), e.Now()); refusal != nil {
		return result{warrant.Deny, refusal.Error()}, nil
	}
	return result{Decision: warrant.Allow}, nil
}

func mcpAudit(ctx context.Context, o WarrantOptions, input []byte) (any, error) {
	query := struct {
		Denied bool `json:"denied"`
		Limit  int  `json:"limit"`
	}{Limit: 20}
	if json.Unmarshal(input, &query) != nil || query.Limit < 1 || query.Limit > 1000 {
		return nil, msg.Errorf("denied must be true or false, and limit a number from 1 to 1000")
	}
	s, err := newWarrantSetup(ctx, o)
	if err != nil {
		return nil, err
	}
	history, err := s.history()
	if err != nil {
		return nil, err
	}
	defer history.Close()
	records, err := history.Newest(query.Limit, func(r *warrant.Record) bool { return !query.Denied || r.Decision == warrant.Deny })
	return struct {
		Decisions []*warrant.Record `json:"decisions"`
	}{records}, err
}
