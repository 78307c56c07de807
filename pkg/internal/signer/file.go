package signer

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
)

// EditList rewrites the working tree's allowed_signers under a lock, and stages it if it changed.
func EditList(ctx context.Context, repo *git.Repo, edit func([]byte) ([]byte, error)) (list *List, changed bool, err error) {
	if err := repo.NeedWorktree(); err != nil {
		return nil, false, err
	}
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
	changed = !bytes.Equal(data, edited)
	if changed {
		if err := writeSigners(repo, edited); err != nil {
			return nil, false, err
		}
	}
	list, err = ParseList(edited)
	return list, changed, err
}

func writeSigners(repo *git.Repo, data []byte) error {
	file := filepath.Join(repo.Root, config.SignersPath)
	err := os.MkdirAll(filepath.Dir(file), 0o777)
	if err == nil {
		err = renameio.WriteFile(file, data, 0o666)
	}
	if err != nil {
		return msg.Errorf("cannot write %s: %w", config.SignersPath, err)
	}
	return repo.Stage(config.SignersPath)
}

// ReadList reads the working tree's allowed_signers, which may be absent.
func ReadList(repo *git.Repo) (*List, error) {
	if err := repo.NeedWorktree(); err != nil {
		return nil, err
	}
	data, err := readSigners(repo)
	if err != nil {
		return nil, err
	}
	return ParseList(data)
}

// ReadPublicKey reads a .pub file, or stdin for "-".
func ReadPublicKey(name string, stdin io.Reader) (PublicKey, error) {
	var data []byte
	var err error
	if name == "-" {
		data, err = readKeyStream(name, stdin)
	} else {
		data, err = readKeyFile(name)
	}
	if err != nil {
		return PublicKey{}, err
	}
	return parsePublicKey(name, data)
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

func readKeyFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, msg.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	return readKeyStream(name, file)
}

func readKeyStream(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxListSize+1))
	if err != nil {
		return nil, msg.Errorf("cannot read %s: %w", name, err)
	}
	if len(data) > maxListSize {
		return nil, msg.Errorf("%s is larger than the limit of 4 MiB", name)
	}
	return data, nil
}
