package branch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/anchor"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/record"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

// Keeper stores what suites did on the head of a state: in a directory of
// statements, or else where the base's policy keeps runs.
type Keeper struct {
	Clone   *Clone
	State   *State
	By      ledger.Author
	Out     string                                    // the directory; nothing else is written then
	Change  *ledger.Change                            // nil if the first record starts one
	History func(*git.Repo) (*warrant.History, error) // opens the log of the agent's activity

	Say, Note func(format string, args ...any) // tell a result, and a warning

	kept map[git.ID]bool // the candidates that were just recorded
}

// Prepare finds the author, and makes the directory for statements.
func (k *Keeper) Prepare() (err error) {
	if _, unknown := k.Clone.User(); unknown != nil && k.Out != "" {
		// Whoever hands a statement to verify vouches for it, so a CI job needs no identity.
		k.By = ledger.Author{User: "anonymous"}
	} else {
		k.By, err = k.Clone.Author()
	}
	if err != nil || k.Out == "" {
		return err
	}
	if err := os.MkdirAll(k.Out, 0o777); err != nil {
		return msg.Errorf("cannot write %s: %w", k.Out, err)
	}
	// In the working tree, one job's statements must not become the next one's inputs.
	dir, _ := filepath.Abs(k.Out)
	dir, _ = filepath.EvalSymlinks(dir)
	if files, _ := os.ReadDir(dir); len(files) == 0 && strings.HasPrefix(dir, k.Clone.Repo.Root+"/") {
		return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666)
	}
	return nil
}

// SurveyForOut gives the keeper its state. A CI job's checkout may lack the base,
// which a statement can do without: it is then measured from HEAD.
func (k *Keeper) SurveyForOut(also []string) (err error) {
	k.State, err = k.Clone.Survey("", also...)
	if err != nil {
		return err
	}
	if len(k.State.Evidence.Head.Bases) == 0 {
		k.Note("warning: this clone lacks the base, so nothing is probed or compared with it; `git fetch --unshallow` brings it")
	}
	return Obstacle(slices.DeleteFunc(k.State.Verdict.Needing(finding.SetUp), func(f finding.Finding) bool {
		return f.Code == finding.ProtectedDiffUnavailable
	}))
}

// InNotes reports whether runs go to the notes.
func (k *Keeper) InNotes() bool { return k.Out == "" && k.State.Evidence.Store == config.StoreNotes }

func (k *Keeper) inChain() bool { return k.Out == "" && !k.InNotes() }

// Keep stores some jobs' facts. With none it still brings the plan and the agent's activity up to date.
func (k *Keeper) Keep(made []ledger.Facts) error {
	lists := map[string][]byte{}
	whole := slices.DeleteFunc(slices.Clone(made), func(facts ledger.Facts) bool { return !facts.Run.Shard.IsZero() })
	for _, facts := range whole {
		if facts.Run.Cases != "" {
			lists[config.CasesPath(facts.Run.Name)] = facts.Cases.Bytes()
		}
	}
	// With nothing to record, only a test file that lacks a plan is reason to start a Change.
	recordsNothing := len(made) == 0 || (len(whole) == 0 && k.inChain())
	if recordsNothing && k.Change == nil && len(k.State.Verdict.Having(finding.TestFileOrphan)) == 0 {
		return nil
	}
	if k.inChain() {
		// A chain has no place for the cases of a lone shard, which waits for the others.
		return k.amend(record.Runs(whole), lists)
	}
	for _, facts := range made {
		run := &ledger.Run{Tested: facts.Tested, Suites: []ledger.SuiteRun{facts.Run}}
		var cases map[string]result.CaseList
		if k.Out != "" || !facts.Run.Shard.IsZero() {
			cases = map[string]result.CaseList{facts.Run.Name: facts.Cases}
		}
		if err := k.keepStatement(run, facts.Run.Name, cases); err != nil {
			return err
		}
	}
	if k.Out != "" {
		return nil
	}
	if k.Change != nil || k.State.Evidence.NeedsChange() {
		return k.amend(nil, lists)
	}
	if err := k.Clone.Lock(); err != nil {
		return err
	}
	return k.Clone.Store.Write(lists)
}

// KeepProbes stores the probes that were made on the state's head.
func (k *Keeper) KeepProbes(probes []ledger.Probes) error {
	if len(probes) == 0 {
		return nil
	}
	tested, _, err := record.Describe(k.Clone.Repo, k.State.BaseCommit(), k.State.Head.Tree)
	if err != nil {
		return err
	}
	if k.inChain() {
		return k.amend([]*ledger.Run{{Tested: tested, Suites: []ledger.SuiteRun{}, Probes: probes}}, nil)
	}
	for _, p := range probes {
		if err := k.keepStatement(&ledger.Run{Tested: tested, Suites: []ledger.SuiteRun{}, Probes: []ledger.Probes{p}}, p.Suite, nil); err != nil {
			return err
		}
	}
	return nil
}

