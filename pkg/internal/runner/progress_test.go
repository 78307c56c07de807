package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// screen stands for a terminal, and creates a file once it has shown some text.
type screen struct {
	strings.Builder
	awaited, signal string
}

func (s *screen) Write(p []byte) (int, error) {
	s.Builder.Write(p)
	if strings.Contains(s.String(), s.awaited) {
		return len(p), os.WriteFile(s.signal, nil, 0o666)
	}
	return len(p), nil
}

func TestLiveProgressIsShownWhileTheSuiteRuns(t *testing.T) {
	const untilSeen = "; until test -f seen; do sleep 0.05; done"
	for awaited, command := range map[string]struct{ line, format string }{
		"1 passed, 1 failed, 0 skipped": {`printf '{"Action":"%s","Package":"p","Test":"%s"}\n' run A pass A run B fail B`, "gotest"},
		"s  [ 50%]":                     {`printf '\033[32m[ %s%%]\033[0m' 50`, "exit-code"},
	} {
		o := newOptions(t)
		terminal := &screen{awaited: awaited, signal: filepath.Join(o.Root, "seen")}
		o.Progress, o.Live = terminal, true
		suite := newSuite(command.line+untilSeen, command.format, "")
		suite.Timeout = 12 * stopGrace
		if outcome := run(t, suite, o); outcome.TimedOut || !strings.HasSuffix(terminal.String(), eraseLine) {
			t.Errorf("waiting for %q, the terminal got %q", awaited, terminal.String())
		}
	}
}

func TestPlainProgressIsOneLineAnAttempt(t *testing.T) {
	var progress strings.Builder
	o := newOptions(t)
	o.Progress = &progress
	suite := newSuite("echo noise\nfalse", "exit-code", "")
	suite.Retries = 1
	run(t, suite, o)
	if want := "running unit: echo noise ...\nrunning unit again (retry 1 of 1)\n"; progress.String() != want {
		t.Errorf("got %q", progress.String())
	}
}
