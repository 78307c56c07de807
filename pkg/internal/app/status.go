package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// These keep the status to a screen of 24 lines.
const (
	mostChanges  = 2
	mostSuites   = 6
	mostFindings = 3
)

// Status says what is fresh, what is failing and what to do next.
func (e *Env) Status(ctx context.Context) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.clone.Survey("")
		if err != nil {
			return err
		}
		if len(s.Verdict.Having(finding.TestCatalogMissing)) > 0 {
			w.say("git tenon is not set up here: %s does not exist", config.CatalogPath)
			w.say("next: %s", "git tenon init")
			return nil
		}
		w.printChanges(s)
		w.printSomeSuites(s.Verdict.Suites)
		problems := problemsOf(s)
		shown := problems[:min(len(problems), mostFindings)]
		if len(shown) > 0 {
			fmt.Fprintln(w.Stdout)
			w.show(shown)
		}
		// A branch with no work on it yet deserves no warning here.
		if hidden := len(problems) - len(shown) + s.Verdict.Summary.Warnings - len(s.Verdict.Having(finding.NothingToVerify)); hidden > 0 {
			w.say("%s", msg.Count(hidden, "`git tenon verify` shows %d more finding", "`git tenon verify` shows %d more findings"))
		}
		w.warnOfOutputs(s)
		fmt.Fprintln(w.Stdout)
		w.say("next: %s", w.nextStep(s))
		return nil
	})
}

func (w *workspace) printChanges(s *branch.State) {
	if len(s.Evidence.Changes) == 0 && s.Evidence.Store == config.StoreNotes {
		w.say("evidence is kept in the notes, measured from %s", s.Base.Name)
	} else if len(s.Evidence.Changes) == 0 {
		w.say("no Change yet, measured from %s", s.Base.Name)
	}
	for _, change := range s.Evidence.Changes[max(0, len(s.Evidence.Changes)-mostChanges):] {
		switch {
		case change.Start == nil:
			w.say("Change %s is damaged", change.ID)
		case change.Abandoned():
			w.say("Change %s was abandoned", change.ID)
		default:
			w.say("Change %s in step %s, measured from %s", change.ID, change.Current().Step, s.Base.Name)
		}
	}
}

// printSomeSuites prints the suites, or of too many those that most need attention.
func (w *workspace) printSomeSuites(suites []finding.Suite) {
	if len(suites) <= mostSuites {
		w.printSuites(suites)
		return
	}
	order := []finding.SuiteState{finding.SuiteFailed, finding.SuiteStale, finding.SuiteNotRun, finding.SuitePassed, finding.SuiteUnaffected}
	suites = slices.SortedStableFunc(slices.Values(suites), func(a, b finding.Suite) int {
		return slices.Index(order, a.State) - slices.Index(order, b.State)
	})
	w.printSuites(suites[:mostSuites-1])
	rest := suites[mostSuites-1:]
	if rest[0].State.Settled() {
		w.say("  and %d more suites, all fresh or unaffected", len(rest))
	} else {
		w.say("  and %d more suites; `git tenon verify` lists them", len(rest))
	}
}

// How soon an error needs the author.
const (
	urgencyObstacle = iota // nothing can be recorded until it is mended
	urgencyMend
	urgencyRun
	urgencyReviewer
)

func urgency(f finding.Finding) int {
	switch {
	case f.Remedy == finding.SetUp || f.Remedy == finding.Repair:
		return urgencyObstacle
	case f.Remedy == finding.Run:
		return urgencyRun
	case f.Mender == finding.Reviewer:
		return urgencyReviewer
	default:
		return urgencyMend
	}
}

// problemsOf returns the errors that the table of suites does not already tell, the most urgent first.
func problemsOf(s *branch.State) []finding.Finding {
	problems := slices.DeleteFunc(finding.Errors(s.Verdict.All()), func(f finding.Finding) bool {
		return f.Code == finding.ChangeMissing || f.Code == finding.TestNotRun
	})
	slices.SortStableFunc(problems, func(a, b finding.Finding) int { return urgency(a) - urgency(b) })
	if len(problems) > 0 && urgency(problems[0]) == urgencyObstacle {
		// The rest may only follow from it.
		return slices.DeleteFunc(problems, func(f finding.Finding) bool { return urgency(f) != urgencyObstacle })
	}
	return problems
}

// nextStep returns the one thing to do now.
func (w *workspace) nextStep(s *branch.State) string {
	problems, first := problemsOf(s), urgencyReviewer
	if len(problems) > 0 {
		first = urgency(problems[0])
	}
	owesRun := slices.ContainsFunc(s.Verdict.Suites, func(suite finding.Suite) bool {
		return suite.State == finding.SuiteStale || suite.State == finding.SuiteNotRun
	})
	switch {
	case owesRun && first != urgencyObstacle:
		return "git tenon run"
	case first != urgencyReviewer:
		return problems[0].Fix
	case s.Head.Commit == "":
		return "git add -A && git commit"
	}
	push := w.pushCommand(s)
	switch {
	case push != "":
		return push
	case len(problems) > 0:
		return problems[0].Fix
	case s.Base.Own || s.Verdict.Base == string(s.Head.Commit):
		return msg.T("nothing to do; after an edit, `git tenon run`")
	}
	return msg.Sprintf("nothing to do; the branch is ready to merge into %s", s.Base.Name)
}

// pushCommand returns the command that publishes the branch's commits, or "" if there is no need or no remote.
func (w *workspace) pushCommand(s *branch.State) string {
	name := w.repo.Branch()
	remote := cmp.Or(w.repo.Config("branch."+name+".pushRemote"), w.repo.Config("remote.pushDefault"), w.repo.Config("branch."+name+".remote"), "origin")
	if name == "" || !w.repo.HasRemote(remote) || s.Verdict.Base == string(s.Head.Commit) {
		return ""
	}
	if pushed, _ := w.repo.Ref("refs/remotes/" + remote + "/" + name); pushed == s.Head.Commit {
		return ""
	}
	if w.repo.Config("branch."+name+".merge") == "refs/heads/"+name {
		return "git push"
	}
	return "git push -u " + msg.ShellWord(remote) + " HEAD"
}
