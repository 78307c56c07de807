package report

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	// longestMarkdown is as much as GitHub takes in a comment. A job summary may be longer.
	longestMarkdown = 65536
	mostInMarkdown  = 50  // findings of one kind
	mostTests       = 200 // added, and removed
	none            = "–"
)

// markdown builds the summary for a pull request.
type markdown struct{ blocks []block }

// block is some fixed text, and then a list that may be cut short.
type block struct {
	text  string
	lines []string
	total int // how many lines there would be with no limit; 0 if they go uncounted
	least int // the bytes that the list keeps when the others must shrink
}

// renderMarkdown shortens the longest lists until the whole fits. Every heading
// stays, so that each kind of finding is at least named and counted.
func renderMarkdown(v *finding.Verdict, _ Options) ([]byte, error) {
	m := &markdown{}
	m.verdict(v)
	for share := longestMarkdown; ; share = share * 2 / 3 {
		var out []byte
		for _, b := range m.blocks {
			if text := strings.Trim(b.within(share), "\n"); text != "" {
				out = append(out, text+"\n\n"...)
			}
		}
		if len(out) <= longestMarkdown || share == 0 {
			return out[:len(out)-1], nil
		}
	}
}

// within returns the block with as many lines as fit a share, and says how many are left.
func (b block) within(share int) string {
	var list strings.Builder
	shown := 0
	for ; shown < len(b.lines) && list.Len()+len(b.lines[shown]) < max(share, b.least); shown++ {
		list.WriteString(b.lines[shown] + "\n")
	}
	if shown < b.total {
		list.WriteString("\n" + more(b.total-shown))
	}
	return b.text + "\n" + list.String()
}

func (m *markdown) verdict(v *finding.Verdict) {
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
	m.review(v.Review)
	m.changes(v.Changes)
	m.suites(v.Suites)
	m.probes(v.Probes)
	m.tests(v)
	m.coverage(v.Suites)
	m.approvals(v.Approvals)
	m.findings(all)
	m.phrases(msg.T("Proved"), v.Trust.Verified)
	m.phrases(msg.T("Not proved"), v.Trust.Unverifiable)
}

func (m *markdown) add(b block) { m.blocks = append(m.blocks, b) }

func (m *markdown) block(text string) { m.add(block{text: text}) }

func more(n int) string { return msg.Sprintf("… and %d more, which `--format json` lists.", n) }

// cells returns a table's row. A bar ends a cell even inside a code span.
func cells(values ...string) string {
	for i, value := range values {
		values[i] = cmp.Or(strings.ReplaceAll(value, "|", `\|`), none)
	}
	return "| " + strings.Join(values, " | ") + " |"
}

// table writes a section, unless it has no rows. align has an l or an r for each column.
func (m *markdown) table(title, head, align string, rows []string) {
	if len(rows) > 0 {
		rule := strings.NewReplacer("l", " :-- |", "r", " --: |").Replace(align)
		m.block("### " + title)
		m.add(block{text: head + "\n|" + rule, lines: rows, total: len(rows)})
	}
}

func (m *markdown) review(pointers []finding.Pointer) {
	if len(pointers) == 0 {
		return
	}
	var lines []string
	for _, p := range pointers {
		where := code(fmt.Sprintf("%s:%d", p.Path, p.Line))
		lines = append(lines, "- "+levelOf(p.Severity).icon+" **"+topicName(p.Topic)+"** "+where+": "+prose(pointerMessage(p)))
	}
	m.block("### " + msg.T("For the reviewer"))
	m.add(block{lines: lines, total: len(lines), least: longestMarkdown / 8})
}

func (m *markdown) probes(probes []finding.Probes) {
	var rows []string
	for _, p := range probes {
		if facts := probeFacts(p); facts != "" {
			rows = append(rows, cells(code(p.Suite), facts))
		}
	}
	m.table(msg.T("Probes"), cells(msg.T("Suite"), msg.T("Result")), "ll", rows)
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
	m.table(msg.T("Changes"), head, "lllll", rows)
}

func (m *markdown) suites(suites []finding.Suite) {
	var rows []string
	for _, s := range byEnvironment(suites) {
		state := lookOf(s.State).icon + " " + lookOf(s.State).word
		if !isFresh(s) {
			rows = append(rows, cells(code(s.Suite), state, "", "", "", "", "", ""))
			continue
		}
		by := code(s.User)
		if s.Rerun {
			by = msg.T("the verifier")
		}
		rows = append(rows, cells(code(s.Suite), join(state, shards(s)),
			strconv.Itoa(s.Passed), strconv.Itoa(s.Failed), strconv.Itoa(s.Skipped), strconv.Itoa(s.Flaky), duration(s.DurationMS), by))
	}
	head := cells(msg.T("Suite"), msg.T("Result"), msg.T("Passed"), msg.T("Failed"), msg.T("Skipped"), msg.T("Flaky"), msg.T("Time"), msg.T("Run by"))
	m.table(msg.T("Suites"), head, "llrrrrrl", rows)
}

func (m *markdown) tests(v *finding.Verdict) {
	added, removed := addedCases(v), unprobed(v.Tests.Removed)
	if len(added)+len(removed) == 0 {
		return
	}
	m.block("### " + msg.T("Tests"))
	m.cases("<details>", msg.Count(len(added), "%d test added", "%d tests added"), added)
	// What went away is what a reviewer must see, so that list starts open.
	m.cases("<details open>", msg.Count(len(removed), "%d test removed", "%d tests removed"), removed)
}

func (m *markdown) cases(tag, summary string, cases []probedCase) {
	if len(cases) == 0 {
		return
	}
	var lines []string
	for _, c := range cases[:min(len(cases), mostTests)] {
		lines = append(lines, "- "+join(code(c.Suite), code(c.Case), c.outcome.Text))
	}
	m.block(tag + "<summary>" + summary + "</summary>")
	m.add(block{lines: lines, total: len(cases)})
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
	m.table(msg.T("Coverage"), cells(msg.T("Suite"), msg.T("Overall"), msg.T("Changed lines")), "lrr", rows)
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
	m.table(msg.T("Approvals"), head, "llll", rows)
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
		m.add(block{lines: lines, total: len(group)})
		if oneFix && first.Fix != "" {
			m.add(block{lines: []string{"> " + msg.Sprintf("Fix: %s", fixProse(first.Fix))}})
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
	m.add(block{lines: lines, total: len(lines)})
}
