package warrant

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const delegating = `{"version": 2, "capabilities": {"fs.read": "*", "shell": "*", "mcp__db__*": "*"},
	"budgets": {"shell": 5, "mcp__*": 9},
	"subagents": {
		"*": {"capabilities": {"fs.read": "*", "deploy": "*"}},
		"test*": {"budgets": {"shell": 2}},
		"test": {"capabilities": {}}}}`

func TestASubagentOnlyNarrows(t *testing.T) {
	g := guardOf(t, project(t), delegating)
	for _, c := range []struct{ agent, tool, refusal string }{
		{"", Shell, ""},
		{"explorer", Read, ""},
		{"explorer", Shell, `for the subagent "explorer": the warrant does not name the tool "shell"`},
		{"explorer", "deploy", `does not name the tool "deploy"`},
		{"tester", Shell, ""},
		{"tester", "deploy", `does not name the tool "deploy"`},
		{"test", Read, `for the subagent "test"`},
	} {
		call := callOf(t, c.tool, `{"command": "ls", "path": "src"}`)
		call.Agent = c.agent
		if err := g.Decide(call, noon()); (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestBudgetsThatACallCountsAgainst(t *testing.T) {
	g := guardOf(t, project(t), delegating)
	ls := []Use{{Shell, "ls"}}
	for _, c := range []struct {
		call Call
		want []Budget
	}{
		{Call{Tool: Read}, nil},
		{Call{Tool: "mcp__db__query"}, []Budget{{"mcp__*", "mcp__*", 9}}},
		{Call{Tool: "Bash", Uses: ls}, []Budget{{Shell, Shell, 5}}},
		{Call{Tool: "Bash", Uses: ls, Agent: "tester"}, []Budget{{Shell, Shell, 5}, {"tester shell", Shell, 2}}},
	} {
		if got := g.Budgets(&c.call); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.call, got, c.want)
		}
	}
}

func TestAMistakenLimitIsNoAbsentOne(t *testing.T) {
	for fields, want := range map[string]string{
		`"budgets": 5`:                                              "budgets must be an object",
		`"subagents": []`:                                           "subagents must be an object",
		`"subagents": {"a": "*"}`:                                   "not an object",
		`"subagents": {"a": {"capabilities": []}}`:                  "capabilities must be an object",
		`"subagents": {"a": {"budgets": {"shell": -1}}}`:            "not a number of calls",
		`"capabilities": {"fs.read": {"path": {"scratch": false}}}`: "scratch takes true",
		`"capabilities": {"web.fetch": {"url": {"url": {}}}}`:       "url takes an object",
	} {
		if _, err := Parse([]byte(`{"version": 2, ` + fields + `}`)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v, want %q", fields, err, want)
		}
	}
}

func TestAGrantKnowsACallByWhatItDoes(t *testing.T) {
	g := guardOf(t, project(t), delegating)
	bash := func(line, description, dir string) string {
		return g.Digest(&Call{Tool: "Bash", Arguments: object("description", description), Dir: dir, Uses: []Use{{Shell, line}}})
	}
	granted := bash("rm a", "tidy", "")
	if bash("rm a", "tidy up", ".") != granted {
		t.Error("another description voids the grant")
	}
	if bash("rm b", "tidy", "") == granted || bash("rm a", "tidy", "src") == granted {
		t.Error("the grant covers another line, or another directory")
	}
	if g.Digest(callOf(t, "deploy", `{"to": "test"}`)) == g.Digest(callOf(t, "deploy", `{"to": "live"}`)) {
		t.Error("the grant covers other arguments")
	}
}
