package verify

import (
	"maps"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// coverageGaps names each limit that kept changed lines from being measured.
// None is a pass, and none says that a test is lacking.
func coverageGaps(e *evidence.Evidence, files []evidence.Lines) (found []finding.Finding) {
	truncated, summarised := map[string][]string{}, map[string][]string{} // paths, by suite
	gap := func(path, message, fix string) finding.Finding {
		return finding.Finding{Code: finding.CoverageBelow, Path: path, Subject: "changed_coverage", Message: message, Fix: fix}
	}
	waivableGap := func(path, message, fix string) finding.Finding {
		f := gap(path, message, fix)
		f.Subject, f.Excuse = path, finding.Excuse{By: finding.ByWaiver, New: e.Lookup(e.Head.Tree, path)}
		return f
	}
	for _, file := range files {
		switch file.Gap {
		case evidence.TooLarge:
			found = append(found, waivableGap(file.Path,
				msg.Sprintf("the changed lines of %s cannot be measured, as it is larger than the limit of 16 MiB", file.Path),
				msg.T("move its data out of the source, or ask for an approval with `git tenon review request`")))
		case evidence.Truncated:
			truncated[file.Suite] = append(truncated[file.Suite], file.Path)
		case evidence.Summarised:
			summarised[file.Suite] = append(summarised[file.Suite], file.Path)
		}
	}
	for _, suite := range slices.Sorted(maps.Keys(truncated)) {
		paths := truncated[suite]
		found = append(found, waivableGap(paths[0],
			msg.Sprintf("a run of suite %s keeps the coverage of at most 5,000 changed files or 2 MiB of lines, which leaves unmeasured: %s", suite, msg.List(paths, 3)),
			msg.T("split the pull request, or ask for an approval with `git tenon review request`")))
	}
	for _, suite := range slices.Sorted(maps.Keys(summarised)) {
		f := gap(config.CatalogPath,
			msg.Sprintf("the policy asks for changed_coverage, but the coverage report of suite %s is a summary, which has no lines of %s", suite, msg.List(summarised[suite], 3)),
			msg.T("give the suite a coverage report in the format istanbul or lcov, or take changed_coverage out of the policy"))
		f.Mender = finding.Maintainer
		found = append(found, f)
	}
	return found
}

// coverageExclusions shows the reviewer the changed code that the coverage tool was told to pass over.
func coverageExclusions(files []evidence.Lines) (found []finding.Finding) {
	for _, file := range files {
		f := finding.Finding{Code: finding.CoverageExcluded, Path: file.Path, Subject: file.Path, Fix: msg.T("check that this code needs no test")}
		switch {
		case len(file.Markers) > 0:
			f.Line, f.Message = file.Markers[0], msg.Sprintf("%s tells the coverage tool to ignore code", spellLines(file.Path, file.Markers))
		case len(file.Unlisted) > 0:
			f.Line = file.Unlisted[0]
			f.Message = msg.Sprintf("the coverage report lists no line of this file, so %s is not measured", spellLines(file.Path, file.Unlisted))
		default:
			continue
		}
		found = append(found, f)
	}
	return found
}
