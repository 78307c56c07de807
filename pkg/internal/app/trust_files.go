package app

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// editSigners rewrites allowed_signers under a lock, and stages it if it changed.
func (e *Env) editSigners(ctx context.Context, edit func([]byte) ([]byte, error)) (list *signer.List, changed bool, err error) {
	repo, err := openForSigners(ctx)
	if err != nil {
		return nil, false, err
	}
	defer repo.Close()
	lock := flock.New(filepath.Join(repo.GitDir, "tenon-signers.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, false, msg.Errorf("cannot lock %s: %w", config.SignersPath, err)
	}
	defer func() { _ = lock.Unlock() }()

	data, err := readSigners(repo)
	if err != nil {
		return nil, false, err
	}
	edited, err := edit(data)
	if err != nil {
		return nil, false, err
	}
	if changed = !bytes.Equal(data, edited); changed {
		file := filepath.Join(repo.Root, config.SignersPath)
		if err = os.MkdirAll(filepath.Dir(file), 0o777); err == nil {
			err = renameio.WriteFile(file, edited, 0o666)
		}
		if err != nil {
			return nil, false, msg.Errorf("cannot write %s: %w", config.SignersPath, err)
		}
		if err := repo.Stage(config.SignersPath); err != nil {
			return nil, false, err
		}
	}
	list, err = e.parseSigners(edited)
	return list, changed, err
}

func openForSigners(ctx context.Context) (*git.Repo, error) {
	repo, err := git.Open(ctx, ".")
	if err == nil && repo.Root == "" {
		repo.Close()
		return nil, msg.Errorf("this command needs a working tree")
	}
	return repo, err
}

// readSigners returns the working tree's allowed_signers, or nil. A link is
// refused, as verify would not follow it either.
func readSigners(repo *git.Repo) ([]byte, error) {
	if info, err := os.Lstat(filepath.Join(repo.Root, config.Dir)); err == nil && !info.IsDir() {
		return nil, msg.Errorf("%s is not a directory", config.Dir)
	}
	name := filepath.Join(repo.Root, config.SignersPath)
	info, err := os.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, msg.Errorf("%s is not a regular file", config.SignersPath)
	}
	return readKeyFile(name)
}

// parseSigners reads the list, and points out its void lines.
func (e *Env) parseSigners(data []byte) (*signer.List, error) {
	list, err := signer.ParseList(data)
	for _, problem := range list.Problems() {
		e.note("warning: %v", problem)
	}
	return list, err
}

// readPublicKey reads a .pub file, or standard input for "-".
func (e *Env) readPublicKey(name string) (signer.PublicKey, error) {
	var data []byte
	var err error
	if name == "-" {
		data, err = readKeyStream(name, e.Stdin)
	} else {
		data, err = readKeyFile(name)
	}
	if err != nil {
		return signer.PublicKey{}, err
	}
	return signer.ParsePublicKey(name, data)
}

func readKeyFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, msg.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	return readKeyStream(name, file)
}

func readKeyStream(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, signer.MaxListSize+1))
	if err != nil {
		return nil, msg.Errorf("cannot read %s: %w", name, err)
	}
	if len(data) > signer.MaxListSize {
		return nil, msg.Errorf("%s is larger than the limit of 4 MiB", name)
	}
	return data, nil
}
