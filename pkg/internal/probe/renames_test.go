package probe

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

func TestRenamedByCode(t *testing.T) {
	for _, c := range []struct{ name, listed, passed, failed, want string }{
		{"a block's names hold the code's output", "f › safe > /a/,f › safe > /b/", "f › safe > /a+/,f › safe > /b+/", "", "f › safe > /a/,f › safe > /b/"},
		{"parameters", "m › test_x[1],m › test_x[2]", "m › test_x[1],m › test_x[3]", "", "m › test_x[2]"},
		{"subtests", "p › TestX,p › TestX/a", "p › TestX,p › TestX/b", "", "p › TestX/a"},
		{"fewer are made", "m › test_x[1],m › test_x[2]", "m › test_x[3]", "", ""},
		{"a new name fails", "m › test_x[1]", "m › test_x[2]", "m › test_x[3]", ""},
		{"the old name fails", "m › test_x[1]", "m › test_x[2]", "m › test_x[1]", ""},
		{"another test gains one", "m › test_x[1]", "m › test_y[1]", "", ""},
		{"another file gains one", "m › test_x[1]", "n › test_x[2]", "", ""},
		{"a case that stands by itself", "m › reads a/b", "m › reads a/c", "", ""},
	} {
		split := func(ids string) []string { return strings.FieldsFunc(ids, func(r rune) bool { return r == ',' }) }
		var listed result.CaseList
		for _, id := range split(c.listed) {
			listed = append(listed, result.ListedCase{ID: id})
		}
		got := renamedByCode(listed, split(c.passed+","+c.failed), split(c.passed))
		if !slices.Equal(got, split(c.want)) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
