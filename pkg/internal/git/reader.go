package git

import "github.com/git-tenon/git-tenon/pkg/internal/msg"

// reader is what libgit2 and git's plumbing both provide.
type reader interface {
	// object fails with ErrNotFound or ErrTooLarge. The data is never nil.
	object(id ID, limit int64) (object, error)
	// follow resolves whole ref names. Each result has the name at which the
	// symbolic refs end, and no ID if that ref does not exist.
	follow(names ...string) ([]Ref, error)
	// refs lists at least the refs whose names start with prefix.
	refs(prefix string) ([]Ref, error)
	mergeBases(a, b ID) ([]ID, error)
	indexTree() (ID, error)
	close()
}

// backend is a reader, and why it was chosen.
type backend struct {
	reader    reader
	name, why string
}

func (r *Repo) chooseBackend(_ bool) (backend, error) {
	return backend{&plumbing{repo: r}, "plumbing", msg.T("this build has no libgit2 support")}, nil
}
