package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// Mended says what a repair did.
type Mended struct {
	Restored []string // paths written again
	Moved    []string // paths moved to AsideDir
	Joined   []string // chains whose ends were joined
	Foreign  []string // users whose fork only they can join
	Lost     []string // digests found nowhere
	AsideDir string
}

// repairer holds the state of one Change's repair.
type repairer struct {
	*Store
	Mended
	id     string
	by     Author
	spares []Source // where lost entries may be found
}

// Repair makes a Change whole again, as far as the copies in the git directory
// and the branch's commits allow. Heads, by user, names entries that the chain
// must hold even if nothing in it points to them. What it takes out of the
// ledger it keeps in the git directory.
func (s *Store) Repair(id string, by Author, heads map[string]string) (*Mended, error) {
	r := s.newRepairer(id, by)
	if err := r.findSpares(); err != nil {
		return nil, err
	}
	change, err := s.Load(id)
	if err != nil {
		return nil, err
	}
	wanted := map[string][]string{}
	for user, head := range heads {
		wanted[user] = []string{head}
	}
	if change.Start == nil {
		if err := r.wantOwner(wanted); err != nil {
			return nil, err
		}
	}
	items, err := OnDisk(s.repo.Root)(Dir(id))
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		if user, ok := UserOf(it.name); ok && it.isDir {
			wanted[user] = slices.Clip(wanted[user])
		} else if name := Dir(id) + "/" + it.name; name != config.PlanPath(id) || it.read == nil {
			if err := r.setAside(name); err != nil {
				return nil, err
			}
		}
	}
	for _, user := range slices.Sorted(maps.Keys(wanted)) {
		if err := r.mendChain(user, wanted[user]); err != nil {
			return nil, err
		}
	}
	return &r.Mended, s.repo.Stage(Dir(id))
}

func (s *Store) newRepairer(id string, by Author) *repairer {
	r := &repairer{Store: s, id: id, by: by}
	r.AsideDir = filepath.Join(s.repo.CommonDir, "tenon", "set-aside", strconv.FormatInt(by.Now.UnixNano(), 10))
	return r
}

// findSpares gathers the copies, and every commit on any ref that touched the Change.
func (r *repairer) findSpares() error {
	r.spares = []Source{OnDisk(copiesRoot(r.repo))}
	out, err := r.repo.Git("rev-list", "--full-history", "--ignore-missing", "--max-count=1000",
		"HEAD", "MERGE_HEAD", "ORIG_HEAD", "--branches", "--remotes", "--reflog", "--", Dir(r.id)).Output()
	if err != nil {
		return err
	}
	for line := range strings.FieldsSeq(string(out)) {
		commit, err := r.repo.Commit(git.ID(line))
		if err != nil {
			return err
		}
		r.spares = append(r.spares, InTree(r.repo, commit.Tree))
	}
	return nil
}

// wantOwner asks for the owner's chain as a spare has it, when the whole of it is gone.
func (r *repairer) wantOwner(wanted map[string][]string) error {
	for _, spare := range r.spares {
		change, err := Load(spare, r.id)
		if err != nil {
			return err
		}
		if change.Start == nil {
			continue
		}
		owner := change.Chains[0]
		present, err := OnDisk(r.repo.Root)(owner.Dir)
		if len(present) == 0 && IsDigest(owner.Head) {
			wanted[owner.User] = append(wanted[owner.User], owner.Head)
		}
		return err
	}
	return nil
}

func (r *repairer) mendChain(user string, wanted []string) error {
	dir := chainDir(r.id, user)
	files, err := readFiles(OnDisk(r.repo.Root), dir)
	if err != nil {
		return err
	}
	held := map[string]*Entry{}
	var restored []*Entry
	var head []byte
	var strays []string
	for _, f := range files {
		switch ours := r.owns(user, f.entry); {
		case f.name == headFile && f.bad == nil:
			head = f.data
		case ours && f.name == f.entry.fileName():
			held[f.entry.Digest] = f.entry
		default:
			strays = append(strays, dir+"/"+f.name)
		}
	}
	for _, e := range held {
		wanted = append(wanted, e.Prev...)
	}
	// A conflicted head file names the ends of both sides.
	named := slices.DeleteFunc(strings.Fields(string(head)), func(word string) bool { return !IsDigest(word) })
	if len(named) == 0 && len(strays) > 0 {
		named = r.copiedHead(dir)
	}
	wanted = append(wanted, named...)

	spare, err := r.spareEntries(user, files)
	if err != nil {
		return err
	}
	var lost []string
	for ; len(wanted) > 0; wanted = wanted[1:] {
		switch digest := wanted[0]; {
		case held[digest] != nil || slices.Contains(lost, digest):
		case spare[digest] == nil:
			lost = append(lost, digest)
		default:
			held[digest] = spare[digest]
			restored, wanted = append(restored, spare[digest]), append(wanted, spare[digest].Prev...)
		}
	}
	entries := slices.Collect(maps.Values(held))
	sortEntries(entries)
	sortEntries(restored)
	ends := tips(entries)
	// A head file that names nothing, on the chain that we last wrote, was itself the damage.
	if len(lost) > 0 && (!slices.Equal(lost, named) || !slices.Equal(ends, r.copiedHead(dir))) {
		r.Lost = append(r.Lost, lost...)
		return nil
	}
	for _, stray := range strays {
		if err := r.setAside(stray); err != nil {
			return err
		}
	}
	for _, e := range restored {
		r.Restored = append(r.Restored, e.Path())
	}
	return r.finishChain(user, entries, restored, head)
}

