package anchor

import (
	"path"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Pruned says what Prune removed.
type Pruned struct {
	Notes  []git.ID
	Drafts []Anchor
}

// Prune removes our notes on commits that no ref reaches, and the drafts on such
// commits. It keeps published anchors, foreign notes, and notes that do not name
// the user on commits that this clone lacks, which may just not be fetched yet.
func Prune(repo *git.Repo, user string, dryRun bool) (Pruned, error) {
	var p Pruned
	if repo.Shallow() {
		return p, msg.Hint(msg.Errorf("a shallow clone cannot tell which commits are gone"), "run `git fetch --unshallow` first")
	}
	err := update(repo, func(n Notes) (git.ID, error) {
		p = Pruned{}
		all, err := n.list()
		if err != nil {
			return "", err
		}
		missing, unreachable, err := gone(repo, all)
		if err != nil {
			return "", err
		}
		var e edits
		for _, note := range all {
			mine := slices.ContainsFunc(note.Chains, func(a Anchor) bool { return a.User == user })
			isGone := unreachable[note.Commit] || (missing[note.Commit] && mine)
			if !isGone || len(note.Chains) == 0 {
				continue
			}
			e.set(note.path, git.File{})
			p.Notes = append(p.Notes, note.Commit)
			for _, noted := range note.Chains {
				a, _, err := n.anchorAt(noted.path())
				if err != nil {
					return "", err
				}
				if a.Commit != note.Commit {
					continue
				}
				published, err := n.Published(a.Change)
				if err != nil {
					return "", err
				}
				if e.withdraw(a, published) {
					p.Drafts = append(p.Drafts, a)
				}
			}
		}
		if dryRun {
			return n.commit, nil
		}
		return n.extend(&e, "Prune notes", "")
	})
	return p, err
}

// gone sorts out the annotated commits that this clone lacks, and those that no ref reaches.
func gone(repo *git.Repo, all []Note) (missing, unreachable map[git.ID]bool, err error) {
	var asked, present []byte
	for _, note := range all {
		asked = append(asked, note.Commit+"\n"...)
	}
	out, err := repo.Git("cat-file", "--batch-check=%(objectname) %(objecttype)").Env("GIT_NO_LAZY_FETCH=1").Stdin(asked).Output()
	if err != nil {
		return nil, nil, err
	}
	missing, unreachable = map[git.ID]bool{}, map[git.ID]bool{}
	for line := range strings.Lines(string(out)) {
		switch id, kind, _ := strings.Cut(strings.TrimSpace(line), " "); kind {
		case "missing":
			missing[git.ID(id)] = true
		case "commit":
			present = append(present, id+"\n"...)
		}
	}
	out, err = repo.Git("rev-list", "--stdin", "--not", "--all").Stdin(present).Output()
	for id := range strings.FieldsSeq(string(out)) {
		unreachable[git.ID(id)] = true
	}
	return missing, unreachable, err
}

// PruneRuns takes out of the notes a user's runs that no remote was seen to
// have, and that no local branch has a use for. The history of the notes keeps them.
func PruneRuns(repo *git.Repo, user string, dryRun bool) ([]*ledger.Statement, error) {
	some, err := HasStatements(repo)
	if err != nil || !some {
		return nil, err
	}
	var pruned []*ledger.Statement
	err = update(repo, func(n Notes) (git.ID, error) {
		files, err := n.unpublishedStatements()
		if err != nil {
			return "", err
		}
		pruned, err = n.deadRuns(files, user)
		if err != nil || dryRun {
			return n.commit, err
		}
		dead := map[string]bool{}
		for _, s := range pruned {
			dead[fileName(s.Bytes())] = true
		}
		var e edits
		for _, d := range files {
			if dead[path.Base(d.Path)] {
				e.set(d.Path, git.File{})
			}
		}
		return n.extend(&e, "Prune runs", "")
	})
	return pruned, err
}

// unpublishedStatements returns the places of the statements that every remote lacks.
func (n Notes) unpublishedStatements() ([]git.Delta, error) {
	refs, err := Tracked(n.repo)
	if err != nil {
		return nil, err
	}
	if len(refs) == 0 {
		return n.statementsSince(Notes{})
	}
	var lacked []git.Delta
	for i, ref := range refs {
		theirs, err := at(n.repo, ref.ID)
		if err != nil {
			return nil, err
		}
		files, err := n.statementsSince(theirs)
		if err != nil {
			return nil, err
		}
		lacked = slices.DeleteFunc(files, func(d git.Delta) bool { return i > 0 && !slices.Contains(lacked, d) })
	}
	return lacked, nil
}

// deadRuns returns the user's runs that were made on no branch that still
// exists, and of whose files neither HEAD nor any branch has the tested version.
func (n Notes) deadRuns(files []git.Delta, user string) ([]*ledger.Statement, error) {
	branches, err := n.repo.Refs("refs/heads/")
	if err != nil {
		return nil, err
	}
	if head, _, err := n.repo.Resolve("HEAD"); err == nil {
		branches = append(branches, git.Ref{Name: "HEAD", ID: head})
	}
	var trees []git.ID
	logs := map[key]bool{}
	for _, ref := range branches {
		commit, err := n.repo.Commit(ref.ID)
		if err != nil {
			return nil, err
		}
		trees = append(trees, commit.Tree)
		logs[branchKey(user, strings.TrimPrefix(ref.Name, "refs/heads/"))] = true
	}
	r, living := newReader(n), map[string]bool{}
	for _, d := range files {
		if logs[key(path.Dir(d.Path))] {
			living[path.Base(d.Path)] = true
		}
		if err := r.read(d.Path, d.New); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(r.found().Statements, func(s *ledger.Statement) bool {
		return s.Run() == nil || string(s.User) != user || living[fileName(s.Bytes())] || holdsAny(n.repo, trees, s.Run().Tested.Files)
	}), nil
}

// holdsAny reports whether any tree has any of some files, or cannot be read.
func holdsAny(repo *git.Repo, trees []git.ID, files []ledger.TestedFile) bool {
	for _, tree := range trees {
		for _, tested := range files {
			file, err := repo.Lookup(tree, string(tested.Path))
			if err != nil || ledger.VersionOf(file) == tested.Version {
				return true
			}
		}
	}
	return false
}
