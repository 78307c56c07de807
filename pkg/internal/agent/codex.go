package agent

func codex() *Host {
	return &Host{
		Name:   "codex",
		fields: fields{"tool_name", "tool_input", "tool_use_id", "session_id"},
		tools: []tool{
			{"Bash", runs("workdir")},
			{"apply_patch", patches},
			{"view_image", reads("path")},
		},
		harmless: []string{"update_plan", "request_user_input", "spawn_agent", "wait_agent"},
		refuse:   denyPreToolUse,
		sendBack: block,
		layout: layout{
			path: ".codex/hooks.json", guardEvent: "PreToolUse", stopEvent: "Stop", nested: true,
			guard: handler{Type: "command", Timeout: guardSeconds, OnFailure: "block"},
			stop:  handler{Type: "command", Timeout: stopSeconds},
		},
		reserved: []string{".codex/hooks.json", ".codex/config.toml"},
	}
}
