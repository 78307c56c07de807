package report

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	homePage    = "https://github.com/git-tenon/git-tenon"
	rulePrefix  = "tenon/"
	// mostInSARIF is as many results as GitHub keeps of one run.
	mostInSARIF = 5000
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Automation struct {
		ID string `json:"id"`
	} `json:"automationDetails"`
	Results    []sarifResult `json:"results"`
	Properties struct {
		Summary finding.Summary `json:"summary"`
		Trust   finding.Trust   `json:"trust"`
	} `json:"properties"`
}

type sarifDriver struct {
	Name           string      `json:"name"`
	Version        string      `json:"version,omitempty"`
	InformationURI string      `json:"informationUri"`
	Rules          []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string       `json:"id"`
	ShortDescription sarifMessage `json:"shortDescription"`
	FullDescription  sarifMessage `json:"fullDescription"`
	Help             sarifMessage `json:"help"`
	HelpURI          string       `json:"helpUri"`
	Default          struct {
		Level finding.Severity `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifMessage struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifResult struct {
	RuleID       string           `json:"ruleId"`
	Level        finding.Severity `json:"level"`
	Message      sarifMessage     `json:"message"`
	Locations    [1]sarifLocation `json:"locations"`
	Fingerprints struct {
		// The only fingerprint that GitHub reads.
		Primary string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

func renderSARIF(v *finding.Verdict, o Options) ([]byte, error) {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "git tenon", Version: v.Tenon, InformationURI: homePage, Rules: sarifRules()}
	run.Automation.ID = rulePrefix // the category is what comes before the last slash
	run.Properties.Summary, run.Properties.Trust = v.Summary, v.Trust
	all, seen := onDiff(v, o), fingerprints{}
	// An alert closes only when a later upload leaves it out, so a green verdict
	// keeps nothing but what the probes say of lines in the diff.
	if v.Summary.Pass {
		all = slices.DeleteFunc(all, func(f finding.Finding) bool { return !isProbeFinding(f) })
	}
	for _, f := range all[:min(len(all), mostInSARIF)] {
		run.Results = append(run.Results, sarifResultOf(f, seen.next(f)))
	}
	return encode(sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifRules() []sarifRule {
	var rules []sarifRule
	for _, r := range finding.Rules() {
		rule := sarifRule{
			ID:               rulePrefix + string(r.Code),
			ShortDescription: sarifMessage{Text: r.Title.String()},
			FullDescription:  sarifMessage{Text: r.Explanation.String()},
			Help: sarifMessage{
				Text:     r.Explanation.String() + "\n\n" + msg.Sprintf("Fix: %s", r.Fix.String()),
				Markdown: r.Explanation.String() + "\n\n" + msg.Sprintf("**Fix:** %s", r.Fix.String()),
			},
			HelpURI: homePage + "/blob/main/man/git-tenon-findings.7.md#" + string(r.Code),
		}
		rule.Default.Level = r.Severity
		rules = append(rules, rule)
	}
	return rules
}

func sarifResultOf(f finding.Finding, fingerprint string) sarifResult {
	// Even plain SARIF text has links, in brackets, and placeholders, in braces.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	braces := strings.NewReplacer("{", "{{", "}", "}}")
	message := cmp.Or(f.Message, string(f.Code))
	plain, marked := msg.Clean(clip(message)), prose(message)
	if f.Fix != "" {
		plain += "\n" + msg.Sprintf("Fix: %s", msg.Clean(clip(f.Fix)))
		marked += "\n\n" + msg.Sprintf("**Fix:** %s", fixProse(f.Fix))
	}
	result := sarifResult{
		RuleID:  rulePrefix + string(f.Code),
		Level:   f.Severity,
		Message: sarifMessage{Text: literal.Replace(plain), Markdown: braces.Replace(marked)},
	}
	result.Fingerprints.Primary = fingerprint
	at, line := &result.Locations[0].Physical, max(f.Line, 1)
	at.Artifact.URI, at.Region = relativeURI(f.Path), sarifRegion{line, 1, line, 1}
	return result
}

// relativeURI escapes a path. A colon in its first part would read as a scheme.
func relativeURI(path string) string {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.PathEscape(part), ":", "%3A")
	}
	return cmp.Or(strings.Join(parts, "/"), ".")
}
