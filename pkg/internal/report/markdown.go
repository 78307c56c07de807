package report

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// GitHub drops a job summary of more than 1 MiB. So each of the nine lists
// below has a share of that, and says how much it left out.
const (
	changesShare  = 256 << 10 // a row for each of the most Changes that a pull request may have
	findingsShare = 320 << 10
	listShare     = 48 << 10

	mostInMarkdown = 50  // findings of one kind
	mostTests      = 200 // added, and removed
	none           = "–"
)

// markdown builds the summary for a pull request.
type markdown struct{ bytes.Buffer }

func renderMarkdown(v *finding.Verdict, _ Options) ([]byte, error) {
	m := &markdown{}
	icon, all := "✅", v.All()
	if !v.Summary.Pass {
		icon = "❌"
	}
	m.block("## " + icon + " " + headline(v))
	if counts := tally(all); counts != "" {
		m.block(join("**"+counts+"**", scope(v, code)))
	} else {
		m.block(scope(v, code))
	}
	m.changes(v.Changes)
	m.suites(v.Suites)
	m.tests(v.Tests)
	m.coverage(v.Suites)
	m.approvals(v.Approvals)
	m.findings(all)
	m.phrases(msg.T("Proved"), v.Trust.Verified)
	m.phrases(msg.T("Not proved"), v.Trust.Unverifiable)
	return m.Bytes()[:m.Len()-1], nil
}

func (m *markdown) block(text string) { m.WriteString(strings.TrimRight(text, "\n") + "\n\n") }

// list joins as many of the lines as fit a share, out of total, and then says
// how many are left.
func list(lines []string, total, share int) string {
	var b strings.Builder
	shown := 0
	for ; shown < len(lines) && b.Len()+len(lines[shown]) < share; shown++ {
		b.WriteString(lines[shown] + "\n")
	}
	if shown < total {
		b.WriteString("\n" + more(total-shown))
	}
	return b.String()
}

func more(n int) string { return msg.Sprintf("… and %d more, which `--format json` lists.", n) }

// cells returns a table's row. A bar ends a cell even inside a code span.
func cells(values ...string) string {
	for i, value := range values {
		values[i] = cmp.Or(strings.ReplaceAll(value, "|", `\|`), none)
	}
	return "| " + strings.Join(values, " | ") + " |"
}

// table writes a section, unless it has no rows. align has an l or an r for each column.
func (m *markdown) table(title, head, align string, rows []string, share int) {
	if len(rows) > 0 {
		rule := strings.NewReplacer("l", " :-- |", "r", " --: |").Replace(align)
		m.block("### " + title)
		m.block(head + "\n|" + rule + "\n" + list(rows, len(rows), share))
	}
}

func (m *markdown) changes(changes []finding.Change) {
	var rows []string
	for _, c := range changes {
		step := prose(c.Step)
		if c.Abandoned {
			step = msg.T("abandoned")
		}
		rows = append(rows, cells(code(c.Change), step, code(c.EvaluatedUser), join(records(c), anchorState(c)), tally(c.Findings)))
	}
	head := cells(msg.T("Change"), msg.T("Step"), msg.T("Evidence by"), msg.T("Ledger"), msg.T("Findings"))
	m.table(msg.T("Changes"), head, "lllll", rows, changesShare)
}

func (m *markdown) suites(suites []finding.Suite) {
	var rows []string
	for _, s := range suites {
		state := suiteIcon(s) + " " + suiteState(s)
		if !isFresh(s) {
			rows = append(rows, cells(code(s.Suite), state, "", "", "", "", "", ""))
			continue
		}
		by := code(s.User)
		if s.Rerun {
			by = msg.T("the verifier")
		}
		rows = append(rows, cells(code(s.Suite), state,
			strconv.Itoa(s.Passed), strconv.Itoa(s.Failed), strconv.Itoa(s.Skipped), strconv.Itoa(s.Flaky), duration(s), by))
	}
	head := cells(msg.T("Suite"), msg.T("Result"), msg.T("Passed"), msg.T("Failed"), msg.T("Skipped"), msg.T("Flaky"), msg.T("Time"), msg.T("Run by"))
	m.table(msg.T("Suites"), head, "llrrrrrl", rows, listShare)
}

func suiteIcon(s finding.Suite) string {
	switch s.State {
	case finding.SuitePassed:
		return "✅"
	case finding.SuiteFailed:
		return "❌"
	case finding.SuiteUnaffected:
		return "➖"
	}
	return "⚠️"
}