// keepStatement writes a statement about one suite.
func (k *Keeper) keepStatement(run *ledger.Run, suite string, cases map[string]result.CaseList) error {
	by := k.By
	by.Now = k.Clone.Now()
	statement, err := ledger.NewStatement(by, run, cases)
	if err != nil {
		return err
	}
	if k.Out != "" {
		_, err := ledger.WriteStatement(k.Out, statement)
		return err
	}
	filing := anchor.Filing{
		Suites: []*config.Suite{k.State.Evidence.Catalog.Suite(suite)}, Branch: k.Clone.Repo.Branch(), IsInput: k.State.Evidence.IsInput,
	}
	return anchor.File(k.Clone.Repo, statement, filing)
}

// amend adds runs and files to the Change, with the plan and the agent's activity, as one step.
func (k *Keeper) amend(runs []*ledger.Run, files map[string][]byte) error {
	c := k.Clone
	if err := c.Lock(); err != nil {
		return err
	}
	if k.Change != nil {
		// The plan may have been sealed anew while the suites ran.
		change, err := c.Store.Load(k.Change.ID)
		if err != nil {
			return err
		}
		k.Change = change
	}
	d, err := c.DraftOn(k.State, k.Change)
	if err != nil {
		return err
	}
	if err := syncPlan(c.Repo, k.State, d); err != nil {
		return err
	}
	activity, err := k.activity(d.Change)
	if err != nil {
		k.Note("warning: the agent's activity is not recorded: %v", err)
	} else if activity != nil {
		d.Bodies = append(d.Bodies, activity)
	}
	maps.Copy(d.Files, files)
	k.kept = map[git.ID]bool{}
	for _, run := range runs {
		d.Bodies = append(d.Bodies, run)
		k.kept[run.Tested.Candidate] = true
	}
	if d.Start != nil && len(d.Bodies) == 1 && len(d.Files) == 0 {
		return nil
	}
	if err := c.Record(d, k.By); err != nil {
		return err
	}
	if d.Start != nil {
		k.Say("started Change %s", d.Change.ID)
	}
	if activity != nil {
		c.markRecorded(d.Change.ID, activity)
	}
	k.Change = d.Change
	return k.forgetScratchFiles()
}

func (k *Keeper) activity(change *ledger.Change) (*ledger.Activity, error) {
	history, err := k.History(k.Clone.Repo)
	if err != nil {
		return nil, err
	}
	defer history.Close()
	return k.Clone.newActivity(k.State, change, history)
}

// JudgeKept judges the working tree, which the suites left as a site. If that is
// how they found it, it needs no second look, unless who signed the new records
// has to be judged.
func (k *Keeper) JudgeKept(site *record.Site, made []ledger.Facts, probes []ledger.Probes) (*State, error) {
	c, s := k.Clone, k.State
	made = slices.Clone(made)
	isWaiting := map[string]bool{}
	for i, facts := range made {
		if !facts.Run.Shard.IsZero() {
			made[i], isWaiting[facts.Run.Name] = k.asWhole(facts), true
		}
	}
	request := evidence.Request{Also: s.Evidence.Also, Made: made, MadeProbes: probes, Recorded: true}
	if site.Tree == s.Head.Tree && (len(made) == 0 || !s.Evidence.Trust.RequireSigned || k.Out != "") {
		return c.Judge(s.Head, s.Base, request)
	}
	h, err := c.WorktreeHead()
	if err != nil {
		return nil, err
	}
	// Statements in a directory are no record, so the judge holds them to the tree itself.
	request.Recorded = k.Out == ""
	after, err := c.Judge(h, s.Base, evidence.Request{Also: request.Also})
	if err != nil {
		return nil, err
	}
	if err := Obstacle(after.Verdict.Having(finding.TestCatalogMissing, finding.ConfigInvalid)); err != nil {
		return nil, err
	}
	request.Made = slices.DeleteFunc(made, func(facts ledger.Facts) bool {
		isStored := k.Out == "" && !isWaiting[facts.Run.Name]
		return isStored && after.freshIn(facts.Run.Name, facts.Run.Env) == nil && len(facts.Run.Changed) == 0
	})
	return c.Judge(h, s.Base, request)
}
