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
		// Codex puts a tool's namespace before its name, with nothing between.
		harmless: []string{
			"update_plan", "request_user_input", "get_goal", "update_goal", "spawn_agent", "wait_agent",
			"multi_agent_v1wait_agent", "multi_agent_v1send_input", "multi_agent_v1resume_agent", "multi_agent_v1close_agent",
			"collaborationspawn_agent", "collaborationwait_agent", "collaborationsend_message", "collaborationfollowup_task",
			"collaborationlist_agents", "collaborationinterrupt_agent",
		},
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
