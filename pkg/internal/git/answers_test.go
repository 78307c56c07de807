package git

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func FuzzParseLoose(f *testing.F) {
	for _, seed := range []string{"blob 3\x00abc", "tree 0\x00", "blob 4\x00abc", "blob 03\x00abc", ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		if o, ok := parseLoose(bytes.NewReader(stored)); ok && fmt.Sprintf("%s %d\x00%s", o.kind, len(o.data), o.data) != string(stored) {
			t.Errorf("%q was accepted as %+v", stored, o)
		}
	})
}

func FuzzSplitRevision(f *testing.F) {
	for _, seed := range []string{"origin/main~2", "@", "@^{tree}", "main@{1}:a", "~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rev string) {
		if name, suffix := splitRevision(rev); strings.ContainsAny(name, "~^:") || !strings.HasSuffix(rev, suffix) {
			t.Errorf("%q splits into %q and %q", rev, name, suffix)
		}
	})
}

func FuzzParseConfigList(f *testing.F) {
	f.Add("core.bare\nfalse\x00tenon.flag\x00alias.x\na\nb\x00")
	f.Fuzz(func(t *testing.T, out string) {
		for _, s := range parseConfigList(out) {
			if s.key == "" || strings.ContainsAny(s.key, "\n\x00") || !strings.Contains(out, s.value) {
				t.Errorf("%q gives %+v", out, s)
			}
		}
	})
}
