package agent

import "github.com/git-tenon/git-tenon/pkg/internal/msg"

func cursor() *Host {
	return &Host{
		Name:   "cursor",
		fields: fields{"tool_name", "tool_input", "tool_use_id"},
		tools: []tool{
			{"Shell", runs("working_directory", "cwd")},
			{"Read", reads("file_path", "path")},
			{"Write Delete StrReplace", writes("file_path", "path")},
			{"EditNotebook", writes("target_notebook", "file_path", "path")},
			{"ApplyPatch", writes()},
			{"Grep List", searches("", "file_path", "path")},
			{"Glob", searches("glob_pattern", "target_directory", "file_path", "path")},
			{"Fetch WebFetch", fetches},
		},
		// With failClosed, Cursor takes silence for a refusal.
		pass: `{"permission":"allow"}` + "\n",
		refuse: func(reason string) any {
			return struct {
				Permission string `json:"permission"`
				ToAgent    string `json:"agent_message"`
				ToUser     string `json:"user_message"`
			}{"deny", reason, reason}
		},
		sendBack: func(reason string) any {
			return struct {
				Message string `json:"followup_message"`
			}{reason}
		},
		layout: layout{
			path: ".cursor/hooks.json", guardEvent: "preToolUse", stopEvent: "stop",
			home:  home{"", ".cursor", "hooks.json"},
			guard: handler{Timeout: guardSeconds, FailClosed: true},
			stop:  handler{Timeout: stopSeconds},
		},
		silence:  msg.Text("Cursor loads a project's hooks only when the root is open as a workspace that you trust"),
		reserved: []string{".cursor/hooks.json"},
	}
}
