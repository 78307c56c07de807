package export

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
)

func TestOTelLoadsInTheCollector(t *testing.T) {
	f := newFixture(t)
	talk := func(from, to time.Duration, model string) *ledger.Activity {
		return &ledger.Activity{Conversations: []ledger.Conversation{{
			ID: "c1", Host: "claude", Model: model, First: f.now.Add(from), Last: f.now.Add(to),
			Tools: []ledger.ToolCount{{Tool: "Bash", Allow: 3, Deny: 1}},
		}}}
	}
	f.record(owner, talk(-11*time.Minute, 0, ""))
	f.run(owner, "unit", failing("a"))
	f.record(owner, &ledger.Transition{Event: "build-complete", From: "build", To: "verify"})
	early := must(OTel(f.source()))
	f.record(owner, talk(-time.Minute, 0, "m\x1b[2J"))
	f.run("bo@example.com", "unit", passing("a"))
	f.record("bo@example.com", &ledger.Review{Action: ledger.ReviewApproval, Base: f.base})
	data := must(OTel(f.source()))
	if bytes.Count(data, []byte("\n")) != 1 {
		t.Error("the Collector's file receiver needs one line")
	}

	spans := must((&ptrace.JSONUnmarshaler{}).UnmarshalTraces(data)).ResourceSpans().At(0).ScopeSpans().At(0).Spans()
	names := map[pcommon.SpanID]string{}
	var got strings.Builder
	for _, s := range spans.All() {
		if names[s.SpanID()] != "" || s.SpanID().IsEmpty() || s.TraceID().IsEmpty() || s.TraceID() != spans.At(0).TraceID() || s.Kind() != ptrace.SpanKindInternal {
			t.Errorf("%s has bad ids or a bad kind", s.Name())
		}
		names[s.SpanID()] = s.Name()
		fmt.Fprintf(&got, "%s < %s %s-%s %s events=%d", s.Name(), names[s.ParentSpanID()],
			s.StartTimestamp().AsTime().Format(time.TimeOnly), s.EndTimestamp().AsTime().Format(time.TimeOnly), s.Status().Code(), s.Events().Len())
		for key, value := range s.Attributes().All() {
			if strings.HasPrefix(key, "gen_ai.") || key == "error.type" || key == "tenon.calls.denied" {
				fmt.Fprintf(&got, " %s=%s", strings.TrimPrefix(key, "gen_ai."), value.AsString())
			}
		}
		got.WriteString("\n")
	}
	want := `invoke_workflow standard <  08:50:00-09:06:00 Unset events=1 operation.name=invoke_workflow workflow.name=standard
tenon.step build < invoke_workflow standard 09:00:00-09:03:00 Unset events=0
tenon.step verify < invoke_workflow standard 09:03:00-09:06:00 Unset events=0
invoke_agent claude < invoke_workflow standard 08:50:00-09:04:00 Unset events=0 operation.name=invoke_agent provider.name=anthropic agent.name=claude request.model=m%1B[2J conversation.id=c1 tenon.calls.denied=2
execute_tool unit < tenon.step build 09:01:55-09:01:56 Error events=0 operation.name=execute_tool tool.name=unit error.type=test-failed
execute_tool unit < tenon.step verify 09:04:55-09:04:56 Unset events=0 operation.name=execute_tool tool.name=unit
`
	if got.String() != want {
		t.Errorf("got:\n%swant:\n%s", &got, want)
	}
	for _, s := range must((&ptrace.JSONUnmarshaler{}).UnmarshalTraces(early)).ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
		if names[s.SpanID()] != s.Name() {
			t.Errorf("%s lost its id as the Change grew", s.Name())
		}
	}
}
