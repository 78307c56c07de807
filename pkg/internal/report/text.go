package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// mostInText is how many findings of one kind a terminal gets.
const mostInText = 10

// text builds the report for a terminal.
type text struct {
	bytes.Buffer
	Options
}

// Findings writes findings as the text report does, gravest first.
func Findings(w io.Writer, findings []finding.Finding, o Options) {
	t := &text{Options: o}
	t.findings(findings)
	_, _ = t.WriteTo(w)
}

func renderText(v *finding.Verdict, o Options) ([]byte, error) {
	t := &text{Options: o}
	marker := t.paint("PASS", color.Bold, color.FgGreen)
	if !v.Summary.Pass {
		marker = t.paint("FAIL", color.Bold, color.FgRed)
	}
	all := v.All()
	t.line(marker, "  ", join(t.paint(headline(v), color.Bold), tally(all)))
	t.line("      ", t.paint(scope(v, func(name string) string { return name }), color.Faint))
	t.review(v.Review)
	t.overview(v)
	t.findings(all)
	t.gap()
	t.phrases(msg.T("Proved:"), v.Trust.Verified)
	t.phrases(msg.T("Not proved:"), v.Trust.Unverifiable)
	return append(bytes.TrimRight(t.Bytes(), "\n"), '\n'), nil
}

// paint makes words safe for a terminal, and colours them if asked. All that
// comes from a repository passes through it.
func (t *text) paint(words string, style ...color.Attribute) string {
	words = msg.Clean(words)
	if !t.Color || len(style) == 0 || words == "" {
		return words
	}
	c := color.New(style...)
	c.EnableColor()
	return c.Sprint(words)
}

func (t *text) line(parts ...string) {
	t.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

// gap leaves one blank line after what is already written.
func (t *text) gap() {
	if t.Len() > 0 && !bytes.HasSuffix(t.Bytes(), []byte("\n\n")) {
		t.line()
	}
}

// review writes "For the reviewer", in the form that editors follow.
func (t *text) review(pointers []finding.Pointer) {
	if len(pointers) == 0 {
		return
	}
	t.gap()
	t.line(t.paint(msg.T("For the reviewer"), color.Bold))
	for _, p := range pointers {
		t.line("  ", t.paint(fmt.Sprintf("%s:%d", p.Path, p.Line), color.Bold), ": ",
			t.paint(topicName(p.Topic), levelOf(p.Severity).hue), separator, t.paint(pointerMessage(p)))
	}
}

// row is a line of the overview.
type row struct {
	label, name, state string
	style              color.Attribute // of the state
	facts              string
}

// overview lists Changes, suites, tests and approvals in aligned columns.
func (t *text) overview(v *finding.Verdict) {
	var rows []row
	for _, c := range v.Changes {
		r := row{msg.T("Change"), c.Change, c.Step, color.Reset, join(c.EvaluatedUser, records(c), anchorState(c))}
		if c.Abandoned {
			r.state, r.style = msg.T("abandoned"), color.Faint
		}
		rows = append(rows, r)
	}
	for _, s := range byEnvironment(v.Suites) {
		rows = append(rows, row{msg.T("Suite"), s.Suite, lookOf(s.State).word, lookOf(s.State).hue, suiteFacts(s)})
	}
	for _, p := range v.Probes {
		if facts := probeFacts(p); facts != "" {
			rows = append(rows, row{msg.T("Probes"), p.Suite, facts, color.Reset, ""})
		}
	}
	if added, removed := len(v.Tests.Added), len(v.Tests.Removed); added+removed > 0 {
		rows = append(rows, row{label: msg.T("Tests"), facts: msg.Sprintf("%d added, %d removed", added, removed)})
	}
	for _, a := range v.Approvals {
		rows = append(rows, row{label: msg.T("Approval"), facts: approvalFacts(a)})
	}
	labels, names, states := 0, map[string]int{}, map[string]int{}
	for _, r := range rows {
		labels = max(labels, columns(r.label))
		names[r.label], states[r.label] = max(names[r.label], columns(r.name)), max(states[r.label], columns(r.state))
	}
	t.gap()
	for _, r := range rows {
		if r.name == "" {
			t.line(t.cell(r.label, labels, color.Faint), t.paint(r.facts))
			continue
		}
		t.line(t.cell(r.label, labels, color.Faint), t.cell(r.name, names[r.label], color.Bold),
			t.cell(r.state, states[r.label], r.style), t.paint(r.facts))
	}
}

func (t *text) cell(words string, size int, style color.Attribute) string {
	return t.paint(words, style) + strings.Repeat(" ", size-columns(words)+2)
}

// columns returns how wide words are on a terminal, where Chinese takes two.
func columns(words string) int { return msg.Width(msg.Clean(words)) }

func approvalFacts(a finding.Approval) string {
	facts := []string{a.User, msg.List(a.Paths, 3)}
	if len(a.Waived) > 0 {
		facts = append(facts, msg.Count(len(a.Waived), "%d finding waived", "%d findings waived"))
	}
	if a.Key == "" {
		facts = append(facts, msg.T("no listed key"))
	}
	return join(facts...)
}

// findings writes a block for each kind of finding. Neighbours share the
// heading and the fix that they have in common.
func (t *text) findings(findings []finding.Finding) {
	const indent = "       " // under the code
	for _, group := range alike(findings) {
		t.gap()
		shown := group[:min(len(group), mostInText)]
		for i, f := range shown {
			if i == 0 || place(f) != place(shown[i-1]) || f.Fix != shown[i-1].Fix {
				t.line(t.marker(f.Severity), " ", t.paint(string(f.Code), color.Bold), " ", t.paint(place(f)))
			}
			t.line(indent, t.paint(f.Message))
			last := i == len(shown)-1
			if last && len(group) > len(shown) {
				t.line(indent, t.paint(msg.Sprintf("… and %d more of this kind; `git tenon verify --format json` lists all", len(group)-len(shown)), color.Faint))
			}
			if f.Fix != "" && (last || f.Fix != shown[i+1].Fix) {
				t.line(indent, t.paint(msg.Sprintf("fix: %s", f.Fix), color.FgCyan))
			}
		}
	}
}

func (t *text) marker(severity finding.Severity) string {
	return t.paint(levelOf(severity).marker, color.Bold, levelOf(severity).hue)
}

func (t *text) phrases(title string, phrases []string) {
	if len(phrases) > 0 {
		t.line(t.paint(title, color.Bold))
	}
	for _, phrase := range phrases {
		fmt.Fprintf(t, "  - %s\n", t.paint(phrase))
	}
}
