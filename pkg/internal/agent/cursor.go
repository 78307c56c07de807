package agent

func cursor() *Host {
	return &Host{
		Name:   "cursor",
		fields: fields{"tool_name", "tool_input", "tool_use_id", "conversation_id"},
		tools: []tool{
			{"Shell", runs("working_directory", "cwd")},
			{"Read", reads("file_path", "path")},
			{"Write Delete StrReplace", writes("file_path", "path")},
			{"EditNotebook", writes("target_notebook", "file_path", "path")},
			{"ApplyPatch", patches},
			{"Grep List", searches("", "file_path", "path")},
			{"Glob", searches("glob_pattern", "target_directory", "file_path", "path")},
			{"Fetch WebFetch", fetches},
		},
		harmless: []string{"TodoWrite", "Task", "AskQuestion", "ReadLints", "WebSearch", "AwaitShell", "CreatePlan", "SwitchMode"},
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
			guard: handler{Timeout: guardSeconds, FailClosed: true},
			stop:  handler{Timeout: stopSeconds},
		},
		reserved: []string{".cursor/hooks.json"},
	}
}
