package branch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

// forgetScratchFiles takes out of the uncommitted records the names of untracked
// files that have since been deleted or ignored. Those will never be in a commit,
// and a name may be as private as the content.
func (k *Keeper) forgetScratchFiles() error {
	repo := k.Clone.Repo
	if k.Change == nil || repo.IsMidOperation() {
		return nil
	}
	change, err := k.Clone.Store.Load(k.Change.ID)
	if err != nil {
		return err
	}
	chain := change.Chain(k.By.User)
	if chain == nil || change.Err() != nil {
		return nil
	}
	first, err := firstUnseen(repo, k.State.Head.Parents[0], chain, change.ID)
	if err != nil {
		return err
	}
	from, scratch := len(chain.Entries), map[ledger.Text]bool{}
	for i := first; i < len(chain.Entries); i++ {
		run, ok := chain.Entries[i].Body.(*ledger.Run)
		if !ok || run.Tested.Candidate == k.State.Evidence.Head.Candidate || k.kept[run.Tested.Candidate] {
			continue
		}
		for _, file := range run.Tested.Files {
			if _, isKnown := scratch[file.Path]; !isKnown {
				scratch[file.Path] = isScratch(repo, k.State.Head.Tree, file)
			}
			if scratch[file.Path] {
				from = min(from, i)
			}
		}
	}
	wouldUnsign := k.By.Sign == nil && slices.ContainsFunc(chain.Entries[from:], func(e *ledger.Entry) bool { return e.Signature != "" })
	if from == len(chain.Entries) || wouldUnsign {
		return nil
	}
	return k.Clone.Store.Retell(change, k.By, from, func(run *ledger.Run) []*ledger.Run {
		return forgetting(run, scratch, func(suite, path string) bool {
			definition := k.State.Evidence.Catalog.Suite(suite)
			return definition == nil || k.State.Evidence.IsInput(definition, path)
		})
	})
}

// firstUnseen returns where the entries begin that no commit, anchor or review refers to.
func firstUnseen(repo *git.Repo, head git.ID, chain *ledger.Chain, change string) (int, error) {
	commit, err := repo.Commit(head)
	if err != nil {
		return 0, err
	}
	notes, err := anchor.Read(repo)
	if err != nil {
		return 0, err
	}
	anchors, err := notes.Anchors(change)
	if err != nil {
		return len(chain.Entries), nil // anchors that cannot be read may name any entry, and verify reports them
	}
	for i, e := range slices.Backward(chain.Entries) {
		file, err := repo.Lookup(commit.Tree, e.Path())
		isAnchored := slices.ContainsFunc(anchors, func(a anchor.Anchor) bool { return a.Head == e.Digest })
		if err != nil || file.Exists() || isAnchored || e.Kind == ledger.KindReview || e.Kind == ledger.KindRepair {
			return i + 1, err
		}
	}
	return 0, nil
}

// isScratch reports whether a tested file is not in the tree, and is either
// ignored now or was deleted without git ever having stored it.
func isScratch(repo *git.Repo, tree git.ID, file ledger.TestedFile) bool {
	if now, err := repo.Lookup(tree, string(file.Path)); err != nil || now.Exists() || file.Blob == "" {
		return false
	}
	if _, err := os.Lstat(filepath.Join(repo.Root, string(file.Path))); err == nil {
		return true
	}
	content, err := repo.Blob(file.Blob, 1)
	// Every empty file has one blob, which git may hold for any other reason.
	return errors.Is(err, git.ErrNotFound) || (err == nil && len(content) == 0)
}

// forgetting returns a run without some paths. A suite that had one as an input
// goes into a truncated run, which counts for no tree but the one that was tested.
func forgetting(run *ledger.Run, scratch map[ledger.Text]bool, isInput func(suite, path string) bool) []*ledger.Run {
	var forgotten []string
	unaffected := &ledger.Run{Tested: run.Tested, Suites: []ledger.SuiteRun{}}
	unaffected.Tested.Files = slices.DeleteFunc(slices.Clone(run.Tested.Files), func(file ledger.TestedFile) bool {
		if scratch[file.Path] {
			forgotten = append(forgotten, string(file.Path))
		}
		return scratch[file.Path]
	})
	affected := &ledger.Run{Tested: unaffected.Tested}
	affected.Tested.Files, affected.Tested.Truncated = []ledger.TestedFile{}, true
	isAffected := func(suite string) bool {
		return slices.ContainsFunc(forgotten, func(path string) bool { return isInput(suite, path) })
	}
	for _, suite := range run.Suites {
		suite.Changed = slices.DeleteFunc(slices.Clone(suite.Changed), func(path ledger.Text) bool { return scratch[path] && isAffected(suite.Name) })
		suite.Durations = slices.DeleteFunc(slices.Clone(suite.Durations), func(d ledger.FileDuration) bool { return scratch[d.Path] })
		if suite.Coverage != nil {
			coverage := *suite.Coverage
			coverage.Files = slices.DeleteFunc(slices.Clone(coverage.Files), func(file ledger.FileCoverage) bool { return scratch[file.Path] })
			suite.Coverage = &coverage
		}
		if isAffected(suite.Name) {
			affected.Suites = append(affected.Suites, suite)
		} else {
			unaffected.Suites = append(unaffected.Suites, suite)
		}
	}
	unaffected.Probes = slices.DeleteFunc(slices.Clone(run.Probes), func(p ledger.Probes) bool { return isAffected(p.Suite) })
	return slices.DeleteFunc([]*ledger.Run{affected, unaffected}, func(r *ledger.Run) bool { return len(r.Suites)+len(r.Probes) == 0 })
}
