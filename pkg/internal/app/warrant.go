package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

// WarrantShow prints each warrant with its expiry and signature, and the number
// of decisions. It fails if every call would be refused.
func (e *Env) WarrantShow(ctx context.Context, o WarrantOptions) error {
	s, err := newWarrantSetup(ctx, o)
	if err != nil {
		return err
	}
	if len(s.warrants) == 0 {
		e.say("no warrant is set, so every call passes")
		e.note("hint: `git tenon warrant init` writes a starter")
		return nil
	}
	var result error
	for _, path := range s.warrants {
		if !e.showWarrant(s, path) {
			result = ErrFailed
		}
	}
	if s.onDenial == denialLog {
		e.say("on denial: log the call and let it run")
	} else {
		e.say("on denial: block the call")
	}
	log, err := s.log()
	if err != nil {
		return result // outside a repository there is no log to count
	}
	history, err := log.Open()
	if err != nil {
		return err
	}
	defer history.Close()
	decisions, denied, err := history.Count()
	if err != nil {
		return err
	}
	e.say("decisions: %d (%d denied) in %s", decisions, denied, s.name(string(log)))
	return result
}

// showWarrant reports whether the warrant can admit any call.
func (e *Env) showWarrant(s *warrantSetup, path string) bool {
	file, err := warrant.Load(path, s.name(path))
	if err != nil {
		e.say("every call is refused: %s", err)
		return false
	}
	e.say("warrant: %s (%s)", s.name(path), file.Digest())
	var free []string
	for _, tool := range file.Tools() {
		rules := file.Describe(tool)
		if len(rules) == 0 {
			free = append(free, tool)
		}
		for _, rule := range rules {
			fmt.Fprintln(e.Stdout, msg.Clean("  "+tool+": "+rule))
		}
	}
	if len(free) > 0 {
		e.say("  with any arguments: %s", strings.Join(free, ", "))
	}
	expired := file.Expired(e.Now())
	switch at := file.Expires.UTC().Format(time.RFC3339); {
	case file.Expires.IsZero():
		e.say("expires: never")
	case expired:
		e.say("expires: expired at %s, so every call is refused", at)
	default:
		e.say("expires: %s", at)
	}
	switch err = s.checkSignature(file); {
	case s.keyEnv == "":
		e.say("signature: not required")
	case err != nil:
		e.say("signature: %s, so every call is refused", err)
	default:
		e.say("signature: valid under the key in %s", s.keyEnv)
	}
	return !expired && err == nil
}

// WarrantCheck says whether a call would pass, and logs nothing. The arguments
// are a JSON object, or "-" for one on standard input.
func (e *Env) WarrantCheck(ctx context.Context, host, tool, argumentsJSON string, o WarrantOptions) error {
	text := []byte(cmp.Or(argumentsJSON, "{}"))
	if argumentsJSON == "-" {
		var err error
		if text, err = agent.ReadAll(e.Stdin); err != nil {
			return err
		}
	}
	arguments, err := warrant.DecodeObject(text)
	if err != nil {
		return msg.Hint(msg.Errorf("the arguments cannot be read: %w", err), "give one JSON object, such as %s", `'{"path": "src/a.go"}'`)
	}
	s, err := newWarrantSetup(ctx, o)
	if err != nil {
		return err
	}
	if refusal := s.check(agent.Find(host).Call(tool, arguments, ""), e.Now()); refusal != nil {
		e.say("deny: %s", refusal)
		return ErrFailed
	}
	if len(s.warrants) == 0 {
		e.note("no warrant is set, so every call passes")
	}
	fmt.Fprintln(e.Stdout, warrant.Allow)
	return nil
}

func (s *warrantSetup) check(call warrant.Call, now time.Time) error {
	guard, _, err := s.guard()
	if err != nil {
		return err
	}
	return guard.Decide(&call, now)
}

// WarrantSign writes each warrant's signature beside it.
func (e *Env) WarrantSign(ctx context.Context, o WarrantOptions) error {
	s, err := newWarrantSetup(ctx, o)
	switch {
	case err != nil:
		return err
	case len(s.warrants) == 0:
		return msg.Hint(msg.Errorf("there is no warrant to sign"), "`git tenon warrant init` writes a starter")
	case s.keyEnv == "":
		return msg.Hint(msg.Errorf("no key is set"), "name the variable that holds it: git config tenon.keyEnv TENON_WARRANT_KEY")
	}
	key, err := s.key()
	if err != nil {
		return err
	}
	for _, path := range s.warrants {
		file, err := warrant.Load(path, s.name(path))
		if err != nil {
			return err
		}
		if err := renameio.WriteFile(path+warrant.SignatureSuffix, file.Signature(key), 0o666); err != nil {
			return err
		}
		e.say("wrote %s", s.name(path)+warrant.SignatureSuffix)
	}
	return nil
}

// WarrantInit writes a starter warrant, which also lists the suites' commands.
func (e *Env) WarrantInit(ctx context.Context, force bool, o WarrantOptions) error {
	s, err := newWarrantSetup(ctx, o)
	if err != nil {
		return err
	}
	path := filepath.Join(s.root, config.WarrantPath)
	if len(s.warrants) > 0 {
		path = s.warrants[len(s.warrants)-1]
	} else if s.Root == "" {
		return errNeedsWorktree()
	}
	if _, err := os.Lstat(path); err == nil && !force {
		return msg.Hint(msg.Errorf("%s already exists", s.name(path)), "--force replaces it")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := renameio.WriteFile(path, warrant.Starter(suiteCommandsIn(s.root), agent.Harmless()), 0o666); err != nil {
		return err
	}
	e.say("wrote %s", s.name(path))
	e.note("hint: narrow it to the work, then run `git tenon warrant install HOST`")
	return nil
}

func errNeedsWorktree() error {
	return msg.Errorf("this command needs the working tree of a git repository")
}

// suiteCommandsIn returns the catalog's commands. A warrant needs no catalog.
func suiteCommandsIn(root string) []string {
	data, err := readConfigFile(filepath.Join(root, config.CatalogPath))
	if err != nil {
		return nil
	}
	catalog, err := config.ParseCatalog(data)
	if err != nil {
		return nil
	}
	var lines []string
	for _, suite := range catalog.Suites {
		lines = append(lines, suite.Command)
	}
	return lines
}
