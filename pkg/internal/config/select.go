package config

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// The placeholders of a suite's select.
const (
	filesMark   = "{files}"
	dirsMark    = "{dirs}"
	patternMark = "{pattern}"
)

// The variables by which a command learns which shard it is, counted from 1.
const (
	ShardIndexVariable = "TENON_SHARD_INDEX"
	ShardTotalVariable = "TENON_SHARD_TOTAL"
)

// SplitsItself reports whether the command picks its own share of the tests.
func (s *Suite) SplitsItself() bool {
	return strings.Contains(s.Command, ShardIndexVariable) || strings.Contains(s.Command, ShardTotalVariable)
}

func readSelect(v value) string {
	if !v.isSet() {
		return ""
	}
	line := v.required().text("")
	if !mentions(line, filesMark) && !mentions(line, dirsMark) && !mentions(line, patternMark) {
		v.fail(msg.Errorf("%s narrows nothing: put {files}, {dirs} or {pattern} in it", v.key))
	}
	return line
}

// mentions reports whether a line has a placeholder that is not one of the shell's variables.
func mentions(line, mark string) bool {
	return strings.Count(line, mark) > strings.Count(line, "$"+mark)
}

// SelectsFiles reports whether the suite can run some of its test files alone.
func (s *Suite) SelectsFiles() bool { return mentions(s.Select, filesMark) }

// SelectsDirs reports whether the suite can run the tests of some directories alone.
func (s *Suite) SelectsDirs() bool { return mentions(s.Select, dirsMark) }

// IsRunnable reports whether a file is a test that the suite's runner can be given.
// A suite may claim a whole directory, with snapshots and the like in it.
func (s *Suite) IsRunnable(file string) bool {
	return s.Tests.Match(file) && !IsOwn(file) && !isSupportName(path.Base(file)) && !strings.Contains("/"+file, "/testdata/")
}

// Narrowed returns a copy of the suite whose command is its select, filled in
// with some test files, from the root, and some names of cases, without their
// groups. No names means every case of those files. It reports false if the
// suite has no select, or one that these arguments cannot narrow.
func (s *Suite) Narrowed(files, caseNames []string) (*Suite, bool) {
	byPath := s.SelectsFiles() || s.SelectsDirs()
	if s.Select == "" || (byPath && len(files) == 0) || (!byPath && len(caseNames) == 0) {
		return nil, false
	}
	var names, dirs []string
	for _, file := range files {
		// Both paths are relative to the root, so this cannot fail.
		name, _ := filepath.Rel(s.Dir, file)
		// Go takes a directory without the dot for the name of a package.
		dirs = append(dirs, strings.TrimSuffix("./"+path.Dir(name), "/."))
		if strings.ContainsAny(name[:1], "-+@") {
			name = "./" + name // so that no runner takes it for an option
		}
		names = append(names, name)
	}
	var pairs []string
	for _, fill := range []struct{ mark, words string }{
		{filesMark, shellWords(names...)},
		{dirsMark, shellWords(sortedSet(dirs)...)},
		{patternMark, shellWords(s.casePattern(caseNames))},
	} {
		// Quotation marks around a placeholder would undo our own.
		pairs = append(pairs, "$"+fill.mark, "$"+fill.mark, "'"+fill.mark+"'", fill.words, `"`+fill.mark+`"`, fill.words, fill.mark, fill.words)
	}
	narrowed := *s
	narrowed.Command = strings.NewReplacer(pairs...).Replace(s.Select)
	return &narrowed, true
}

// casePattern returns a regular expression that matches at least the named cases.
func (s *Suite) casePattern(names []string) string {
	if len(names) == 0 {
		return "."
	}
	isGo := s.Report.Format == "gotest"
	var choices []string
	for _, name := range names {
		if isGo {
			name, _, _ = strings.Cut(name, "/") // go test matches each level on its own
		}
		// Runners join a case's levels in one way when they report it, and in another when they filter.
		choices = append(choices, strings.ReplaceAll(regexp.QuoteMeta(name), " > ", ".*"))
	}
	pattern := strings.Join(sortedSet(choices), "|")
	if isGo {
		return "^(" + pattern + ")$"
	}
	return pattern
}

func shellWords(texts ...string) string {
	words := make([]string, len(texts))
	for i, text := range texts {
		words[i] = msg.ShellWord(text)
	}
	return strings.Join(words, " ")
}