// finishChain writes the restored entries, joins a fork and sets the head.
func (r *repairer) finishChain(user string, entries, restored []*Entry, head []byte) error {
	dir, ends := chainDir(r.id, user), tips(entries)
	if len(ends) > 1 {
		if user != r.by.User {
			r.Foreign = append(r.Foreign, user)
			return r.write(restored, nil)
		}
		join, err := extend(r.id, entries, r.by, []Body{&Repair{Reason: "fork"}})
		if err != nil {
			return err
		}
		restored, ends, r.Joined = append(restored, join...), []string{join[0].Digest}, append(r.Joined, dir)
	}
	if len(ends) == 0 {
		return os.RemoveAll(filepath.Join(r.repo.Root, dir))
	}
	if string(bytes.TrimSpace(head)) == ends[0] {
		return r.write(restored, nil)
	}
	if !slices.Contains(r.Joined, dir) {
		r.Restored = append(r.Restored, dir+"/"+headFile)
	}
	return r.write(restored, map[string][]byte{dir + "/" + headFile: []byte(ends[0] + "\n")})
}

// owns reports whether an entry is a sound one of a user's chain.
func (r *repairer) owns(user string, e *Entry) bool {
	if e == nil || e.Change != r.id || string(e.User) != user {
		return false
	}
	_, err := signer.Verify(e.Signature, e.Namespace(), []byte(e.Digest))
	return e.Signature == "" || err == nil
}

func (r *repairer) copiedHead(dir string) []string {
	return strings.Fields(string(r.Copy(dir + "/" + headFile)))
}

// spareEntries returns a chain's entries wherever they survive, by digest.
func (r *repairer) spareEntries(user string, onDisk []file) (map[string]*Entry, error) {
	dir, found, seen := chainDir(r.id, user), map[string]*Entry{}, map[string]bool{}
	keep := func(f file) {
		if r.owns(user, f.entry) && found[f.entry.Digest] == nil {
			found[f.entry.Digest], seen[f.entry.fileName()] = f.entry, true
		}
	}
	for _, spare := range r.spares {
		items, err := spare(dir)
		if err != nil {
			return nil, err
		}
		for _, it := range items {
			if !seen[it.name] {
				f, err := readFile(dir, it)
				if err != nil {
					return nil, err
				}
				keep(f)
			}
		}
	}
	for _, f := range onDisk {
		keep(f)
	}
	return found, nil
}

// setAside moves a file or directory out of the ledger and into the git directory.
func (r *repairer) setAside(name string) error {
	from, to := filepath.Join(r.repo.Root, name), filepath.Join(r.AsideDir, name)
	if _, err := os.Lstat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err := cmp.Or(r.refuseLinks(name), os.MkdirAll(filepath.Dir(to), 0o777))
	if err == nil {
		err = os.Rename(from, to)
	}
	if err != nil {
		return msg.Errorf("cannot set %s aside: %w", name, err)
	}
	r.Moved = append(r.Moved, name)
	return nil
}

// SetAside moves a file, if it exists, out of the ledger and into the git directory.
func (s *Store) SetAside(name string, by Author) error { return s.newRepairer("", by).setAside(name) }

// Reset puts a name below the Changes' directory back as a commit has it, or
// takes it out if the commit lacks it. What stood there is set aside.
func (s *Store) Reset(name string, by Author, commit git.Commit) (*Mended, error) {
	r := s.newRepairer(name, by)
	if err := r.setAside(Dir(name)); err != nil {
		return nil, err
	}
	landed, err := s.repo.Lookup(commit.Tree, Dir(name))
	if err != nil {
		return nil, err
	}
	if landed.IsTree() {
		r.Restored = []string{Dir(name)}
		if err := s.repo.Git("--literal-pathspecs", "restore", "--source="+string(commit.ID), "--staged", "--worktree", "--", Dir(name)).Run(); err != nil {
			return nil, err
		}
	}
	return &r.Mended, s.repo.Stage(Dir(name))
}
