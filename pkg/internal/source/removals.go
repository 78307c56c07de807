package source

import (
	"fmt"
	"strings"
)

// removals is the code that a change took out of all its files. What turns up
// again has only been moved, reformatted, reworded or renamed.
type removals struct {
	statements  map[string]int  // by signature
	words       map[string]bool // its words and symbols
	comparisons map[string]bool // an operator with the token before it, or after it
	// renamed holds the names that only one side of the change has, and how often.
	renamed map[string]int
}

func newRemovals(edits []*editedFile) *removals {
	r := &removals{statements: map[string]int{}, words: map[string]bool{}, comparisons: map[string]bool{}, renamed: map[string]int{}}
	before, after := map[string]int{}, map[string]int{}
	for _, e := range edits {
		e.before.countNames(before)
		e.after.countNames(after)
	}
	for _, names := range []map[string]int{before, after} {
		for name, n := range names {
			// A name that occurs once is another's, and to swap it is to change behaviour.
			if n > 1 && (before[name] == 0 || after[name] == 0) {
				r.renamed[name] = n
			}
		}
	}
	for _, e := range edits {
		for _, s := range e.before.all {
			if e.before.touches(s, e.removed) {
				r.add(e.before, s)
			}
		}
	}
	return r
}

func (f *file) countNames(counts map[string]int) {
	for i, t := range f.code {
		if t.Kind == Word && !t.isKeyword() && !t.isTruth() && !f.isNumber(span{i, i + 1}) {
			counts[t.Text]++
		}
	}
}

// touches reports whether a statement has a token of its own on one of some lines.
func (f *file) touches(s *statement, lines map[int]bool) bool {
	for _, i := range s.own {
		if lines[int(f.code[i].Line)] && !f.code[i].Is("}") {
			return true
		}
	}
	return false
}

func (r *removals) add(f *file, s *statement) {
	r.statements[r.signature(f, s)]++
	for _, i := range s.own {
		t := f.code[i]
		r.words[t.Text] = r.words[t.Text] || t.Kind != Text
		if t.isAny("<", "<=", ">", ">=") {
			r.comparisons[f.code.At(i-1).Text+" "+t.Text] = true
			r.comparisons[t.Text+" "+f.code.At(i+1).Text] = true
		}
	}
}

// claim reports whether a statement was removed elsewhere, and uses that removal up.
func (r *removals) claim(f *file, s *statement) bool {
	signature := r.signature(f, s)
	if r.statements[signature] == 0 {
		return false
	}
	r.statements[signature]--
	return true
}

// compared reports whether the removed code drew the boundary of the comparison at i already.
func (r *removals) compared(f *file, i int, right span) bool {
	if f.isNumber(right) && !r.words[f.code[right.to-1].Text] {
		return false
	}
	operator := f.code[i].Text
	return r.comparisons[f.code[i-1].Text+" "+operator] || r.comparisons[operator+" "+f.code[i+1].Text]
}

// signature is equal for two statements that differ only in layout, in the
// wording of messages, and in names that were renamed throughout.
func (r *removals) signature(f *file, s *statement) string {
	var b strings.Builder
	if f.fails(s) && f.modifier(s) == s.end {
		return "fail " + f.failure(s)
	}
	start := f.afterDiscard(s.lead)
	for _, i := range s.own {
		switch t := f.code[i]; {
		case i < start, t.isAny(",", ";", "{", "}", `\`, "export", "pub", "public", "private", "static"):
		case t.isAny("(", ")") && (f.code.At(i+1).StartsLine || t.StartsLine) && !f.isCallBracket(i):
		case t.Is("f") && f.code.At(i+1).Kind == Text:
		case isMessage(t):
			b.WriteString(`" `)
		case t.Kind == Word && r.renamed[t.Text] > 0:
			fmt.Fprintf(&b, "?%d ", r.renamed[t.Text])
		case t.Is(")"):
		default:
			b.WriteString(t.Text + " ")
		}
	}
	return b.String()
}

// isCallBracket tells the parenthesis that opens a call from one that a formatter put round a long value.
func (f *file) isCallBracket(i int) bool {
	return f.code[i].Is("(") && f.isBinary(i)
}

// failure names the error that a statement raises, without its message.
func (f *file) failure(s *statement) string {
	from := s.lead
	if values := f.split(s.lead+1, s.end); f.lang.mustUse && len(values) > 0 {
		from = values[len(values)-1].from
	}
	return f.source(from, f.find(from, s.end, "(", ",", "{"))
}
