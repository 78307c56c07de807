//go:build nolibgit2 || !(linux || darwin) || !(amd64 || arm64)

package libgit2

import "github.com/git-tenon/git-tenon/pkg/internal/msg"

// bind fails in a build with no dynamic loader.
func bind(string, []symbol) error {
	return msg.Errorf("this build has no libgit2 support")
}
