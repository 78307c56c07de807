package probe

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// maxSuspects is how many edited files are undone one at a time to learn which hides a failure.
const maxSuspects = 6

// endless stands for the cases of a run that did not end.
const endless = "(time-out)"

// baseTests runs the base's tests on the new code.
func (l *lab) baseTests(ctx context.Context) (*ledger.BaseTests, error) {
	facts := &ledger.BaseTests{Mixed: l.change.mixed}
	if !l.change.changesCode || len(l.change.tests) == 0 {
		return facts, nil
	}
	if err := l.prove(ctx); err != nil {
		return nil, err
	}
	in := scope{}
	if !l.fits(l.duration() * 5 / 4) {
		var err error
		in, _, err = l.nearestThatPasses(ctx)
		if err != nil {
			return nil, err
		}
		facts.Partial = !in.isWhole()
	}
	crossed, err := l.cross(ctx, l.Head, l.change.baseTests(), in)
	if err != nil {
		return nil, err
	}
	if crossed.isSilent() {
		return l.explainSilence(ctx, facts, crossed, in)
	}
	evaded, err := l.evadedCases(ctx, crossed, in)
	if err != nil {
		return nil, err
	}
	broken, in, err := l.confirmBroken(ctx, crossed)
	if err != nil {
		return nil, err
	}
	failedBy, err := l.blame(ctx, crossed, append(broken, evaded...), in)
	if err != nil {
		return nil, err
	}
	unbuiltBy := l.unbuiltCases(crossed)
	for _, file := range l.change.baseTests().paths() {
		if len(failedBy[file])+len(unbuiltBy[file]) > 0 {
			facts.Broken = append(facts.Broken, ledger.BrokenFile{Path: ledger.Text(file), Failed: capped(failedBy[file]), Unbuilt: capped(unbuiltBy[file])})
		}
	}
	// A failure that could not be confirmed breaks nothing, but neither did the base's tests pass.
	if len(without(crossed.failed(), slices.Concat(broken, l.Run.Failed))) == 0 {
		facts.Passed = len(l.passingAsOnBase(crossed))
	}
	return facts, nil
}

// explainSilence tells tests that never end on the new code from a run that shows nothing.
func (l *lab) explainSilence(ctx context.Context, facts *ledger.BaseTests, crossed *crossing, in scope) (*ledger.BaseTests, error) {
	if crossed.outcome.TimedOut && len(crossed.applied) > 0 {
		onBase, err := l.onBase(ctx, in)
		if err != nil {
			return nil, err
		}
		if onBase.isComplete() {
			facts.Broken = []ledger.BrokenFile{{Path: ledger.Text(crossed.applied.paths()[0]), Failed: []string{endless}}}
			return facts, nil
		}
	}
	facts.Doubt = &ledger.Doubt{Cause: ledger.DoubtNoReport}
	return facts, nil
}

// evadedCases returns the cases that pass on the base and on head, but that as
// the base has them skip themselves on the new code.
func (l *lab) evadedCases(ctx context.Context, crossed *crossing, in scope) ([]string, error) {
	skipped := without(crossed.ids(func(c result.Case) bool { return c.Status == result.Skipped }), crossed.passed())
	skipped = common(common(skipped, running(l.Listed)), running(l.Cases))
	if len(skipped) == 0 {
		return nil, nil
	}
	onBase, err := l.onBase(ctx, in)
	if err != nil {
		return nil, err
	}
	return common(skipped, onBase.passed()), nil
}

// suspect returns those of some failed cases that may be broken. Under `block`,
// it is no excuse that head's own version of a case passed only on a retry.
func (l *lab) suspect(failed []string) []string {
	if l.thorough {
		return slices.Compact(slices.Sorted(slices.Values(append(l.reliable(failed), common(failed, l.Run.Flaky)...))))
	}
	return l.reliable(failed)
}

// passingAsOnBase returns the cases that passed, less those that ran as head has them.
func (l *lab) passingAsOnBase(crossed *crossing) []string {
	asOnHead := l.change.headTests()
	maps.DeleteFunc(asOnHead, func(file string, _ git.File) bool {
		_, isUnbuilt := crossed.unbuilt[file]
		return !isUnbuilt
	})
	files := l.newLocator(asOnHead)
	return slices.DeleteFunc(crossed.passed(), func(id string) bool { return files.find(id) != "" })
}

