package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// glob returns the names that a pattern gives now. Hidden files are among them,
// since a shell's options can make them so.
func (r *reader) glob(s spelling, dir string) []arg {
	wildcard, pattern := strings.IndexAny(s.text, "*?["), strings.ReplaceAll(s.pattern, "[!", "[^")
	if join(dir, s.text) == "" || mayMatchParent(pattern) || strings.Contains(pattern, "[:") {
		return []arg{{kind: unknown}}
	}
	if strings.Contains(pattern, "**") {
		// zsh goes to any depth.
		fixed, _ := filepath.Split(s.text[:wildcard])
		return []arg{{text: fixed + ".", kind: listed, name: filepath.Base(pattern)}}
	}
	names := r.matches(dir, strings.Split(pattern, "/"))
	if len(names) == 0 {
		names = []string{s.text}
	}
	args := make([]arg, len(names))
	for i, name := range names {
		args[i] = arg{text: name, kind: matched, splits: wildcard == 0}
	}
	return args
}

// matches is filepath.Glob that starts at dir and leaves ".." to the kernel.
func (r *reader) matches(dir string, pattern []string) []string {
	names := []string{""}
	for i, part := range pattern {
		var next []string
		for _, name := range names {
			if i > 0 {
				name += "/"
			}
			if !strings.ContainsAny(part, `*?[\`) {
				next = append(next, name+part)
				continue
			}
			entries, _ := os.ReadDir(join(dir, name+".")) // A shell skips what it cannot read.
			for _, entry := range entries {
				if ok, err := filepath.Match(part, entry.Name()); r.step() && (ok || (err != nil && strings.Contains(part, "]"))) {
					next = append(next, name+entry.Name())
				}
			}
		}
		names = next
	}
	return slices.DeleteFunc(names, func(name string) bool { return !exists(join(dir, name)) })
}

// mayMatchParent reports whether a wildcard can give "..", as it does in dash.
func mayMatchParent(pattern string) bool {
	return slices.ContainsFunc(strings.Split(pattern, "/"), func(part string) bool {
		ok, _ := filepath.Match(part, "..")
		return ok && part != ".." && strings.HasPrefix(part, ".")
	})
}
