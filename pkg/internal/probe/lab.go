package probe

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
)

// lab is what the probes of one subject share: the checkouts, the clock, and
// what has been learnt of the unchanged tests.
type lab struct {
	subject
	baseTree git.ID
	change   *change
	files    func() ([]string, error) // all of head's
	services *runner.Services
	progress *progress
	deadline time.Time // zero for none
	thorough bool

	main     *bench
	proved   bool
	reach    map[string]reach  // of the changed files that no test loads
	baseRuns map[string]*trial // by scope

	mu       sync.Mutex
	slowest  time.Duration                     // of the controls
	controls map[string]func() (*trial, error) // by scope
	flaky    map[string]bool                   // cases whose failure shows nothing
}

func newLab(s subject, o Options) (*lab, error) {
	base, err := s.Repo.Commit(s.Base)
	if err != nil {
		return nil, err
	}
	change, err := readChange(&s)
	if err != nil {
		return nil, err
	}
	l := &lab{
		subject: s, baseTree: base.Tree, change: change, services: o.Services, thorough: o.Thorough, progress: newProgress(s.Suite.Name, o),
		reach: map[string]reach{}, baseRuns: map[string]*trial{}, controls: map[string]func() (*trial, error){}, flaky: map[string]bool{},
	}
	l.main = &bench{lab: l}
	l.files = sync.OnceValues(func() ([]string, error) {
		all, err := s.Repo.Diff("", s.Head)
		var paths []string
		for _, d := range all {
			if d.New.IsRegular() {
				paths = append(paths, d.Path)
			}
		}
		return paths, err
	})
	l.distrust(slices.Concat(s.Run.Failed, s.Run.Flaky)...)
	return l, nil
}

func (l *lab) close() {
	l.main.close()
	l.progress.clear()
}

// setDeadline starts the clock of one probe.
func (l *lab) setDeadline(probe string, started time.Time, o Options) {
	l.deadline = started.Add(o.Budget)
	switch {
	case !o.Thorough:
	case probe != ledger.ProbeMutants:
		l.deadline = time.Time{}
	case time.Until(l.deadline) < o.Budget/2:
		l.deadline = time.Now().Add(o.Budget / 2)
	}
}

// longPatience is how long a run of other trees may take. They can rebuild much
// that a mutant does not, and the suite's time may come from a faster machine.
func (l *lab) longPatience() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return 3 * patience(max(l.slowest, l.duration()))
}

// fits reports whether there is time left for work of that length.
func (l *lab) fits(work time.Duration) bool {
	return l.deadline.IsZero() || time.Until(l.deadline) > work
}

// distrust marks cases as flaky, so that they kill nothing and break nothing.
func (l *lab) distrust(ids ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range ids {
		l.flaky[id] = true
	}
}

// reliable returns those of the cases that are not known to be flaky.
func (l *lab) reliable(ids []string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return l.flaky[id] })
}

func (l *lab) hasFlaky() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.flaky) > 0
}

// control returns what a scope's tests do on head unchanged, running them on b
// the first time. It is nil for a narrow scope that does not pass by itself; if
// the whole suite does not, that is a doubt.
func (l *lab) control(ctx context.Context, b *bench, in scope) (*trial, error) {
	return l.controlOnce(in, func() (*trial, error) { return b.passUnchanged(ctx, in) })()
}

// controlOnce returns the way to get a scope's control: the first that was offered.
func (l *lab) controlOnce(in scope, offered func() (*trial, error)) func() (*trial, error) {
	key := in.key()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.controls[key] == nil {
		l.controls[key] = sync.OnceValues(offered)
	}
	return l.controls[key]
}

func (b *bench) passUnchanged(ctx context.Context, in scope) (*trial, error) {
	l := b.lab
	unchanged := experiment{tree: l.Head, scope: in}
	t, err := b.run(ctx, unchanged)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	l.slowest = max(l.slowest, t.outcome.Duration)
	l.mu.Unlock()
	failing := l.reliable(t.failed())
	if len(failing) > 0 {
		first := failing
		t, err = b.run(ctx, unchanged)
		if err != nil {
			return nil, err
		}
		failing = common(first, t.failed())
		l.distrust(without(slices.Concat(first, t.failed()), failing)...)
	}
	// Adding a case that cannot pass here must not be a way to turn the probes off.
	if l.thorough && len(without(failing, l.added())) == 0 {
		l.distrust(failing...)
		failing = nil
	}
	switch {
	case len(failing) == 0 && t.isComplete() && len(t.passed()) > 0:
		return t, nil
	case !in.isWhole():
		return nil, nil
	}
	d := &doubt{ledger.Doubt{Cause: ledger.DoubtFails}}
	if len(failing) > 0 {
		d.Case = failing[0]
	}
	l.progress.explain(t.outcome)
	return nil, d
}

// common returns the ids of a that b has too.
func common(a, b []string) []string { return without(a, without(a, b)) }

// without returns the ids of a that b lacks.
func without(a, b []string) []string {
	sorted := slices.Sorted(slices.Values(b))
	return slices.DeleteFunc(slices.Clone(a), func(id string) bool {
		_, found := slices.BinarySearch(sorted, id)
		return found
	})
}
