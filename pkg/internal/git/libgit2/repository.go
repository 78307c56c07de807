package libgit2

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"sync"
	"time"
	"unsafe"
)

// Repository is an open repository. Calls on it take turns, as libgit2 requires.
type Repository struct {
	lib *Library

	mu        sync.Mutex
	repo, odb handle
	stuck     bool // a call never returned, and still uses the handles
}

// Open opens exactly the given git directory, whatever the environment says.
// The caller must have checked its owner and its extensions.
func (l *Library) Open(gitDir string) (*Repository, error) {
	r := &Repository{lib: l}
	err := l.check(func() int32 { return l.repositoryOpen(&r.repo, gitDir) })
	if err == nil {
		err = l.check(func() int32 { return l.repositoryOdb(&r.odb, r.repo) })
	}
	if err == nil {
		// Version 1.5 hashes the whole commit-graph before using it, which costs
		// more than the few commits that a merge-base reads.
		err = l.check(func() int32 { return l.odbSetCommitGraph(r.odb, 0) })
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close frees the repository. Later calls fail.
func (r *Repository) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stuck {
		return
	}
	r.lib.odbFree(r.odb)
	r.lib.repositoryFree(r.repo)
	r.repo, r.odb = 0, 0
}

// check is Library.check for a caller that holds the lock.
func (r *Repository) check(call func() int32) error {
	if r.stuck || r.repo == 0 {
		return fs.ErrClosed
	}
	return r.lib.check(call)
}

// checkInTime is check for the calls that inflate objects. Libgit2 loops for
// ever on a truncated loose object, so after a while the call is left behind,
// and this and all later calls fail.
func (r *Repository) checkInTime(call func() int32) error {
	const patience = 2 * time.Second
	if r.stuck || r.repo == 0 {
		return fs.ErrClosed
	}
	done := make(chan error, 1)
	go func() { done <- r.lib.check(call) }()
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case err := <-done:
		return err
	case <-timer.C:
		r.stuck = true
		return os.ErrDeadlineExceeded
	}
}

// Object returns an object's kind, as git spells it, and its content. If that is
// over limit bytes it fails with ErrTooLarge, having read only the header.
func (r *Repository) Object(id OID, limit int64) (kind string, data []byte, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if limit < math.MaxInt64 {
		var size uintptr
		if err := r.check(func() int32 { return r.lib.odbReadHeader(&size, new(int32), r.odb, &id) }); err != nil {
			return "", nil, err
		}
		if uint64(size) > uint64(max(limit, 0)) {
			return "", nil, ErrTooLarge
		}
	}
	var object handle
	if err := r.checkInTime(func() int32 { return r.lib.odbRead(&object, r.odb, &id) }); err != nil {
		return "", nil, err
	}
	defer r.lib.objectFree(object)
	kinds, number := [...]string{"commit", "tree", "blob", "tag"}, r.lib.objectType(object)
	if number < 1 || int(number) > len(kinds) {
		return "", nil, errors.ErrUnsupported
	}
	data = make([]byte, r.lib.objectSize(object))
	if len(data) > 0 {
		copy(data, unsafe.Slice(r.lib.objectData(object), len(data)))
	}
	return kinds[number-1], data, nil
}

// Ref reads one ref by its whole name: it has an id, or else names another ref.
func (r *Repository) Ref(name string) (id OID, symbolic string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var ref handle
	if err := r.check(func() int32 { return r.lib.refLookup(&ref, r.repo, name) }); err != nil {
		return id, "", err
	}
	defer r.lib.refFree(ref)
	if target := r.lib.refTarget(ref); target != nil {
		return *target, "", nil
	}
	return id, goString(r.lib.refSymbolicTarget(ref)), nil
}

// RefNames lists the refs that match a glob, in which * also matches a slash.
func (r *Repository) RefNames(glob string) (names []string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var iterator handle
	if err := r.check(func() int32 { return r.lib.refIteratorNew(&iterator, r.repo, glob) }); err != nil {
		return nil, err
	}
	defer r.lib.refIteratorFree(iterator)
	for {
		var name *byte
		switch err := r.check(func() int32 { return r.lib.refNextName(&name, iterator) }); {
		case errors.Is(err, ErrNotFound):
			return names, nil
		case err != nil:
			return nil, err
		}
		names = append(names, goString(name))
	}
}

// oidArray is a git_oidarray.
type oidArray struct {
	ids   *OID
	count uintptr
}

// MergeBases returns all the best common ancestors of two commits. ErrNotFound
// means that there is none, or that a commit on the way is missing.
func (r *Repository) MergeBases(a, b OID) ([]OID, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var found oidArray
	if err := r.checkInTime(func() int32 { return r.lib.mergeBases(&found, r.repo, &a, &b) }); err != nil {
		return nil, err
	}
	defer r.lib.oidArrayFree(&found)
	return append([]OID(nil), unsafe.Slice(found.ids, found.count)...), nil
}
