package verify

import (
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// outcome is what became of a case. Of several that a name stands for, the greatest decides.
type outcome int

const (
	caseAbsent outcome = iota
	caseSkipped
	casePassed
	caseFailed
)

// outcomes looks up the cases that plans name, in the required suites.
type outcomes struct {
	j            *judge
	byID, byName map[string]outcome // filled on first use: most plans name no case
}

func (o *outcomes) of(pattern string) outcome {
	if o.byID == nil {
		o.fill()
	}
	found := max(o.byID[pattern], o.byName[pattern])
	if strings.Contains(pattern, "*") {
		for id, became := range o.byID {
			if became > found && result.MatchCase(pattern, id) {
				found = became
			}
		}
	}
	return found
}

func (o *outcomes) fill() {
	o.byID, o.byName = map[string]outcome{}, map[string]outcome{}
	note := func(id string, became outcome) {
		_, name := result.SplitID(id)
		o.byID[id], o.byName[name] = max(o.byID[id], became), max(o.byName[name], became)
	}
	for _, suite := range o.j.required {
		e := o.j.evidence[suite.Name]
		for _, listed := range e.cases {
			switch {
			case listed.Skipped:
				note(listed.ID, caseSkipped)
			case e.summary.State == finding.SuiteUnaffected && o.j.knownFailure(suite.Name, listed.ID) != nil:
				note(listed.ID, caseFailed) // no run says that it was mended
			default:
				note(listed.ID, casePassed)
			}
		}
		for _, m := range e.matches {
			for _, id := range m.Failed {
				note(id, caseFailed)
			}
		}
	}
}
