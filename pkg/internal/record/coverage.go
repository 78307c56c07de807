package record

import (
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// locate finds, in the site's tree, the files that a suite's coverage reports name.
func (s *Site) locate(suite *config.Suite, report *result.Coverage) (*result.Located, error) {
	repo, tree := s.Repo, s.Tree
	return report.Locate(result.Tree{
		Root: s.Root, Dir: suite.Dir,
		Exists: func(path string) bool {
			file, _ := repo.Lookup(tree, path)
			return file.IsRegular()
		},
		Read: func(path string) []byte {
			data, _ := repo.ReadFile(tree, path, config.MaxSize)
			return data
		},
		All: func() (paths []string) {
			all, _ := repo.Diff("", tree)
			for _, d := range all {
				paths = append(paths, d.Path)
			}
			return paths
		},
	})
}

// Coverage keeps a report's totals, and the lines of just the files that changed.
// An error means that the reports are of no use.
func (s *Site) Coverage(job Job, report *result.Coverage, deltas []git.Delta) (*ledger.Coverage, error) {
	located, err := s.locate(job.Suite, report)
	if err != nil {
		return nil, err
	}
	coverage := &ledger.Coverage{Covered: located.Covered, Total: located.Total, Languages: report.Languages()}
	if !job.Shard.IsZero() {
		// A shard lists all that its totals count, so that they can be joined with the other shards'.
		for name, lines := range located.Units() {
			coverage.Units = append(coverage.Units, fileCoverage(name, "", lines))
		}
	}
	if !result.ListsLines(job.Suite.Coverage.Format) {
		return coverage, nil
	}
	for _, d := range deltas {
		lines, ok := located.Lines(d.Path)
		switch {
		case !ok:
		case len(coverage.Files) == ledger.MaxListed:
			coverage.Truncated = true
		default:
			coverage.Files = append(coverage.Files, fileCoverage(d.Path, d.New.ID, lines))
		}
	}
	return coverage, nil
}

func fileCoverage(path string, blob git.ID, lines result.Lines) ledger.FileCoverage {
	return ledger.FileCoverage{Path: ledger.Text(path), Blob: blob, Covered: ledger.RangesOf(lines.Covered), Uncovered: ledger.RangesOf(lines.Uncovered)}
}
