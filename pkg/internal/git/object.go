package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// ID names an object, in lower-case hex. The empty ID names none.
type ID string

// ParseID accepts a whole SHA-1 or SHA-256 id in either letter case.
func ParseID(text string) (ID, bool) {
	if len(text) != 2*sha1.Size && len(text) != 2*sha256.Size || !isHex(text) {
		return "", false
	}
	return ID(strings.ToLower(text)), true
}

func isHex(text string) bool {
	return text != "" && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// Short returns enough of the id for a person.
func (id ID) Short() string { return string(id[:min(len(id), 12)]) }

// Mode is the kind of a tree entry.
type Mode uint32

// The modes that git writes.
const (
	ModeTree      Mode = 0o040000
	ModeFile      Mode = 0o100644
	ModeExec      Mode = 0o100755
	ModeSymlink   Mode = 0o120000
	ModeSubmodule Mode = 0o160000
)

// String returns six octal digits.
func (m Mode) String() string { return fmt.Sprintf("%06o", uint32(m)) }

// ParseMode accepts the octal form of the five modes.
func ParseMode(text string) (Mode, bool) {
	n, err := strconv.ParseUint(text, 8, 32)
	if err != nil || Mode(n).canonical() != Mode(n) {
		return 0, false
	}
	return Mode(n), true
}

// canonical reads the modes of old trees, such as 100664, as git does.
func (m Mode) canonical() Mode {
	switch kind := m & 0o170000; {
	case kind == ModeTree, kind == ModeSymlink:
		return kind
	case kind != 0o100000:
		return ModeSubmodule
	case m&0o100 != 0:
		return ModeExec
	}
	return ModeFile
}

// File is what a tree holds at a path. The zero File is absent.
type File struct {
	Mode Mode
	ID   ID
}

// Exists reports whether there is anything at the path.
func (f File) Exists() bool { return f != File{} }

// IsTree reports whether f is a directory.
func (f File) IsTree() bool { return f.Mode == ModeTree }

// IsRegular reports whether f is a plain or an executable file.
func (f File) IsRegular() bool { return f.Mode == ModeFile || f.Mode == ModeExec }

// Commit is the part of a commit that evidence needs.
type Commit struct {
	ID, Tree ID
	Parents  []ID      // none at the edge of a shallow clone, as in git
	Time     time.Time // the committer's, in UTC
	Message  string
}

// The kinds of object, as git spells them.
const (
	kindCommit = "commit"
	kindTree   = "tree"
	kindBlob   = "blob"
	kindTag    = "tag"
)

const noLimit = math.MaxInt64

type object struct {
	kind string
	data []byte
}

// object reads one object of at most limit bytes.
func (r *Repo) object(id ID, limit int64) (object, error) {
	if len(id) != 2*r.idSize || !isHex(string(id)) {
		return object{}, missingObject(id)
	}
	r.mu.Lock()
	o, ok := r.unwritten[id]
	r.mu.Unlock()
	if !ok {
		o, ok = r.loose.read(r.objectDir, id)
	}
	switch {
	case !ok:
		return r.reader().object(id, limit)
	case int64(len(o.data)) > limit:
		return object{}, objectTooLarge(id, limit)
	}
	return object{o.kind, bytes.Clone(o.data)}, nil
}

func (r *Repo) objectOfKind(id ID, kind string, limit int64) ([]byte, error) {
	o, err := r.object(id, limit)
	if err == nil && o.kind != kind {
		return nil, because(ErrNotFound, msg.Errorf("object %s is a %s, not a %s", id, o.kind, kind))
	}
	return o.data, err
}

// remember makes an object readable without writing it to the repository.
func (r *Repo) remember(o object) ID {
	hash := sha1.New()
	if r.idSize == sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "%s %d\x00", o.kind, len(o.data))
	hash.Write(o.data)
	id := ID(hex.EncodeToString(hash.Sum(nil)))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unwritten[id] = o
	return id
}

// Blob returns a file's content, or ErrTooLarge, without loading it, when that
// is over limit bytes.
func (r *Repo) Blob(id ID, limit int64) ([]byte, error) {
	return r.objectOfKind(id, kindBlob, limit)
}

// Commit reads a commit.
func (r *Repo) Commit(id ID) (Commit, error) {
	data, err := r.objectOfKind(id, kindCommit, noLimit)
	if err != nil {
		return Commit{}, err
	}
	commit, ok := parseCommit(string(data))
	if !ok {
		return Commit{}, corruptObject(id)
	}
	commit.ID = id
	if r.shallowEdge()[id] {
		commit.Parents = nil
	}
	return commit, nil
}

// parseCommit takes parents only from the lines that follow the tree, as git does.
func parseCommit(text string) (commit Commit, ok bool) {
	header, message, _ := strings.Cut(text, "\n\n")
	commit.Message = message
	if commit.Tree, header, ok = cutIDLine(header, "tree "); !ok {
		return Commit{}, false
	}
	for strings.HasPrefix(header, "parent ") {
		var parent ID
		if parent, header, ok = cutIDLine(header, "parent "); !ok {
			return Commit{}, false
		}
		commit.Parents = append(commit.Parents, parent)
	}
	var seconds int64 // git too reads a date that it cannot parse as zero
	for line := range strings.Lines(header) {
		if strings.HasPrefix(line, "committer ") {
			if date := strings.Fields(line[strings.LastIndexByte(line, '>')+1:]); len(date) > 0 {
				seconds, _ = strconv.ParseInt(date[0], 10, 64)
			}
			break
		}
	}
	commit.Time = time.Unix(seconds, 0).UTC()
	return commit, true
}

func cutIDLine(text, key string) (id ID, rest string, ok bool) {
	line, rest, _ := strings.Cut(text, "\n")
	value, found := strings.CutPrefix(line, key)
	id, ok = ParseID(value)
	return id, rest, found && ok
}
