package branch

import (
	"cmp"
	"slices"

	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Selection is what `verify` is asked to judge.
type Selection struct {
	Since   string
	Change  string
	AllOpen bool

	Head   string // a revision; otherwise the working tree, or the index if Staged
	Staged bool
}

// Select finds the head and the base of a selection, and says in a request which Changes it takes.
func (c *Clone) Select(want Selection, request *evidence.Request) (Head, Base, error) {
	h, err := c.ChooseHead(want.Head, want.Staged)
	if err != nil {
		return Head{}, Base{}, err
	}
	b, err := baseOf(c.Repo, h, want.Since)
	if err != nil {
		return Head{}, Base{}, err
	}
	given := b
	switch {
	case want.Change != "":
		request.Only, b, err = selectChange(c.Repo, h, b, want.Change)
		request.Selector = finding.Selector{Kind: "change", Value: request.Only}
	case b.Own && want.Head != "":
		err = refuseOwnBase(c.Repo)
	}
	if want.AllOpen {
		request.Selector = finding.Selector{Kind: "all-open", Value: b.Name}
	}
	request.OwnTip = b.Own || b != given
	return h, b, err
}

// refuseOwnBase keeps a CI checkout that lacks its base from being measured
// from a commit of the author's choosing.
func refuseOwnBase(repo *git.Repo) error {
	name := repo.Branch()
	if !repo.HasRemote("origin") || name == "main" || name == "master" || repo.Config("tenon.base") != "" {
		return nil
	}
	return msg.Hint(msg.Errorf("this clone has a remote, but not its default branch, so there is no base to judge against"),
		"add --fetch, or name the base with --since")
}

// selectChange finds the Change of --change. One that has landed is judged from its recorded base.
func selectChange(repo *git.Repo, h Head, b Base, prefix string) (string, Base, error) {
	id, err := findChange(repo, h.Tree, prefix)
	if err != nil {
		return "", b, err
	}
	if b.Tip != "" && !b.Own {
		if landed, err := HoldsChange(repo, b.Tip, id); err != nil || !landed {
			return id, b, err
		}
	}
	change, err := ledger.Load(ledger.InTree(repo, h.Tree), id)
	if err == nil {
		b, err = recordedBase(repo, h, change)
	}
	return id, b, err
}

// BaseRef returns the ref that holds the base of a selection, and that a CI checkout may lack.
func (want Selection) BaseRef(repo *git.Repo) string {
	return cmp.Or(want.Since, repo.Config("tenon.base"), "origin/HEAD")
}

// RecordedBases returns the commits that the runs and approvals were measured
// from. After a rebase they lie behind the merge-base.
func (s *State) RecordedBases() []git.ID {
	var bases []git.ID
	for _, suite := range s.Evidence.Suites {
		for _, run := range slices.Concat(s.Evidence.Records(suite.Name)...) {
			bases = append(bases, run.Tested.Base)
		}
	}
	for _, a := range s.Evidence.Approvals {
		if a.Base != "" {
			bases = append(bases, a.Base)
		}
	}
	slices.Sort(bases)
	return slices.Compact(bases)
}
