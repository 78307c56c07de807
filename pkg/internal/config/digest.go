package config

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"slices"
)

// digester hashes the meaning of a definition as lines "NAME LENGTH VALUE".
// Ledgers keep these digests for ever, so the lines never change: a key added
// later gets a line only when it is set. git-tenon-config(5) specifies them.
type digester struct{ hash hash.Hash }

func newDigester(kind string) digester {
	d := digester{sha256.New()}
	d.add("kind", kind)
	return d
}

// add writes one line, or none for an empty value.
func (d digester) add(name, value string) {
	if value != "" {
		d.hash.Write(fmt.Appendf(nil, "%s %d %s\n", name, len(value), value))
	}
}

// addSet writes a line for each member of a list whose order means nothing.
func (d digester) addSet(name string, values []string) {
	for _, value := range sortedSet(values) {
		d.add(name, value)
	}
}

func (d digester) sum() string { return fmt.Sprintf("sha256:%x", d.hash.Sum(nil)) }

// sortedSet returns a sorted copy of values with no duplicates.
func sortedSet(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
