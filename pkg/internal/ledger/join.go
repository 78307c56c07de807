package ledger

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// Join makes one run of the whole suite from its shards. The caller has checked
// that they are all there, and of one suite, environment, tree and deal.
//
// A name that several shards report may be namesakes, or one case that each of
// them repeats or skips. The suite's case list, listed, tells which.
func Join(shards []Facts, listed result.CaseList) Facts {
	first := shards[0].Run
	whole := Facts{Tested: shards[0].Tested, Run: SuiteRun{
		Name: first.Name, Definition: first.Definition, Env: first.Env, Profile: first.Profile, Started: first.Started,
	}}
	run := &whole.Run
	reports := sha256.New()
	var coverages []*Coverage
	readable := true
	for i := range shards {
		shard := &shards[i].Run
		run.add(shard)
		fmt.Fprintln(reports, shard.Report)
		readable = readable && shard.Cases != ""
		if shard.Coverage != nil {
			coverages = append(coverages, shard.Coverage)
		}
	}
	slices.Sort(run.Failed)
	slices.Sort(run.Flaky)
	slices.Sort(run.Changed)
	run.Changed = slices.Compact(run.Changed)
	run.Benchmarks = joinBenchmarks(run.Benchmarks)
	run.Coverage = joinCoverage(coverages)
	if readable {
		whole.Cases = joinCases(shards, listed, run)
		run.Cases = whole.Cases.Digest()
		whole.keepNotRun(shards)
		run.Report = fmt.Sprintf("sha256:%x", reports.Sum(nil))
	}
	if len(run.Failed) > MaxListed || len(run.Flaky) > MaxListed {
		run.Failed = run.Failed[:min(len(run.Failed), MaxListed)]
		run.Flaky = run.Flaky[:min(len(run.Flaky), MaxListed)]
		run.Truncated = true
	}
	return whole
}

// add takes in those facts of a shard that only accumulate.
func (s *SuiteRun) add(shard *SuiteRun) {
	s.ExitCode = cmp.Or(s.ExitCode, shard.ExitCode)
	s.OnBase = s.OnBase.Join(shard.OnBase)
	if shard.Totals.Failed > 0 {
		s.Unbuilt = shard.Unbuilt && (s.Unbuilt || s.Totals.Failed == 0)
	}
	s.TimedOut = s.TimedOut || shard.TimedOut
	s.Truncated = s.Truncated || shard.Truncated
	s.Unwatched = s.Unwatched || shard.Unwatched
	s.Totals.Passed += shard.Totals.Passed
	s.Totals.Failed += shard.Totals.Failed
	s.Totals.Skipped += shard.Totals.Skipped
	s.Totals.Flaky += shard.Totals.Flaky
	s.DurationMS += shard.DurationMS
	if shard.Started.Before(s.Started) {
		s.Started = shard.Started
	}
	s.Failed = append(s.Failed, shard.Failed...)
	s.Flaky = append(s.Flaky, shard.Flaky...)
	s.Changed = append(s.Changed, shard.Changed...)
	s.Benchmarks = append(s.Benchmarks, shard.Benchmarks...)
	s.Metrics = append(s.Metrics, shard.Metrics...)
	s.Artifacts = append(s.Artifacts, shard.Artifacts...)
	s.Durations = append(s.Durations, shard.Durations...)
	for _, problem := range shard.Problems {
		if !slices.Contains(s.Problems, problem) {
			s.Problems = append(s.Problems, problem)
		}
	}
}

// shardCase is a case, and the shard that reported it.
type shardCase struct {
	id      string
	shard   int32
	skipped bool
}

