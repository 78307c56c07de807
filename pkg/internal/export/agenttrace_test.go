package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestAgentTrace(t *testing.T) {
	f := newFixture(t)
	f.git("mv", "old.go", "new.go")
	f.commit("login.go", "a\nB\nc\nd\ne\nf\n", "logo.png", "\x00\x01", "odd\x1b[2J\u009b.go", "x\n", "edited.go", "tested\n")
	f.run(owner, "unit", passing("a"))
	f.commit("edited.go", "not tested\n", "theirs.go", "merged in\n")
	source := f.source()
	data := must(AgentTrace(source, Contributor{}))

	var record struct {
		ID, Timestamp string
		VCS           struct{ Revision string }
		Files         []struct {
			Path          string
			Conversations []traceConversation
		}
		Metadata map[string]struct{ Untested []string }
	}
	must(0, json.Unmarshal(data, &record))
	got := fmt.Sprint(record.Timestamp, record.Files, record.Metadata)
	want := "2026-12-01T09:01:00Z[{login.go [{{unknown } [{2 2} {5 6}]}]} {odd%1B[2J%C2%9B.go [{{unknown } [{1 1}]}]}] map[dev.tenon:{[edited.go]}]"
	if got != want || record.VCS.Revision != string(source.Commit) {
		t.Errorf("got  %s\nwant %s\nin %s", got, want, data)
	}
	asserted := must(AgentTrace(source, Contributor{"ai", "example/model"}))
	if bytes.Contains(asserted, []byte(record.ID)) || !bytes.Contains(asserted, []byte(`"model_id": "example/model"`)) {
		t.Errorf("another assertion needs another id:\n%s", asserted)
	}

	t.Run("schema", func(t *testing.T) {
		const path = "../../../../shared/schemas/agent-trace-0.1.0.schema.json"
		if _, err := os.Stat(path); err != nil {
			t.Skip("the Agent Trace schema is not beside the project")
		}
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		schema := must(compiler.Compile(path))
		empty := newFixture(t).source()
		empty.Commit = ""
		for _, document := range [][]byte{data, asserted, must(AgentTrace(empty, Contributor{}))} {
			if err := schema.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(document)))); err != nil {
				t.Error(err)
			}
		}
	})
}
