// Package libgit2 is a read-only binding to whichever libgit2, from 1.5 to 1.9,
// the machine has. The library is loaded at run time, so building needs no C
// toolchain. Only functions and structures that are the same in all those
// versions are bound.
package libgit2

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// The versions 1.x whose binary interface this package knows.
const oldestMinor, newestMinor = 5, 9

// Causes to test for with errors.Is.
var (
	ErrNotFound = errors.New("not found")
	ErrTooLarge = errors.New("too large")
)

// OID is a git_oid. These versions read only SHA-1 repositories.
type OID [20]byte

// handle points to something that libgit2 owns.
type handle uintptr

// Library is a loaded libgit2. It is never unloaded.
type Library struct {
	major, minor, patch int32

	version   func(major, minor, patch *int32) int32
	start     func() int32
	lastError func() *struct{ message *byte }

	repositoryOpen func(out *handle, path string) int32
	repositoryOdb  func(out *handle, repo handle) int32
	repositoryFree func(repo handle)

	odbSetCommitGraph func(odb, graph handle) int32
	odbReadHeader     func(size *uintptr, kind *int32, odb handle, id *OID) int32
	odbRead           func(out *handle, odb handle, id *OID) int32
	odbFree           func(odb handle)
	objectType        func(object handle) int32
	objectData        func(object handle) *byte
	objectSize        func(object handle) uintptr
	objectFree        func(object handle)

	refLookup         func(out *handle, repo handle, name string) int32
	refTarget         func(ref handle) *OID
	refSymbolicTarget func(ref handle) *byte
	refFree           func(ref handle)
	refIteratorNew    func(out *handle, repo handle, glob string) int32
	refNextName       func(out **byte, iterator handle) int32
	refIteratorFree   func(iterator handle)

	mergeBases   func(out *oidArray, repo handle, a, b *OID) int32
	oidArrayFree func(array *oidArray)

	indexOpen  func(out *handle, path string) int32
	indexEntry func(index handle, n uintptr) *indexEntry
	indexFree  func(index handle)
}

type symbol struct {
	name     string
	function any // a pointer to a field of Library
}

func (l *Library) symbols() []symbol {
	return []symbol{
		{"git_libgit2_version", &l.version},
		{"git_libgit2_init", &l.start},
		{"git_error_last", &l.lastError},
		{"git_repository_open_bare", &l.repositoryOpen},
		{"git_repository_odb", &l.repositoryOdb},
		{"git_repository_free", &l.repositoryFree},
		{"git_odb_set_commit_graph", &l.odbSetCommitGraph},
		{"git_odb_read_header", &l.odbReadHeader},
		{"git_odb_read", &l.odbRead},
		{"git_odb_free", &l.odbFree},
		{"git_odb_object_type", &l.objectType},
		{"git_odb_object_data", &l.objectData},
		{"git_odb_object_size", &l.objectSize},
		{"git_odb_object_free", &l.objectFree},
		{"git_reference_lookup", &l.refLookup},
		{"git_reference_target", &l.refTarget},
		{"git_reference_symbolic_target", &l.refSymbolicTarget},
		{"git_reference_free", &l.refFree},
		{"git_reference_iterator_glob_new", &l.refIteratorNew},
		{"git_reference_next_name", &l.refNextName},
		{"git_reference_iterator_free", &l.refIteratorFree},
		{"git_merge_bases", &l.mergeBases},
		{"git_oidarray_dispose", &l.oidArrayFree},
		{"git_index_open", &l.indexOpen},
		{"git_index_get_byindex", &l.indexEntry},
		{"git_index_free", &l.indexFree},
	}
}

// Load loads the named library file or, given none, the newest one installed.
func Load(file string) (*Library, error) {
	l := &Library{}
	if err := bind(file, l.symbols()); err != nil {
		return nil, err
	}
	l.version(&l.major, &l.minor, &l.patch)
	if l.major != 1 || l.minor < oldestMinor || l.minor > newestMinor {
		return nil, msg.Errorf("libgit2 %s is not a version from 1.%d to 1.%d", l.Version(), oldestMinor, newestMinor)
	}
	if err := l.check(l.start); err != nil {
		return nil, msg.Errorf("libgit2 %s did not start: %w", l.Version(), err)
	}
	return l, nil
}

// Version returns the library's version, such as "1.5.1".
func (l *Library) Version() string { return fmt.Sprintf("%d.%d.%d", l.major, l.minor, l.patch) }

// LoadsAllPackedRefs reports whether looking one ref up parses all of packed-refs.
func (l *Library) LoadsAllPackedRefs() bool { return l.minor < 6 }

// The git_error_code values that are answers rather than failures.
const (
	codeNotFound      = -3
	codeIterationOver = -31
)

// check turns a call's result into an error. Libgit2 keeps the message in
// thread-local storage, so the goroutine must not move before reading it.
func (l *Library) check(call func() int32) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	code := call()
	if code >= 0 {
		return nil
	}
	failure := &failure{code: code}
	if last := l.lastError(); last != nil {
		failure.message = goString(last.message)
	}
	return failure
}

type failure struct {
	code    int32
	message string
}

func (f *failure) Error() string { return msg.Clean(f.message) }

func (f *failure) Is(target error) bool {
	return target == ErrNotFound && (f.code == codeNotFound || f.code == codeIterationOver)
}

// goString copies a C string.
func goString(text *byte) string {
	n := 0
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(text, n))
}
