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
		id := c.ID()
		if !slices.ContainsFunc(volatile, func(pattern string) bool { return MatchCase(pattern, id) }) {
			list = append(list, ListedCase{id, c.Status == Skipped})
		}
	}
	slices.SortFunc(list, compareListed)
	return list
}

// ParseCaseList reads a stored list. Its order, line ends, blank lines and
// byte-order mark do not matter.
func ParseCaseList(data []byte) CaseList {
	var list CaseList
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(string(data), "\ufeff"), isLineEnd) {
		if line = strings.Trim(line, " \t"); line != "" {
			id, skipped := strings.CutSuffix(line, skipMark)
			list = append(list, ListedCase{id, skipped})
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
	b := bytes.NewBuffer(make([]byte, 0, size))
	for _, c := range l {
		b.WriteString(c.ID)
		if c.Skipped {
			b.WriteString(skipMark)
		}
		b.WriteByte('\n')
	}
	return b.Bytes()
}

// Digest identifies the list's content.
func (l CaseList) Digest() string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(l.Bytes()))
}
