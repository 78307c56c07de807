package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// mostInTable is how many rows a table of the page has.
const mostInTable = 60

// table is a section of the page. A cell with no tone is plain text.
type table struct {
	Anchor, Title string
	Head          []string
	Rows          [][]tag
	LeftOut       rich
}

func newTable(anchor, title string, rows [][]tag, head ...string) table {
	t := table{Anchor: anchor, Title: title, Head: head, Rows: rows}
	if extra := len(rows) - mostInTable; extra > 0 {
		t.Rows, t.LeftOut = rows[:mostInTable], richText(msg.Sprintf("Rows left out: %d.", extra))
	}
	return t
}

func plain(text string) tag { return tag{Text: cmp.Or(shown(text), none)} }

func stateTag(state finding.SuiteState) tag { return tag{lookOf(state).tone, lookOf(state).word} }

func suiteTable(v *finding.Verdict) table {
	var rows [][]tag
	for _, s := range byEnvironment(v.Suites) {
		rows = append(rows, []tag{plain(s.Suite), stateTag(s.State), plain(suiteFacts(s))})
	}
	for _, p := range v.Probes {
		rows = append(rows, []tag{plain(p.Suite), {info, msg.T("Probes")}, plain(probeFacts(p))})
	}
	return newTable("suites", msg.T("Suites"), rows, msg.T("Suite"), msg.T("Result"), msg.T("Details"))
}

func metricTable(metrics []metric) table {
	number := func(n float64) string { return strconv.FormatFloat(n, 'g', 6, 64) }
	var bounded, others [][]tag
	for _, m := range metrics {
		value, bounds := plain(number(m.value)), ""
		if m.bound.Min != nil {
			bounds = "≥ " + number(*m.bound.Min)
		}
		if m.bound.Max != nil {
			bounds = join(bounds, "≤ "+number(*m.bound.Max))
		}
		if (m.bound.Min != nil && m.value < *m.bound.Min) || (m.bound.Max != nil && m.value > *m.bound.Max) {
			value = tag{bad, "✗ " + value.Text}
		}
		row := []tag{plain(m.job), plain(m.name), value, plain(bounds)}
		if bounds != "" {
			bounded = append(bounded, row)
		} else {
			others = append(others, row)
		}
	}
	return newTable("metrics", msg.T("Metrics"), append(bounded, others...), msg.T("Suite"), msg.T("Metric"), msg.T("Value"), msg.T("Bound"))
}

func agentTable(conversations []ledger.Conversation) table {
	var rows [][]tag
	for _, c := range conversations {
		var allowed, denied []string
		for _, tool := range slices.SortedStableFunc(slices.Values(c.Tools), func(a, b ledger.ToolCount) int { return b.Allow - a.Allow }) {
			if tool.Allow > 0 {
				allowed = append(allowed, fmt.Sprintf("%s ×%d", tool.Tool, tool.Allow))
			}
			if tool.Deny > 0 {
				denied = append(denied, fmt.Sprintf("%s ×%d", tool.Tool, tool.Deny))
			}
		}
		when := join(c.First.UTC().Format(timeLayout), duration(c.Last.Sub(c.First).Milliseconds()))
		rows = append(rows, []tag{plain(join(c.Host, c.Model)), plain(when), plain(msg.List(allowed, 8)), plain(msg.List(denied, 8))})
	}
	return newTable("agent", msg.T("The agent's activity"), rows, msg.T("Agent"), msg.T("Time"), msg.T("Calls allowed"), msg.T("Calls refused"))
}

func approvalTable(approvals []finding.Approval) table {
	var rows [][]tag
	for _, a := range approvals {
		rows = append(rows, []tag{plain(a.User), plain(cmp.Or(a.Key, msg.T("no listed key"))), plain(msg.List(a.Paths, 10)), plain(msg.List(a.Waived, 10))})
	}
	return newTable("approvals", msg.T("Approvals"), rows, msg.T("Approved by"), msg.T("Key"), msg.T("Protected files"), msg.T("Waived"))
}

func changeTable(changes []finding.Change) table {
	var rows [][]tag
	for _, c := range changes {
		step := c.Step
		if c.Abandoned {
			step = msg.T("abandoned")
		}
		rows = append(rows, []tag{plain(c.Change), plain(step), plain(c.EvaluatedUser), plain(join(records(c), anchorState(c)))})
	}
	return newTable("ledger", msg.T("Ledger"), rows, msg.T("Change"), msg.T("Step"), msg.T("Evidence by"), msg.T("Details"))
}

// caseGroup lists cases, with what a probe saw of each.
type caseGroup struct {
	Title   string
	Open    bool
	Cases   []caseEntry
	LeftOut rich
}

type caseEntry struct {
	Suite, Name string
	Outcome     tag
}

func caseGroups(v *finding.Verdict) []caseGroup {
	var groups []caseGroup
	add := func(title string, cases []probedCase) {
		g := caseGroup{Title: title, Open: len(cases) <= mostOnPage}
		cases, g.LeftOut = firstOf(cases, mostTests)
		for _, c := range cases {
			entry := caseEntry{Name: shown(c.Case), Outcome: c.outcome}
			if len(v.Suites) > 1 {
				entry.Suite = shown(c.Suite)
			}
			g.Cases = append(g.Cases, entry)
		}
		if len(cases) > 0 {
			groups = append(groups, g)
		}
	}
	broken, added := brokenCases(v), addedCases(v)
	add(msg.Count(len(broken), "%d of the base's tests fails on this change", "%d of the base's tests fail on this change"), broken)
	add(msg.Count(len(v.Tests.Removed), "%d test removed", "%d tests removed"), unprobed(v.Tests.Removed))
	add(msg.Count(len(added), "%d test added", "%d tests added"), added)
	return groups
}
