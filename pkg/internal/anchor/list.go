package anchor

import (
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Note is the note on one commit.
type Note struct {
	Commit git.ID
	Chains []Anchor // none for a foreign note
	path   string
}

// List returns every note, by commit id.
func List(repo *git.Repo) ([]Note, error) {
	n, err := Read(repo)
	if err != nil {
		return nil, err
	}
	return n.list()
}

func (n Notes) list() ([]Note, error) {
	files, err := n.changesSince(Notes{})
	if err != nil {
		return nil, err
	}
	var all []Note
	for _, file := range files {
		commit, ok := annotated(file.Path)
		if !ok {
			continue
		}
		entries, _, err := entriesIn(n.repo, file.New)
		if err != nil {
			return nil, err
		}
		note := Note{Commit: commit, path: file.Path}
		for _, e := range entries {
			note.Chains = append(note.Chains, e.on(commit))
		}
		all = append(all, note)
	}
	slices.SortFunc(all, func(a, b Note) int { return strings.Compare(string(a.Commit), string(b.Commit)) })
	return all, nil
}

// Show returns a commit's note as it is stored, or nil.
func Show(repo *git.Repo, commit git.ID) ([]byte, error) {
	n, err := Read(repo)
	if err != nil {
		return nil, err
	}
	_, file, err := n.find(commit)
	if err != nil || !file.Exists() {
		return nil, err
	}
	return repo.Blob(file.ID, maxNoteSize)
}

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
				published, err := n.published(a.Change)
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
