package source

import (
	"slices"
	"strings"
	"sync"
)

// incidental matches the calls that no test should have to pin in any language:
// logging, measuring, waiting, checking invariants and tidying up.
var incidental = sync.OnceValue(func() Patterns {
	return compile(
		`log|Log|LOG|slog|klog|glog|*logger|*Logger|LOGGER|_log|_LOGGER|logging|console|Console|Debug|Trace|tracing|warnings|Timber|metrics|Metrics|statsd|span .|::|?.`,
		`log|Log|logf|Logf|LOG|LOG_*|debug|Debug|Debugf|debugf|trace|tracef|Tracef|warn|Warn|Warnf|warning|Infof|info|Info|dbg|error|deprecate* (|!`,
		`!. print|println|eprintln|eprint|printf|puts|pp|perror`, `fmt . Print*`, `System . out|err`, `cout|cerr|stderr|Stderr|$stderr|STDERR`,
		`sleep|Sleep|usleep|flush|Flush|Sync|reserve|Grow|ensureCapacity|with_capacity|shrink_to_fit|Gosched (`,
		`close|Close|dispose|Dispose|cancel|Stop|free|drop|clearTimeout|unref|Lock|Unlock|RLock|RUnlock|lock|unlock|release (`, `. Err ( )`,
		`!. assert|assert_*|debug_assert*|static_assert|requireNonNull|notNull|checkNotNull|ThrowIfNull|unreachable|unimplemented|todo|TODO`,
		`NotImplemented*|UnsupportedOperationException|AssertionError|UnreachableException`)
})

// isQuiet reports whether a statement and all of its body are left alone.
func (f *file) isQuiet(s *statement) bool {
	if f.lang.ignored.Match(f.code, s.lead) > 0 || f.lang.ignored.Occur(f.code, s.start, s.lead) {
		return true
	}
	switch initialiser := f.find(s.lead, s.end, ";"); {
	case f.isControl(s) && initialiser < s.end:
		return f.callsIncidental(s.lead, initialiser)
	case f.isControl(s):
		// A branch that only logs is logging too.
		return len(s.body) > 0 && !f.hasAlternative(s) && !slices.ContainsFunc(s.body, f.isNotQuiet)
	case f.isDocstring(s):
		return true
	}
	return len(s.body) == 0 && f.callsIncidental(s.lead, s.end)
}

func (f *file) isDocstring(s *statement) bool {
	return f.lang.Decorators && s.end-s.start == 1 && f.code[s.start].Kind == Text
}

func (f *file) isNotQuiet(s *statement) bool { return !f.isQuiet(s) }

// hasAlternative reports whether an `else` follows the body of a statement.
func (f *file) hasAlternative(s *statement) bool {
	end := s.bodyEnd()
	if f.code.At(end).Is(";") {
		end++
	}
	return f.code.At(end).isAny("else", "elif", "elsif")
}

// callsIncidental reports whether the call that some tokens start with, or assign, is incidental.
func (f *file) callsIncidental(from, to int) bool {
	from = f.afterDiscard(from)
	if assign := f.find(from, to, "=", ":="); assign < to {
		from = assign + 1
		if !f.code.At(from+1).isAny(".", "::") {
			return false
		}
	}
	callee := f.find(from, to, "(", ",")
	// The first argument may be the stream.
	streams := f.code.At(callee+1).Is("stderr") || f.code.At(callee+3).isAny("Stderr", "stderr")
	// A print of just an error is wording, and so is that of a message to what takes a program's complaints.
	last := f.code.At(to - 2)
	isComplaint := last.Is("err") || (last.isAny("msg", "message") && f.mentions(callee, to, "output", "err"))
	complains := f.mentions(from, callee, "fprint") && f.code.At(to-3).Is(",") && isComplaint
	isMath := f.code.At(from).isAny("math", "Math", "np", "numpy") || f.code.At(from+1).isAny("math", "Math", "np", "numpy")
	return streams || complains || (!isMath && incidental().Occur(f.code, from, min(callee, from+maxWildcard)))
}

