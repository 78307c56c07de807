package record

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/runner"
)

const (
	// A watch rests this long at least, and this many times as long as its last look took.
	leastRest  = 10 * time.Millisecond
	restFactor = 30
	// maxGlimpsed bounds the bytes that a watch keeps.
	maxGlimpsed = 64 << 20
)

// watch catches an input that is swapped and put back while a suite runs, as by
// git stash and git stash pop. File times alone would also catch every generator
// that writes the same bytes again, so it takes one more sign: HEAD's log grew, or
// the file was seen to hold something else.
type watch struct {
	root    string
	inputs  func() []string
	isInput func(string) bool
	started time.Time
	headLog func() stamp
	logWas  stamp

	stamps   map[string]stamp    // of the files that were written
	glimpses map[string][][]byte // what they were seen to hold
	glimpsed int

	stopped  chan struct{}
	watching sync.WaitGroup
}

// watch starts to watch a task's inputs. It takes mu to read the repository. It is nil where nobody else edits.
func (s *surveyor) watch(t *task, mu *sync.Mutex) *watch {
	if s.site.Snapshot == nil || t.checkout != nil {
		return nil
	}
	w := &watch{
		root: t.root, started: time.Now(), stopped: make(chan struct{}),
		stamps: map[string]stamp{}, glimpses: map[string][][]byte{},
	}
	w.inputs = sync.OnceValue(func() []string {
		mu.Lock()
		defer mu.Unlock()
		files, _ := s.inputs(t.Suite) // the survey after the run reports a tree that cannot be read
		return files
	})
	w.isInput = func(path string) bool {
		mu.Lock()
		defer mu.Unlock()
		return !s.outputs.Match(path) && s.isInput(t.Suite, path)
	}
	w.headLog = func() stamp {
		log, _ := stampOf(s.site.Repo.GitDir, "logs/HEAD")
		return log
	}
	w.logWas = w.headLog()
	w.watching.Go(w.loop)
	return w
}

func (w *watch) loop() {
	for rest := 2 * leastRest; ; {
		select {
		case <-w.stopped:
			return
		case <-time.After(rest):
		}
		began := time.Now()
		w.look()
		// The longer a suite runs, the longer a swap must last to matter.
		rest = max(leastRest, restFactor*time.Since(began), min(time.Since(w.started)/100, time.Second))
	}
}

// look notes the inputs that were written since the last look, and what they hold.
func (w *watch) look() {
	for _, file := range w.inputs() {
		now, _ := stampOf(w.root, file)
		if !now.changed.After(w.started.Add(-runner.ClockTick)) || now == w.stamps[file] {
			continue
		}
		w.stamps[file] = now
		if !now.isRegular || w.glimpsed+int(now.size) > maxGlimpsed {
			continue
		}
		if content, err := os.ReadFile(filepath.Join(w.root, file)); err == nil {
			w.glimpses[file] = append(w.glimpses[file], content)
			w.glimpsed += len(content)
		}
	}
}

// stop ends the watch, and returns the inputs that were swapped.
func (w *watch) stop() []string {
	if w == nil {
		return nil
	}
	close(w.stopped)
	w.watching.Wait()
	headMoved := w.headLog() != w.logWas
	if headMoved {
		w.look()
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.stamps)), func(file string) bool {
		// A time in the tick before the start may be that of the author's last edit.
		movedWithHead := headMoved && w.stamps[file].changed.After(w.started)
		return !w.isInput(file) || (!movedWithHead && !w.heldOther(file))
	})
}

// heldOther reports whether a file was seen with other bytes than it has now. A
// beginning of those is what a writer leaves who is not done yet.
func (w *watch) heldOther(file string) bool {
	if len(w.glimpses[file]) == 0 {
		return false
	}
	content, _ := os.ReadFile(filepath.Join(w.root, file))
	return slices.ContainsFunc(w.glimpses[file], func(glimpse []byte) bool { return !bytes.HasPrefix(content, glimpse) })
}
