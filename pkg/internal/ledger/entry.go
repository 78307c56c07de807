// Package ledger owns the evidence: the entry format, the chains that entries
// form, the Changes that chains belong to, and writing all of them safely.
package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

const (
	schema       = "tenon-entry/v1"
	digestPrefix = "sha256:"
	maxEntrySize = 16 << 20
	maxEntries   = 100_000
)

// errNewer marks an entry that only a later release can read.
var errNewer = errors.New("newer entry")

type newerError struct{ error }

func (newerError) Is(target error) bool { return target == errNewer }

// Entry is one record of a chain.
type Entry struct {
	Schema    string    `json:"schema"`
	Kind      Kind      `json:"kind"`
	Change    string    `json:"change"`
	User      Text      `json:"user"`
	Seq       int       `json:"seq"`
	Prev      []string  `json:"prev"`
	At        time.Time `json:"at"`
	Body      Body      `json:"body"`
	Digest    string    `json:"digest,omitempty"`
	Signature string    `json:"signature,omitempty"`

	stored []byte
}

// Path returns where the entry belongs.
func (e *Entry) Path() string { return chainDir(e.Change, string(e.User)) + "/" + e.fileName() }

func (e *Entry) fileName() string {
	return fmt.Sprintf("%04d-%s-%s.json", e.Seq, e.Kind, Short(e.Digest))
}

// Approval returns the entry's body if it is an approval, and otherwise nil.
func (e *Entry) Approval() *Review {
	if review, ok := e.Body.(*Review); ok && review.Action == ReviewApproval {
		return review
	}
	return nil
}

// Namespace returns the namespace of the entry's signature. Approvals have
// their own, so that a key which records runs need not be able to approve.
func (e *Entry) Namespace() string {
	if e.Approval() != nil {
		return signer.NamespaceApprove
	}
	return signer.NamespaceRun
}

// SignFunc signs a digest's text in a namespace.
type SignFunc func(namespace string, message []byte) (string, error)

// seal gives the entry its digest, its signature if sign is not nil, and its stored form.
func (e *Entry) seal(sign SignFunc) error {
	e.Digest, e.Signature = "", ""
	data, err := json.Marshal(e)
	if err != nil {
		return err
	}
	doc, err := canonicalize(data)
	if err != nil {
		return err
	}
	e.Digest = doc.digest()
	if sign != nil {
		if e.Signature, err = sign(e.Namespace(), []byte(e.Digest)); err != nil {
			return err
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(e); err != nil {
		return err
	}
	if out.Len() > maxEntrySize {
		return msg.Errorf("the entry would be larger than the limit of 16 MiB")
	}
	e.stored = out.Bytes()
	return nil
}

// parseEntry reads a stored entry and checks its digest. Fields that it does
// not know are digested and otherwise ignored.
func parseEntry(data []byte) (*Entry, error) {
	doc, err := canonicalize(data)
	if err != nil {
		return nil, msg.Errorf("it is not valid JSON: %w", err)
	}
	e := &Entry{stored: data}
	if doc.decode("digest", &e.Digest) != nil || e.Digest != doc.digest() {
		return nil, msg.Errorf("its content does not match its digest")
	}
	if err := errors.Join(doc.decode("schema", &e.Schema), doc.decode("kind", &e.Kind)); err != nil {
		return nil, err
	}
	if e.Body = newBody(e.Kind); e.Schema != schema || e.Body == nil {
		return nil, newerError{msg.Errorf("a newer git tenon wrote it (schema %q, kind %q)", e.Schema, e.Kind)}
	}
	if doc.has("signature") {
		if doc.decode("signature", &e.Signature) != nil || e.Signature == "" {
			return nil, msg.Errorf("its field %q is missing or malformed", "signature")
		}
	}
	for _, err := range []error{
		doc.decode("change", &e.Change), doc.decode("user", &e.User), doc.decode("seq", &e.Seq),
		doc.decode("prev", &e.Prev), doc.decode("at", &e.At), doc.decode("body", e.Body),
	} {
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}
