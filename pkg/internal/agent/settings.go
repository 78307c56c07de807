package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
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
}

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

// Install returns settings with our hooks in place of any earlier ones, and
// all else byte for byte as it was. The guard gets the pinned flags.
func (h *Host) Install(settings []byte, pinned []string, withStop bool) ([]byte, error) {
	d, err := parseSettings(settings)
	if err != nil {
		return nil, err
	}
	l := h.layout
	h.removeHandlers(d, l.guardEvent)
	if h.removeHandlers(d, l.stopEvent) && !withStop {
		d.removeIfEmpty(d.find("hooks"), l.stopEvent)
	}
	if !l.nested && d.find("version") == nil {
		d.add(d.find(), "version", 1)
	}
	// The bare name works in every clone, and saves starting git. Most hosts run
	// the tool unless the exit code is 2, which a missing program's is not.
	where := " --host " + h.Name + " --project " + cmp.Or(l.project, ".")
	l.guard.Command = "git-tenon warrant hook" + where + " " + strings.Join(pinned, " ") + " || exit 2"
	l.stop.Command = "git-tenon warrant stop" + where
	err = h.addHandler(d, l.guardEvent, l.guard)
	if err == nil && withStop {
		err = h.addHandler(d, l.stopEvent, l.stop)
	}
	return d.text, err
}

// Uninstall returns settings without our hooks, or nil if nothing else is left.
func (h *Host) Uninstall(settings []byte) ([]byte, error) {
	d, err := parseSettings(settings)
	if err != nil {
		return nil, err
	}
	removed := false
	for _, event := range []string{h.layout.stopEvent, h.layout.guardEvent} {
		if h.removeHandlers(d, event) {
			d.removeIfEmpty(d.find("hooks"), event)
			removed = true
		}
	}
	if !removed {
		return settings, nil
	}
	d.removeIfEmpty(d.find(), "hooks")
	if !slices.ContainsFunc(d.children(d.find()), func(n node) bool { return h.layout.nested || n.key != "version" }) {
		return nil, nil
	}
	return d.text, nil
}

func parseSettings(settings []byte) (*document, error) {
	if len(bytes.TrimSpace(settings)) == 0 {
		settings = []byte("{}\n")
	}
	_, err := warrant.DecodeObject(settings)
	return &document{settings}, err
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

// removeHandlers reports whether any of an event's handlers were ours.
func (h *Host) removeHandlers(d *document, event string) (removed bool) {
	for h.removeHandler(d, d.find("hooks", event)) {
		removed = true
	}
	return removed
}

func (h *Host) removeHandler(d *document, list *node) bool {
	for i, entry := range d.children(list) {
		group := d.child(&entry, "hooks")
		members := d.children(group)
		at := slices.IndexFunc(members, func(n node) bool { return isOurs(d.raw(n)) })
		switch {
		case isOurs(d.raw(entry)), at == 0 && len(members) == 1:
			d.remove(list, i)
			return true
		case at >= 0:
			d.remove(group, at)
			return true
		}
	}
	return false
}

func isOurs(raw []byte) bool {
	var h struct {
		Command string `json:"command"`
	}
	if json.Unmarshal(raw, &h) != nil {
		return false
	}
	words := strings.Fields(strings.Replace(h.Command, "git tenon ", "git-tenon ", 1))
	return len(words) > 2 && words[0] == "git-tenon" && words[1] == "warrant" && (words[2] == "hook" || words[2] == "stop")
}
