package guard

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/runner"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

const (
	forgetAfter = 30 * 24 * time.Hour
	mostWrites  = 500 // remembered by name in one turn
	mostSeen    = 16
)

// conversation is what the guard remembers between the calls of one
// conversation, so that no hook has to read the log.
type conversation struct {
	Spent map[string]int      `json:"spent,omitempty"` // the calls that passed, by budget
	Last  int64               `json:"last,omitempty"`  // the time of the last call, in seconds
	Seen  []string            `json:"seen,omitempty"`  // the latest calls that only one hook has seen
	Turns map[string]turn     `json:"turns,omitempty"` // by subagent; the main agent's holds theirs too
	Stops map[string]stopping `json:"stops,omitempty"` // by agent and hook
}

// turn is what the agent may have changed since it was last let finish.
type turn struct {
	Wrote []string `json:"wrote,omitempty"`
	Since int64    `json:"since,omitempty"` // in nanoseconds: when it first ran what may write anywhere
}

// converse lets change read and edit a conversation, which is locked meanwhile.
func (s *Setup) converse(id string, change func(*conversation) error) error {
	f, err := s.lockConversation(id)
	if err != nil {
		return err
	}
	defer f.Close()
	before, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	c := &conversation{Spent: map[string]int{}, Turns: map[string]turn{}, Stops: map[string]stopping{}}
	_ = json.Unmarshal(before, c) // It is empty at first, and starts anew if a crash tore it.
	if err := change(c); err != nil {
		return err
	}
	after, _ := json.Marshal(c) // Plain structs always encode.
	// Padding makes this one write in place; replacing the file would cost a flush.
	_, err = f.WriteAt(append(after, bytes.Repeat([]byte(" "), max(0, len(before)-len(after)))...), 0)
	return err
}

func (s *Setup) lockConversation(id string) (*os.File, error) {
	dir := filepath.Join(s.stateDir(), "conversations")
	sum := sha256.Sum256([]byte(id))
	path := filepath.Join(dir, hex.EncodeToString(sum[:16]))
	if !exists(path) {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
		// One new conversation in sixteen tidies up, so that the others cost nothing.
		if sum[0] < 16 {
			forgetOld(dir)
		}
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func forgetOld(dir string) {
	entries, _ := os.ReadDir(dir) // Tidying may fail.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > forgetAfter {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// isRepeat notes a call, and reports whether the other hook has logged it already.
// That happens where the user's settings and the project's both hold the guard.
func (c *conversation) isRepeat(call string, user bool, now time.Time) bool {
	if now.Unix()-c.Last > int64(2*agent.Deadline/time.Second) {
		c.Seen = nil
	}
	c.Last = now.Unix()
	if at := slices.Index(c.Seen, strconv.FormatBool(!user)+call); at >= 0 {
		c.Seen = slices.Delete(c.Seen, at, at+1)
		return true
	}
	c.Seen = append(c.Seen[max(0, len(c.Seen)-mostSeen):], strconv.FormatBool(user)+call)
	return false
}

// overBudget returns the refusal of a call that one of its budgets has no room for.
func (c *conversation) overBudget(budgets []warrant.Budget) error {
	for _, budget := range budgets {
		if c.Spent[budget.Key] >= budget.Calls {
			return msg.Errorf("this conversation has used up its budget for %s, which is %d", budget.Tool, budget.Calls)
		}
	}
	return nil
}

// admit counts a call that is about to run.
func (c *conversation) admit(subagent string, budgets []warrant.Budget, d warrant.Decision) {
	// Layered warrants may each have a budget for the same tool.
	for i, budget := range budgets {
		if !slices.ContainsFunc(budgets[:i], func(earlier warrant.Budget) bool { return earlier.Key == budget.Key }) {
			c.Spent[budget.Key]++
		}
	}
	for _, who := range []string{"", subagent} {
		c.Turns[who] = c.Turns[who].with(d)
	}
}

func (t turn) with(d warrant.Decision) turn {
	written := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Wrote, d.Writes))))
	if len(written) <= mostWrites {
		t.Wrote = written
	}
	if t.Since == 0 && (d.Opaque || len(written) > mostWrites) {
		// It is compared with the times of files, so it comes from the real clock,
		// less the one step by which they lag. An edit before that is the user's.
		t.Since = time.Now().Add(-runner.ClockTick / 2).UnixNano()
	}
	return t
}

// changed reports whether a file that differs from the base may be the agent's doing.
func (t turn) changed(root, path string) bool {
	if slices.ContainsFunc(t.Wrote, func(written string) bool { return written == "." || strings.HasPrefix(path+"/", written+"/") }) {
		return true
	}
	if t.Since == 0 {
		return false
	}
	// Deleting a file touches the nearest directory that is left.
	for name := path; ; name = filepath.Dir(name) {
		info, err := os.Lstat(filepath.Join(root, name))
		if err == nil || name == "." {
			return err != nil || info.ModTime().UnixNano() >= t.Since
		}
	}
}
