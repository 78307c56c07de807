package report

import (
	_ "embed"
	"strings"
)

var (
	//go:embed jobs/github.yml
	githubJob string
	//go:embed jobs/gitlab.yml
	gitlabJob string
)

// CIJob returns the job that verifies pull requests into baseBranch with one
// release of git tenon, and the path where the vendor ("github" or "gitlab")
// looks for it. GitLab's job can also be appended to an existing file. An
// unknown vendor gives no path.
func CIJob(vendor, baseBranch, version string) (path string, content []byte) {
	// GitHub reads the branch as a pattern, inside a quoted YAML string.
	branch := strings.NewReplacer("'", "''", "+", `\+`, "!", `\!`).Replace(baseBranch)
	fill := strings.NewReplacer("@BRANCH@", "'"+branch+"'", "@VERSION@", strings.TrimPrefix(version, "v"))
	switch vendor {
	case "github":
		return ".github/workflows/tenon.yml", []byte(fill.Replace(githubJob))
	case "gitlab":
		return ".gitlab-ci.yml", []byte(fill.Replace(gitlabJob))
	}
	return "", nil
}
