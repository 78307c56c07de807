package verify

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// probing is what counts of one suite's probes on one view: head, or a side of a merge.
type probing struct {
	suite *evidence.Suite
	rule  evidence.ProbeRule
	view  *evidence.View
	of    map[string]evidence.Probed
}

// probings leaves out the suites that have no probes and are asked for none.
func probings(e *evidence.Evidence) []probing {
	var all []probing
	for _, suite := range e.Suites {
		rule := e.ProbeRule(suite.Name)
		for _, fresh := range suite.Probings {
			if e.Adopting || (!rule.Asked && len(fresh.Facts) == 0) {
				continue
			}
			p := probing{suite: suite, rule: rule, view: fresh.View, of: map[string]evidence.Probed{}}
			for _, name := range ledger.ProbeNames() {
				p.of[name] = fresh.Of(name, rule)
			}
			all = append(all, p)
		}
	}
	return all
}

// checkProbes says where the tests do not hold the change, and which probes are lacking.
func checkProbes(e *evidence.Evidence) []finding.Finding {
	all := probings(e)
	var found []finding.Finding
	for _, p := range all {
		// For what has landed, advice on how to get more from the probes comes too late.
		if p.rule.Blocks || !e.Options.Landed {
			found = slices.Concat(found, missingProbes(e, p), inconclusiveProbes(p))
		}
		found = append(found, brokenBaseTests(e, p)...)
	}
	found = slices.Concat(found, needlessNewTests(e, all), untestedLines(e, all), addedExemptions(e, all))
	return inChange(e.SoleChange(), found)
}

func missingProbes(e *evidence.Evidence, p probing) []finding.Finding {
	var lacking, unfit []string
	isShort := false
	for _, name := range ledger.ProbeNames() {
		if probed := p.of[name]; probed.Lacks(p.rule) {
			lacking, isShort = append(lacking, name), isShort || probed.Short || probed.Unfit
		} else if probed.Unfit {
			unfit = append(unfit, name)
		}
	}
	isProbeable := func(run *evidence.Run) bool { return run.View == p.view && e.IsProbeable(p.suite.Suite, run) }
	if !p.rule.Asked || len(lacking)+len(unfit) == 0 || !slices.ContainsFunc(p.suite.Runs(), isProbeable) {
		return nil
	}
	// What has landed on a newer base was probed against the older one.
	if p.suite.Rests(evidence.Rebased) {
		return nil
	}
	f := finding.Finding{
		Code: finding.ProbeMissing, Severity: errorIf(p.rule.Blocks, finding.Note), Path: config.PolicyPath, Subject: p.suite.Name,
		Message: msg.Sprintf("suite %s has not been probed on this change (%s)", p.suite.Name, strings.Join(lacking, ", ")),
		Fix:     "git tenon probe " + msg.ShellWord(p.suite.Name),
	}
	if isShort {
		f.Message = msg.Sprintf("suite %s was probed on less than the policy's budget (%s)", p.suite.Name, strings.Join(lacking, ", "))
	} else if len(lacking) == 0 {
		f.Message = msg.Sprintf("suite %s is too slow for its probes' budget, so these were left out: %s", p.suite.Name, strings.Join(unfit, ", "))
		f.Fix += " --budget 10m"
	}
	return []finding.Finding{f}
}

func inconclusiveProbes(p probing) []finding.Finding {
	var found []finding.Finding
	for _, name := range ledger.ProbeNames() {
		if doubt := p.of[name].Doubt; doubt != nil {
			found = append(found, doubted(p, name, doubt))
		}
	}
	// Where another probe was left out, its finding already asks for a larger budget.
	isSaid := p.rule.Asked && (p.of[ledger.ProbeBaseTests].Unfit || p.of[ledger.ProbeNewTests].Unfit)
	if counts := finding.CountMutants(linesOf(p)); counts.Untried > 0 && counts.Killed+counts.Survived == 0 && !isSaid {
		f := inconclusive(p, config.PolicyPath, msg.Sprintf("the budget of suite %s ran out before any changed line was broken", p.suite.Name))
		f.Fix += " --budget 10m"
		if p.suite.Select == "" {
			f.Fix = msg.T("give the suite a `select`, or raise `probe_budget`")
		}
		found = append(found, f)
	}
	return found
}

func doubted(p probing, probe string, doubt *ledger.Doubt) finding.Finding {
	name := p.suite.Name
	f := inconclusive(p, config.CatalogPath, msg.Sprintf("the probe %s of suite %s gave no cases to read, as its tests did not build or did not end", probe, name))
	switch doubt.Cause {
	case ledger.DoubtLeak:
		f.Path = string(doubt.Path)
		f.Message = msg.Sprintf("suite %s passes in a scratch checkout in which %s is broken, so it loads that code from somewhere else, and its probes prove nothing", name, doubt.Path)
		f.Fix = msg.T("make the suite's command load the code from the directory that it runs in, not from an installed or linked copy")
	case ledger.DoubtFails:
		f.Message = msg.Sprintf("suite %s does not pass unchanged in a scratch checkout, so its probes prove nothing", name)
		if doubt.Case != "" {
			f.Message = msg.Sprintf("%s fails unchanged in a scratch checkout, so the probes of suite %s prove nothing", doubt.Case, name)
		}
		f.Fix = msg.T("make the suite's command build what it needs, since a scratch checkout has no build output")
	}
	return f
}

func inconclusive(p probing, path, message string) finding.Finding {
	f := finding.Finding{
		Code: finding.ProbeInconclusive, Severity: finding.Note, Path: path, Subject: p.suite.Name, Message: message,
		Fix: "git tenon probe " + msg.ShellWord(p.suite.Name),
	}
	if p.rule.Blocks {
		f.Severity = finding.Warning
	}
	return f
}

// waivable makes a finding an error that an approval of its file waives, if the policy blocks.
func waivable(e *evidence.Evidence, f finding.Finding, blocks bool) finding.Finding {
	if blocks {
		f.Severity, f.Excuse = finding.Error, finding.Excuse{By: finding.ByWaiver, New: e.Lookup(e.Tree, f.Path)}
	}
	return f
}

// probeSummaries returns the verdict's account of each suite that has been probed.
func probeSummaries(e *evidence.Evidence) []finding.Probes {
	summaries := []finding.Probes{}
	for _, p := range probings(e) {
		made := slices.DeleteFunc(ledger.ProbeNames(), func(name string) bool { return len(p.of[name].Jobs) == 0 })
		if len(made) == 0 {
			continue
		}
		if len(summaries) == 0 || summaries[len(summaries)-1].Suite != p.suite.Name {
			summaries = append(summaries, finding.Probes{
				Suite: p.suite.Name, Made: made, Broken: []finding.BrokenCase{}, NewCases: []finding.NewCase{}, Lines: []finding.ProbedLine{},
			})
		}
		s := &summaries[len(summaries)-1]
		s.Broken, s.NewCases = append(s.Broken, brokenCases(p)...), append(s.NewCases, newCases(p)...)
		s.Lines = finding.JoinRuns(append(s.Lines, linesOf(p)...))
		s.Mutants = finding.CountMutants(s.Lines)
	}
	return summaries
}
