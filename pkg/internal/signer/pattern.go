package signer

import "strings"

// maxPattern is the longest pattern that OpenSSH reads. A longer one makes its
// whole list match nothing.
const maxPattern = 1022

// matchList reports whether text matches one of the comma-separated patterns,
// and none of those negated with !.
func matchList(patterns, text string) bool {
	matched := false
	for pattern := range strings.SplitSeq(patterns, ",") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if len(pattern) > maxPattern {
			return false
		}
		if match(pattern, text) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

// match reports whether text matches a pattern in which * is any bytes and ? is
// one. It returns to the latest * only, so no pattern takes exponential time.
func match(pattern, text string) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p++
			t++
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.TrimLeft(pattern[p:], "*") == ""
}
