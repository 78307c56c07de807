package hook

import (
	"slices"
	"strings"
)

const (
	changeKey   = "Tenon-Change"
	evidenceKey = "Tenon-Evidence"
	scissors    = " ------------------------ >8 ------------------------"
)

// trailerLines returns the lines that tie a commit to a Change and to its chain's head.
func trailerLines(change, head string) []string {
	return []string{changeKey + ": " + change, evidenceKey + ": " + head}
}

// commitMessage is a commit message, perhaps still with git's comments in it.
type commitMessage struct {
	lines   []string // with their line ends
	comment string   // what starts a comment
	first   int      // the subject's line
	end     int      // the line after the last that will be committed
}

// parseMessage reads a message. Comment is core.commentChar. Unless the message
// went through an editor, its first line is text whatever it starts with, as in
// `git commit -m '#12 Fix'`.
func parseMessage(text, comment string, edited bool) commitMessage {
	m := commitMessage{lines: slices.Collect(strings.Lines(text)), comment: comment}
	if comment == "auto" {
		m.comment = chosenComment(m.lines)
	}
	for i, line := range m.lines {
		if strings.TrimSpace(line) == m.comment+scissors {
			break
		}
		if !isBlank(line) && (!m.isComment(line) || (i == 0 && !edited)) {
			if m.end == 0 {
				m.first = i
			}
			m.end = i + 1
		}
	}
	return m
}

// chosenComment finds the character that git picked: its comments end the message.
func chosenComment(lines []string) string {
	const candidates = "#;@!$%^&|:"
	comment := "#"
	for _, line := range lines {
		if !isBlank(line) && strings.Contains(candidates, line[:1]) {
			comment = line[:1]
			if strings.TrimSpace(line[1:]) == strings.TrimSpace(scissors) {
				break
			}
		}
	}
	return comment
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func (m commitMessage) isComment(line string) bool {
	return strings.HasPrefix(line, m.comment)
}

// words returns the lines that someone wrote. Git aborts a commit with none, or
// with just its template's, and a trailer must not prevent that.
func (m commitMessage) words() []string {
	var words []string
	for i, line := range m.lines[:m.end] {
		if !isBlank(line) && (!m.isComment(line) || i == m.first) && !strings.HasPrefix(line, "Signed-off-by: ") && !isOurs(line) {
			words = append(words, strings.TrimSpace(line))
		}
	}
	return words
}

func isOurs(line string) bool {
	return strings.HasPrefix(line, changeKey+":") || strings.HasPrefix(line, evidenceKey+":")
}

// lastParagraph returns the line at which it starts, or the message's end if there is only the subject's.
func (m commitMessage) lastParagraph() int {
	for i := m.end - 1; i > m.first; i-- {
		if isBlank(m.lines[i]) {
			return i + 1
		}
	}
	return m.end
}

// hasTrailers reports whether the message ends with trailers of ours.
func (m commitMessage) hasTrailers() bool {
	return slices.ContainsFunc(m.lines[m.lastParagraph():m.end], isOurs)
}

// with returns the message with these trailers in the place of any earlier ones
// of ours, and all else as it was. They join a last paragraph that isBlock
// takes for trailers. An empty message stays empty.
func (m commitMessage) with(trailers []string, isBlock func(paragraph string) bool) string {
	start := m.lastParagraph()
	var present []string
	for _, line := range m.lines[start:m.end] {
		if isOurs(line) {
			present = append(present, strings.TrimSpace(line))
		}
	}
	if len(m.words()) == 0 || slices.Equal(present, trailers) {
		return strings.Join(m.lines, "")
	}
	newline := "\n"
	if strings.HasSuffix(m.lines[0], "\r\n") {
		newline = "\r\n"
	}
	last := slices.DeleteFunc(slices.Clone(m.lines[start:m.end]), isOurs)
	text := strings.Join(slices.Concat(m.lines[:start], last), "")
	if !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if start == m.end || (len(last) > 0 && !isBlock(strings.Join(last, ""))) {
		text += newline
	}
	return text + strings.Join(trailers, newline) + newline + strings.Join(m.lines[m.end:], "")
}
