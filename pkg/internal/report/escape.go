package report

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// longestText bounds one name or message in a report that has a size limit.
const longestText = 1000

func clip(text string) string {
	if len(text) <= longestText {
		return text
	}
	end := longestText
	for end > longestText-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// code returns a name as a Markdown code span: the one place where a forge
// makes no mention, link or emoji of it.
func code(name string) string { return span(msg.Clean(clip(name))) }

func span(text string) string {
	if text == "" {
		return ""
	}
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	// Markdown drops one space from each end of a span, if both have one.
	if ends := text[:1] + text[len(text)-1:]; strings.ContainsAny(ends, "` ") && strings.Trim(text, " ") != "" {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}

// fixProse returns a finding's fix, which is a command or a sentence.
func fixProse(fix string) string {
	if strings.HasPrefix(fix, "git ") && !strings.Contains(fix, "`") {
		return code(fix)
	}
	return prose(fix)
}

// prose returns a sentence that may hold a repository's text as Markdown that
// shows just that text. What it has in backquotes is code, and so is any word
// that Markdown or a forge would act on: a backslash does not stop a mention.
func prose(sentence string) string {
	sentence = msg.Clean(clip(sentence))
	parts := strings.Split(sentence, "`")
	if len(parts)%2 == 0 || strings.Contains(sentence, "``") {
		parts = []string{sentence}
	}
	var out, pending strings.Builder // spans that touch must be written as one
	plain := func(text string) {
		if text != "" {
			out.WriteString(span(pending.String()) + text)
			pending.Reset()
		}
	}
	for i, part := range parts {
		if i%2 == 1 {
			pending.WriteString(part)
			continue
		}
		for part != "" {
			start, end := nextWord(part)
			plain(part[:start])
			if word := part[start:end]; isActive(word, out.Len() == 0) {
				pending.WriteString(word)
			} else {
				plain(word)
			}
			part = part[end:]
		}
	}
	return strings.TrimLeft(out.String()+span(pending.String()), " ")
}

// nextWord returns the bounds of the first word, without the punctuation that
// ends it. Chinese has no spaces, so its punctuation also parts words.
func nextWord(text string) (start, end int) {
	isBreak := func(r rune) bool { return r == ' ' || r >= '\u3000' && unicode.IsPunct(r) }
	start = len(text) - len(strings.TrimLeftFunc(text, isBreak))
	word := text[start:]
	if at := strings.IndexFunc(word, isBreak); at >= 0 {
		word = word[:at]
	}
	if bare := strings.TrimRight(word, ",.;:"); bare != "" && !isEmoji(word) {
		word = bare
	}
	return start, start + len(word)
}

// isActive reports whether a word could be more than text. At the start of a
// line it could also open a list or a rule.
func isActive(word string, first bool) bool {
	if first && word != "" && strings.Trim(word, "0123456789-+=)") == "" && !isNumber(word) {
		return true
	}
	lower := strings.ToLower(word)
	return strings.ContainsAny(word, "\\`*_[]<>&|~$@#!{}") || isEmoji(word) ||
		slices.ContainsFunc([]string{"://", "www.", "gh-"}, func(s string) bool { return strings.Contains(lower, s) })
}

func isEmoji(word string) bool { return strings.Count(word, ":") > 1 }

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }
