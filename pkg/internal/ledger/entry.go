// Package ledger owns the evidence: the entry format, the chains that entries
// form, the Changes that chains belong to, the statements that belong to none,
// and writing all of them safely.
package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

const (
	schema       = "tenon-entry/v1"
	digestPrefix = "sha256:"
	maxEntrySize = 16 << 20
	maxEntries   = 100_000
)

// newerError is the error for an entry that only a later release can read.
type newerError struct{ error }

// Entry is one record of a chain, or the heart of a Statement, which has no
// Change, Seq or Prev.
type Entry struct {
	Schema    string    `json:"schema"`
	Kind      Kind      `json:"kind"`
	Change    string    `json:"change,omitempty"`
	User      Text      `json:"user"`
	Seq       int       `json:"seq,omitempty"`
	Prev      []string  `json:"prev,omitzero"`
	At        time.Time `json:"at"`
	Body      Body      `json:"body"`
	Digest    string    `json:"digest,omitempty"`
	Signature string    `json:"signature,omitempty"`

	stored []byte
}

// Path returns where the entry belongs. A statement belongs nowhere in the
// tree, so its path is that of the policy, which says how it is trusted.
func (e *Entry) Path() string {
	if e.IsStatement() {
		return config.PolicyPath
	}
	return chainDir(e.Change, string(e.User)) + "/" + e.fileName()
}

// IsStatement reports whether the entry belongs to no chain.
func (e *Entry) IsStatement() bool { return e.Schema == statementSchema }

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

// Rejection returns the entry's body if it withdraws approvals, and otherwise nil.
func (e *Entry) Rejection() *Review {
	if review, ok := e.Body.(*Review); ok && review.Action == ReviewRejection {
		return review
	}
	return nil
}

// Namespace returns the namespace of the entry's signature. Approvals have
// their own, so that a key which records runs need not be able to approve.
func (e *Entry) Namespace() string {
	if e.Approval() != nil || e.Rejection() != nil {
		return signer.NamespaceApprove
	}
	return signer.NamespaceRun
}

// SignFunc signs a digest's text in a namespace.
type SignFunc func(namespace string, message []byte) (string, error)

// seal gives the entry its digest, its signature if sign is not nil, and its
// stored form. That is the JSON of form: the entry, or a value that embeds it.
func (e *Entry) seal(form any, sign SignFunc, limit int) error {
	e.Digest, e.Signature = "", ""
	data, err := json.Marshal(form)
	if err != nil {
		return err
	}
	doc, err := canonicalize(data)
	if err != nil {
		return err
	}
	e.Digest = doc.digest()
	if sign != nil {
		e.Signature, err = sign(e.Namespace(), []byte(e.Digest))
		if err != nil {
			return err
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(form); err != nil {
		return err
	}
	if out.Len() > limit {
		return msg.Errorf("the entry would be larger than the limit of %d MiB", limit>>20)
	}
	e.stored = out.Bytes()
	return nil
}

// parseEntry reads a stored entry of a chain and checks its digest.
func parseEntry(data []byte) (*Entry, error) {
	e, doc, err := parseSealed(data, schema)
	if err != nil {
		return nil, err
	}
	if err := doc.decodeAll(field{"change", &e.Change}, field{"seq", &e.Seq}, field{"prev", &e.Prev}); err != nil {
		return nil, err
	}
	return e, nil
}

// parseSealed checks a digest, and reads what entries of chains and statements
// have in common. Fields that it does not know are digested and otherwise ignored.
func parseSealed(data []byte, wantedSchema string) (*Entry, *document, error) {
	doc, err := canonicalize(data)
	if err != nil {
		return nil, nil, msg.Errorf("it is not valid JSON: %w", err)
	}
	e := &Entry{stored: data}
	if doc.decode("digest", &e.Digest) != nil || e.Digest != doc.digest() {
		return nil, nil, msg.Errorf("its content does not match its digest")
	}
	if err := doc.decodeAll(field{"schema", &e.Schema}, field{"kind", &e.Kind}); err != nil {
		return nil, nil, err
	}
	e.Body = newBody(e.Kind)
	switch {
	case e.Schema == schema && wantedSchema == statementSchema:
		return nil, nil, msg.Errorf("it is a record of a chain, not a statement")
	case e.Schema == statementSchema && wantedSchema == schema:
		return nil, nil, msg.Errorf("it is a statement, which belongs to no chain")
	case e.Schema != wantedSchema || e.Body == nil:
		return nil, nil, newerError{msg.Errorf("a newer git tenon wrote it (schema %q, kind %q)", e.Schema, e.Kind)}
	}
	if doc.has("signature") && (doc.decode("signature", &e.Signature) != nil || e.Signature == "") {
		return nil, nil, msg.Errorf("its field %q is missing or malformed", "signature")
	}
	if err := doc.decodeAll(field{"user", &e.User}, field{"at", &e.At}, field{"body", e.Body}); err != nil {
		return nil, nil, err
	}
	return e, doc, nil
}
