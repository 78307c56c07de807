package integrity

import (
	"path"
	"slices"
	"strings"
)

// LooksLikeTest reports whether a test runner would collect the file by its
// name. Fixtures and other people's code never count.
func LooksLikeTest(file string) bool {
	lang := languageOf(file)
	if lang == nil || isForeign(file) {
		return false
	}
	base := path.Base(file)
	return lang.collects(path.Dir(file), strings.TrimSuffix(base, path.Ext(base)))
}

// isForeign reports whether the file is input to the tests, or not this project's.
func isForeign(file string) bool {
	return isUnder(path.Dir(file), "testdata", "fixtures", "fixture", "__fixtures__", "vendor", "node_modules", "third_party", "site-packages")
}

// isTestCode reports whether the file is a test or sits among them, as shared
// base classes and helpers do.
func isTestCode(file string) bool {
	if isForeign(file) {
		return false
	}
	for dir := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains([]string{"test", "tests", "spec", "__tests__"}, dir) || hasSuffix(dir, "Test", "Tests") {
			return true
		}
	}
	return LooksLikeTest(file)
}

// isData reports whether a file that a suite claims is more likely an input of
// its tests than a test.
func isData(file string) bool {
	return slices.Contains([]string{
		"", ".json", ".jsonl", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".xml", ".csv", ".txt", ".md", ".html", ".css", ".lock",
		".png", ".jpg", ".gif", ".svg", ".pdf", ".gz", ".zip", ".bin", ".pem", ".gitkeep", ".gitignore",
	}, strings.ToLower(path.Ext(file)))
}

func isUnder(dir string, names ...string) bool {
	for part := range strings.SplitSeq(dir, "/") {
		if slices.Contains(names, part) {
			return true
		}
	}
	return false
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
