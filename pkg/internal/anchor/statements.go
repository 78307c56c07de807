package anchor

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// Filing says what a statement does not about where it will be looked for.
type Filing struct {
	Suites  []*config.Suite                             // those of a run, whose inputs it is filed under
	IsInput func(suite *config.Suite, path string) bool // nil takes every file for one
	Branch  string                                      // the branch whose log shows it, if any
}

// File writes a statement into this clone's notes. Push publishes it.
func File(repo *git.Repo, s *ledger.Statement, f Filing) error {
	keys, err := keysOf(repo, s, f)
	if err != nil {
		return err
	}
	if repo.ReadOnly() {
		return keepPending(repo, keys, s)
	}
	if err := filePending(repo); err != nil {
		return err
	}
	return update(repo, func(n Notes) (git.ID, error) {
		var e edits
		for _, k := range keys {
			e.put(string(k)+"/"+fileName(s.Bytes()), s.Bytes())
		}
		return n.extend(&e, "File "+string(s.Kind)+" "+ledger.Short(s.Digest), "")
	})
}

// fileName names a statement by all of its bytes, so that no two writers ever meet at one path.
func fileName(data []byte) string { return shortHash(data) + ".json" }

func isStatement(file string) bool { return strings.HasPrefix(file, statementsDir+"/") }

// Query says which statements are wanted.
type Query struct {
	Candidates []git.ID    // the runs of these very trees
	Deltas     []git.Delta // the runs and reviews of a diff that has any of these
	Suites     []string    // the runs of suites with these definitions, on unchanged inputs
	Approvals  []string    // the rejections of the approvals with these digests
	User       string      // with Branch, what this user recorded there
	Branch     string
}

// Found holds statements from the notes. They may bear on a query; whether they
// are fresh, or about the same diff, is for the caller to decide.
type Found struct {
	Statements []*ledger.Statement // oldest first
	// Unreadable says what was passed over. Whoever can push can file anything,
	// and nobody can take it out again, so it must not stop a command.
	Unreadable []error
}

// HasStatements reports whether the notes hold any, so that a repository
// without them is spared the making of a query.
func HasStatements(repo *git.Repo) (bool, error) {
	n, err := Read(repo)
	if err != nil {
		return false, err
	}
	return n.HasStatements()
}

// HasStatements is the function of that name, for notes that were read already.
func (n Notes) HasStatements() (bool, error) {
	root, err := n.repo.Subtree(n.tree, statementsDir)
	return root != "" || len(readPending(n.repo)) > 0, err
}

// Find returns the statements that a query leads to, with the rejections of the
// approvals among them. Its cost follows the query, not the number of statements.
func Find(repo *git.Repo, q Query) (Found, error) {
	n, err := Read(repo)
	if err != nil {
		return Found{}, err
	}
	return n.Find(q)
}

// Find is the function of that name, for notes that were read already.
func (n Notes) Find(q Query) (Found, error) {
	r := newReader(n)
	keys, err := q.keys(n.repo)
	if err != nil {
		return Found{}, err
	}
	if err := r.readKeys(keys); err != nil {
		return Found{}, err
	}
	var rejections []key
	for _, s := range r.Statements {
		if s.Approval() != nil {
			rejections = append(rejections, rejectionKey(s.Digest))
		}
	}
	if err := r.readKeys(rejections); err != nil {
		return Found{}, err
	}
	return r.found(), nil
}

func (q Query) keys(repo *git.Repo) ([]key, error) {
	var keys []key
	for _, candidate := range q.Candidates {
		keys = append(keys, treeKey(candidate))
	}
	if q.Branch != "" {
		keys = append(keys, branchKey(q.User, q.Branch))
	}
	for _, definition := range q.Suites {
		keys = append(keys, suiteKey(definition))
	}
	for _, digest := range q.Approvals {
		keys = append(keys, rejectionKey(digest))
	}
	seen := map[git.Delta]bool{}
	for _, d := range q.Deltas {
		if seen[d] || config.IsEvidence(d.Path) {
			continue
		}
		seen[d] = true
		more, err := fileKeys(repo, d)
		if err != nil {
			return nil, err
		}
		keys = append(keys, more...)
	}
	return keys, nil
}

// Statements returns every statement in the notes.
func Statements(repo *git.Repo) (Found, error) {
	n, err := Read(repo)
	if err != nil {
		return Found{}, err
	}
	files, err := n.statementsSince(Notes{})
	if err != nil {
		return Found{}, err
	}
	r := newReader(n)
	for _, d := range files {
		if err := r.read(d.Path, d.New); err != nil {
			return Found{}, err
		}
	}
	for name, data := range r.pending {
		r.parse(name, data)
	}
	return r.found(), nil
}

// WithDigest returns the statements whose digest starts with at least four given digits.
func WithDigest(repo *git.Repo, prefix string) ([]*ledger.Statement, error) {
	digits := strings.TrimPrefix(prefix, "sha256:")
	if len(digits) < 4 || strings.Trim(digits, "0123456789abcdef") != "" {
		return nil, nil
	}
	found, err := Statements(repo)
	return slices.DeleteFunc(found.Statements, func(s *ledger.Statement) bool { return !strings.HasPrefix(s.Digest, "sha256:"+digits) }), err
}

// statementsSince returns the places where these notes file a statement and others do not.
func (n Notes) statementsSince(old Notes) ([]git.Delta, error) {
	deltas, err := n.subtreeSince(old, statementsDir)
	return slices.DeleteFunc(deltas, func(d git.Delta) bool { return !d.New.Exists() }), err
}

// reader reads each statement once, under however many keys it is filed.
type reader struct {
	Notes
	Found
	seen    map[git.File]bool
	pending map[string][]byte
}

func newReader(n Notes) *reader {
	return &reader{Notes: n, seen: map[git.File]bool{}, pending: readPending(n.repo)}
}

func (r *reader) found() Found {
	ledger.SortStatements(r.Statements)
	return Found{ledger.Distinct(r.Statements), r.Unreadable}
}

func (r *reader) readKeys(keys []key) error {
	for name, data := range r.pending {
		if slices.Contains(keys, key(path.Dir(name))) {
			r.parse(name, data)
		}
	}
	for _, k := range keys {
		dir, err := r.repo.Subtree(r.tree, string(k))
		if err != nil {
			return err
		}
		files, err := r.repo.Tree(dir)
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := r.read(string(k)+"/"+file.Name, file.File); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) read(name string, file git.File) error {
	if r.seen[file] {
		return nil
	}
	r.seen[file] = true
	data, err := statementBytes(r.repo, name, file)
	if err != nil {
		return err
	}
	if data == nil {
		r.Unreadable = append(r.Unreadable, msg.Errorf("the statement %s:%s is damaged", Ref, name))
		return nil
	}
	r.parse(name, data)
	return nil
}

func (r *reader) parse(name string, data []byte) {
	s, err := ledger.ParseStatement(data)
	if err != nil {
		r.Unreadable = append(r.Unreadable, msg.Errorf("cannot read %s: %w", Ref+":"+name, err))
		return
	}
	s.Source = Ref
	r.Statements = append(r.Statements, s)
}

// statementBytes returns a file's content, or nil if that is not what its name says.
func statementBytes(repo *git.Repo, name string, file git.File) ([]byte, error) {
	if !file.IsRegular() {
		return nil, nil
	}
	data, err := repo.Blob(file.ID, ledger.MaxStatementSize)
	if errors.Is(err, git.ErrTooLarge) || (err == nil && fileName(data) != path.Base(name)) {
		return nil, nil
	}
	return data, err
}
