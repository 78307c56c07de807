package evidence

import (
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/result"
)

// tree gives the content of some files. An empty one is deleted.
type tree = map[string]string

// commit is named, as are its parents. It has the files of its first parent, and then its edits.
type commit struct {
	name, parents string
	edits         tree
}

// history is a real repository, in which each commit is a branch.
type history struct {
	t    *testing.T
	repo *git.Repo
}

const (
	unitCatalog = "[suite.unit]\ncommand = 'true'\ninputs = ['src/**']\ntests = ['tests/**']\nreport = { format = 'tap' }\n"
	tenLines    = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"
)

func today() time.Time { return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// root is the commit "base", with some edits.
func root(edits tree) commit {
	files := tree{
		config.CatalogPath: unitCatalog, config.PolicyPath: "[trust]\nexempt = ['*.md']\n", config.CasesPath("unit"): "first\n",
		"src/a": tenLines, "src/b": "b\n",
	}
	maps.Copy(files, edits)
	return commit{name: "base", edits: files}
}

// line returns the edit that rewrites some lines of src/a.
func line(numbers ...string) tree {
	text := tenLines
	for _, number := range numbers {
		text = strings.Replace(text, number+"\n", number+" edited\n", 1)
	}
	return tree{"src/a": text}
}

func newHistory(t *testing.T, commits ...commit) history {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	var stream strings.Builder
	for _, c := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter a <a@example.com> 0 +0000\ndata %d\n%[1]s\n", c.name, len(c.name))
		keyword := "from"
		for parent := range strings.FieldsSeq(c.parents) {
			fmt.Fprintf(&stream, "%s refs/heads/%s\n", keyword, parent)
			keyword = "merge"
		}
		for path, content := range c.edits {
			if content == "" {
				fmt.Fprintf(&stream, "D %s\n", path)
			} else {
				fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
			}
		}
	}
	cmd := exec.Command("sh", "-c", "git init -q --template= && git fast-import --quiet")
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(stream.String())
	cmd.Env = git.CleanEnv(cmd.Environ())
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	repo := must(git.Open(t.Context(), cmd.Dir))
	t.Cleanup(repo.Close)
	return history{t, repo}
}

func (h history) commit(name string) git.Commit {
	return must(h.repo.Commit(must(h.repo.Ref("refs/heads/" + name))))
}

func (h history) request(head, tip string) Request {
	c := h.commit(head)
	return Request{Tree: c.Tree, Commit: c.ID, Parents: []git.ID{c.ID}, Tip: h.commit(tip).ID, Now: today()}
}

func (h history) load(request Request) *loader {
	h.t.Helper()
	e, err := Load(h.repo, request)
	if err != nil {
		h.t.Fatal(err)
	}
	return &loader{Evidence: e, repo: h.repo, sides: map[*View][]*View{}, onBase: map[git.ID]bool{}, inBase: map[git.ID]bool{}}
}

func (h history) deltas(name string) []git.Delta {
	return must(h.repo.Diff(h.commit("base").Tree, h.commit(name).Tree))
}

// run returns Ana's passing run on a commit that was made from the base.
func (h history) run(name string, edits ...func(*ledger.SuiteRun)) *ledger.Statement {
	l := h.load(h.request(name, "base"))
	body := &ledger.Run{
		Tested: ledger.Tested{Candidate: l.Head.Candidate, Base: l.Tip},
		Suites: []ledger.SuiteRun{{
			Name: "unit", Definition: l.Suites[0].Digest(), Totals: result.Totals{Passed: 1}, Cases: l.Suites[0].List.Digest(),
		}},
	}
	for _, d := range l.Head.Deltas {
		body.Tested.Files = append(body.Tested.Files, ledger.TestedFile{Path: ledger.Text(d.Path), Version: ledger.VersionOf(d.New)})
	}
	for _, edit := range edits {
		edit(&body.Suites[0])
	}
	return &ledger.Statement{Entry: &ledger.Entry{Kind: ledger.KindRun, User: "ana", Body: body}}
}

// recorded loads a request as if a Change of Ana's held some runs, oldest first, and returns what is known of the suite.
func (h history) recorded(request Request, runs ...*ledger.Statement) (*loader, *Suite) {
	l := h.load(request)
	chain := &ledger.Chain{User: "ana"}
	for _, run := range runs {
		chain.Entries = append(chain.Entries, run.Entry)
	}
	l.Changes, l.Suites = []*ledger.Change{{ID: "work-01234567", Chains: []*ledger.Chain{chain}}}, nil
	l.loadSuites()
	return l, l.Suites[0]
}