// afterDiscard steps over the `_ =` or `_, _ =` with which Go says that it wants none of a call's results.
func (f *file) afterDiscard(from int) int {
	for i := from; f.code.At(i).Is("_"); i += 2 {
		if f.code.At(i + 1).Is("=") {
			return i + 2
		}
	}
	return from
}

// isErrorCheck recognises Go's `if err != nil`, with or without a call before it.
func (f *file) isErrorCheck(s *statement) bool {
	if s == nil || !f.lang.initialisers || !f.code[s.lead].Is("if") {
		return false
	}
	test, ok := f.condition(s)
	return ok && test.to-test.from == 3 && f.mentions(test.from, test.from+1, "err") && f.source(test.from+1, test.to) == "!= nil"
}

// isTypeCheck recognises Go's `if !ok` after a type assertion, which stands in for a panic.
func (f *file) isTypeCheck(s *statement) bool {
	test, isTested := f.condition(s)
	if !f.lang.initialisers || !isTested || f.source(test.from, test.to) != "!ok" {
		return false
	}
	// The assertion is in the statement's own head, or else on the line above.
	from := s.lead
	if test.from == s.lead+1 {
		from = f.lineStart(max(s.start-1, 0))
	}
	return strings.Contains(f.source(from, test.from), ".(")
}

// fails reports whether a statement throws, or returns an error.
func (f *file) fails(s *statement) bool {
	if f.lang.failures.Match(f.code, s.lead) > 0 {
		return true
	}
	if !f.code[s.lead].Is("return") || s.function == nil || !f.lang.mustUse {
		return false
	}
	values, types := f.split(s.lead+1, s.end), s.function.results
	if len(values) == 0 || len(types) == 0 || types[len(types)-1] != "error" {
		return false
	}
	last := values[len(values)-1]
	if len(values) > 1 && f.source(last.from, last.to) == "err" {
		return !f.isControlFree(s)
	}
	return f.mentions(last.from, f.find(last.from, last.to, "(", "{"), "err")
}

// isControlFree reports whether a statement is directly in its function's body.
func (f *file) isControlFree(s *statement) bool {
	return s.parent == nil || s.parent.function != s.function
}

// dropFailure offers to carry on where a guard would have failed. Passing on
// another's error, failing on a wrong type, and failing when all else is done are left alone.
func (m *mutator) dropFailure(s *statement) {
	isGuarded := m.modifier(s) < s.end
	if s.parent != nil && !m.isErrorCheck(s.parent) && !m.isTypeCheck(s.parent) {
		guard := m.code[s.parent.lead]
		isGuarded = isGuarded || guard.isAny("if", "elif", "elsif", "unless") || (guard.isAny("catch", "except", "rescue") && s.end > s.lead+2)
	}
	if isGuarded && !m.code[s.end-1].Is("err") {
		m.disable(span{s.lead, m.modifier(s)}, "", lastResort)
	}
}

