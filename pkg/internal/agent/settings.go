package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

const (
	guardSeconds = int(2 * Deadline / time.Second)
	stopSeconds  = 120
)

// layout is where and how a host lists its hooks.
type layout struct {
	path                  string
	guardEvent, stopEvent string
	nested                bool   // handlers come in groups; flat files have a version instead
	project               string // a shell word for the project's directory; "" is the current one
	guard, stop           handler
	afterStop             string // ends the stop hook's command
	comments              bool   // The settings may hold comments.
	home                  home
	pins                  string // If the host trusts a hook by its command, later settings go in this file.
}

// home is where a user's own hooks are: in a file beneath a directory of the
// user's home, unless a variable names another directory.
type home struct{ variable, dir, file string }

type handler struct {
	Type       string `json:"type,omitempty"`
	Command    string `json:"command"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
	OnFailure  string `json:"onFailure,omitempty"`
	FailClosed bool   `json:"failClosed,omitempty"`
}

// SettingsPath returns the root-relative file that lists the host's hooks.
func (h *Host) SettingsPath() string { return h.layout.path }

// UserSettingsPath returns the file that lists the user's hooks for every project.
func (h *Host) UserSettingsPath() string {
	place := h.layout.home
	return filepath.Join(cmp.Or(os.Getenv(place.variable), filepath.Join(os.Getenv("HOME"), place.dir)), place.file)
}

// PinsPath returns the root-relative file whose settings outrank those in the
// hook's command, or "" if the host lets that command change.
func (h *Host) PinsPath() string { return h.layout.pins }

// Hooks are the commands of our hooks. An empty one is absent.
type Hooks struct{ Guard, Stop string }

// Hooks returns the commands for the host, with more flags for each.
func (h *Host) Hooks(guardFlags, stopFlags []string) Hooks {
	// The bare name works in every clone, and saves starting git. Most hosts run
	// the tool unless the exit code is 2, which a missing program's is not.
	where := []string{"--host", h.Name, "--project", cmp.Or(h.layout.project, ".")}
	return Hooks{
		Guard: "git-tenon warrant hook " + strings.Join(slices.Concat(where, guardFlags), " ") + " || exit 2",
		Stop:  "git-tenon warrant stop " + strings.Join(slices.Concat(where, stopFlags), " ") + h.layout.afterStop,
	}
}

// Installed returns our hooks in some settings.
func (h *Host) Installed(settings []byte) (Hooks, error) {
	d, err := h.parseSettings(settings)
	if err != nil {
		return Hooks{}, err
	}
	return Hooks{cmp.Or(ourCommands(d, h.layout.guardEvent)...), cmp.Or(ourCommands(d, h.layout.stopEvent)...)}, nil
}

// Install returns settings with the given hooks in place of any earlier ones of
// ours, and all else byte for byte as it was.
func (h *Host) Install(settings []byte, hooks Hooks) ([]byte, error) {
	d, err := h.parseSettings(settings)
	if err != nil {
		return nil, err
	}
	l := h.layout
	if !l.nested && d.find("version") == nil {
		d.add(d.find(), "version", 1)
	}
	l.guard.Command, l.stop.Command = hooks.Guard, hooks.Stop
	if err := h.setHandler(d, l.guardEvent, l.guard); err != nil {
		return nil, err
	}
	err = h.setHandler(d, l.stopEvent, l.stop)
	return d.text, err
}

// setHandler leaves a handler that is right where it is, since a host may trust it by its place.
func (h *Host) setHandler(d *document, event string, wanted handler) error {
	if slices.Equal(ourCommands(d, event), []string{wanted.Command}) {
		return nil
	}
	if wanted.Command == "" {
		dropEvent(d, event)
		return nil
	}
	removeHandlers(d, event)
	return h.addHandler(d, event, wanted)
}

func ourCommands(d *document, event string) []string {
	var commands []string
	for _, entry := range d.children(d.find("hooks", event)) {
		for _, n := range append(d.children(d.child(&entry, "hooks")), entry) {
			if command := ourCommand(d.raw(n)); command != "" {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

// Uninstall returns settings without our hooks, or nil if nothing else is left.
func (h *Host) Uninstall(settings []byte) ([]byte, error) {
	d, err := h.parseSettings(settings)
	if err != nil {
		return nil, err
	}
	hadStop, hadGuard := dropEvent(d, h.layout.stopEvent), dropEvent(d, h.layout.guardEvent)
	if !hadStop && !hadGuard {
		return settings, nil
	}
	d.removeIfEmpty(d.find(), "hooks")
	if bytes.Equal(d.text, d.plain) && !slices.ContainsFunc(d.children(d.find()), func(n node) bool { return h.layout.nested || n.key != "version" }) {
		return nil, nil
	}
	return d.text, nil
}

func (h *Host) parseSettings(settings []byte) (*document, error) {
	if len(bytes.TrimSpace(settings)) == 0 {
		settings = []byte("{}\n")
	}
	d := &document{text: settings, plain: settings}
	if h.layout.comments {
		d.plain = withoutComments(settings)
	}
	_, err := warrant.DecodeObject(d.plain)
	return d, err
}

func (h *Host) addHandler(d *document, event string, added handler) error {
	if d.find("hooks") == nil {
		d.add(d.find(), "hooks", struct{}{})
	}
	if !d.opens(d.find("hooks"), '{') {
		return msg.Errorf("\"hooks\" is not an object")
	}
	if d.find("hooks", event) == nil {
		d.add(d.find("hooks"), event, []handler{})
	}
	if !d.opens(d.find("hooks", event), '[') {
		return msg.Errorf("the hooks for %s are not a list", event)
	}
	var entry any = added
	if h.layout.nested {
		entry = struct {
			Hooks []handler `json:"hooks"`
		}{[]handler{added}}
	}
	d.add(d.find("hooks", event), "", entry)
	return nil
}

// dropEvent is removeHandlers that also takes out a list which it has emptied.
func dropEvent(d *document, event string) bool {
	removed := removeHandlers(d, event)
	if removed {
		d.removeIfEmpty(d.find("hooks"), event)
	}
	return removed
}

// removeHandlers reports whether any of an event's handlers were ours.
func removeHandlers(d *document, event string) (removed bool) {
	for removeHandler(d, d.find("hooks", event)) {
		removed = true
	}
	return removed
}

func removeHandler(d *document, list *node) bool {
	for i, entry := range d.children(list) {
		group := d.child(&entry, "hooks")
		members := d.children(group)
		at := slices.IndexFunc(members, func(n node) bool { return ourCommand(d.raw(n)) != "" })
		switch {
		case ourCommand(d.raw(entry)) != "", at == 0 && len(members) == 1:
			d.remove(list, i)
			return true
		case at >= 0:
			d.remove(group, at)
			return true
		}
	}
	return false
}

// ourCommand returns a handler's command if it is one of our hooks, or else "".
func ourCommand(raw []byte) string {
	var h struct {
		Command string `json:"command"`
	}
	if json.Unmarshal(raw, &h) != nil {
		return ""
	}
	words := strings.Fields(strings.Replace(h.Command, "git tenon ", "git-tenon ", 1))
	if len(words) > 2 && words[0] == "git-tenon" && words[1] == "warrant" && (words[2] == "hook" || words[2] == "stop") {
		return h.Command
	}
	return ""
}
