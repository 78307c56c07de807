package config

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// value is what a file gives for one key, if anything. Its methods check its
// type, and return their fallback when it is absent or wrong.
type value struct {
	doc *document
	key string // dotted, for messages
	at  *place
	raw any
}

func (v value) isSet() bool { return v.raw != nil }

func (v value) fail(err error) { v.doc.fail(v.at.line, err) }

// required is v, after failing if it is absent or blank.
func (v value) required() value {
	if text, ok := v.raw.(string); ok && strings.TrimSpace(text) == "" {
		v.fail(msg.Errorf("%s must not be empty", v.key))
	} else if !v.isSet() {
		v.fail(msg.Errorf("%s is missing", v.key))
	}
	return v
}

func (v value) text(fallback string) string {
	text, ok := v.raw.(string)
	if !ok {
		if v.isSet() {
			v.fail(msg.Errorf("%s must be text in quotation marks", v.key))
		}
		return fallback
	}
	if strings.ContainsRune(text, 0) {
		v.fail(msg.Errorf("%s must not hold a NUL character", v.key))
	}
	return text
}

func (v value) choice(fallback string, choices ...string) string {
	text := v.text(fallback)
	if v.isSet() && !slices.Contains(choices, text) {
		v.fail(msg.Errorf("%s cannot be %s; the nearest choice is %s (of %s)",
			v.key, quote(text), quote(msg.Nearest(excerpt(text), choices)), msg.List(choices, 12)))
	}
	return text
}

func (v value) flag() bool {
	on, ok := v.raw.(bool)
	if !ok && v.isSet() {
		v.fail(msg.Errorf("%s must be true or false, with no quotation marks", v.key))
	}
	return on
}

// number returns NaN, which is in no range, for what is not a number.
func (v value) number() float64 {
	switch n := v.raw.(type) {
	case int64:
		return float64(n)
	case float64:
		return n
	}
	return math.NaN()
}

func (v value) integer(fallback, least, most int) int {
	if n := v.number(); n >= float64(least) && n <= float64(most) && n == math.Trunc(n) {
		return int(n)
	}
	if v.isSet() {
		v.fail(msg.Errorf("%s must be a whole number from %d to %d, with no quotation marks", v.key, least, most))
	}
	return fallback
}

func (v value) percent(fallback float64, most int) float64 {
	if n := v.number(); n >= 0 && n <= float64(most) {
		return n
	}
	if v.isSet() {
		v.fail(msg.Errorf("%s must be a percentage from 0 to %d, written as a plain number", v.key, most))
	}
	return fallback
}

// limit reads an optional number of any size.
func (v value) limit() *float64 {
	if !v.isSet() {
		return nil
	}
	n := v.number()
	if math.IsNaN(n) || math.IsInf(n, 0) {
		v.fail(msg.Errorf("%s must be a number, with no unit and no quotation marks", v.key))
	}
	return &n
}

func (v value) duration(fallback time.Duration) time.Duration {
	if !v.isSet() {
		return fallback
	}
	text, _ := v.raw.(string)
	length, err := ParseDuration(v.key, text)
	if err != nil {
		v.fail(err)
	}
	return length
}

// ParseDuration reads the length of time that a key or a flag was given.
func ParseDuration(name, text string) (time.Duration, error) {
	length, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || length <= 0 {
		return 0, msg.Errorf(`%s must be a length of time with its unit, such as "90s", "15m" or "1h30m"`, name)
	}
	return length, nil
}

// elements returns the members of a list, and whether v is one.
func (v value) elements() (items []value, ok bool) {
	add := func(raw any) { items = append(items, value{v.doc, v.key, v.at.item(len(items)), raw}) }
	switch list := v.raw.(type) {
	case []any:
		for _, raw := range list {
			add(raw)
		}
	case []map[string]any:
		for _, raw := range list {
			add(raw)
		}
	default:
		return nil, false
	}
	return items, true
}

// list reads each text of a list with read. It is nil only if v is absent.
func (v value) list(read func(value) string) []string {
	if !v.isSet() {
		return nil
	}
	items, ok := v.elements()
	texts := make([]string, 0, len(items))
	for _, item := range items {
		if _, isText := item.raw.(string); isText {
			texts = append(texts, read(item))
		}
	}
	if !ok || len(texts) < len(items) {
		v.fail(msg.Errorf(`%s must be a list of texts, such as ["a", "b"]`, v.key))
	}
	return texts
}

// word returns text that must be there, less the space around it.
func (v value) word() string { return strings.TrimSpace(v.required().text("")) }

// tables returns the elements of [[key]], each of which may hold the known keys.
func (v value) tables(known ...string) []table {
	items, ok := v.elements()
	if !ok && v.isSet() {
		v.fail(msg.Errorf("%[1]s must be a list of tables, each headed [[%[1]s]]", v.key))
	}
	tables := make([]table, len(items))
	for i, item := range items {
		tables[i] = item.table(known...)
	}
	return tables
}

// table is a value that holds keys.
type table struct {
	value
	fields map[string]any
}

// table returns v as a table that may hold the known keys.
func (v value) table(known ...string) table {
	if _, ok := v.raw.(map[string]any); !ok && v.isSet() {
		v.fail(msg.Errorf("%s must be a table with keys such as %s", v.key, known[0]))
	}
	t := v.anyTable()
	t.allow(known)
	return t
}

// anyTable returns v as a table whose keys are names that the user chose.
func (v value) anyTable() table {
	fields, ok := v.raw.(map[string]any)
	if !ok && v.isSet() {
		v.fail(msg.Errorf("%s must be a table", v.key))
	}
	return table{v, fields}
}

func (t table) get(name string) value {
	key := excerpt(name)
	if t.key != "" {
		key = t.key + "." + key
	}
	return value{t.doc, key, t.at.key(name), t.fields[name]}
}

// keys returns the table's keys in the order of the file.
func (t table) keys() []string {
	return slices.SortedFunc(maps.Keys(t.fields), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.at.key(a).line, t.at.key(b).line), cmp.Compare(a, b))
	})
}

// names is keys, refusing two that differ only in letter case: they would be
// one file on macOS, and one key to some TOML readers.
func (t table) names() []string {
	keys := t.keys()
	seen := make(map[string]string, len(keys))
	for _, key := range keys {
		folded := strings.ToLower(strings.ToUpper(key))
		if other, ok := seen[folded]; ok {
			t.get(key).fail(msg.Errorf("the keys %s and %s differ only in letter case", t.get(other).key, t.get(key).key))
			break
		}
		seen[folded] = key
	}
	return keys
}

func (t table) allow(known []string) {
	for _, key := range t.names() {
		if t.doc.fault == nil && !slices.Contains(known, key) {
			v := t.get(key)
			v.fail(msg.Errorf("unknown key %s; the nearest known key is %s", quote(v.key), quote(msg.Nearest(excerpt(key), known))))
		}
	}
}