func (m *markdown) tests(tests finding.Tests) {
	if len(tests.Added)+len(tests.Removed) == 0 {
		return
	}
	m.block("### " + msg.T("Tests"))
	m.cases("<details>", msg.Count(len(tests.Added), "%d test added", "%d tests added"), tests.Added)
	// What went away is what a reviewer must see, so that list starts open.
	m.cases("<details open>", msg.Count(len(tests.Removed), "%d test removed", "%d tests removed"), tests.Removed)
}

func (m *markdown) cases(tag, summary string, cases []finding.TestCase) {
	if len(cases) == 0 {
		return
	}
	var lines []string
	for _, c := range cases[:min(len(cases), mostTests)] {
		lines = append(lines, "- "+join(code(c.Suite), code(c.Case)))
	}
	m.block(tag + "<summary>" + summary + "</summary>")
	m.block(list(lines, len(cases), listShare))
	m.block("</details>")
}

func (m *markdown) coverage(suites []finding.Suite) {
	figure := func(r *finding.Ratio) string {
		if r == nil || r.Total == 0 {
			return ""
		}
		return fmt.Sprintf("**%s** (%d/%d)", percent(*r), r.Covered, r.Total)
	}
	var rows []string
	for _, s := range suites {
		if isFresh(s) && (s.Coverage != nil || s.ChangedCoverage != nil) {
			rows = append(rows, cells(code(s.Suite), figure(s.Coverage), figure(s.ChangedCoverage)))
		}
	}
	m.table(msg.T("Coverage"), cells(msg.T("Suite"), msg.T("Overall"), msg.T("Changed lines")), "lrr", rows, listShare)
}

func (m *markdown) approvals(approvals []finding.Approval) {
	names := func(raw []string) string {
		quoted := make([]string, len(raw))
		for i, name := range raw {
			quoted[i] = code(name)
		}
		return msg.List(quoted, 10)
	}
	var rows []string
	for _, a := range approvals {
		rows = append(rows, cells(code(a.User), cmp.Or(code(a.Key), msg.T("no listed key")), names(a.Paths), names(a.Waived)))
	}
	head := cells(msg.T("Approved by"), msg.T("Key"), msg.T("Protected files"), msg.T("Waived"))
	m.table(msg.T("Approvals"), head, "llll", rows, listShare)
}

func (m *markdown) findings(findings []finding.Finding) {
	groups := alike(findings)
	if len(groups) > 0 {
		m.block("### " + msg.T("Findings"))
	}
	for _, group := range groups {
		first := group[0]
		rule, _ := first.Code.Rule()
		m.block("#### " + levelOf(first.Severity).icon + " " + join(rule.Title.String(), code(string(first.Code))))
		oneFix := true
		for _, f := range group {
			oneFix = oneFix && f.Fix == first.Fix
		}
		var lines []string
		for _, f := range group[:min(len(group), mostInMarkdown)] {
			line := "- " + code(shortPlace(f)) + ": " + prose(f.Message)
			if !oneFix && f.Fix != "" {
				line += "\\\n  " + msg.Sprintf("Fix: %s", fixProse(f.Fix))
			}
			lines = append(lines, line)
		}
		fix := ""
		if oneFix && first.Fix != "" {
			fix = "> " + msg.Sprintf("Fix: %s", fixProse(first.Fix))
		}
		// Every kind gets its part, so that each is at least named and counted.
		share := findingsShare / len(groups)
		if len(fix) > share/2 {
			fix = ""
		}
		m.block(list(lines, len(group), share-len(fix)))
		if fix != "" {
			m.block(fix)
		}
	}
}

// shortPlace drops the Change and the user from a record's long path, which
// would push the message aside.
func shortPlace(f finding.Finding) string {
	if strings.HasPrefix(f.Path, config.ChangesDir+"/") && strings.HasSuffix(f.Path, ".json") {
		return config.Dir + "/…/" + path.Base(f.Path)
	}
	return place(f)
}

func (m *markdown) phrases(title string, phrases []string) {
	if len(phrases) == 0 {
		return
	}
	lines := make([]string, len(phrases))
	for i, phrase := range phrases {
		lines[i] = "- " + prose(phrase)
	}
	m.block("### " + title)
	m.block(list(lines, len(lines), listShare))
}
