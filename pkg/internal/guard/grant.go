package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/warrant"
)

func (s *Setup) grantPath(digest string) string { return filepath.Join(s.stateDir(), "grants", digest) }

func (s *Setup) isGranted(digest string, now time.Time) bool {
	text, _ := os.ReadFile(s.grantPath(digest)) // Most calls have none.
	until, err := time.ParseInLocation(time.RFC3339Nano, string(text), time.UTC)
	return err == nil && now.Before(until)
}

// Grant lets the refused call with an id pass for a while, and returns the record that it logged.
func (s *Setup) Grant(id string, lasts time.Duration, now func() time.Time) (*warrant.Record, error) {
	denial, err := s.findDenial(id)
	if err != nil {
		return nil, err
	}
	log, err := s.Log()
	if err != nil {
		return nil, err
	}
	grant := warrant.Record{
		Tool: denial.Tool, Arguments: denial.Arguments, Decision: warrant.Grant, Call: denial.Call, Until: now().Add(lasts).UTC(),
	}
	// The log comes first, so that no grant is ever in force unlogged.
	if err := log.Append(grant, now); err != nil {
		return nil, msg.Errorf("the audit log cannot be written: %w", err)
	}
	return &grant, writeIfChanged(s.grantPath(grant.Call), []byte(grant.Until.Format(time.RFC3339Nano)))
}

func (s *Setup) findDenial(id string) (*warrant.Record, error) {
	history, err := s.History()
	if err != nil {
		return nil, err
	}
	defer history.Close()
	var denials []*warrant.Record
	err = history.Search(`"call":"`+id, func(r *warrant.Record) bool {
		if r.Decision == warrant.Deny && r.ID() != "" && strings.HasPrefix(id, r.ID()) && strings.HasPrefix(r.Call, id) {
			denials = append(denials, r)
		}
		return true
	})
	switch {
	case err != nil:
		return nil, err
	case len(denials) == 0:
		return nil, msg.Hint(msg.Errorf("no refusal has the id %q", id), "`git tenon warrant audit --denied` lists them")
	case slices.ContainsFunc(denials, func(r *warrant.Record) bool { return r.Call != denials[0].Call }):
		return nil, msg.Hint(msg.Errorf("several refusals have the id %q", id), "give more of the key call from `git tenon warrant audit --denied --json`")
	}
	return denials[0], nil
}
