package warrant

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASignatureHoldsForOneTextAndOneKey(t *testing.T) {
	const text = "{\"capabilities\": {}}\n"
	signed, err := ParseFile([]byte(text), "", "")
	must(t, err)
	signature := string(signed.Signature([]byte("key")))
	for _, c := range []struct{ name, text, key, signature, fault string }{
		{"as it was signed", text, "key", signature, ""},
		{"checked out on Windows", byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n"), "key", byteOrderMark + strings.ToUpper(signature), ""},
		{"widened", `{"capabilities": {"shell": "*"}}`, "key", signature, "does not match"},
		{"another key", text, "other", signature, "does not match"},
		{"an empty signature", text, "key", "\n", "does not match"},
		{"no signature", text, "key", "", "w.json has no signature"},
		{"no warrant", "", "key", signature, "w.json is missing"},
		{"a broken warrant", "{", "key", signature, "w.json is invalid"},
	} {
		path := filepath.Join(t.TempDir(), "w.json")
		for name, content := range map[string]string{path: c.text, path + SignatureSuffix: c.signature} {
			if content != "" {
				must(t, os.WriteFile(name, []byte(content), 0o666))
			}
		}
		file, err := Load(path, "w.json")
		if err == nil {
			err = file.CheckSignature([]byte(c.key))
		}
		if (err == nil) != (c.fault == "") || !strings.Contains(fmt.Sprint(err), c.fault) {
			t.Errorf("%s: %v, want %q", c.name, err, c.fault)
		}
	}
}
