package agent

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func payload(host, tool, arguments string) string {
	keys := Find(host).fields
	return fmt.Sprintf(`{"cwd": "/r", %q: %q, %q: %s}`, keys.tool, tool, keys.arguments, arguments)
}

func usesOf(r *Request) string {
	var uses []string
	for _, use := range r.Uses {
		uses = append(uses, fmt.Sprint(use.Capability, " ", use.Value))
	}
	return r.Dir + ": " + strings.Join(uses, ", ")
}

const patch = `"*** Begin Patch\n*** Environment ID: e\n*** Add File: a\n+*** Add File: text\n  *** Delete File: b c \r\n` +
	`*** Update File: d\n*** Move to: ../e\n@@\n-x\n+y\n*** End Patch\n"`

func TestEachToolBecomesItsUses(t *testing.T) {
	const patched = "/r: fs.write a, fs.write b c, fs.write d, fs.write ../e"
	for _, row := range [][4]string{
		{"claude", "Bash", `{"command": "ls"}`, "/r: shell ls"},
		{"claude", "Read", `{"file_path": "/r/a"}`, "/r: fs.read /r/a"},
		{"claude", "Edit", `{"file_path": "a", "old_string": "*** Add File: b"}`, "/r: fs.write a"},
		{"claude", "Write", `{"content": "x"}`, "/r: fs.write <nil>"},
		{"claude", "Edit", patch, patched},
		{"claude", "NotebookEdit", `{"notebook_path": "n"}`, "/r: fs.write n"},
		{"claude", "LSP", `{"operation": "hover", "filePath": "a"}`, "/r: fs.read a"},
		{"claude", "Grep", `{"pattern": "/../x"}`, "/r: fs.read ."},
		{"claude", "Glob", `{"pattern": "**/*.{go,md}", "path": "src"}`, "/r: fs.read src"},
		{"claude", "Glob", `{"pattern": "../x/*", "path": "src"}`, "/r: fs.read src, fs.read src/../x/."},
		{"claude", "Glob", `{"pattern": "/data/*"}`, "/r: fs.read ., fs.read /data/."},
		{"claude", "Glob", `{"pattern": "*/../../*"}`, "/r: fs.read ., fs.read /"},
		{"claude", "Glob", `{"pattern": "{a,/data}/*"}`, "/r: fs.read ., fs.read /"},
		{"claude", "WebFetch", `{"url": "https://example.com"}`, "/r: web.fetch https://example.com"},
		{"claude", "PowerShell", `{"command": "ls"}`, "/r: "},
		{"claude", "mcp__db__query", `{"sql": "x"}`, "/r: "},
		{"codex", "apply_patch", `{"command": ` + patch + `}`, patched},
		{"codex", "apply_patch", `{"command": "no patch"}`, "/r: fs.write <nil>"},
		{"cursor", "Shell", `{"command": "ls", "working_directory": "/r/src"}`, "/r/src: shell ls"},
		{"cursor", "Delete", `{"file_path": "a", "path": "b"}`, "/r: fs.write a, fs.write b"},
		{"cursor", "List", `{"file_path": "src"}`, "/r: fs.read src"},
		{"cursor", "Fetch", `{"url": "https://a.test"}`, "/r: web.fetch https://a.test"},
		{"cursor", "ApplyPatch", `{"patch": ` + patch + `}`, patched},
		{"gemini", "run_shell_command", `{"command": "ls", "dir_path": "src"}`, "/r/src: shell ls"},
		{"gemini", "read_many_files", `{"include": ["a.md", "src/**/*.go", "*.md"]}`, "/r: fs.read a.md, fs.read src/., fs.read ."},
		{"gemini", "grep_search", `{"pattern": "x", "dir_path": "src"}`, "/r: fs.read src"},
		{"gemini", "web_fetch", `{"prompt": "Read https://a.test, then (http://b.test/x)."}`, "/r: web.fetch https://a.test, web.fetch http://b.test/x"},
		{"copilot", "bash", `"{\"command\": \"ls\"}"`, "/r: shell ls"},
		{"copilot", "apply_patch", patch, patched},
		{"copilot", "str_replace_editor", `{"command": "view", "path": "a"}`, "/r: fs.read a"},
		{"copilot", "str_replace_editor", `{"command": "insert", "path": "a"}`, "/r: fs.write a"},
		{"copilot", "rg", `{"pattern": "x", "paths": ["a", "b"]}`, "/r: fs.read a, fs.read b"},
	} {
		r, err := Find(row[0]).ReadRequest(strings.NewReader(payload(row[0], row[1], row[2])))
		if err != nil {
			t.Errorf("%s: %v", row[:3], err)
		} else if got := usesOf(r); got != row[3] {
			t.Errorf("%s: got %q, want %q", row[:3], got, row[3])
		}
	}
}

