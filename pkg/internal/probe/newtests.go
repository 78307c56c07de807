package probe

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// newTests runs the cases that the change adds on the base's code.
func (l *lab) newTests(ctx context.Context) (*ledger.NewTests, error) {
	facts := &ledger.NewTests{Gone: len(without(running(l.Listed), idsIn(l.Cases)))}
	added := l.added()
	if !l.change.changesCode || len(added) == 0 {
		return facts, nil
	}
	facts.Mixed = l.change.mixed
	if len(l.change.tests) == 0 {
		return facts, nil
	}
	if err := l.prove(ctx); err != nil {
		return nil, err
	}
	in, control, err := l.nearestThatPasses(ctx)
	if err == nil && len(without(added, control.passed())) > 0 && !l.ranEverything(control) {
		in = scope{}
		control, err = l.control(ctx, l.main, in)
	}
	if err != nil {
		return nil, err
	}
	added = common(l.reliable(added), control.passed())
	crossed, err := l.cross(ctx, l.baseTree, l.change.headTests(), in)
	if err != nil {
		return nil, err
	}
	if crossed.isSilent() {
		facts.Doubt = &ledger.Doubt{Cause: ledger.DoubtNoReport}
		return facts, nil
	}
	facts.Older = len(without(common(l.reliable(crossed.failed()), control.passed()), added))
	failed, passed, err := l.confirmNew(ctx, crossed, added, in)
	if err != nil {
		return nil, err
	}
	unbuilt := without(l.reliable(added), slices.Concat(crossed.failed(), crossed.passed()))
	// Where the base's code brings lost names back, the new ones are their other spellings.
	unbuilt = without(unbuilt, respelt(unbuilt, common(crossed.passed(), without(running(l.Listed), idsIn(l.Cases)))))
	facts.Files = l.byFile(control, crossed, failed, passed, unbuilt)
	return facts, nil
}

// added returns the cases that run on head and that the base does not list.
func (l *lab) added() []string {
	return without(running(l.Cases), running(l.Listed))
}

// confirmNew returns the new cases that fail twice on the base's code, and those
// that pass. A list can be out of date, so the base itself is asked which cases
// it has before all of them are said to pass.
func (l *lab) confirmNew(ctx context.Context, crossed *crossing, added []string, in scope) (failed, passed []string, err error) {
	failed, passed = common(added, crossed.failed()), common(added, crossed.passed())
	if len(failed) > 0 {
		_, repeat, err := l.runEdited(ctx, l.baseTree, crossed.applied, l.around(failed, crossed.applied, in))
		if err != nil {
			return nil, nil, err
		}
		l.distrust(common(failed, repeat.passed())...)
		failed = l.reliable(failed)
	}
	if len(passed) > 0 && (len(failed) == 0 || len(l.Listed) == 0) {
		onBase, err := l.onBase(ctx, in)
		if err != nil {
			return nil, nil, err
		}
		passed = without(passed, onBase.passed())
	}
	return failed, passed, nil
}

// around narrows a scope to the files, among some, in which all the cases are written.
func (l *lab) around(ids []string, among versions, in scope) scope {
	locator := l.newLocator(among)
	var files []string
	for _, id := range ids {
		files = append(files, locator.find(id))
	}
	if slices.Contains(files, "") {
		return in
	}
	return l.narrowTo(files)
}

// byFile sorts the new cases into their files. Those written in the code's own
// files went with that code, and are left out.
func (l *lab) byFile(control *trial, crossed *crossing, failed, passed, unbuilt []string) []ledger.NewTestFile {
	edited := l.change.headTests()
	locator := l.newLocator(edited)
	files := map[string]*ledger.NewTestFile{}
	fileOf := func(id string) *ledger.NewTestFile {
		path := control.fileOf(id)
		if !edited[path].Exists() {
			path = cmp.Or(locator.find(id), edited.paths()[0])
		}
		if files[path] == nil {
			files[path] = &ledger.NewTestFile{Path: ledger.Text(path)}
		}
		return files[path]
	}
	for _, id := range capped(failed) {
		file := fileOf(id)
		file.Failed = append(file.Failed, id)
	}
	for _, id := range capped(passed) {
		file := fileOf(id)
		file.Passed = append(file.Passed, id)
	}
	for _, id := range capped(unbuilt) {
		if _, isUnbuilt := crossed.unbuilt[locator.find(id)]; isUnbuilt || len(l.change.mixed) == 0 {
			file := fileOf(id)
			file.Unbuilt = append(file.Unbuilt, id)
		}
	}
	var sorted []ledger.NewTestFile
	for _, path := range slices.Sorted(maps.Keys(files)) {
		sorted = append(sorted, *files[path])
	}
	return sorted
}
