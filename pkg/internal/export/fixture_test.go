package export

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/candidate"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

const (
	changeID = "login-5d41402a"
	owner    = "ana@example.com"
	hostile  = "</details>|[x](y)@team"
	catalog  = "[suite.unit]\ncommand = 'true'\nreport = { format = 'tap' }\n[suite.web]\ncommand = 'true'\nreport = { format = 'tap' }\n"
)

// fixture is a real repository with one Change, whose clock moves a minute for each entry.
type fixture struct {
	*testing.T
	dir  string
	base git.ID
	now  time.Time
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t *testing.T) *fixture {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f := &fixture{T: t, dir: t.TempDir(), now: time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)}
	f.git("init", "-q")
	f.base = f.commit(config.CatalogPath, catalog, "login.go", "a\nb\nc\nd\n", "old.go", "moved\n")
	workflow, _ := must(config.ParsePolicy(nil)).Workflow("standard")
	f.record(owner, &ledger.Start{Owner: owner, Branch: "login", Base: f.base, Workflow: workflow})
	return f
}

func (f *fixture) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-C", f.dir, "-c", "user.name=Ana", "-c", "user.email=" + owner}, args...)...)
	cmd.Env = git.CleanEnv(os.Environ())
	return strings.TrimSpace(string(must(cmd.Output())))
}

// commit writes pairs of a path and its content, and commits everything.
func (f *fixture) commit(pairs ...string) git.ID {
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(f.dir, pairs[i])
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		must(0, os.WriteFile(path, []byte(pairs[i+1]), 0o666))
	}
	f.git("add", "-A")
	f.git("commit", "-q", "--allow-empty", "-m", "work")
	return git.ID(f.git("rev-parse", "HEAD"))
}

func (f *fixture) open() *git.Repo {
	repo := must(git.Open(f.Context(), f.dir))
	f.Cleanup(repo.Close)
	return repo
}

func (f *fixture) record(user string, body ledger.Body) {
	store := must(ledger.Lock(f.Context(), f.open()))
	defer store.Unlock()
	must(0, store.Append(must(store.Load(changeID)), ledger.Author{User: user, Now: f.now}, []ledger.Body{body}, nil))
	f.now = f.now.Add(time.Minute)
}

// run records a suite's cases on the last commit.
func (f *fixture) run(user, suite string, cases ...result.Case) {
	list := result.NewCaseList(cases, nil)
	head := f.commit(config.CasesPath(suite), string(list.Bytes()))
	repo := f.open()
	tree := must(repo.Commit(head)).Tree
	tested := ledger.Tested{Candidate: must(candidate.ID(repo, tree)), Base: f.base}
	for _, d := range must(repo.Diff(must(repo.Commit(f.base)).Tree, tree)) {
		if !config.IsOwn(d.Path) {
			tested.Files = append(tested.Files, ledger.TestedFile{Path: ledger.Text(d.Path), Version: ledger.VersionOf(d.New)})
		}
	}
	run := ledger.SuiteRun{
		Name: suite, Definition: must(config.ParseCatalog([]byte(catalog))).Suite(suite).Digest(), Totals: result.Count(cases),
		Cases: list.Digest(), Started: f.now.Add(-5 * time.Second), DurationMS: 1500, Coverage: &ledger.Coverage{Covered: 3, Total: 4},
	}
	for _, c := range cases {
		switch c.Status {
		case result.Failed:
			run.ExitCode, run.Failed = 1, append(run.Failed, c.ID())
		case result.Flaky:
			run.Flaky = append(run.Flaky, c.ID())
		}
	}
	f.record(user, &ledger.Run{Tested: tested, Suites: []ledger.SuiteRun{run}})
}

func (f *fixture) source() Source {
	head, repo := f.commit(), f.open()
	tree := must(repo.Commit(head)).Tree
	change := must(ledger.Load(ledger.InTree(repo, tree), changeID))
	must(0, change.Err())
	return Source{Repo: repo, Change: change, Tree: tree, Commit: head, Version: "1.2.3"}
}

func passing(name string) result.Case { return result.Case{Name: name} }
func failing(name string) result.Case { return result.Case{Name: name, Status: result.Failed} }
