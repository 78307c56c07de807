package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Fault is something wrong with the ledger's own files.
type Fault struct {
	Code    finding.Code
	Path    string
	Message string
}

// Chain is one user's entries in one Change.
type Chain struct {
	User    string
	Dir     string
	Head    string   // the digest that the head file names
	Entries []*Entry // the sound ones, oldest first
	Faults  []Fault
}

// Find returns the entry with a digest, or nil.
func (c *Chain) Find(digest string) *Entry {
	for _, e := range slices.Backward(c.Entries) {
		if e.Digest == digest {
			return e
		}
	}
	return nil
}

// Newest returns the chain's newest entry of a kind, or nil.
func (c *Chain) Newest(kind Kind) *Entry {
	for _, e := range slices.Backward(c.Entries) {
		if e.Kind == kind {
			return e
		}
	}
	return nil
}

// HeadPath returns the path of the chain's head file.
func (c *Chain) HeadPath() string { return c.Dir + "/" + headFile }

func (c *Chain) fault(code finding.Code, path, message string) {
	c.Faults = append(c.Faults, Fault{code, path, message})
}

// file is an item of a chain's directory, read and parsed.
type file struct {
	item
	data  []byte
	entry *Entry
	bad   error // why it is not an entry
}

// readFiles reads and parses a chain's directory on every core.
func readFiles(source Source, dir string) ([]file, error) {
	items, err := source(dir)
	if err != nil {
		return nil, err
	}
	if len(items) > maxEntries+1 {
		return nil, msg.Errorf("%s holds more than the limit of %d entries", dir, maxEntries)
	}
	files := make([]file, len(items))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, it := range items {
		group.Go(func() (err error) {
			files[i], err = readFile(dir, it)
			return err
		})
	}
	return files, group.Wait()
}

func readFile(dir string, it item) (f file, err error) {
	f.item = it
	if it.read == nil {
		f.bad = msg.Errorf("it is not a regular file")
		return f, nil
	}
	f.data, err = it.read()
	switch {
	case errors.Is(err, git.ErrTooLarge):
		f.bad = msg.Errorf("it is larger than the limit of 16 MiB")
	case errors.Is(err, git.ErrNotFound):
		return f, msg.Hint(msg.Errorf("cannot read %s: %w", dir+"/"+it.name, err),
			"`git tenon repair` stores it again if the working tree has it; `git fsck` shows what else is lost")
	case err != nil:
		return f, err
	case it.name != headFile:
		f.entry, f.bad = parseEntry(f.data)
		if errors.As(f.bad, new(newerError)) {
			return f, msg.Hint(msg.Errorf("cannot read %s: %w", dir+"/"+it.name, f.bad), "upgrade git tenon")
		}
	}
	return f, nil
}

// loadChain reads a chain and checks that it is whole.
func loadChain(source Source, change, user string) (*Chain, error) {
	c := &Chain{User: user, Dir: chainDir(change, user)}
	files, err := readFiles(source, c.Dir)
	if err != nil {
		return nil, err
	}
	var head []byte
	for _, f := range files {
		path := c.Dir + "/" + f.name
		switch e := f.entry; {
		case f.bad != nil && f.name != headFile && !strings.HasSuffix(f.name, ".json"):
			c.fault(finding.RecordChainBroken, path, msg.T("this file does not belong in the ledger"))
		case f.bad != nil:
			c.fault(finding.RecordChainBroken, path, msg.Sprintf("this record is damaged: %v", f.bad))
		case f.name == headFile:
			head = f.data
		case e.Change != change || string(e.User) != user:
			c.fault(finding.RecordMisplaced, path, msg.Sprintf("this record belongs to %s in Change %s", e.User, e.Change))
		case f.name != e.fileName():
			c.fault(finding.RecordChainBroken, path, msg.Sprintf("this record was renamed from %s", e.fileName()))
		default:
			c.Entries = append(c.Entries, e)
		}
	}
	slices.SortFunc(c.Entries, compareEntries)
	expandRuns(c.Entries)
	c.Head = headText(head)
	// A damaged entry also leaves a gap, which would only repeat the fault.
	if len(c.Faults) == 0 && len(files) > 0 {
		c.checkLinks()
	}
	return c, nil
}

// headText returns what a head file says, however an editor saved it.
func headText(data []byte) string {
	return string(bytes.TrimSpace(bytes.TrimPrefix(data, []byte(byteOrderMark))))
}

func compareEntries(a, b *Entry) int {
	return cmp.Or(cmp.Compare(a.Seq, b.Seq), a.At.Compare(b.At), cmp.Compare(a.Digest, b.Digest))
}

// tips returns the digests of the entries that no other follows.
func tips(entries []*Entry) []string {
	followed := make(map[string]bool, len(entries))
	for _, e := range entries {
		for _, digest := range e.Prev {
			followed[digest] = true
		}
	}
	ends := []string{}
	for _, e := range entries {
		if !followed[e.Digest] {
			ends = append(ends, e.Digest)
		}
	}
	return ends
}

func (c *Chain) checkLinks() {
	seqs := make(map[string]int, len(c.Entries))
	for _, e := range c.Entries {
		seqs[e.Digest] = e.Seq
	}
	for _, e := range c.Entries {
		highest := 0
		for _, digest := range e.Prev {
			seq, ok := seqs[digest]
			if !ok {
				c.fault(finding.RecordChainBroken, e.Path(), msg.Sprintf("the record before this one (%s) is missing", Short(digest)))
				return
			}
			highest = max(highest, seq)
		}
		if e.Seq != highest+1 {
			c.fault(finding.RecordChainBroken, e.Path(), msg.Sprintf("this record is numbered %d, but follows number %d", e.Seq, highest))
		}
	}
	var problem string
	switch ends := tips(c.Entries); {
	case strings.Contains(c.Head, "<<<<<<<"):
		problem = msg.T("the chain has a merge conflict, because it grew in two places")
	case len(ends) > 1:
		problem = msg.Sprintf("the chain forks into %d ends", len(ends))
	case !IsDigest(c.Head):
		problem = msg.T("the head file is missing or holds no digest")
	case seqs[c.Head] == 0:
		problem = msg.Sprintf("the newest record (%s) is missing", Short(c.Head))
	case !slices.Contains(ends, c.Head):
		problem = msg.T("the head file does not name the newest record")
	default:
		return
	}
	c.fault(finding.RecordChainBroken, c.HeadPath(), problem)
}
