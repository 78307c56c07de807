package integrity

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
)

// assertion is one statement that can fail a test.
type assertion struct {
	words []string
	moved bool // it left its unit, and turned up in another
}

func (a *assertion) key() string { return strings.Join(a.words, " ") }

// maxStatement bounds the tokens that stand for one assertion.
const maxStatement = 200

func (s *testFile) assertionsIn(from, to int) []*assertion {
	var found []*assertion
	for i := from; i < to; i++ {
		matched := s.lang.Assertions.Match(s.code, i)
		if matched == 0 {
			continue
		}
		start, end := s.statement(i, from, to)
		if words := s.words(start, end); !s.lang.Plumbing.Occur(s.code, start, end) && !isVacuous(words) {
			found = append(found, &assertion{words: words})
		}
		i = matched - 1
	}
	return found
}

// statement returns the tokens that say what the assertion at i checks.
func (s *testFile) statement(i, from, to int) (start, end int) {
	code := s.code
	from, to = max(from, i-maxStatement), min(to, i+maxStatement)
	lineStart := func(j int) int {
		for j > from && !code.StartsStatement(j) {
			j--
		}
		return j
	}
	// In `if got != want { t.Error(..) }` that is the condition, not the message.
	if code[i].Is("t") && code.At(i-1).Is("{") && i > from {
		start = lineStart(i - 1)
		if code[start].Is("if") || code.At(start+2).Is("if") {
			return start, i
		}
	}
	start = i
	if code[i].Is(".") || code.At(i-1).Is(".") {
		start = lineStart(i)
	}
	for end = i + 1; end < to; end = code.Next(end) {
		if t := code[end]; t.Is(";") || t.Closes() || code.StartsStatement(end) {
			break
		}
	}
	return start, min(end, to)
}

// isVacuous recognises `assert True` and its kin, which check nothing.
func isVacuous(words []string) bool {
	hasTrue := false
	for _, word := range words {
		switch w := strings.ToLower(word); {
		case w == "true":
			hasTrue = true
		case hasPrefix(w, `"`, "assert", "expect", "tobe", "toequal", "istrue"), w == "self", w == "t", w == "ok":
		default:
			return false
		}
	}
	return hasTrue
}

// traceAssertions marks those that went from one unit to another: unchanged
// anywhere in the diff, or lightly edited within their file.
func (c *comparison) traceAssertions() {
	type placed struct {
		*assertion
		path string
	}
	surplus := func(units []*unit) (all []placed) {
		for _, u := range units {
			if len(u.assertions) > len(u.twinAssertions()) {
				for _, a := range without(u.assertions, u.twinAssertions()) {
					all = append(all, placed{a, u.file.path})
				}
			}
		}
		return all
	}
	left, arrived := surplus(c.before), surplus(c.after)
	exact := map[string]bool{}
	for _, a := range arrived {
		exact[a.key()] = true
	}
	for _, a := range left {
		a.moved = exact[a.key()]
	}
	words := func(a placed) []string { return a.words }
	for _, r := range resemblances(left, arrived, words) {
		if was := left[r.before]; r.score >= nearly && was.path == arrived[r.after].path {
			was.moved = true
		}
	}
}

// assertionSignals reports the units that lost assertions and got nothing in
// their place.
func (c *comparison) assertionSignals() {
	checkers := map[string]bool{}
	for _, u := range c.after {
		if !u.isTest && len(u.assertions) > 0 {
			checkers[u.name] = true
		}
	}
	for _, u := range c.after {
		before := u.twinAssertions()
		if len(u.assertions) >= len(before) {
			continue
		}
		gainedWords := gained(u.allWords(), u.twin.allWords())
		if u.callsNewChecker(gainedWords, checkers) || (len(u.assertions) > 0 && u.isReworked(gainedWords)) {
			continue
		}
		lost, ok := lessEdits(without(before, u.assertions), without(u.assertions, before))
		lost = slices.DeleteFunc(lost, func(a *assertion) bool {
			return a.moved || (len(u.assertions) > 0 && share(a.words, gainedWords) >= mostly) || share(a.words, c.sharedGains) >= mostly
		})
		if ok && len(lost) > 0 {
			c.report(AssertionsRemoved, u, u.line(),
				msg.Sprintf("the assertions in %s went from %d to %d", u.title(), len(before), len(u.assertions)))
		}
	}
}

// isReworked reports whether counting the unit's assertions has lost its meaning:
// it now runs them in a loop or over a table, or is hardly the same test.
func (u *unit) isReworked(gainedWords map[string]bool) bool {
	repeats := []string{"for", "foreach", "forEach", "each", "each_pair", "parametrize", "ParameterizedTest", "Theory", "TestCase", "rstest", "test_case"}
	return slices.ContainsFunc(repeats, func(w string) bool { return gainedWords[w] }) || u.isRewrite()
}

func (u *unit) twinAssertions() []*assertion {
	if u.twin == nil {
		return nil
	}
	return u.twin.assertions
}

// callsNewChecker reports whether the unit now calls a function that may assert
// on its behalf.
func (u *unit) callsNewChecker(gainedWords, checkers map[string]bool) bool {
	code := u.file.code
	for i := u.body; i < u.end; i++ {
		name := code[i].Text
		if code[i].Kind != source.Word || !gainedWords[name] {
			continue
		}
		takesT := code.At(i+1).Is("(") && code.At(i+2).Is("t") && !code.At(i+3).Is("*")
		if checkers[name] || takesT || hasPrefix(strings.ToLower(strings.TrimLeft(name, "_")), "check", "verify", "validate", "ensure", "compare", "must") {
			return true
		}
	}
	return false
}

// without returns the assertions of a that b lacks, counting repeats.
func without(a, b []*assertion) []*assertion {
	counts := make(map[string]int, len(b))
	for _, x := range b {
		counts[x.key()]++
	}
	var rest []*assertion
	for _, x := range a {
		if key := x.key(); counts[key] > 0 {
			counts[key]--
		} else {
			rest = append(rest, x)
		}
	}
	return rest
}

// lessEdits takes from lost those that were only edited into one of added. It
// fails when an added assertion is really new, since one can do the work of many.
func lessEdits(lost, added []*assertion) (rest []*assertion, ok bool) {
	const maxPairs = 10_000
	if len(lost)*len(added) > maxPairs {
		return nil, false
	}
	for _, a := range added {
		best, most := -1, alike
		for i, b := range lost {
			if score := overlap(a.words, b.words); score >= most && len(a.words) <= len(b.words)+1 {
				best, most = i, score
			}
		}
		if best < 0 {
			return nil, false
		}
		lost = slices.Delete(lost, best, best+1)
	}
	return lost, true
}
