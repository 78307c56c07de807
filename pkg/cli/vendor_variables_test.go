package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A verdict that depended on a vendor's variables could not be repeated
// elsewhere. A job template may mention one, but no string is just its name.
func TestNoSourceNamesCIVariable(t *testing.T) {
	name := regexp.MustCompile("^[\"`]" + `(CI|TF_BUILD|CIRCLECI|(CI|GITHUB|GITLAB|RUNNER|ACTIONS|BITBUCKET|SYSTEM|BUILD|BUILDKITE|CHANGE|CIRCLE|JENKINS|TRAVIS|DRONE|TEAMCITY)_[A-Z_]*)=?` + "[\"`]$")
	if !name.MatchString(`"GITHUB_BASE_REF"`) || name.MatchString(`"GIT_DIR"`) {
		t.Fatal("the pattern is wrong")
	}
	files := token.NewFileSet()
	parsed := 0
	for _, dir := range []string{"..", "../../hooks", "../../git-tenon", "../../git-tenon-notes"} {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			parsed++
			for node := range ast.Preorder(file) {
				if text, ok := node.(*ast.BasicLit); ok && name.MatchString(text.Value) {
					t.Errorf("%s names %s", files.Position(text.Pos()), text.Value)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if parsed == 0 {
		t.Error("no source was found")
	}
}
