package signer

import (
	"strings"
	"testing"
)

func TestEdits(t *testing.T) {
	text := publicText(newSigner())
	key := must(parsePublicKey("k.pub", []byte("\ufeff\r\n"+text+" ana@laptop\r\n")))
	fill := strings.NewReplacer("KEY", text, "OTHER", publicText(newSigner()), "RUN", `namespaces="tenon-run"`).Replace
	for before, after := range map[string]string{
		"":                       "ana RUN KEY\n",
		"# keys\nvoid":           "# keys\nvoid\nana RUN KEY\n",
		"\ufeffbo OTHER\r\n":     "\ufeffbo OTHER\r\nana RUN KEY\r\n",
		"bo,Ana KEY":             "bo,Ana KEY",
		"ana cert-authority KEY": "ana cert-authority KEY\nana RUN KEY\n",
		`ana namespaces="git",valid-before="20400101Z" KEY c`: `ana namespaces="git,tenon-run",valid-before="20400101Z" KEY c`,
		`ana,bo namespaces="git" KEY`:                         "ana,bo namespaces=\"git\" KEY\nana RUN KEY\n",
	} {
		if got := string(must(Add([]byte(fill(before)), "ANA", key, NamespaceRun))); got != fill(after) {
			t.Errorf("adding to %q gave %q", before, got)
		}
	}
	_, err := Add([]byte(fill(`ana namespaces="*,!tenon-run" KEY`)), "ana", key, NamespaceRun)
	expectVerdict(t, "negated", err, "excludes")
	for _, principal := range []string{"", "a,b", "a\nb", `a"`, "#a", "!a", " a", "\xff"} {
		_, err := Add(nil, principal, key, NamespaceRun)
		expectVerdict(t, principal, err, "cannot be a principal")
	}
	if list := must(ParseList(must(Add(nil, "Ana B", key, NamespaceRun)))); !list.Lines()[0].Matches("ana b") {
		t.Error("a principal with a space is not read back")
	}

	for _, c := range []struct{ before, fingerprint, after string }{
		{"\ufeffana KEY\r\n# c\r\nAna OTHER", "", "\ufeff# c\r\n"},
		{"ana KEY\nana OTHER\n", key.Fingerprint(), "ana OTHER\n"},
		{`"bo b,ana" RUN KEY c`, "", `"bo b" RUN KEY c`},
		{"ana,!bo KEY\n* OTHER\n", "", "* OTHER\n"},
	} {
		if got, _, _ := Remove([]byte(fill(c.before)), "ana", c.fingerprint); string(got) != fill(c.after) {
			t.Errorf("removing from %q gave %q", c.before, got)
		}
	}
	if _, removed, _ := Remove([]byte(fill("*,!ana KEY")), "!ana", ""); len(removed) > 0 {
		t.Error("a negation was removed")
	}
}
