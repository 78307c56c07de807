package result

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestParkedNamesComeBack(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	set := &caseSet{names: nameStore{held: maxHeldNames - 10}}
	var want []string
	for i := range 2 * chunkSize {
		name := fmt.Sprint("case ", i, strings.Repeat("x", i))
		set.add(Case{Group: "group", Name: name, Status: Passed}, nil)
		want = append(want, stableName(name, nil))
	}
	if set.at(0).Name == "" || set.at(1).Name != "" {
		t.Fatalf("only the first name should be in memory: %q, %q", set.at(0).Name, set.at(1).Name)
	}
	if err := set.names.restore(set); err != nil {
		t.Fatal(err)
	}
	for i, c := range set.all() {
		if c.Name != want[i] {
			t.Fatalf("case %d is %q, want %q", i, c.Name, want[i])
		}
	}
}

func TestDiffering(t *testing.T) {
	list := func(lines string) CaseList { return ParseCaseList([]byte(strings.ReplaceAll(lines, ",", "\n"))) }
	inA, inB := Differing(list("a,b,b,c,d,d,z"), list("a,b,c\tskip,d,d,e"))
	if !slices.Equal(inA, list("b,b,c,z")) || !slices.Equal(inB, list("b,c\tskip,e")) {
		t.Errorf("got %v and %v", inA, inB)
	}
}
