package config

import (
	"path"
	"strings"
)

// SpecScenario is a scenario that a specification states.
type SpecScenario struct {
	Name string
	Line int
}

// ScenariosIn returns the scenarios of a specification: "Scenario:" and its
// synonyms in a Gherkin file, and the "#### Scenario:" headings of Markdown.
// Files of other kinds have none.
func ScenariosIn(file string, source []byte) []SpecScenario {
	var nameIn func(line string) string
	switch strings.ToLower(path.Ext(file)) {
	case ".feature":
		nameIn = new(gherkin).nameIn
	case ".md", ".markdown", ".mdx":
		nameIn = new(markdown).nameIn
	default:
		return nil
	}
	var scenarios []SpecScenario
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(source), "\uFEFF")) {
		number++
		if name := strings.TrimSpace(nameIn(line)); name != "" {
			scenarios = append(scenarios, SpecScenario{Name: validText(name), Line: number})
		}
	}
	return scenarios
}

// gherkin reads a feature file line by line.
type gherkin struct {
	docString string // the mark that closes the open one
}

func (g *gherkin) nameIn(line string) string {
	line = strings.TrimSpace(line)
	if g.docString != "" {
		if strings.HasPrefix(line, g.docString) {
			g.docString = ""
		}
		return ""
	}
	if strings.HasPrefix(line, `"""`) || strings.HasPrefix(line, "```") {
		g.docString = line[:3]
		return ""
	}
	switch keyword, name, _ := strings.Cut(line, ":"); keyword {
	case "Scenario", "Scenario Outline", "Scenario Template", "Example":
		return name
	}
	return ""
}

// markdown reads a Markdown file line by line.
type markdown struct {
	fence     string // the mark that opened the current code block
	inComment bool
}

func (m *markdown) nameIn(line string) string {
	text := strings.TrimSpace(line)
	switch {
	case m.fence != "":
		if strings.HasPrefix(text, m.fence) && strings.Trim(text, m.fence[:1]) == "" {
			m.fence = ""
		}
	case m.inComment || strings.HasPrefix(text, "<!--"):
		m.inComment = !strings.Contains(text, "-->")
	case strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~"):
		// Backticks that close on the same line are inline code.
		if info := strings.TrimLeft(text, text[:1]); text[0] == '~' || !strings.Contains(info, "`") {
			m.fence = text[:len(text)-len(info)]
		}
	case strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t"): // indented code
	case strings.HasPrefix(text, "#### ") || strings.HasPrefix(text, "####\t"):
		if open := strings.TrimRight(text, "#"); strings.HasSuffix(open, " ") {
			text = open
		}
		if name, ok := strings.CutPrefix(strings.TrimSpace(text[len("####"):]), "Scenario:"); ok {
			return name
		}
	}
	return ""
}
