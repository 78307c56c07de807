package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/probe"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// showProbes says what the probes have shown.
func (w *workspace) showProbes(all []finding.Probes) {
	for _, probes := range all {
		if shown := verify.ShownBy(probes); shown != "" {
			w.say("probes of %s: %s", probes.Suite, shown)
		}
	}
}

func (w *workspace) showSurvivors(s *branch.State, names []string) error {
	for _, probes := range s.Verdict.Probes {
		if len(names) > 0 && !slices.Contains(names, probes.Suite) {
			continue
		}
		diffs, err := probe.Survivors(w.repo, s.Evidence, probes)
		if err != nil {
			return err
		}
		for _, diff := range diffs {
			// A pipe gets the very bytes, so that the diff applies.
			if isTerminal(w.Stdout) {
				diff = cleanLines(diff)
			}
			fmt.Fprint(w.Stdout, "\n"+diff)
		}
	}
	return nil
}

func cleanLines(text string) string {
	var clean strings.Builder
	for line := range strings.Lines(text) {
		clean.WriteString(msg.Clean(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n")
	}
	return clean.String()
}
