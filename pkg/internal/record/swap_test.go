package record

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// A file's time lags the clock, so a suite's first write can seem older than its start.
func TestWatchWriteInTheTickBeforeTheStart(t *testing.T) {
	for name, test := range map[string]struct {
		putBack   bool
		headMoves bool
		want      []string
	}{
		"a swap":                           {putBack: true, want: []string{"lib"}},
		"the author's last edit":           {},
		"the author's last edit, a commit": {headMoves: true},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			write := func(content string) {
				if err := os.WriteFile(filepath.Join(root, "lib"), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			write("answer=42")
			written, _ := stampOf(root, "lib")
			w := &watch{
				root: root, started: written.changed.Add(4 * time.Millisecond), stopped: make(chan struct{}),
				stamps: map[string]stamp{}, glimpses: map[string][][]byte{},
				inputs:  func() []string { return []string{"lib"} },
				isInput: func(string) bool { return true },
				headLog: func() stamp { return stamp{isRegular: test.headMoves} },
			}
			w.look()
			if test.putBack {
				write("answer=0")
			}
			if got := w.stop(); !slices.Equal(got, test.want) {
				t.Errorf("swapped %q, want %q", got, test.want)
			}
		})
	}
}