// isDeletable reports whether a statement is a call or an assignment whose loss
// still builds, and is not sure to end in an endless loop.
func (m *mutator) isDeletable(s *statement) bool {
	code, end := m.code, m.modifier(s)
	lead := code[s.lead]
	switch {
	case s.function == nil && (s.parent == nil || !m.isControl(s.parent)), m.isControl(s), m.isArm(s), m.lang.declarations.Match(code, s.lead) > 0:
		return false
	case m.lang.Indented && len(s.body) > 0, m.lang.semicolons && !code.At(end).Is(";"):
		return false
	case lead.isAny("continue", "next"):
		return end == s.lead+1 && !m.isErrorCheck(s.parent) && !m.endsRound(s)
	case lead.isAny("await", "yield", "del", "delete"):
		return true
	case lead.isKeyword(), lead.Is("_"), lead.Kind != Word && !lead.isAny("*", "@", "++", "--"):
		return false
	case m.isLabelled(s.lead, end):
		return false
	}
	assign := m.find(s.lead, end, "=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "||=", "??=", "<<=", ">>=", "++", "--")
	if m.startsWithType(s.lead, min(assign, m.find(s.lead, end, "("))) {
		return false
	}
	if assign == end {
		return m.lang.rubyLiterals || m.find(s.lead, end, "(", "<<", "<-", "{") < end
	}
	// Letting go of a value changes nothing that a test can see.
	releases := assign+2 == end && code[end-1].isAny("nil", "null", "nullptr", "NULL", "None", "undefined")
	return !releases && !m.isFirstBinding(s, assign) && !m.drivesLoop(s, assign) && !m.isTuning(s, assign)
}

// endsRound reports whether nothing more of a loop's round would run after a statement.
func (f *file) endsRound(s *statement) bool {
	for ; s.parent != nil; s = s.parent {
		for _, later := range s.parent.body[slices.Index(s.parent.body, s)+1:] {
			// The `else` of Python's `try` is no alternative: it runs after the body.
			next := f.code[later.start]
			isAlternative := next.isAny("elif", "elsif", "except", "catch", "finally") || (next.Is("else") && !f.code[s.lead].Is("try"))
			if !isAlternative {
				return false
			}
		}
		if f.code[s.parent.lead].isAny("for", "foreach", "while", "until", "loop") {
			return true
		}
	}
	return false
}

// isLabelled reports whether a statement declares a name with := or a type, or is the arm of a switch.
func (f *file) isLabelled(from, to int) bool {
	mark := f.find(from, to, ":=", "=>", ":", "->")
	isMember := f.code.At(mark).Is("->") && !f.isSpaced(mark)
	return mark < f.find(from, to, "=", "(") && !isMember && !f.lang.rubyLiterals
}

// startsWithType reports whether the tokens before a statement's value declare a name, as `int n` and `List<T> a` do.
func (f *file) startsWithType(from, to int) bool {
	name, before := f.code.At(to-1), f.code.At(to-2)
	isSpaced := before.end < name.start || before.isAny("*", "&")
	return f.lang.semicolons && to-from > 1 && name.Kind == Word && isSpaced && !before.isAny(".", "->") && !f.code[from].Is("*")
}

// isFirstBinding reports whether an assignment introduces its name, as it can in
// Python and Ruby. Any test that gets there notices its loss, and proves nothing.
func (m *mutator) isFirstBinding(s *statement, assign int) bool {
	if !m.lang.Indented || !m.code[assign].Is("=") || m.find(s.lead, assign, ".", "[", "@") < assign {
		return false
	}
	return s.function == nil || !slices.ContainsFunc(m.code[s.earlier():s.start], func(t Token) bool { return t.Is(m.code[s.lead].Text) })
}

// earlier returns where to start looking for what a statement's function did before it.
func (s *statement) earlier() int { return min(max(s.function.start, s.start-maxEarlier), s.start) }

// maxEarlier bounds the search for a name's earlier use.
const maxEarlier = 4000

// drivesLoop reports whether an assignment is to a name that a loop around it tests.
func (m *mutator) drivesLoop(s *statement, assign int) bool {
	name := m.code[max(assign-1, s.lead)].Text
	for loop := s.parent; loop != nil && loop.function == s.function; loop = loop.parent {
		if test, ok := m.condition(loop); ok && m.code[loop.lead].isAny("while", "for", "until") {
			if slices.ContainsFunc(m.code[test.from:test.to], func(t Token) bool { return t.Is(name) }) {
				return true
			}
		}
	}
	return false
}

// isMessage reports whether a string is prose rather than a key or a format.
func isMessage(t Token) bool {
	return t.Kind == Text && strings.Contains(strings.TrimSpace(t.Text), " ")
}
