package agent

import "github.com/git-tenon/git-tenon/pkg/internal/warrant"

func copilot() *Host {
	return &Host{
		Name:   "copilot",
		fields: fields{"toolName", "toolArgs", "", "sessionId"},
		tools: []tool{
			{"bash", runs()},
			{"view", reads("path")},
			{"create edit", writes("path")},
			{"str_replace_editor", viewsOrWrites},
			{"apply_patch", patches},
			{"grep rg", searches("", "path", "paths")},
			{"glob", searches("pattern", "path", "paths")},
			{"web_fetch", fetches},
		},
		harmless: []string{
			"update_todo", "report_intent", "task", "ask_user", "read_bash", "stop_bash", "list_bash", "web_search",
			"read_agent", "write_agent", "list_agents", "skill", "task_complete", "fetch_copilot_cli_documentation",
			"sql", // the session's own database, which holds the to-do list
		},
		refuse:   func(reason string) any { return permission{Decision: "deny", Reason: reason} },
		sendBack: block,
		layout: layout{
			path: ".github/hooks/tenon.json", guardEvent: "preToolUse", stopEvent: "agentStop",
			guard: handler{Type: "command", TimeoutSec: guardSeconds},
			stop:  handler{Type: "command", TimeoutSec: stopSeconds},
		},
		reserved: []string{
			".github/hooks", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
			".copilot/hooks", ".copilot/settings.json",
		},
	}
}

func viewsOrWrites(call *warrant.Call) {
	if call.Arguments["command"] == "view" {
		reads("path")(call)
		return
	}
	writes("path")(call)
}
