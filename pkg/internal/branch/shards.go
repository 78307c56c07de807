package branch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// JoinShards replaces the shards of each suite with one run, where all are at
// hand. Those that lack company are set aside for a later command to complete,
// unless they are on their way out of this clone.
func (k *Keeper) JoinShards(made []ledger.Facts) ([]ledger.Facts, error) {
	var joined []ledger.Facts
	done := map[string]bool{}
	for _, facts := range made {
		name := facts.Run.Name
		if done[name] {
			continue
		}
		done[name] = true
		own := slices.DeleteFunc(slices.Clone(made), func(other ledger.Facts) bool { return other.Run.Name != name })
		shards := own
		if len(own) < facts.Run.Shard.Total && k.Out == "" {
			var err error
			shards, err = k.withWaitingShards(own)
			if err != nil {
				return nil, msg.Errorf("cannot keep a shard of suite %s: %w", name, err)
			}
		}
		if len(shards) != facts.Run.Shard.Total {
			joined = append(joined, own...)
			continue
		}
		whole := ledger.Join(shards, k.State.Evidence.CaseList(k.State.Head.Tree, name))
		last := own[len(own)-1]
		whole.Tested = last.Tested
		// An edit may have come between two shards, and so within neither.
		for _, shard := range shards {
			whole.Run.Changed = append(whole.Run.Changed, k.inputsBetween(shard, last)...)
		}
		slices.Sort(whole.Run.Changed)
		whole.Run.Changed = slices.Compact(whole.Run.Changed)
		joined = append(joined, whole)
	}
	return joined, nil
}

// inputsBetween returns the inputs that differ between the trees of two shards of a suite.
func (k *Keeper) inputsBetween(a, b ledger.Facts) []ledger.Text {
	if a.Tested.Candidate == b.Tested.Candidate {
		return nil
	}
	if a.Tested.Base != b.Tested.Base || a.Tested.Truncated || b.Tested.Truncated {
		return []ledger.Text{"."} // the records cannot say where
	}
	times := map[ledger.TestedFile]int{}
	for _, file := range slices.Concat(a.Tested.Files, b.Tested.Files) {
		times[file]++
	}
	var paths []ledger.Text
	for file, n := range times {
		if n == 1 && k.State.Evidence.IsInput(k.State.Evidence.Catalog.Suite(a.Run.Name), string(file.Path)) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (k *Keeper) goesWith(a, b ledger.Facts) bool {
	return a.Run.Definition == b.Run.Definition && a.Run.Shard.Total == b.Run.Shard.Total && a.Run.Deal == b.Run.Deal &&
		len(k.inputsBetween(a, b)) == 0
}

// withWaitingShards sets some shards of one suite aside, and returns all there that go with them.
func (k *Keeper) withWaitingShards(shards []ledger.Facts) ([]ledger.Facts, error) {
	state, err := k.Clone.Repo.StateDir()
	if err != nil {
		return nil, err
	}
	first := shards[0]
	dir := filepath.Join(state, "shards", strings.TrimSuffix(first.Run.Name+"+"+first.Run.Env, "+"))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	fileOf := func(index int) string { return filepath.Join(dir, fmt.Sprint(index)) }
	unsigned := ledger.Author{User: k.By.User, Now: k.By.Now}
	for _, shard := range shards {
		body := &ledger.Run{Tested: shard.Tested, Suites: []ledger.SuiteRun{shard.Run}}
		statement, err := ledger.NewStatement(unsigned, body, map[string]result.CaseList{shard.Run.Name: shard.Cases})
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(fileOf(shard.Run.Shard.Index), statement.Bytes(), 0o666); err != nil {
			return nil, err
		}
	}
	var waiting []ledger.Facts
	for index := 1; index <= first.Run.Shard.Total; index++ {
		data, _ := os.ReadFile(fileOf(index)) // one that cannot be read has not run
		statement, err := ledger.ParseStatement(data)
		if err != nil || statement.Run() == nil || len(statement.Run().Suites) != 1 {
			continue
		}
		shard := ledger.Facts{Tested: statement.Run().Tested, Run: statement.Run().Suites[0], Cases: statement.Cases[first.Run.Name]}
		if k.goesWith(shard, first) {
			waiting = append(waiting, shard)
		}
	}
	return waiting, nil
}

// asWhole lets the judge say whether a lone shard failed, known failures
// considered. The cases that are the other shards' count as passed.
func (k *Keeper) asWhole(shard ledger.Facts) ledger.Facts {
	shard.Run.Shard, shard.Run.Coverage = ledger.Shard{}, nil
	if shard.Run.Cases != "" {
		shard.Cases = k.State.Evidence.CaseList(k.State.Head.Tree, shard.Run.Name)
		shard.Run.Cases, shard.Run.Totals.Passed = shard.Cases.Digest(), max(1, shard.Run.Totals.Passed)
	}
	return shard
}
