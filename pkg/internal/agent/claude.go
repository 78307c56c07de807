package agent

func claude() *Host {
	return &Host{
		Name:   "claude",
		fields: fields{"tool_name", "tool_input", "tool_use_id", "session_id"},
		// Copilot runs these hooks too, with Claude's tool names and its own "path".
		tools: []tool{
			{"Bash Monitor", runs()},
			{"Read", reads("file_path", "path")},
			{"Write Edit MultiEdit", writes("file_path", "path")},
			{"NotebookEdit", writes("notebook_path")},
			{"LSP", reads("filePath")},
			{"Grep LS", searches("", "path", "paths")},
			{"Glob", searches("pattern", "path", "paths")},
			{"WebFetch", fetches},
		},
		harmless: []string{
			"TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop", "BashOutput",
			"Agent", "Task", "Skill", "ToolSearch", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "WebSearch",
			"KillShell", "SendMessage", "ReportFindings", "ReadNotifications", "ScheduleWakeup", "StructuredOutput",
		},
		refuse:   denyPreToolUse,
		sendBack: block,
		layout: layout{
			path: ".claude/settings.json", guardEvent: "PreToolUse", stopEvent: "Stop", nested: true,
			// Claude runs hooks wherever the agent's last cd left it.
			project: `"${CLAUDE_PROJECT_DIR:-.}"`,
			guard:   handler{Type: "command", Timeout: guardSeconds, OnFailure: "block"},
			stop:    handler{Type: "command", Timeout: stopSeconds},
		},
		reserved: []string{".claude/settings.json", ".claude/settings.local.json"},
	}
}
