package ledger

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// shardWith returns the facts of some cases, of which "a?" is skipped and "a!" fails.
func shardWith(names string) Facts {
	var cases []result.Case
	var facts Facts
	for name := range strings.FieldsSeq(names) {
		c := result.Case{Name: strings.TrimRight(name, "?!")}
		switch name[len(name)-1] {
		case '?':
			c.Status = result.Skipped
		case '!':
			c.Status = result.Failed
			facts.Run.Failed, facts.Run.ExitCode = append(facts.Run.Failed, c.Name), 1
		}
		cases = append(cases, c)
	}
	facts.Cases = result.NewCaseList(cases, nil)
	facts.Run.Totals, facts.Run.Cases = result.Count(cases), facts.Cases.Digest()
	return facts
}

func TestJoinCases(t *testing.T) {
	for name, test := range map[string]struct{ shards, listed, want string }{
		"disjoint":                      {"b | a c?", "", "a b c?"},
		"an empty shard":                {"a |", "a", "a"},
		"a set-up case in each":         {"setup a | setup b", "a b setup", "a b setup"},
		"namesakes":                     {"works | works", "works works", "works works"},
		"each skips the other's":        {"a b? | a? b", "a b", "a b"},
		"skipped in all":                {"a b? | b?", "a b?", "a b?"},
		"a namesake is skipped":         {"a | a?", "a a", "a a?"},
		"a pass hides no failure":       {"a | a!", "a", "a!"},
		"the list invents no case":      {"a | b", "a a b c", "a b"},
		"namesakes within one shard":    {"a a | a", "", "a a"},
		"a skip hides no failure there": {"a? | a!", "a", "a!"},
	} {
		var shards []Facts
		for names := range strings.SplitSeq(test.shards, "|") {
			shards = append(shards, shardWith(names))
		}
		got, want := Join(shards, shardWith(test.listed).Cases), shardWith(test.want)
		got.Run.Report = ""
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, want)
		}
	}
}

func TestOneUnsoundShardSpoilsTheJoin(t *testing.T) {
	for _, bad := range []SuiteRun{
		{ExitCode: 1}, {TimedOut: true}, {Changed: []Text{"a"}}, {Problems: []Problem{{Of: OfReport, Missing: true}}},
	} {
		if whole := Join([]Facts{shardWith("a"), {Run: bad}}, nil); whole.Run.Clean() || whole.Run.Cases != "" {
			t.Errorf("%+v gave %+v", bad, whole.Run)
		}
	}
}

func TestALineIsCoveredIfAnyShardRanIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fileOf := func(lines map[int]bool) (file FileCoverage, covered int) {
			parts := map[bool][]int{}
			for _, line := range slices.Sorted(maps.Keys(lines)) {
				parts[lines[line]] = append(parts[lines[line]], line)
			}
			return FileCoverage{Path: "a", Covered: RangesOf(parts[true]), Uncovered: RangesOf(parts[false])}, len(parts[true])
		}
		all := map[int]bool{}
		var shards []*Coverage
		for _, lines := range rapid.SliceOfN(rapid.MapOf(rapid.IntRange(1, 30), rapid.Bool()), 1, 4).Draw(t, "shards") {
			file, covered := fileOf(lines)
			shards = append(shards, &Coverage{Covered: covered, Total: len(lines), Files: []FileCoverage{file}, Units: []FileCoverage{file}})
			for line, ran := range lines {
				all[line] = all[line] || ran
			}
		}
		file, covered := fileOf(all)
		want := &Coverage{Covered: covered, Total: len(all), Languages: []string{}, Files: []FileCoverage{file}}
		if got := joinCoverage(shards); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestAbridgedRunsReadBackWholeAndStaySmall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := map[Text]Version{}
		for n := range 2 * mostRepeated {
			files[Text(fmt.Sprint("f", n))] = Version{Mode: "100644", Blob: "0"}
		}
		var whole, stored []*Entry
		for n := range 4 {
			for _, at := range rapid.SliceOfN(rapid.IntRange(0, 3*mostRepeated), 0, 3).Draw(t, "edits") {
				path := Text(fmt.Sprint("f", at))
				files[path] = rapid.SampledFrom([]Version{{}, {Mode: "100644", Blob: "1"}}).Draw(t, "version")
				if rapid.Bool().Draw(t, "undone") {
					delete(files, path)
				}
			}
			run := &Run{Tested: Tested{Candidate: git.ID(fmt.Sprint(n)), Base: "b"}}
			for _, path := range slices.Sorted(maps.Keys(files)) {
				run.Tested.Files = append(run.Tested.Files, TestedFile{path, files[path]})
			}
			data, _ := json.Marshal(run.abridged(whole))
			read := &Run{}
			if err := json.Unmarshal(data, read); err != nil || (n > 0 && (len(data) > 500 || !read.Tested.Truncated)) {
				t.Fatalf("stored %s: %v", data, err)
			}
			whole, stored = append(whole, &Entry{Body: run}), append(stored, &Entry{Body: read})
		}
		expandRuns(stored[1:])
		if !stored[3].Body.(*Run).Tested.Truncated {
			t.Fatal("a run without its model passes for whole")
		}
		expandRuns(stored)
		if !reflect.DeepEqual(stored, whole) {
			t.Fatal("the runs read back otherwise")
		}
	})
}
