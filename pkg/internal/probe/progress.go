package probe

import (
	"fmt"
	"io"
	"sync"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
)

const eraseLine = "\r\x1b[K"

// progress says once that a suite is being probed, and on a terminal keeps a
// line below that up to date. It says nothing unless a command runs.
type progress struct {
	out     io.Writer
	live    bool
	suite   string
	heading string

	mu          sync.Mutex
	begun       bool
	probe       string
	done, total int
}

func newProgress(suite string, o Options) *progress {
	return &progress{out: o.Progress, live: o.Live, suite: suite, heading: msg.Sprintf("probing %s", suite)}
}

func (p *progress) begin() {
	p.update(func() {
		if !p.begun {
			fmt.Fprintln(p.out, msg.Clean(p.heading))
		}
		p.begun = true
	})
}

func (p *progress) show(probe string) { p.update(func() { p.probe, p.done, p.total = probe, 0, 0 }) }
func (p *progress) expect(total int)  { p.update(func() { p.done, p.total = 0, total }) }
func (p *progress) advance()          { p.update(func() { p.done++ }) }

func (p *progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if !p.live || !p.begun {
		return
	}
	line := p.probe
	if p.total > 0 {
		line = fmt.Sprintf("%s %d/%d", p.probe, p.done, p.total)
	}
	fmt.Fprint(p.out, eraseLine+"  "+line)
}

// explain shows why the unchanged tests failed, which the facts may not hold.
func (p *progress) explain(outcome *runner.Outcome) {
	p.clear()
	fmt.Fprintln(p.out, msg.Clean(msg.Sprintf("suite %s does not pass in the scratch checkout:", p.suite)))
	outcome.PrintFailures(p.out)
}

func (p *progress) clear() {
	if p.live && p.begun {
		fmt.Fprint(p.out, eraseLine)
	}
}
