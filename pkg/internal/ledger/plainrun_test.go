package ledger

import (
	"encoding/json"
	"reflect"
	"testing"
)

func runBodies() map[string]bool {
	const file, tested = `{"blob":"b","mode":"100644","path":"ü"}`, `"tested":{"base":"a","candidate":"c","files":`
	return map[string]bool{
		`{"suites":[{"name":"unit"}],` + tested + `[` + file + `,{"path":"gone"}]}}`: true,
		`{"suites":[],` + tested + `[]}}`:                                            true,
		`{"suites":[],` + tested + `[{"path":"a%25"}]}}`:                             false,
		`{"suites":[],` + tested + `[{"path":"a\"b"}]}}`:                             false,
		`{"suites":[],` + tested + `[{"path":"a","size":1}]}}`:                       false,
		`{"suites":[],` + tested + `[],"truncated":true}}`:                           false,
		`{"suites":[],"teSted":{"truncated":true},` + tested + `[]}}`:                false,
		`{"suites":[],"tested":{},"z":{"a":1,` + tested + `[` + file + `]}}}`:        false,
		`{"suites":1,` + tested + `[]}}`:                                             false,
	}
}

func TestOnlyPlainRunsTakeTheShortCut(t *testing.T) {
	for body, plain := range runBodies() {
		if decodePlainRun([]byte(body), new(Run)) != plain {
			t.Errorf("%s: want %v", body, plain)
		}
	}
}

func FuzzPlainRun(f *testing.F) {
	for body := range runBodies() {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		doc, err := canonicalize(body)
		var got, want Run
		if err != nil || !decodePlainRun(doc.text, &got) {
			return
		}
		if err := json.Unmarshal(doc.text, &want); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, but encoding/json gives %+v, %v", got, want, err)
		}
	})
}
