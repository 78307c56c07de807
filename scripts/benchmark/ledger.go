package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gowebpki/jcs"
)

// entry is a ledger entry, written here from git-tenon-ledger(5) because
// thousands of real runs would take an hour.
type entry struct {
	Schema    string          `json:"schema"`
	Kind      string          `json:"kind"`
	Change    string          `json:"change"`
	User      string          `json:"user"`
	Seq       int             `json:"seq"`
	Prev      []string        `json:"prev"`
	At        time.Time       `json:"at"`
	Body      json.RawMessage `json:"body"`
	Digest    string          `json:"digest,omitempty"`
	Signature string          `json:"signature,omitempty"`
}

func (e entry) dir() string { return ".tenon/changes/" + e.Change + "/" + e.User }

func (e entry) path() string {
	return fmt.Sprintf("%s/%04d-%s-%.12s.json", e.dir(), e.Seq, e.Kind, e.Digest[len("sha256:"):])
}

// next returns the entry that follows e. The first follows one with no digest.
func (l *lab) next(e entry, kind string, body []byte) entry {
	prev := []string{}
	if e.Digest != "" {
		prev = append(prev, e.Digest)
	}
	e = entry{Schema: "tenon-entry/v1", Kind: kind, Change: e.Change, User: user, Seq: e.Seq + 1, Prev: prev, At: e.At.Add(time.Second), Body: body}
	canonical, err := jcs.Transform([]byte(l.text(e)))
	l.check(err)
	e.Digest = fmt.Sprintf("sha256:%x", sha256.Sum256(canonical))
	return e
}

func (l *lab) text(e entry) string {
	data, err := json.MarshalIndent(e, "", "  ")
	l.check(err)
	return string(data) + "\n"
}

// newest returns the last entry of a kind that the program wrote to a Change.
func (l *lab) newest(repo, slug, kind string) (e entry) {
	path := l.sh(repo, `ls .tenon/changes/$1-*/*/*-$2-*.json | tail -n 1`, slug, kind)
	l.check(json.Unmarshal(l.read(filepath.Join(repo, path)), &e))
	return e
}

// lengthen repeats a Change's last run, signed, until its chain has some number of entries.
func (l *lab) lengthen(repo, slug string, entries int) {
	for e := l.newest(repo, slug, "run"); e.Seq < entries && l.err == nil; {
		e = l.next(e, "run", e.Body)
		e.Signature = l.sh(repo, `printf %s "$1" | ssh-keygen -q -Y sign -n tenon-run -f "$2"`, e.Digest, l.key()) + "\n"
		l.write(filepath.Join(repo, e.path()), l.text(e))
		l.write(filepath.Join(repo, e.dir(), "head"), e.Digest+"\n")
	}
}

func (l *lab) key() string {
	return l.cached("keys", func(dir string) { l.sh(dir, `ssh-keygen -q -t ed25519 -N '' -f ana`) }) + "/ana"
}

// note returns the note that anchors an entry. The index's copy also names the commit.
func note(e entry, commit string) string {
	if commit != "" {
		commit = fmt.Sprintf(`"commit": %q, `, commit)
	}
	return fmt.Sprintf(`{"schema": "tenon-evidence-note/v1", %s"changes": [{"change": %q, "user": %q, `+
		`"chain": {"head": %q, "records": %d}, "anchor": {"kind": "chain-head", "head": %[4]q}, "created_at": %[6]q}]}`+"\n",
		commit, e.Change, e.User, e.Digest, e.Seq, e.At.Format(time.RFC3339))
}
