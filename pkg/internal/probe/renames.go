package probe

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/source"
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
	// A row that left a table of data has not passed under another name, whatever took its place.
	changesData := slices.ContainsFunc(l.change.code, func(f source.File) bool { return source.LanguageOf(f.Path) == nil && !isManifest(f.Path) })
	if crossed.isComplete() && len(crossed.unbuilt) == 0 && !changesData {
		lost := without(running(l.Listed), crossed.ids(func(result.Case) bool { return true }))
		passing = append(passing, respelt(lost, common(passing, without(running(l.Cases), idsIn(l.Listed))))...)
	}
	return slices.Sorted(slices.Values(passing)), nil
}

// respelt returns those of some lost names that live on among some gained ones,
// which are sorted. A test can end its cases' names with what the code returns for
// their input, and then even the base's own tests never show the old names again.
// Each lost name needs a gained one of its own that begins with the same input.
func respelt(lost, gained []string) []string {
	var found []string
	taken := map[string]bool{}
	for _, id := range lost {
		// The names that share the most with one are its neighbours in order.
		at, _ := slices.BinarySearch(gained, id)
		heir, shared := "", ""
		for _, other := range gained[max(at-1, 0):min(at+1, len(gained))] {
			if prefix := sharedStart(id, other); len(prefix) > len(shared) {
				heir, shared = other, prefix
			}
		}
		maker := makerOf(id)
		if input, isSame := strings.CutPrefix(shared, maker); maker != "" && isSame && strings.ContainsAny(input, " -") && !taken[heir] {
			found, taken[heir] = append(found, id), true
		}
	}
	return found
}

func sharedStart(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// makerOf returns the start of an id that names the test or the `describe` block
// which makes the case. It is "" for a case that stands by itself.
func makerOf(id string) string {
	_, name := result.SplitID(id)
	_, rest, isMade := strings.Cut(name, " > ")
	if at := strings.IndexAny(name, "[/ "); at > 0 && name[at] != ' ' {
		rest, isMade = name[at+1:], true
	}
	if !isMade {
		return ""
	}
	return strings.TrimSuffix(id, rest)
}