// joinCases lists each name as often as the case list does, but at least as
// often as any one shard and at most as often as all together. It takes the
// repeats that it leaves out off the run's totals.
func joinCases(shards []Facts, listed result.CaseList, run *SuiteRun) result.CaseList {
	all := sortedCases(shards)
	joined := make(result.CaseList, 0, len(all))
	for len(all) > 0 {
		id := all[0].id
		reported, ran, mostInOne, inThis := 0, 0, 0, 0
		for ; reported < len(all) && all[reported].id == id; reported++ {
			if reported > 0 && all[reported].shard != all[reported-1].shard {
				inThis = 0
			}
			inThis++
			mostInOne = max(mostInOne, inThis)
			if !all[reported].skipped {
				ran++
			}
		}
		all = all[reported:]
		kept := reported
		if mostInOne < reported {
			kept = max(mostInOne, min(listed.Count(id), reported))
			run.uncount(id, ran, kept, reported)
		}
		for i := range kept {
			joined = append(joined, result.ListedCase{ID: id, Skipped: i >= ran})
		}
	}
	return joined
}

func sortedCases(shards []Facts) []shardCase {
	count := 0
	for i := range shards {
		count += len(shards[i].Cases)
	}
	all := make([]shardCase, 0, count)
	for i := range shards {
		for _, c := range shards[i].Cases {
			all = append(all, shardCase{c.ID, int32(i), c.Skipped})
		}
	}
	slices.SortFunc(all, func(a, b shardCase) int { return cmp.Or(strings.Compare(a.id, b.id), int(a.shard-b.shard)) })
	return all
}

// uncount takes the repeats of a case off the totals. Its failures all stay.
func (s *SuiteRun) uncount(id string, ran, kept, reported int) {
	passed := ran
	for _, ids := range [][]string{s.Failed, s.Flaky} {
		for at, _ := slices.BinarySearch(ids, id); at < len(ids) && ids[at] == id; at++ {
			passed--
		}
	}
	s.Totals.Passed = max(0, s.Totals.Passed-max(0, min(passed, ran-kept)))
	s.Totals.Skipped = max(0, s.Totals.Skipped-(reported-max(ran, kept)))
}

func joinBenchmarks(all []Benchmark) []Benchmark {
	var joined []Benchmark
	position := map[Text]int{}
	for _, b := range all {
		if at, seen := position[b.Name]; seen {
			joined[at].Samples = slices.Concat(joined[at].Samples, b.Samples)
			continue
		}
		position[b.Name] = len(joined)
		joined = append(joined, b)
	}
	return joined
}

// joinCoverage counts a line as covered if any shard ran it.
func joinCoverage(shards []*Coverage) *Coverage {
	if len(shards) == 0 {
		return nil
	}
	whole := &Coverage{Languages: []string{}}
	changed, units := map[Text][]*FileCoverage{}, map[Text][]*FileCoverage{}
	for _, shard := range shards {
		whole.Languages = append(whole.Languages, shard.Languages...)
		whole.Truncated = whole.Truncated || shard.Truncated
		for i, file := range shard.Files {
			changed[file.Path] = append(changed[file.Path], &shard.Files[i])
		}
		for i, file := range shard.Units {
			units[file.Path] = append(units[file.Path], &shard.Units[i])
		}
	}
	slices.Sort(whole.Languages)
	whole.Languages = slices.Compact(whole.Languages)
	for _, path := range slices.Sorted(maps.Keys(changed)) {
		covered, uncovered := joinLines(changed[path])
		whole.Files = append(whole.Files, FileCoverage{
			Path: path, Blob: changed[path][0].Blob, Covered: rangesOfSpans(covered), Uncovered: rangesOfSpans(uncovered),
		})
	}
	for _, file := range units {
		covered, uncovered := joinLines(file)
		whole.Covered += countLines(covered)
		whole.Total += countLines(covered) + countLines(uncovered)
	}
	// What a shard had no room for counts as not covered, unless that shard alone says more.
	for _, shard := range shards {
		whole.Covered = max(whole.Covered, shard.Covered)
		whole.Total = max(whole.Total, shard.Total)
	}
	return whole
}

// joinLines joins what the shards say of one file.
func joinLines(file []*FileCoverage) (covered, uncovered []span) {
	for _, part := range file {
		covered = append(covered, part.Covered.spans()...)
		uncovered = append(uncovered, part.Uncovered.spans()...)
	}
	covered = union(covered)
	return covered, without(union(uncovered), covered)
}
