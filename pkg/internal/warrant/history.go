package warrant

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// History is an audit log as it stood when it was opened. It holds no lock, so
// a slow reader never delays a hook.
type History struct {
	file *os.File // nil if there is no log
	last tail
	head head
	torn bool
}

// Mark is the end of one line of a log.
type Mark struct {
	Digest string
	Offset int64
}

// Open returns the log's history, which is empty if the log does not exist.
func (l Log) Open() (*History, error) {
	f, size, err := l.open(os.O_RDONLY|syscall.O_NONBLOCK, syscall.LOCK_SH)
	h := &History{file: f}
	if err == nil || os.IsNotExist(err) {
		h.head, err = l.readHead()
	}
	if err == nil && f != nil {
		h.last, err = readTail(f, size)
		h.torn = size > h.last.end
		err = errors.Join(err, syscall.Flock(int(f.Fd()), syscall.LOCK_UN))
	}
	if err != nil {
		h.Close()
		return nil, msg.Errorf("the audit log cannot be read: %w", err)
	}
	return h, nil
}

// Close releases the log. It was only read, or is absent, so an error means nothing.
func (h *History) Close() { _ = h.file.Close() }

// End marks the last line.
func (h *History) End() Mark { return Mark{h.last.digest, h.last.end} }

// Torn reports whether an unfinished line follows the last one.
func (h *History) Torn() bool { return h.torn }

// Holds reports whether a mark was taken in this log.
func (h *History) Holds(m Mark) bool {
	if m.Offset <= 0 || m.Offset > h.last.end {
		return false
	}
	at, err := readTail(h.file, m.Offset)
	return err == nil && at.digest == m.Digest
}

// Since returns the offset of the first decision not before a time. Its cost
// follows the number of such decisions.
func (h *History) Since(since time.Time) (offset int64, err error) {
	err = backward(h.file, h.last.end, func(line []byte, end int64, _ bool) bool {
		if r := parseRecord(line); r != nil && r.At.Before(since) {
			offset = end
		}
		return offset == 0
	})
	return offset, err
}

// Newest returns the last few records that keep admits, oldest first.
func (h *History) Newest(most int, keep func(*Record) bool) ([]*Record, error) {
	records := []*Record{}
	err := h.Search("", func(r *Record) bool {
		if keep(r) {
			records = append(records, r)
		}
		return len(records) < most
	})
	slices.Reverse(records)
	return records, err
}

// Search visits the records whose lines hold a text, newest first, while visit
// returns true. It decodes no other line.
func (h *History) Search(text string, visit func(*Record) bool) error {
	return backward(h.file, h.last.end, func(line []byte, _ int64, _ bool) bool {
		if !bytes.Contains(line, []byte(text)) {
			return true
		}
		r := parseRecord(line)
		return r == nil || visit(r)
	})
}

// Each visits the decisions on calls from an offset on.
func (h *History) Each(offset int64, visit func(*Record)) error {
	return h.EachRecord(offset, func(r *Record) {
		if r.Decision != Grant {
			visit(r)
		}
	})
}

// EachRecord visits the grants too. It skips lines that are not records, which
// Verify reports.
func (h *History) EachRecord(offset int64, visit func(*Record)) error {
	return h.lines(offset, func(_ int, line []byte) {
		if r := parseRecord(line); r != nil {
			visit(r)
		}
	})
}

// Count returns the number of decisions and of denials without decoding them.
func (h *History) Count() (decisions, denied int, err error) {
	err = h.lines(0, func(_ int, line []byte) {
		// The arguments come first and may have such a key; later strings cannot.
		const key = `"decision":"`
		decision := line[max(0, bytes.LastIndex(line, []byte(key))):]
		if !bytes.HasPrefix(decision, []byte(key+Grant)) {
			decisions++
		}
		if bytes.HasPrefix(decision, []byte(key+Deny)) {
			denied++
		}
	})
	return decisions, denied, err
}

// Verify follows the chain, and returns the first few places where it breaks.
func (h *History) Verify() (decisions int, breaks []string, err error) {
	const most = 20
	prev := ""
	err = h.lines(0, func(number int, line []byte) {
		switch r := parseRecord(line); {
		case len(breaks) == most:
		case r == nil:
			breaks = append(breaks, msg.Sprintf("line %d is not a decision", number))
		case r.Prev != prev && decisions == 0:
			breaks = append(breaks, msg.Sprintf("line %d follows a line that was removed", number))
		case r.Prev != prev:
			breaks = append(breaks, msg.Sprintf("line %d does not follow line %d: a line was edited or removed", number, number-1))
		}
		prev = digest(line)
		decisions++
	})
	switch {
	case h.head.line == "" && decisions > 1:
		breaks = append(breaks, msg.T("the head file is missing, so nothing vouches for the last line"))
	case !h.last.meets(h.head, h.torn):
		breaks = append(breaks, msg.T("the last line was edited, or lines were removed from the end"))
	}
	return decisions, breaks, err
}

func (h *History) lines(offset int64, visit func(number int, line []byte)) error {
	if offset >= h.last.end {
		return nil
	}
	scanner := bufio.NewScanner(io.NewSectionReader(h.file, offset, h.last.end-offset))
	scanner.Buffer(make([]byte, 64<<10), maxRecord)
	for number := 1; scanner.Scan(); number++ {
		if line := trimLine(scanner.Bytes()); len(line) > 0 {
			visit(number, line)
		}
	}
	if err := scanner.Err(); err != nil {
		return msg.Errorf("the audit log cannot be read: %w", err)
	}
	return nil
}

func parseRecord(line []byte) *Record {
	var r Record
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	if decoder.Decode(&r) != nil || (r.Decision != Allow && r.Decision != Deny && r.Decision != Grant) {
		return nil
	}
	return &r
}
