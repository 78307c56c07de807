package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

// tool says what some of a host's tools amount to.
type tool struct {
	names string // separated by spaces
	apply func(*warrant.Call)
}

// Call returns a call to one of the host's tools, made in dir.
func (h *Host) Call(name string, arguments map[string]any, dir string) warrant.Call {
	call := warrant.Call{Tool: name, Arguments: arguments, Dir: dir}
	for _, t := range h.tools {
		if slices.Contains(strings.Fields(t.names), name) {
			t.apply(&call)
		}
	}
	return call
}

// CallOfAny is Call for a tool of whichever host has one of that name, and
// with those arguments if several have.
func CallOfAny(name string, arguments map[string]any, dir string) warrant.Call {
	best, most := generic().Call(name, arguments, dir), -1
	for _, h := range hosts() {
		call, understood := h.Call(name, arguments, dir), 0
		for _, use := range call.Uses {
			if use.Value != nil && use.Value != "." {
				understood++
			}
		}
		if len(call.Uses) > 0 && understood > most {
			best, most = call, understood
		}
	}
	return best
}

// use adds a use for each value. With none it adds one that lacks its
// argument, which no constraint admits.
func use(call *warrant.Call, capability string, values []any) {
	if len(values) == 0 {
		values = []any{nil}
	}
	for _, value := range values {
		call.Uses = append(call.Uses, warrant.Use{Capability: capability, Value: value})
	}
}

// valuesOf returns what is under each of the keys, since a host's releases
// differ in which one counts.
func valuesOf(call *warrant.Call, keys ...string) []any {
	var values []any
	for _, key := range keys {
		switch value := call.Arguments[key].(type) {
		case nil:
		case []any:
			values = append(values, value...)
		default:
			if value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}

// beneath joins without folding "..", which only the guard can resolve.
func beneath(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

func runs(dirKeys ...string) func(*warrant.Call) {
	return func(call *warrant.Call) {
		if dirs := valuesOf(call, dirKeys...); len(dirs) > 0 {
			dir, _ := dirs[0].(string)
			call.Dir = beneath(call.Dir, dir)
		}
		use(call, warrant.Shell, []any{call.Arguments["command"]})
	}
}

func reads(keys ...string) func(*warrant.Call) {
	return func(call *warrant.Call) { use(call, warrant.Read, valuesOf(call, keys...)) }
}

// writes takes the paths under some keys, and those of a patch, which Copilot also sends as Claude's Edit.
func writes(keys ...string) func(*warrant.Call) {
	return func(call *warrant.Call) {
		use(call, warrant.Write, append(valuesOf(call, keys...), patchedPaths(call)...))
	}
}

// patchedPaths returns every path that a patch adds, changes, deletes or moves
// to. Codex trims a line before it looks for a marker, so this does too.
func patchedPaths(call *warrant.Call) []any {
	var paths []any
	for _, value := range valuesOf(call, "command", "patch", bareArgument) {
		patch, _ := value.(string)
		for line := range strings.Lines(patch) {
			line = strings.TrimSpace(line)
			for _, marker := range [...]string{"*** Add File:", "*** Delete File:", "*** Update File:", "*** Move to:"} {
				if path, ok := strings.CutPrefix(line, marker); ok {
					paths = append(paths, strings.TrimPrefix(path, " "))
					if strings.TrimSpace(path) != strings.TrimPrefix(path, " ") {
						paths = append(paths, strings.TrimSpace(path))
					}
				}
			}
		}
	}
	return paths
}

// searches reads the whole of a directory, by default the current one, and
// wherever a pattern of file names leads out of it.
func searches(patternKey string, dirKeys ...string) func(*warrant.Call) {
	return func(call *warrant.Call) {
		dirs := valuesOf(call, dirKeys...)
		if len(dirs) == 0 {
			dirs = []any{"."}
		}
		pattern, _ := call.Arguments[patternKey].(string)
		start := fixedPart(pattern)
		if patternKey != "" && !filepath.IsLocal(start) {
			for _, dir := range slices.Clone(dirs) {
				dir, _ := dir.(string)
				dirs = append(dirs, beneath(dir, start))
			}
		}
		use(call, warrant.Read, dirs)
	}
}

func readsMatching(keys ...string) func(*warrant.Call) {
	return func(call *warrant.Call) {
		patterns := valuesOf(call, keys...)
		for i, value := range patterns {
			if pattern, ok := value.(string); ok {
				patterns[i] = fixedPart(pattern)
			}
		}
		use(call, warrant.Read, patterns)
	}
}

// fixedPart returns a path at or beneath which all of a pattern's matches lie.
func fixedPart(pattern string) string {
	at := strings.IndexAny(pattern, `*?[{(!\`)
	if at < 0 {
		return cmp.Or(pattern, ".")
	}
	dir, rest := filepath.Split(pattern[:at])
	rest += pattern[at:]
	// Braces and escapes can spell ".." or a leading slash.
	plain := strings.NewReplacer("{", "", "}", "", "[", "", "]", "", ",", "", `\`, "").Replace(rest)
	if strings.Contains(plain, "..") || strings.HasPrefix(plain, "/") || strings.Contains(rest, "{/") || strings.Contains(rest, ",/") {
		return "/"
	}
	return dir + "."
}

func fetches(call *warrant.Call) { use(call, warrant.Fetch, valuesOf(call, "url")) }

// fetchesFromPrompt fetches each URL in a sentence.
func fetchesFromPrompt(call *warrant.Call) {
	urls := valuesOf(call, "url")
	prompt, _ := call.Arguments["prompt"].(string)
	for word := range strings.FieldsSeq(prompt) {
		if strings.Contains(word, "://") {
			urls = append(urls, strings.Trim(word, "()<>\"'`.,;"))
		}
	}
	use(call, warrant.Fetch, urls)
}
