package probe

import (
	"slices"
	"strings"
	"testing"
)

func TestRespelt(t *testing.T) {
	for _, c := range []struct{ name, lost, gained, want string }{
		{"names that end in the code's output", "f › safe > /a - x,f › safe > /b - x", "f › safe > /a - y,f › safe > /b - y", "f › safe > /a - x,f › safe > /b - x"},
		{"parameters", "m › test_x[a-1]", "m › test_x[a-2]", "m › test_x[a-1]"},
		{"subtests", "p › TestX/a-1", "p › TestX/a-2", "p › TestX/a-1"},
		{"one input is gone", "f › safe > /a - x,f › safe > /b - x", "f › safe > /a - y,f › safe > /c - y", "f › safe > /a - x"},
		{"two cannot become one", "m › test_x[a-1],m › test_x[a-2]", "m › test_x[a-3]", "m › test_x[a-1]"},
		{"another row", "m › test_x[-3-0]", "m › test_x[4-40]", ""},
		{"another input", "m › rate[fr]", "m › rate[fi]", ""},
		{"another case of the block", "f › login > rejects a wrong password", "f › login > is unavailable here", ""},
		{"another test", "m › test_x[a-1]", "m › test_y[a-2]", ""},
		{"another file", "m › test_x[a-1]", "n › test_x[a-2]", ""},
		{"a case that stands by itself", "m › reads a b", "m › reads a c", ""},
		{"nothing is gained", "m › test_x[a-1]", "", ""},
	} {
		split := func(ids string) []string { return strings.FieldsFunc(ids, func(r rune) bool { return r == ',' }) }
		if got := respelt(split(c.lost), split(c.gained)); !slices.Equal(got, split(c.want)) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
