package git

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// setting is one line of configuration. A key with no "=" is implied: true as
// a boolean, and empty as text.
type setting struct {
	key, value string
	implied    bool
}

// settings is configuration in the order read, in which the last of a key counts.
type settings []setting

// canonicalKey lower-cases all but the subsection.
func canonicalKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

func (s settings) last(key string) setting {
	key = canonicalKey(key)
	for _, entry := range slices.Backward(s) {
		if entry.key == key {
			return entry
		}
	}
	return setting{}
}

func (s setting) isTrue() bool {
	switch strings.ToLower(s.value) {
	case "true", "yes", "on":
		return true
	}
	n, _ := strconv.Atoi(s.value)
	return s.implied || n != 0
}

// readConfigFile reads one file and follows no include. A missing file is
// empty. It reports false for whatever only git should judge.
func readConfigFile(path string) (settings, bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Is(err, fs.ErrNotExist)
	}
	return parseConfig(string(data))
}

const configWord = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"

// parseConfig reads git's configuration syntax. It exists because finding the
// working tree needs core.bare and core.worktree before anything is started.
func parseConfig(text string) (all settings, ok bool) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	if strings.ContainsAny(text, "\x00\r") {
		return nil, false
	}
	section := ""
	for {
		switch text = strings.TrimLeft(text, " \t\n"); {
		case text == "":
			return all, true
		case text[0] == '#' || text[0] == ';':
			_, text, _ = strings.Cut(text, "\n")
		case text[0] == '[':
			if section, text, ok = cutSection(text[1:]); !ok {
				return all, false
			}
		default:
			var entry setting
			if entry, text, ok = cutSetting(text); !ok || section == "" {
				return all, false
			}
			entry.key = section + "." + entry.key
			all = append(all, entry)
		}
	}
}

func cutSection(text string) (section, rest string, ok bool) {
	rest = strings.TrimLeft(text, configWord+".")
	section = strings.ToLower(text[:len(text)-len(rest)])
	if after, closed := strings.CutPrefix(rest, "]"); closed {
		return section, after, section != ""
	}
	quoted := strings.TrimLeft(rest, " \t")
	if section == "" || quoted == rest || !strings.HasPrefix(quoted, `"`) {
		return "", "", false
	}
	name := []byte(section + ".")
	for i := 1; i+1 < len(quoted); i++ {
		if quoted[i] == '"' {
			return string(name), quoted[i+2:], quoted[i+1] == ']'
		}
		if quoted[i] == '\\' {
			i++
		}
		if quoted[i] == '\n' {
			break
		}
		name = append(name, quoted[i])
	}
	return "", "", false
}

func cutSetting(text string) (entry setting, rest string, ok bool) {
	rest = strings.TrimLeft(text, configWord)
	entry.key = strings.ToLower(text[:len(text)-len(rest)])
	if entry.key == "" || entry.key[0] < 'a' {
		return entry, "", false
	}
	switch rest = strings.TrimLeft(rest, " \t"); {
	case rest == "" || rest[0] == '\n':
		entry.implied = true
		return entry, rest, true
	case rest[0] == '=':
		entry.value, rest, ok = cutValue(rest[1:])
	}
	return entry, rest, ok
}

func cutValue(text string) (value, rest string, ok bool) {
	var out []byte
	quoted, blanks, i := false, "", 0
	for ; i < len(text) && text[i] != '\n' && (quoted || text[i] != '#' && text[i] != ';'); i++ {
		c := text[i]
		if !quoted && (c == ' ' || c == '\t') {
			if len(out) > 0 {
				blanks = text[i-len(blanks) : i+1]
			}
			continue
		}
		if strings.Contains(blanks, "\t") { // versions of git disagree on a bare tab
			return "", "", false
		}
		out, blanks = append(out, blanks...), ""
		switch {
		case c == '"':
			quoted = !quoted
		case c != '\\':
			out = append(out, c)
		case i+1 == len(text):
			return "", "", false
		default:
			i++
			if n := strings.IndexByte(`ntb\"`, text[i]); n >= 0 {
				out = append(out, "\n\t\b\\\""[n])
			} else if text[i] != '\n' {
				return "", "", false
			}
		}
	}
	return string(out), text[i:], !quoted
}
