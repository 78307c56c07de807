package probe

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// seenPassing returns the sorted ids of the cases that pass when the base's tests
// run on the new code. It returns none if the scratch checkout proves nothing.
func seenPassing(ctx context.Context, s subject, o Options) ([]string, error) {
	l, err := newLab(s, o)
	if err != nil {
		return nil, err
	}
	defer l.close()
	l.progress.heading = msg.Sprintf("running the base's tests of suite %s on the new code, to tell renamed cases from removed ones", s.Suite.Name)
	l.progress.show(ledger.ProbeBaseTests)
	err = l.prove(ctx)
	if _, isDoubt := errors.AsType[*doubt](err); isDoubt {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	crossed, err := l.cross(ctx, l.Head, l.change.baseTests(), scope{})
	if err != nil {
		return nil, err
	}
	passing := l.passingAsOnBase(crossed)
	if crossed.isComplete() && len(crossed.unbuilt) == 0 {
		passing = append(passing, renamedByCode(l.Listed, crossed.ids(func(result.Case) bool { return true }), passing)...)
	}
	return slices.Sorted(slices.Values(passing)), nil
}

// renamedByCode returns the listed cases that passed under other names. A test
// can put what the code returns into its cases' names, and then even the base's
// own tests never show the old names again. Such a test must make at least as
// many new names as it has lost, and all of them must pass.
func renamedByCode(listed result.CaseList, reported, passed []string) []string {
	lost, gained := byMaker(without(running(listed), reported)), byMaker(without(reported, idsIn(listed)))
	var renamed []string
	for maker, ids := range lost {
		if len(gained[maker]) >= len(ids) && len(without(gained[maker], passed)) == 0 {
			renamed = append(renamed, ids...)
		}
	}
	return renamed
}

// byMaker groups cases by the test or the `describe` block that makes them. It
// leaves out a case that stands by itself, whose name its author wrote.
func byMaker(ids []string) map[[2]string][]string {
	made := map[[2]string][]string{}
	for _, id := range ids {
		group, name := result.SplitID(id)
		maker, _, isMade := strings.Cut(name, " > ")
		if at := strings.IndexAny(maker, "[/ "); at > 0 && maker[at] != ' ' {
			maker, isMade = maker[:at], true
		}
		if isMade {
			made[[2]string{group, maker}] = append(made[[2]string{group, maker}], id)
		}
	}
	return made
}
