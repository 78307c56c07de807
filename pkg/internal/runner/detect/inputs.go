package detect

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// inputs returns what stales the suite of a project below the root: its own
// directory, those that its manifests lead to, and the workspace's files. Too
// few would let stale evidence pass, so in doubt it is nil: everything.
func (t *Tree) inputs(dir string) []string {
	if dir == "." {
		return nil
	}
	reached := []string{dir}
	for i := 0; i < len(reached); i++ {
		for _, used := range t.uses(reached[i]) {
			if used == "." {
				return nil
			}
			if !slices.ContainsFunc(reached, func(known string) bool { return contains(known, used) }) {
				reached = append(reached, used)
			}
		}
	}
	var globs []string
	for _, used := range reached {
		if _, isFile := slices.BinarySearch(t.files, used); isFile {
			globs = append(globs, quoteGlob(used))
		} else {
			globs = append(globs, quoteGlob(used)+"/**")
		}
	}
	if t.has(dir, "package.json") && t.has(".", "package.json") {
		globs = append(globs, t.named(".", "package.json", "package-lock.json", "yarn.lock", "pnpm-*.yaml")...)
	}
	if t.has(dir, "go.mod") {
		globs = append(globs, t.named(".", "go.work", "go.work.sum")...)
	}
	if t.has(dir, "pyproject.toml") {
		globs = append(globs, t.named(".", "pyproject.toml", "uv.lock")...)
	}
	return globs
}

// uses returns the paths that the manifests in dir name, by a relative path or
// as a package of the same workspace.
func (t *Tree) uses(dir string) []string {
	var manifests string
	for _, file := range t.named(dir, "go.mod", "package.json", "tsconfig*.json", "Cargo.toml", "pyproject.toml",
		"requirements*.txt", "Gemfile", "pom.xml", "*.gradle", "*.gradle.kts", "*.sln", "*.slnx", dotnetProjects) {
		manifests += strings.ReplaceAll(t.read(file), `\`, "/") + "\n"
	}
	var used []string
	for _, relative := range regexp.MustCompile(`\.\./[\w./@-]*`).FindAllString(manifests, -1) {
		target := path.Join(dir, relative)
		if matchesAny([]string{dotnetProjects, "pom.xml"}, path.Base(target)) {
			target = path.Dir(target)
		}
		if !contains("..", target) && t.exists(".", target) {
			used = append(used, target)
		}
	}
	words := strings.FieldsFunc(manifests, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=<>~[,", r) })
	for _, other := range t.dirs {
		if name := t.packageName(other); other != dir && name != "" && slices.Contains(words, name) {
			used = append(used, other)
		}
	}
	return used
}

// packageName is what the other members of a workspace call the project in dir.
func (t *Tree) packageName(dir string) string {
	if t.has(dir, "package.json") {
		return t.packageJSON(dir).Name
	}
	for _, file := range t.named(dir, "go.mod", "pyproject.toml") {
		for line := range strings.Lines(t.read(file)) {
			words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=", r) })
			if len(words) > 1 && (words[0] == "module" || words[0] == "name") {
				return words[1]
			}
		}
	}
	return ""
}
