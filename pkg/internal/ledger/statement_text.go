package ledger

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	textBegin = "-----BEGIN TENON STATEMENT-----"
	textEnd   = "-----END TENON STATEMENT-----"
	textWidth = 64
	// maxPasted bounds the signatures that one text can ask a verifier to check.
	maxPasted = 1000
)

// Text returns the statement in a form that survives a paste into a comment or
// a mail. JSON would not: Markdown eats its backslashes, and editors curl its quotes.
func (s *Statement) Text() []byte {
	var compact, text bytes.Buffer
	_ = json.Compact(&compact, bytes.TrimPrefix(s.stored, []byte(byteOrderMark))) // a sealed entry is valid JSON
	fmt.Fprintln(&text, textBegin)
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, compact.Bytes()), textWidth) {
		fmt.Fprintf(&text, "%s\n", line)
	}
	fmt.Fprintln(&text, textEnd)
	return text.Bytes()
}

const byteOrderMark = "\ufeff"

// parseStatements reads a file that holds one statement as Bytes gives it, or
// any number as Text gives them, among any other words.
func parseStatements(data []byte) ([]*Statement, error) {
	if len(data) > MaxStatementSize {
		return nil, errStatementTooLarge()
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	blocks := bytes.SplitN(data, []byte(textBegin), maxPasted+2)[1:]
	if len(blocks) > maxPasted {
		return nil, msg.Errorf("it holds more than the limit of %d statements", maxPasted)
	}
	// The name of a case may hold the marker too.
	bare := bytes.TrimLeft(data, byteOrderMark+" \t\r\n")
	// Someone may also just mention it. Each statement's JSON, and so its text, starts alike.
	blocks = slices.DeleteFunc(blocks, func(block []byte) bool {
		return !bytes.HasPrefix(withoutLayout(block), []byte("eyJ")) && !bytes.Contains(block, []byte(textEnd))
	})
	if bytes.HasPrefix(bare, []byte("{")) && (len(blocks) == 0 || isStatementJSON(bare)) {
		s, err := ParseStatement(bare)
		if err != nil {
			return nil, err
		}
		return []*Statement{s}, nil
	}
	if len(blocks) == 0 {
		return nil, msg.Errorf("it holds no statement; one starts with the line %s", textBegin)
	}
	var all []*Statement
	for _, block := range blocks {
		s, err := parseBlock(block)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return Distinct(all), nil
}

// isStatementJSON tells a statement from other JSON, such as a forge's comment that holds one.
func isStatementJSON(data []byte) bool {
	var head struct{ Schema string }
	return json.Unmarshal(data, &head) == nil && head.Schema != ""
}

// withoutLayout drops white space and quoting, also as a JSON string spells them.
func withoutLayout(text []byte) []byte {
	plain := strings.NewReplacer(`\r`, "", `\n`, "", `\u003e`, "", `\/`, "/", ">", "").Replace(string(text))
	return []byte(strings.Join(strings.Fields(plain), ""))
}

// parseBlock reads what follows an opening marker.
func parseBlock(block []byte) (*Statement, error) {
	encoded, _, closed := bytes.Cut(block, []byte(textEnd))
	if !closed {
		return nil, msg.Errorf("a statement in it is cut short: the line %s is missing", textEnd)
	}
	data, err := base64.StdEncoding.AppendDecode(nil, withoutLayout(encoded))
	if err != nil {
		return nil, msg.Errorf("a statement in it was altered, and cannot be decoded")
	}
	return ParseStatement(data)
}

// Distinct drops the repeats of statements. The digest leaves the signature
// out, so a copy with another signature is no repeat: it must not hide the true one.
func Distinct(statements []*Statement) []*Statement {
	seen := map[[2]string]bool{}
	var distinct []*Statement
	for _, s := range statements {
		key := [2]string{s.Digest, s.Signature}
		if !seen[key] {
			seen[key] = true
			distinct = append(distinct, s)
		}
	}
	return distinct
}
