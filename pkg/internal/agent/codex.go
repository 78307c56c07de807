package agent

import "github.com/git-tenon/git-tenon/pkg/internal/msg"

func codex() *Host {
	return &Host{
		Name:   "codex",
		fields: fields{"tool_name", "tool_input", "tool_use_id"},
		tools: []tool{
			{"Bash", runs("workdir")},
			{"apply_patch", writes()},
			{"view_image", reads("path")},
		},
		refuse:   denyPreToolUse,
		sendBack: block,
		layout: layout{
			path: ".codex/hooks.json", guardEvent: "PreToolUse", stopEvent: "Stop", nested: true,
			home: home{"CODEX_HOME", ".codex", "hooks.json"}, pins: ".codex/tenon.json",
			guard: handler{Type: "command", Timeout: guardSeconds, OnFailure: "block"},
			stop:  handler{Type: "command", Timeout: stopSeconds},
		},
		silence:  msg.Text("Codex skips a hook until you trust it in /hooks, and a project's hooks until you trust the folder"),
		reserved: []string{".codex/tenon.json", ".codex/hooks.json", ".codex/config.toml"},
	}
}
