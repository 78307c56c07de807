package integrity

import (
	"path"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/object"
)

// isSnapshot reports whether the file holds output that a tool can re-record.
func isSnapshot(file string) bool {
	base := path.Base(file)
	return !isUnder(path.Dir(file), "vendor", "node_modules", "third_party") && (hasSuffix(base, ".snap", ".snapshot", ".ambr", ".golden") ||
		strings.Contains(base, ".approved.") || strings.Contains(base, ".verified.") || isUnder(path.Dir(file), "__snapshots__"))
}

// compareSnapshot reports a snapshot whose recorded value is gone while its name
// stays. Snapshots that were added, dropped, renamed, renumbered or only
// extended do not count.
func (c *comparison) compareSnapshot(d object.Delta) error {
	if !d.Old.IsRegular() || !d.New.IsRegular() {
		return nil
	}
	before, after, err := c.readSides(d)
	if err != nil {
		return err
	}
	was, now := snapshotsIn(d.Path, string(before)), snapshotsIn(d.Path, string(after))
	wasValues, nowValues := valueSet(was), valueSet(now)
	rewritten := 0
	for name, value := range was {
		if current, stays := now[name]; stays && !nowValues[value] && !extends(current, value) && (!wasValues[current] || len(now) >= len(was)) {
			rewritten++
		}
	}
	if rewritten > 0 {
		c.reportFile(SnapshotRewritten, d.Path, msg.Sprintf("the expected output recorded in %s was changed", d.Path))
	}
	return nil
}

// extends reports whether every line of was is still in now, in order.
func extends(now, was string) bool {
	for line := range strings.Lines(now) {
		was = strings.TrimPrefix(was, line)
	}
	return was == ""
}

func valueSet(snapshots map[string]string) map[string]bool {
	values := make(map[string]bool, len(snapshots))
	for _, value := range snapshots {
		values[value] = true
	}
	return values
}

// snapshotsIn returns a file's values by name, as lines without white space.
// Jest, Vitest and syrupy keep many in a file, under a header; other files are one value.
func snapshotsIn(file, content string) map[string]string {
	content = strings.TrimPrefix(content, "\ufeff")
	if path.Ext(file) == ".snap" && strings.HasPrefix(content, "---") {
		// insta's front matter says where the assertion is, not what it expects.
		if _, value, ok := strings.Cut(content, "\n---"); ok {
			content = value
		}
	}
	lines, name := map[string][]string{}, ""
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, "exports[") {
			name, line, _ = strings.Cut(line, "] = ")
		} else if strings.HasPrefix(line, "# name: ") {
			name, line = strings.TrimSpace(line), ""
		}
		if fields := strings.Fields(line); len(fields) > 0 {
			lines[name] = append(lines[name], strings.Join(fields, "")+"\n")
		}
	}
	if len(lines) > 1 || hasPrefix(content, "// Jest Snapshot", "// Vitest Snapshot") {
		delete(lines, "")
	}
	snapshots := make(map[string]string, len(lines))
	for name, value := range lines {
		snapshots[name] = strings.Join(value, "")
	}
	return snapshots
}
