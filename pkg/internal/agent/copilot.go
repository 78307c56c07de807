package agent

import (
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

func copilot() *Host {
	return &Host{
		Name:   "copilot",
		fields: fields{"toolName", "toolArgs", ""},
		tools: []tool{
			{"bash", runs()},
			{"view", reads("path")},
			{"create edit", writes("path")},
			{"str_replace_editor", viewsOrWrites},
			{"apply_patch", writes()},
			{"grep rg", searches("", "path", "paths")},
			{"glob", searches("pattern", "path", "paths")},
			{"web_fetch", fetches},
		},
		refuse:   func(reason string) any { return permission{Decision: "deny", Reason: reason} },
		sendBack: block,
		layout: layout{
			path: ".github/hooks/tenon.json", guardEvent: "preToolUse", stopEvent: "agentStop",
			home:  home{"COPILOT_HOME", ".copilot", "hooks/tenon.json"},
			guard: handler{Type: "command", TimeoutSec: guardSeconds},
			stop:  handler{Type: "command", TimeoutSec: stopSeconds},
		},
		silence: msg.Text("Copilot CLI loads a project's hooks only in a folder that you trust"),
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