// confirmBroken returns the failures that repeat, and that neither the base nor
// head has by itself, with a scope that holds them.
func (l *lab) confirmBroken(ctx context.Context, crossed *crossing) ([]string, scope, error) {
	failed := l.suspect(crossed.failed())
	if len(failed) == 0 {
		return nil, scope{}, nil
	}
	in, control, err := l.nearestThatPasses(ctx)
	if err != nil {
		return nil, in, err
	}
	again := experiment{tree: crossed.tree, limit: l.longPatience()}
	if len(without(common(failed, running(l.Cases)), control.passed())) > 0 {
		in = scope{}
	}
	again.scope = l.on(crossed.tree, in)
	repeat, err := l.main.run(ctx, again)
	if err == nil && len(without(failed, slices.Concat(repeat.failed(), repeat.passed()))) > 0 && !again.scope.isWhole() {
		in, again.scope = scope{}, scope{}
		repeat, err = l.main.run(ctx, again)
	}
	if err != nil {
		return nil, in, err
	}
	l.distrust(common(failed, repeat.passed())...)
	failed = common(failed, repeat.failed())
	if len(failed) == 0 {
		return nil, in, nil
	}
	if _, err := l.control(ctx, l.main, in); err != nil {
		return nil, in, err
	}
	onBase, err := l.onBase(ctx, in)
	if err != nil {
		return nil, in, err
	}
	// A crash that belongs to no case has no namesake that could pass on the base.
	if onBase.isComplete() {
		return without(l.suspect(failed), onBase.failed()), in, nil
	}
	return common(l.suspect(failed), append(onBase.passed(), running(l.Listed)...)), in, nil
}

// blame gives each broken case to the edited file without whose edit it fails.
// Files that hold none of the cases, such as helpers and recorded results, are
// tried one at a time; a case that none of them explains is its own file's.
func (l *lab) blame(ctx context.Context, crossed *crossing, broken []string, in scope) (map[string][]string, error) {
	if len(broken) == 0 || len(crossed.applied) == 0 {
		return nil, nil
	}
	files := l.newLocator(crossed.applied)
	owners := map[string]string{}
	for _, id := range broken {
		owners[id] = files.find(id)
	}
	blamed := map[string][]string{}
	suspects := without(crossed.applied.paths(), slices.Collect(maps.Values(owners)))
	// Another file of tests is the least likely cause.
	slices.SortStableFunc(suspects, func(a, b string) int { return l.rankOf(a) - l.rankOf(b) })
	for _, file := range suspects[:min(len(suspects), maxSuspects)] {
		if len(crossed.applied) == 1 || len(broken) == 0 || !l.fits(2*l.duration()) {
			break
		}
		_, t, err := l.runEdited(ctx, l.Head, versions{file: crossed.applied[file]}, in)
		if err != nil {
			return nil, err
		}
		blamed[file] = common(broken, t.failed())
		broken = without(broken, blamed[file])
	}
	for _, id := range broken {
		file := cmp.Or(owners[id], append(suspects, crossed.applied.paths()...)[0])
		blamed[file] = append(blamed[file], id)
	}
	return blamed, nil
}

func (l *lab) rankOf(file string) int {
	if l.Suite.Tests.Match(file) {
		return 1
	}
	return 0
}

// unbuiltCases returns the base's cases in each file that does not build with the new code.
func (l *lab) unbuiltCases(crossed *crossing) map[string][]string {
	files := l.newLocator(crossed.unbuilt)
	cases := map[string][]string{}
	for _, id := range running(l.Listed) {
		if file := files.find(id); file != "" {
			cases[file] = append(cases[file], id)
		}
	}
	for file := range crossed.unbuilt {
		if len(cases[file]) == 0 {
			cases[file] = []string{ledger.WholeFile}
		}
	}
	return cases
}

func capped(ids []string) []string { return ids[:min(len(ids), ledger.MaxListed)] }
