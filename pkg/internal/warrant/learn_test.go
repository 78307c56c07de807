package warrant

import (
	"slices"
	"testing"
)

func TestLearningAdmitsTheCallAndNotItsNeighbour(t *testing.T) {
	const narrow = `{"version": 2, "include": ["go"], "capabilities": {"fs.write": {"path": {"under": "src"}}}}`
	root := workplace(t, narrow).root
	for _, c := range []struct {
		tool, denied, neighbour string
		additions               []string
	}{
		{Shell, `{"command": "git push"}`, `{"command": "git push -f"}`, []string{`shell: command {"commands": ["git push"]}`}},
		{Write, `{"path": "docs/a.md"}`, `{"path": "docs/b.md"}`, []string{`fs.write: path {"one_of": ["docs/a.md"]}`}},
		{Read, `{"path": "docs"}`, `{"path": "go.mod"}`, []string{`fs.read: path {"under": "docs"}`}},
		{Read, `{"path": "../home/.ssh/key"}`, `{"path": "../home/.ssh"}`, []string{`fs.read: path {"one_of": ["~/.ssh/key"]}`}},
		{
			Fetch, `{"url": "https://a.example/x"}`, `{"url": "https://b.example/x"}`,
			[]string{`web.fetch: url {"url": {"hosts": ["a.example"], "schemes": ["https"]}}`},
		},
		{"deploy", `{"to": "test"}`, `{"to": "live"}`, []string{`deploy: to {"one_of": ["test"]}`}},
	} {
		denied := callOf(t, c.tool, c.denied)
		lessons, hopeless := guardOf(t, root, narrow).Learn([]*Call{denied}, noon())
		if len(hopeless) > 0 || !slices.Equal(lessons[0].Additions, c.additions) {
			t.Errorf("%s: learned %q, and gave up on %v", c.denied, lessons[0].Additions, hopeless)
		}
		g := guardOf(t, root, string(lessons[0].Text))
		for _, call := range []*Call{denied, shellCall("go vet"), callOf(t, Write, `{"path": "src/a"}`)} {
			if err := g.Decide(call, noon()); err != nil {
				t.Errorf("after %s: %v", c.denied, err)
			}
		}
		if g.Decide(callOf(t, c.tool, c.neighbour), noon()) == nil {
			t.Errorf("learning %s admits %s", c.denied, c.neighbour)
		}
	}
}

func TestWhatCannotBeLearned(t *testing.T) {
	g := workplace(t, `{"version": 2, "include": ["go"], "capabilities": {"deploy": {"to": "test"}}, "subagents": {"*": {"capabilities": {}}}}`)
	delegated := shellCall("go vet")
	delegated.Agent = "explorer"
	calls := []*Call{
		callOf(t, Write, `{"path": ".tenon/warrant.json"}`), shellCall("git tenon warrant grant 1a2b"), shellCall("git push; $X"),
		callOf(t, "deploy", `{}`), callOf(t, Fetch, `{"url": "nowhere"}`), delegated,
	}
	lessons, hopeless := g.Learn(calls, noon())
	if len(hopeless) != len(calls) || len(lessons[0].Additions) > 0 {
		t.Errorf("learned %q, and gave up only on %v", lessons[0].Additions, hopeless)
	}
}
