package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// plumbing reads through git. All objects come from one cat-file process, which
// starts on first use.
type plumbing struct {
	repo *Repo

	mu    sync.Mutex
	batch *catFile
}

type catFile struct {
	cmd      *Cmd
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	stderr   bytes.Buffer
}

func startCatFile(r *Repo) (*catFile, error) {
	c := &catFile{cmd: r.Git("cat-file", "--batch")}
	c.process = c.cmd.process()
	c.process.Stderr = &c.stderr
	stdout, err := c.process.StdoutPipe()
	if err == nil {
		c.answers = bufio.NewReaderSize(stdout, 64<<10)
		c.requests, err = c.process.StdinPipe()
	}
	if err == nil {
		err = c.process.Start()
	}
	if err != nil {
		return nil, c.cmd.failure(err, "")
	}
	return c, nil
}

func (c *catFile) read(id ID, limit int64) (rawObject, error) {
	if _, err := fmt.Fprintln(c.requests, id); err != nil {
		return rawObject{}, err
	}
	return readAnswer(c.answers, id, limit)
}

// readAnswer reads one object from the output of cat-file --batch.
func readAnswer(answers *bufio.Reader, id ID, limit int64) (rawObject, error) {
	header, err := answers.ReadString('\n')
	if err != nil {
		return rawObject{}, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return rawObject{}, missingObject(id)
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return rawObject{}, err
	}
	if size > limit {
		return rawObject{}, objectTooLarge(id, limit)
	}
	data := make([]byte, size+1) // a newline follows
	_, err = io.ReadFull(answers, data)
	return rawObject{fields[1], data[:size]}, err
}

// stop ends the process, which only reads, and returns its complaint if it had died.
func (c *catFile) stop() error {
	c.requests.Close()
	_ = c.process.Process.Kill()
	return c.cmd.failure(c.process.Wait(), c.stderr.String())
}

func (p *plumbing) object(id ID, limit int64) (rawObject, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	wasRunning := p.batch != nil
	o, err := p.ask(id, limit)
	if wasRunning && ExitCode(err) != 0 {
		// It may have died while idle: Ctrl-C reaches the whole process group.
		return p.ask(id, limit)
	}
	return o, err
}

// ask reads an object through cat-file, with the mutex held.
func (p *plumbing) ask(id ID, limit int64) (o rawObject, err error) {
	if p.batch == nil {
		p.batch, err = startCatFile(p.repo)
		if err != nil {
			return rawObject{}, err
		}
	}
	o, err = p.batch.read(id, limit)
	if err == nil || errors.Is(err, ErrNotFound) {
		return o, err
	}
	// The answers are out of step now, so the next object needs a new process.
	complaint := p.batch.stop()
	p.batch = nil
	if complaint != nil && !errors.Is(err, ErrTooLarge) {
		err = complaint
	}
	return rawObject{}, err
}

func (p *plumbing) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.batch != nil {
		_ = p.batch.stop()
		p.batch = nil
	}
}

func (p *plumbing) follow(names ...string) ([]Ref, error) {
	found := make([]Ref, len(names))
	var patterns []string
	for i, name := range names {
		found[i].Name = name
		if isRootRef(name) {
			var err error
			found[i], err = p.rootRef(name)
			if err != nil {
				return nil, err
			}
		}
		if found[i].ID == "" && strings.HasPrefix(found[i].Name, "refs/") {
			patterns = append(patterns, found[i].Name)
		}
	}
	if len(patterns) == 0 {
		return found, nil
	}
	err := p.eachRef(patterns, func(ref Ref, target string) {
		for i := range found {
			if found[i] == (Ref{Name: ref.Name}) {
				found[i] = Ref{target, ref.ID}
			}
		}
	})
	return found, err
}

// rootRef follows a ref such as HEAD, which for-each-ref does not list.
func (p *plumbing) rootRef(name string) (Ref, error) {
	// Told that a name is ambiguous, rev-parse prints the first match, which is
	// this one if it leads anywhere. Otherwise it may print a branch or a tag of that name.
	out, err := p.repo.Git("-c", "core.warnAmbiguousRefs=false", "rev-parse", "--revs-only", name, "--symbolic-full-name", name, "--").Line()
	if words := strings.Fields(out); err == nil && len(words) == 2 && !strings.Contains(words[1], "/"+name) {
		return Ref{words[1], ID(words[0])}, nil
	}
	target, err := p.repo.Git("symbolic-ref", "--quiet", name).Line()
	if ExitCode(err) == 1 {
		return Ref{Name: name}, nil
	}
	return Ref{Name: target}, err
}

func (p *plumbing) refs(prefix string) (refs []Ref, err error) {
	dir := "refs/"
	if strings.HasPrefix(prefix, dir) {
		dir = prefix[:strings.LastIndexByte(prefix, '/')+1]
	}
	err = p.eachRef([]string{dir}, func(ref Ref, _ string) { refs = append(refs, ref) })
	return refs, err
}

func (p *plumbing) eachRef(patterns []string, visit func(ref Ref, target string)) error {
	out, err := p.repo.Git(slices.Concat([]string{"for-each-ref", "--format=%(objectname) %(refname) %(symref)"}, patterns)...).Output()
	for line := range strings.Lines(string(out)) {
		if words := strings.Split(strings.TrimRight(line, " \n"), " "); len(words) > 1 {
			visit(Ref{words[1], ID(words[0])}, words[len(words)-1])
		}
	}
	return err
}

func (p *plumbing) mergeBases(a, b ID) ([]ID, error) {
	bases, err := p.repo.Git("merge-base", "--all", string(a), string(b)).ids()
	if exit, ok := errors.AsType[*ExitError](err); ok && exit.Code == 1 && !strings.Contains(exit.Stderr, "error:") {
		return nil, nil
	}
	return bases, err
}

// indexTree has git write the tree of a copy of the index into a scratch directory.
func (p *plumbing) indexTree() (ID, error) {
	r := p.repo
	index, err := os.ReadFile(r.indexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return r.emptyTree, nil
	}
	if err != nil {
		return "", err
	}
	scratch, err := r.NewScratch()
	if err != nil {
		return "", err
	}
	defer scratch.Close()
	if err := os.WriteFile(scratch.indexFile(), index, 0o666); err != nil {
		return "", err
	}
	tree, err := r.Git("-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "write-tree", "--missing-ok").
		Env(scratch.Env()...).Line()
	if err != nil {
		if out, _ := r.Git("ls-files", "--unmerged", "-z").Line(); out != "" {
			first, _, _ := strings.Cut(out, "\x00")
			_, path, _ := strings.Cut(first, "\t")
			return "", unmergedPath(path)
		}
		return "", err
	}
	return ID(tree), scratch.Keep()
}
