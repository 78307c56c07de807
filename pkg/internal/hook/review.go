package hook

import (
	"path"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// reviewPrefix starts the refs that take commits for review, on Gerrit and its like.
const reviewPrefix = "refs/for/"

// verifyReview judges what is pushed for review: the tip against the branch that
// it is meant for, and each commit that is reviewed alone against the one below.
func (p *pushCheck) verifyReview(update refUpdate) error {
	name, _, _ := strings.Cut(update.Ref, "%") // options follow
	h, err := branch.CommitHead(p.Repo, string(update.New))
	if err != nil {
		return err
	}
	governed, _, err := p.isGoverned(h)
	if err != nil || !governed {
		return err
	}
	b, err := p.targetOf(h, name)
	if err != nil {
		return err
	}
	whole, err := p.Judge(h, b, evidence.Request{})
	if err != nil {
		return err
	}
	p.tips = append(p.tips, tip{update, whole})
	if !p.report(name, whole) || b.Tip == "" {
		return nil
	}
	commits, err := p.Repo.Git("rev-list", "--reverse", "--first-parent", string(h.Commit), "^"+string(b.Tip), "--").Line()
	if err != nil || !strings.Contains(commits, "\n") {
		return err
	}
	for i, id := range strings.Fields(commits) {
		if err := p.verifyAlone(name, id, b, i == 0); err != nil {
			return err
		}
	}
	return nil
}

// verifyAlone judges one commit of a stack against its parent, or the lowest against the target.
func (p *pushCheck) verifyAlone(name, id string, b branch.Base, lowest bool) error {
	commit, err := p.Repo.Commit(git.ID(id))
	if err != nil || !branch.IsReviewedAlone(commit) {
		return err
	}
	if !lowest {
		b = branch.Base{Name: commit.Parents[0].Short(), Tip: commit.Parents[0]}
	}
	h, err := branch.CommitHead(p.Repo, id)
	if err != nil {
		return err
	}
	s, err := p.Judge(h, b, evidence.Request{})
	if err != nil {
		return err
	}
	p.tips = append(p.tips, tip{refUpdate{New: commit.ID}, s})
	if mendable, _ := sortFindings(s); len(mendable) > 0 {
		p.report(name, s)
	}
	return nil
}

// targetOf returns the remote's branch that a review ref names, perhaps before a topic.
func (p *pushCheck) targetOf(h branch.Head, ref string) (branch.Base, error) {
	name := strings.TrimPrefix(strings.TrimPrefix(ref, reviewPrefix), "refs/heads/")
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if tip, err := p.Repo.Ref(p.trackingRef(name)); err == nil {
			return p.baseAt(name, tip), nil
		}
	}
	return branch.DefaultBase(p.Repo, h)
}
