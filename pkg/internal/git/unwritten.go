package git

import (
	"compress/zlib"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// remember makes an object readable without writing it to the repository.
func (r *Repo) remember(o rawObject) ID {
	hash := sha1.New()
	if r.idSize == sha256.Size {
		hash = sha256.New()
	}
	hash.Write(o.header())
	hash.Write(o.data)
	id := ID(hex.EncodeToString(hash.Sum(nil)))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unwritten[id] = o
	return id
}

func (o rawObject) header() []byte { return fmt.Appendf(nil, "%s %d\x00", o.kind, len(o.data)) }

// Defer says how to get a blob that was hashed but not kept, should anyone read
// it. Load either fails, or leaves the blob readable, as Scratch.Keep does.
func (r *Repo) Defer(id ID, load func(limit int64) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deferred[id] = load
}

// unwrittenObject returns an object that only this Repo knows, if id names one.
func (r *Repo) unwrittenObject(id ID, limit int64) (o rawObject, found bool, err error) {
	r.mu.Lock()
	o, found = r.unwritten[id]
	load := r.deferred[id]
	r.mu.Unlock()
	if found || load == nil {
		return o, found, nil
	}
	if r.isStored(id) {
		return rawObject{}, false, nil
	}
	err = load(limit)
	if errors.Is(err, ErrTooLarge) {
		err = objectTooLarge(id, limit)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	o, found = r.unwritten[id]
	return o, found, err
}

// isStored reports whether the repository has an object. A partial clone is not asked, since it would fetch it.
func (r *Repo) isStored(id ID) bool {
	if r.isPartial() {
		return false
	}
	_, err := r.reader().object(id, 0)
	return err == nil || errors.Is(err, ErrTooLarge)
}

// export lets git read an object that only this Repo knows, such as a snapshot of
// the working tree. It writes what the repository lacks into a scratch directory.
func (r *Repo) export(id ID, objectDir string, seen map[ID]bool) error {
	if seen[id] {
		return nil
	}
	seen[id] = true
	o, found, err := r.unwrittenObject(id, noLimit)
	if err != nil || !found {
		return err
	}
	if o.kind == kindTree {
		entries, err := r.Tree(id)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if err := r.export(entry.ID, objectDir, seen); err != nil {
				return err
			}
		}
	}
	return writeFiles(objectDir, map[string]string{string(id[:2] + "/" + id[2:]): o.loose()})
}

// loose returns an object in git's loose format. Git's own commands would
// take a process for each, and apply filters that were applied already.
func (o rawObject) loose() string {
	var stored strings.Builder
	deflater, _ := zlib.NewWriterLevel(&stored, zlib.NoCompression) // the level is valid, and a builder takes every write
	_, _ = deflater.Write(o.header())
	_, _ = deflater.Write(o.data)
	_ = deflater.Close()
	return stored.String()
}