func TestCursorThroughClaudesSettings(t *testing.T) {
	r, err := Find("claude").ReadRequest(strings.NewReader("\xef\xbb\xbf" +
		`{"cursor_version": "3", "conversation_id": "c", "workspace_roots": ["/r"], "tool_name": "Shell", "tool_input": {"command": "ls"}}`))
	if err != nil || usesOf(r) != "/r: shell ls" || r.Conversation != "c" {
		t.Errorf("got %+v, %v", r, err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestBadPayloads(t *testing.T) {
	for want, input := range map[string]io.Reader{
		"empty":         strings.NewReader(""),
		"names no tool": strings.NewReader(`{"TOOL_NAME": "Bash"}`),
		"repeated":      strings.NewReader(payload("claude", "Bash", `{"command": "ls", "command": "rm"}`)),
		"nested":        strings.NewReader(payload("claude", "Bash", strings.Repeat("[", 1e6))),
		"64 MiB":        endless{},
	} {
		if _, err := Find("claude").ReadRequest(input); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCodexSchemas(t *testing.T) {
	const dir = "../../../../shared/schemas/"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("Codex's schemas are not beside the project")
	}
	call := `{"cwd": "/r", "hook_event_name": "PreToolUse", "model": "m", "permission_mode": "default", "session_id": "s",
		"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": "c", "transcript_path": null, "turn_id": "t"}`
	h := Find("codex")
	if r, err := h.ReadRequest(strings.NewReader(call)); err != nil || r.ID+r.Conversation+r.Model != "csm" || h.Pass() != "" {
		t.Errorf("got %+v, %v", r, err)
	}
	for name, text := range map[string]string{"pre-tool-use.input": call, "pre-tool-use.output": h.Refuse("why"), "stop.output": h.SendBack("why")} {
		schema, err := jsonschema.NewCompiler().Compile(dir + "codex-" + name + ".schema.json")
		if err != nil {
			t.Fatal(err)
		}
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err == nil {
			err = schema.Validate(value)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add(payload("codex", "apply_patch", patch))
	f.Add(payload("copilot", "glob", `"{\"pattern\": \"../{a,b}/*\"}"`))
	f.Add(payload("gemini", "read_many_files", `{"include": ["a/*", 1]}`))
	f.Add(payload("generic", "shell", `{"command": "ls"}`))
	f.Fuzz(func(t *testing.T, text string) {
		ReadStop(strings.NewReader(text))
		for _, h := range hosts() {
			if r, err := h.ReadRequest(strings.NewReader(text)); err == nil && (r.Tool == "" || r.Arguments == nil) {
				t.Fatalf("%s read an empty call", h.Name)
			}
			if !json.Valid([]byte(h.Refuse(text))) {
				t.Fatalf("%s's refusal is not JSON", h.Name)
			}
		}
	})
}

func FuzzServer(f *testing.F) {
	f.Add(`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}` + "\n[]\n{")
	f.Add(`{"id": "a", "method": "tools/call", "params": {"name": "t", "arguments": {}}}`)
	s := Server{Tools: []ServedTool{{Name: "t", InputSchema: []byte("{}"), Call: func(in []byte) (any, error) { return json.RawMessage(in), nil }}}}
	f.Fuzz(func(t *testing.T, input string) {
		var out strings.Builder
		if err := s.Serve(strings.NewReader(input), &out); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			var r struct{ Result, Error json.RawMessage }
			if err := json.Unmarshal([]byte(line), &r); err != nil || (r.Result == nil) == (r.Error == nil) {
				t.Fatalf("bad response %s", line)
			}
		}
	})
}
