package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestManyDeepKeysAreRefusedUnread(t *testing.T) {
	var deep strings.Builder
	fmt.Fprintf(&deep, "[%sa]\n", strings.Repeat("abcdefghijklmnop.", 13))
	for n := range 50_000 {
		fmt.Fprintf(&deep, "k%d=1\n", n)
	}
	if _, err := ParsePolicy([]byte(deep.String())); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("got %v", err)
	}
	const failure = "[[failure]]\nsuite='u'\ncase='c'\nreason='r'\nexpires=2030-01-01\n"
	if _, limit := outline(strings.Repeat(failure, maxValues/5-1)); limit != nil {
		t.Errorf("the longest list of known failures is refused: %v", limit)
	}
}
