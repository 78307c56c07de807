package ledger

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

func TestJournalReadsBackAsWritten(t *testing.T) {
	for _, want := range []journal{
		{},
		{Branch: "a\"\xff", Removed: []Text{"gone", "100%"}},
		{Files: []journalFile{{Path: "new", Data: []byte{}}, {Path: "b\n", Data: bytes.Repeat([]byte{0xff}, 100_001), Old: []byte("x")}}},
	} {
		var text bytes.Buffer
		var got journal
		if err := want.encode(&text); err != nil {
			t.Fatal(err)
		}
		if want.Files == nil {
			want.Files = []journalFile{}
		}
		if err := json.Unmarshal(text.Bytes(), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.200s: %v", text.String(), err)
		}
	}
}
