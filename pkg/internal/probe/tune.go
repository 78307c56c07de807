package probe

import (
	"os"
	"regexp"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
)

// tune spares a runner that it knows the work that an experiment does not need,
// and returns what to add to its environment.
func tune(suite *config.Suite, e experiment) []string {
	if len(e.covers) > 0 {
		suite.Command = strings.Replace(suite.Command, "go test ", "go test -coverpkg="+strings.Join(e.covers, ",")+" ", 1)
		return nil
	}
	// A later step of a longer command may read the coverage.
	isOneStep := !strings.ContainsAny(strings.ReplaceAll(suite.Command, "2>&1", ""), ";&|\n")

	// Vet would refuse some breaks that compile.
	goFlags, pytestFlags := "-vet=off ", " --continue-on-collection-errors"
	if e.hasty {
		goFlags, pytestFlags = goFlags+"-failfast ", pytestFlags+" --exitfirst"
	}
	if strings.Contains(suite.Command, "go test ") && suite.Report.Format == "gotest" {
		if isOneStep {
			suite.Command = regexp.MustCompile(` -(cover|(coverprofile|covermode|coverpkg)[= ][\w./,-]+)( |$)`).ReplaceAllString(suite.Command, " ")
		}
		suite.Command = strings.ReplaceAll(suite.Command, "go test ", "go test "+goFlags)
	}
	if isOneStep {
		suite.Command = strings.Replace(suite.Command, " --experimental-test-coverage ", " ", 1)
	}
	if isOneStep && suite.Report.Format == "jest-json" {
		suite.Command = regexp.MustCompile(` --coverage(\.enabled)? --`).ReplaceAllString(suite.Command, " --")
	}
	if e.hasty && suite.Report.Format == "libtest" {
		suite.Command = strings.ReplaceAll(suite.Command, " --no-fail-fast", "")
	}
	if !strings.Contains(suite.Command, "pytest") {
		return nil
	}
	if isOneStep && strings.Contains(suite.Command, " --cov") {
		pytestFlags += " --no-cov"
	}
	return []string{"PYTEST_ADDOPTS=" + os.Getenv("PYTEST_ADDOPTS") + pytestFlags}
}
