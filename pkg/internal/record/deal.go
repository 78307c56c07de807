package record

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// share is what one shard runs.
type share struct {
	suite *config.Suite // nil if there are too few files for it to get one
	deal  string        // a digest of all the shards' files, or "" if the command splits itself
}

// CanSplit reports whether a suite has a way to run one shard of itself.
func CanSplit(suite *config.Suite) bool {
	return suite.SplitsItself() || (len(suite.Tests) > 0 && (suite.SelectsFiles() || suite.SelectsDirs()) && !isRust(suite))
}

// isRust reports whether a suite has tests that no test file holds, and that a deal would lose.
func isRust(suite *config.Suite) bool {
	return suite.Report.Format == "libtest" || slices.ContainsFunc(suite.Tests, func(pattern string) bool { return strings.HasSuffix(pattern, ".rs") })
}

// Share returns the command that a job runs on a tree, and the variables that go
// with it. The suite is nil for a shard that is dealt no file.
func Share(repo *git.Repo, tree git.ID, job Job) (*config.Suite, []string, error) {
	s, err := shareOf(repo, tree, job)
	return s.suite, job.variables(), err
}

// shareOf works out a shard's command from the tree alone, so that every job that has the tree deals alike.
func shareOf(repo *git.Repo, tree git.ID, job Job) (share, error) {
	suite := job.Suite
	if job.Shard.IsZero() {
		return share{suite: suite}, nil
	}
	if !CanSplit(suite) && isRust(suite) {
		return share{}, msg.Hint(msg.Errorf("suite %s cannot be split by files, since Rust also keeps tests in its sources", suite.Name),
			"let its command split it, as `cargo nextest run --partition count:$%s/$%s` does", config.ShardIndexVariable, config.ShardTotalVariable)
	}
	if !CanSplit(suite) {
		return share{}, msg.Hint(msg.Errorf("suite %s cannot be split into shards", suite.Name),
			"give it `tests` and a `select` with {files} or {dirs}, or use $%s and $%s in its command",
			config.ShardIndexVariable, config.ShardTotalVariable)
	}
	if suite.SplitsItself() {
		return share{suite: suite}, nil
	}
	hands, err := Hands(repo, tree, job)
	if err != nil {
		return share{}, err
	}
	if len(hands[0]) == 0 {
		return share{}, msg.Hint(msg.Errorf("suite %s has no test files to deal out to its shards", suite.Name), "correct its `tests` in %s", config.CatalogPath)
	}
	narrowed, _ := suite.Narrowed(hands[job.Shard.Index-1], nil)
	return share{narrowed, fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, "%q", hands)))}, nil
}

// Hands returns the test files that each shard of a job's suite is dealt on a tree.
func Hands(repo *git.Repo, tree git.ID, job Job) ([][]string, error) {
	files, err := testFiles(repo, tree, job.Suite)
	if err != nil {
		return nil, err
	}
	durations, err := recordedDurations(repo, tree, job.Suite.Name)
	if err != nil {
		return nil, err
	}
	return deal(piles(files, !job.Suite.SelectsFiles(), durations), job.Shard.Total), nil
}

// testFiles returns the files that a suite's runner can be given, sorted.
func testFiles(repo *git.Repo, tree git.ID, suite *config.Suite) ([]string, error) {
	all, err := repo.Diff("", tree)
	var files []string
	for _, d := range all {
		if d.New.IsRegular() && suite.IsRunnable(d.Path) {
			files = append(files, d.Path)
		}
	}
	slices.Sort(files)
	return files, err
}

// pile is test files that must go to one shard.
type pile struct {
	files []string
	ms    int64 // 0 if unknown
}

// piles makes a pile of each file, or of each directory, and guesses the mean for those that have no time yet.
func piles(files []string, byDir bool, durations map[string]int64) []pile {
	byKey := map[string]pile{}
	for _, file := range files {
		key := file
		if byDir {
			key = path.Dir(file)
		}
		byKey[key] = pile{append(byKey[key].files, file), byKey[key].ms + durations[file]}
	}
	var total, known int64
	for _, p := range byKey {
		total += p.ms
		known += min(p.ms, 1)
	}
	var all []pile
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		all = append(all, pile{byKey[key].files, cmp.Or(byKey[key].ms, total/max(known, 1), 1)})
	}
	return all
}

// deal gives each pile, the longest first, to the shard that has the least to do.
func deal(piles []pile, shards int) [][]string {
	slices.SortStableFunc(piles, func(a, b pile) int { return cmp.Compare(b.ms, a.ms) })
	hands, loads := make([][]string, shards), make([]int64, shards)
	for _, p := range piles {
		lightest := slices.Index(loads, slices.Min(loads))
		hands[lightest] = append(hands[lightest], p.files...)
		loads[lightest] += p.ms
	}
	for _, hand := range hands {
		slices.Sort(hand)
	}
	return hands
}

// recordedDurations returns the times of the suite's test files in the newest run
// that the tree's own ledger has them for. Notes are no source, since two jobs may
// have fetched them at different moments.
func recordedDurations(repo *git.Repo, tree git.ID, suite string) (map[string]int64, error) {
	source := ledger.InTree(repo, tree)
	ids, err := ledger.IDs(source)
	if err != nil {
		return nil, err
	}
	newest := &ledger.SuiteRun{}
	for _, id := range ids {
		change, err := ledger.Load(source, id)
		if err != nil {
			continue // the judge reports a damaged Change, and every job skips it alike
		}
		for _, e := range change.Entries() {
			run, isRun := e.Body.(*ledger.Run)
			if isRun && run.Suite(suite) != nil && len(run.Suite(suite).Durations) > 0 && !run.Suite(suite).Started.Before(newest.Started) {
				newest = run.Suite(suite)
			}
		}
	}
	durations := map[string]int64{}
	for _, d := range newest.Durations {
		durations[string(d.Path)] = max(1, min(d.MS, (24*time.Hour).Milliseconds()))
	}
	return durations, nil
}

// fileDurations adds up the cases' times by test file.
func fileDurations(cases []result.Case, files []string) []ledger.FileDuration {
	// A case names its file or, in Go, a package whose path ends in the file's directory.
	places := map[string]string{}
	for _, file := range slices.Backward(files) {
		places[file], places[path.Dir(file)] = file, file
	}
	times := map[string]time.Duration{}
	for _, c := range cases {
		place := cmp.Or(c.File, c.Group)
		for place != "" && places[place] == "" {
			_, place, _ = strings.Cut(place, "/")
		}
		if place != "" && c.Duration > 0 {
			times[places[place]] += c.Duration
		}
	}
	var durations []ledger.FileDuration
	for _, file := range slices.Sorted(maps.Keys(times)) {
		durations = append(durations, ledger.FileDuration{Path: ledger.Text(file), MS: max(1, times[file].Milliseconds())})
	}
	return durations[:min(len(durations), ledger.MaxListed)]
}
