package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// separator stands between facts that share a line.
const separator = " · "

func join(facts ...string) string {
	var given []string
	for _, fact := range facts {
		if fact != "" {
			given = append(given, fact)
		}
	}
	return strings.Join(given, separator)
}

func headline(v *finding.Verdict) string {
	if v.Summary.Pass {
		return msg.T("The test evidence holds")
	}
	return msg.T("The test evidence does not hold")
}

// tally counts findings by severity; it is empty if there are none.
func tally(findings []finding.Finding) string {
	count := map[finding.Severity]int{}
	for _, f := range findings {
		count[f.Severity]++
	}
	var parts []string
	if n := count[finding.Error]; n > 0 {
		parts = append(parts, msg.Count(n, "%d error", "%d errors"))
	}
	if n := count[finding.Warning]; n > 0 {
		parts = append(parts, msg.Count(n, "%d warning", "%d warnings"))
	}
	if n := count[finding.Note]; n > 0 {
		parts = append(parts, msg.Count(n, "%d note", "%d notes"))
	}
	return msg.Join(parts)
}

// scope says what was judged against what. quote marks the names in it.
func scope(v *finding.Verdict, quote func(string) string) string {
	head := msg.Sprintf("commit %s", quote(short(v.Head)))
	switch v.Head {
	case finding.HeadWorktree:
		head = msg.T("the working tree")
	case finding.HeadIndex:
		head = msg.T("the index")
	}
	ref := ""
	if v.Selector.Kind == "since" && !strings.HasPrefix(v.Base, v.Selector.Value) {
		ref = strings.TrimPrefix(strings.TrimPrefix(v.Selector.Value, "refs/remotes/"), "refs/heads/")
	}
	switch {
	case ref != "" && v.Base != "":
		return msg.Sprintf("Checked %s against %s, from %s.", head, quote(ref), quote(short(v.Base)))
	case ref != "":
		return msg.Sprintf("Checked %s against %s.", head, quote(ref))
	case v.Base != "":
		return msg.Sprintf("Checked %s against %s.", head, quote(short(v.Base)))
	}
	return msg.Sprintf("Checked %s.", head)
}

func short(id string) string { return id[:min(len(id), 7)] }

// byEnvironment returns the suites, each followed by its environments as suites of their own.
func byEnvironment(suites []finding.Suite) []finding.Suite {
	var all []finding.Suite
	for _, s := range suites {
		all = append(all, s)
		for _, env := range s.Environments {
			all = append(all, finding.Suite{
				Suite: s.Suite + " (" + env.Name + ")", State: env.State, DurationMS: env.DurationMS,
				Passed: env.Passed, Failed: env.Failed, Skipped: env.Skipped, Flaky: env.Flaky,
			})
		}
	}
	return all
}

func shards(s finding.Suite) string {
	if s.Shards < 2 {
		return ""
	}
	return msg.Sprintf("%d shards", s.Shards)
}

func topicName(topic finding.Topic) string {
	switch topic {
	case finding.BehaviourChanged:
		return msg.T("behaviour changed")
	case finding.PassedAfterEdit:
		return msg.T("test made to pass")
	case finding.TestRemoved:
		return msg.T("test removed")
	case finding.TestSkipped:
		return msg.T("test skipped")
	case finding.TestWeakened:
		return msg.T("test weakened")
	case finding.NotHeld:
		return msg.T("not held by a test")
	case finding.AwaitsReviewer:
		return msg.T("awaits approval")
	case finding.TestRenamed:
		return msg.T("test renamed")
	case finding.TestEdited:
		return msg.T("test edited")
	}
	return string(topic)
}

func pointerMessage(p finding.Pointer) string {
	if p.More == 0 {
		return p.Message
	}
	return msg.Sprintf("%s (and %d more like it)", clipTo(p.Message, longestText/2), p.More)
}

// isFresh reports whether a suite's figures describe the tree that was judged.
// Those of a stale run would read as a result.
func isFresh(s finding.Suite) bool {
	return s.State == finding.SuitePassed || s.State == finding.SuiteFailed
}

// records describes a Change's chains together.
func records(c finding.Change) string {
	total, worst := 0, ""
	for _, chain := range c.Chains {
		total += chain.Records
		if chain.State == finding.StateBroken || (chain.State == finding.StateRepaired && worst == "") {
			worst = chain.State
		}
	}
	switch worst {
	case finding.StateBroken:
		return msg.Count(total, "%d record, chain broken", "%d records, chain broken")
	case finding.StateRepaired:
		return msg.Count(total, "%d record, chain repaired", "%d records, chain repaired")
	}
	return msg.Count(total, "%d record", "%d records")
}

func anchorState(c finding.Change) string {
	switch c.Anchor {
	case finding.AnchorsMatch:
		return msg.T("anchored")
	case finding.AnchorsBehind:
		return msg.T("anchor behind")
	case finding.AnchorsMismatch:
		return msg.T("anchor does not match")
	case finding.AnchorsUnverifiable:
		return msg.T("anchor not checked")
	}
	return ""
}

func percent(r finding.Ratio) string { return fmt.Sprintf("%g%%", r.Percent()) }

func duration(ms int64) string {
	d := time.Duration(ms) * time.Millisecond
	switch {
	case d >= time.Minute:
		d = d.Round(time.Second)
	case d >= time.Second:
		d = d.Round(time.Second / 10)
	}
	return d.String()
}

// Totals says how many of a suite's cases passed, and what became of the rest.
func Totals(s finding.Suite) string {
	counts := []string{msg.Sprintf("%d passed", s.Passed)}
	if s.Failed > 0 {
		counts = append(counts, msg.Sprintf("%d failed", s.Failed))
	}
	if s.Skipped > 0 {
		counts = append(counts, msg.Sprintf("%d skipped", s.Skipped))
	}
	if s.Flaky > 0 {
		counts = append(counts, msg.Sprintf("%d flaky", s.Flaky))
	}
	return msg.Join(counts)
}

func suiteFacts(s finding.Suite) string {
	if !isFresh(s) {
		return ""
	}
	facts := []string{Totals(s), duration(s.DurationMS), shards(s)}
	if s.Coverage != nil {
		facts = append(facts, msg.Sprintf("coverage %s", percent(*s.Coverage)))
	}
	if s.ChangedCoverage != nil && s.ChangedCoverage.Total > 0 {
		facts = append(facts, msg.Sprintf("changed lines %s", percent(*s.ChangedCoverage)))
	}
	if s.Rerun {
		facts = append(facts, msg.T("run by the verifier"))
	}
	return join(facts...)
}
