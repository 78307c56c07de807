package agent

func gemini() *Host {
	return &Host{
		Name:   "gemini",
		fields: fields{"tool_name", "tool_input", "", "session_id"},
		tools: []tool{
			{"run_shell_command", runs("dir_path")},
			{"read_file", reads("file_path", "absolute_path")},
			{"read_many_files", readsMatching("include", "paths")},
			{"write_file replace", writes("file_path")},
			{"grep_search search_file_content list_directory", searches("", "dir_path", "path")},
			{"glob", searches("pattern", "dir_path", "path")},
			{"web_fetch", fetchesFromPrompt},
		},
		harmless: []string{
			"write_todos", "update_topic", "ask_user", "activate_skill", "enter_plan_mode", "exit_plan_mode",
			"complete_task", "google_web_search", "invoke_agent", "get_internal_docs", "list_background_processes",
			"read_background_output", "tracker_create_task", "tracker_update_task", "tracker_get_task",
			"tracker_list_tasks", "tracker_add_dependency", "tracker_visualize",
		},
		pass:     "{}\n",
		refuse:   deny,
		sendBack: block,
		layout: layout{
			path: ".gemini/settings.json", guardEvent: "BeforeTool", stopEvent: "AfterAgent", nested: true,
			guard: handler{Type: "command", Timeout: guardSeconds * 1000},
			stop:  handler{Type: "command", Timeout: stopSeconds * 1000},
		},
		reserved: []string{".gemini/settings.json"},
	}
}
