package result

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

const skipMark = "\tskip"

// ListedCase is one line of a case list.
type ListedCase struct {
	ID      string
	Skipped bool
}

// CaseList is a suite's cases in byte order, duplicates included.
type CaseList []ListedCase

// NewCaseList lists cases, less those that match a volatile pattern.
func NewCaseList(cases []Case, volatile []string) CaseList {
	list := make(CaseList, 0, len(cases))
	for _, c := range cases {
		list = append(list, ListedCase{c.ID(), c.Status == Skipped})
	}
	slices.SortFunc(list, compareListed)
	return list.Without(volatile)
}

// ParseCaseList reads a stored list. Its order, line ends, blank lines and
// byte-order mark do not matter.
func ParseCaseList(data []byte) CaseList {
	list := slices.Grow(CaseList(nil), min(bytes.Count(data, []byte("\n")), MaxCases))
	for lines := range strings.SplitSeq(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		for line := range strings.SplitSeq(lines, "\r") {
			if id, skipped := strings.CutSuffix(strings.Trim(line, " \t"), skipMark); id != "" {
				list = append(list, ListedCase{id, skipped})
			}
		}
	}
	slices.SortFunc(list, compareListed)
	return list
}

func compareListed(a, b ListedCase) int {
	switch {
	case a.ID != b.ID || a.Skipped == b.Skipped:
		return strings.Compare(a.ID, b.ID)
	case a.Skipped:
		return 1
	}
	return -1
}

// Bytes returns the list as it is stored.
func (l CaseList) Bytes() []byte {
	size := 0
	for _, c := range l {
		size += len(c.ID) + len(skipMark) + 1
	}
	text := make([]byte, 0, size)
	for _, c := range l {
		text = c.appendLine(text)
	}
	return text
}

func (c ListedCase) appendLine(text []byte) []byte {
	text = append(text, c.ID...)
	if c.Skipped {
		text = append(text, skipMark...)
	}
	return append(text, '\n')
}

// Digest identifies the list's content.
func (l CaseList) Digest() string {
	hash := sha256.New()
	var line []byte
	for _, c := range l {
		line = c.appendLine(line[:0])
		hash.Write(line)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// Differing returns two lists less the ids that both list alike, so that
// comparing them takes memory for the difference only.
func Differing(a, b CaseList) (inA, inB CaseList) {
	for len(a) > 0 && len(b) > 0 {
		var ofA, ofB CaseList
		id := min(a[0].ID, b[0].ID)
		ofA, a = a.cut(id)
		ofB, b = b.cut(id)
		if !slices.Equal(ofA, ofB) {
			inA, inB = append(inA, ofA...), append(inB, ofB...)
		}
	}
	return append(inA, a...), append(inB, b...)
}

// from returns the list from the first case whose id is not less than id.
func (l CaseList) from(id string) CaseList {
	at, _ := slices.BinarySearchFunc(l, id, func(c ListedCase, id string) int { return strings.Compare(c.ID, id) })
	return l[at:]
}

// cut parts the cases with an id, at the start of the list, from the rest.
func (l CaseList) cut(id string) (same, rest CaseList) {
	n := 0
	for n < len(l) && l[n].ID == id {
		n++
	}
	return l[:n], l[n:]
}

// Count returns how often an id is listed.
func (l CaseList) Count(id string) int {
	same, _ := l.from(id).cut(id)
	return len(same)
}

// Tally counts the cases that share an id.
type Tally struct{ Ran, Skipped int }

// Total is how often the id is listed.
func (t Tally) Total() int { return t.Ran + t.Skipped }

// Tallies counts the list's cases by id.
func (l CaseList) Tallies() map[string]Tally {
	tallies := make(map[string]Tally, len(l))
	for _, c := range l {
		t := tallies[c.ID]
		if c.Skipped {
			t.Skipped++
		} else {
			t.Ran++
		}
		tallies[c.ID] = t
	}
	return tallies
}

// ListOf is the inverse of Tallies.
func ListOf(tallies map[string]Tally) CaseList {
	list := make(CaseList, 0, len(tallies))
	for id, t := range tallies {
		for n := range t.Total() {
			list = append(list, ListedCase{id, n >= t.Ran})
		}
	}
	slices.SortFunc(list, compareListed)
	return list
}

// Without returns the list less the cases that match a volatile pattern.
func (l CaseList) Without(volatile []string) CaseList {
	if len(volatile) == 0 {
		return l
	}
	return slices.DeleteFunc(slices.Clone(l), func(c ListedCase) bool {
		return slices.ContainsFunc(volatile, func(pattern string) bool { return MatchCase(pattern, c.ID) })
	})
}

// Beyond returns the ids that the list has more often than another, skipped or not.
func (l CaseList) Beyond(other CaseList) []string {
	own, others := Differing(l, other)
	left := others.Tallies()
	var ids []string
	for _, c := range own {
		if t := left[c.ID]; t.Total() > 0 {
			left[c.ID] = Tally{Ran: t.Total() - 1}
		} else {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
