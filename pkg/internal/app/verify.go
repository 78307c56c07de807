package app

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
	"github.com/git-tenon/git-tenon/pkg/internal/verify"
)

// VerifyOptions are the arguments of Verify.
type VerifyOptions struct {
	Since   string
	Change  string
	AllOpen bool

	Head   string // a revision; otherwise the working tree, or the index if Staged
	Staged bool

	Step          string
	Candidate     string
	RequireAnchor bool
	Fetch         bool
	Run           string // "", RunMissing or RunAll
	Sample        float64
	ExpectVersion string

	Format string   // on standard output
	Files  []Output // besides
}

// Output is a report to be written to a file.
type Output struct{ Format, Path string }

// Verify re-derives the verdict and reports it.
func (e *Env) Verify(ctx context.Context, o VerifyOptions) error {
	if want := strings.TrimPrefix(o.ExpectVersion, "v"); o.ExpectVersion != "" && !strings.HasPrefix(Version+".", want+".") {
		return msg.Hint(msg.Errorf("this is git tenon %s, but %s was expected", Version, o.ExpectVersion),
			"install that version, or change --expect-version")
	}
	return e.within(ctx, func(w *workspace) error {
		s, err := w.verify(o)
		if err != nil {
			return err
		}
		if err := w.writeReports(s, o); err != nil || s.Verdict.Summary.Pass {
			return err
		}
		return ErrFailed
	})
}

func (w *workspace) verify(o VerifyOptions) (*state, error) {
	if o.Fetch {
		if err := w.fetch(o); err != nil {
			return nil, err
		}
	}
	h, err := w.chooseHead(o.Head, o.Staged)
	if err != nil {
		return nil, err
	}
	b, err := w.baseOf(h, o.Since)
	if err != nil {
		return nil, err
	}
	in := verify.Input{Step: o.Step, Candidate: o.Candidate, RequireAnchor: o.RequireAnchor}
	given := b
	if o.Change != "" {
		in.Only, b, err = w.selectChange(h, b, o.Change)
	} else if b.own && o.Head != "" {
		err = w.refuseOwnBase()
	}
	if err != nil {
		return nil, err
	}
	s, err := w.judge(h, b, in)
	if err == nil && o.Fetch && !s.Verdict.Summary.Pass && w.repo.Shallow() {
		s, err = w.fetchRecordedBases(s, in, o)
	}
	if o.Run = sampled(o); err == nil && o.Run != "" {
		s, err = w.rerun(s, in, o.Run)
	}
	if err != nil {
		return nil, err
	}
	if (b.own || b != given) && b.tip != "" {
		s.Verdict.Trust.Unverifiable = append(s.Verdict.Trust.Unverifiable,
			msg.Sprintf("anything up to commit %s, which the branch itself names as its base", b.tip.Short()))
	}
	s.Verdict.Options = finding.Options{Step: o.Step, Candidate: cmp.Or(o.Candidate, verify.CandidateError), RequireAnchor: o.RequireAnchor, Run: o.Run}
	if o.Change != "" {
		s.Verdict.Selector = finding.Selector{Kind: "change", Value: in.Only}
	} else if o.AllOpen {
		s.Verdict.Selector.Kind = "all-open"
	}
	return s, nil
}

// refuseOwnBase keeps a CI checkout that lacks its base from being measured
// from a commit of the author's choosing.
func (w *workspace) refuseOwnBase() error {
	branch := w.repo.Branch()
	if !w.repo.HasRemote("origin") || branch == "main" || branch == "master" || w.repo.Config("tenon.base") != "" {
		return nil
	}
	return msg.Hint(msg.Errorf("this clone has a remote, but not its default branch, so there is no base to judge against"),
		"add --fetch, or name the base with --since")
}

// selectChange finds the Change of --change. One that has landed is judged from its recorded base.
func (w *workspace) selectChange(h head, b base, prefix string) (string, base, error) {
	id, err := w.findChange(h.tree, prefix)
	if err != nil {
		return "", b, err
	}
	if b.tip != "" && !b.own {
		if landed, err := w.holdsChange(b.tip, id); err != nil || !landed {
			return id, b, err
		}
	}
	change, err := ledger.Load(ledger.InTree(w.repo, h.tree), id)
	if err == nil {
		b, err = w.recordedBase(h, change)
	}
	return id, b, err
}

// fetch gets what a CI checkout lacks: the base, enough history, and the anchors.
func (w *workspace) fetch(o VerifyOptions) error {
	h, err := w.commitHead(cmp.Or(o.Head, "HEAD"))
	if err != nil {
		return err
	}
	ref := w.fetchedRef(o)
	if err := w.repo.Fetch(ref, h.commit); err != nil {
		return err
	}
	// The verdict says what it costs to be without them.
	w.tryFetchNotes(cmp.Or(w.remoteOf(ref), "origin"))
	return nil
}

func (w *workspace) fetchedRef(o VerifyOptions) string {
	return cmp.Or(o.Since, w.repo.Config("tenon.base"), "origin/HEAD")
}

// fetchRecordedBases judges again with the commits that the runs and approvals
// were measured from. After a rebase they lie behind the merge-base.
func (w *workspace) fetchRecordedBases(s *state, in verify.Input, o VerifyOptions) (*state, error) {
	var bases []git.ID
	for _, change := range s.Changes {
		for _, e := range change.Entries() {
			if run, ok := e.Body.(*ledger.Run); ok {
				bases = append(bases, run.Tested.Base)
			} else if review := e.Approval(); review != nil {
				bases = append(bases, review.Base)
			}
		}
	}
	if slices.Sort(bases); len(bases) == 0 {
		return s, nil
	}
	if err := w.repo.FetchBackTo(w.fetchedRef(o), slices.Compact(bases)); err != nil {
		return nil, err
	}
	return w.judge(s.head, s.base, in)
}

// verdictFor returns the verdict as a format needs it. Forges show an alert only on a line of the diff.
func (s *state) verdictFor(format string) *finding.Verdict {
	if format == "sarif" || format == "codequality" {
		return s.Located()
	}
	return s.Verdict
}

func (w *workspace) writeReports(s *state, o VerifyOptions) error {
	failed := report.Write(w.Stdout, o.Format, s.verdictFor(o.Format), report.Options{Color: wantsColor(w.Stdout)})
	for _, file := range o.Files {
		var data bytes.Buffer
		err := report.Write(&data, file.Format, s.verdictFor(file.Format), report.Options{})
		if err == nil && file.Path == "-" {
			_, err = data.WriteTo(w.Stdout)
		} else if err == nil {
			// Not by a rename: CI systems hand us pipes and files that they hold open.
			err = os.WriteFile(file.Path, data.Bytes(), 0o666)
		}
		failed = cmp.Or(failed, err)
	}
	if failed != nil {
		return msg.Errorf("cannot write the report: %w", failed)
	}
	return nil
}
