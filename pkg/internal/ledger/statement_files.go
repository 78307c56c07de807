package ledger

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// statementSuffix sets statements apart from the reports and artifacts that travel with them.
const statementSuffix = ".tenon.json"

// WriteStatement writes a statement into a directory, and returns the file's
// path. The name holds the digest, so the directories of many jobs can be poured into one.
func WriteStatement(dir string, s *Statement) (string, error) {
	name := filepath.Join(dir, fmt.Sprintf("%s-%s%s", s.Kind, Short(s.Digest), statementSuffix))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", msg.Errorf("cannot write %s: %w", name, err)
	}
	if err := renameio.WriteFile(name, s.stored, 0o666, renameio.WithTempDir(dir)); err != nil {
		return "", msg.Errorf("cannot write %s: %w", name, err)
	}
	return name, nil
}

// ReadStatements reads the statements that WriteStatement wrote anywhere below
// a directory, oldest first. One that is damaged is an error, since it may have held a failure.
func ReadStatements(dir string) ([]*Statement, error) {
	var all []*Statement
	// The closing separator lets the directory itself be a symbolic link.
	err := filepath.WalkDir(dir+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return msg.Errorf("cannot read the statements in %s: %w", dir, err)
		}
		if !entry.Type().IsRegular() || !strings.HasSuffix(name, statementSuffix) {
			return nil
		}
		found, err := readStatementFile(name)
		all = append(all, found...)
		if len(all) > maxEntries {
			return msg.Errorf("%s holds more than the limit of %d entries", dir, maxEntries)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	SortStatements(all)
	return Distinct(all), nil
}

// readStatementFile reads the statements in one file, as parseStatements does.
func readStatementFile(name string) ([]*Statement, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, msg.Errorf("cannot read %s: %w", name, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxStatementSize+1))
	if err != nil {
		return nil, msg.Errorf("cannot read %s: %w", name, err)
	}
	found, err := parseStatements(data)
	if err != nil {
		return nil, msg.Errorf("cannot read %s: %w", name, err)
	}
	for _, s := range found {
		s.Source = name
	}
	return found, nil
}

// ReadStatementFiles reads the statements in several files.
func ReadStatementFiles(names []string) ([]*Statement, error) {
	var all []*Statement
	for _, name := range names {
		found, err := readStatementFile(name)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// SortStatements orders statements from the oldest to the newest.
func SortStatements(statements []*Statement) {
	slices.SortStableFunc(statements, func(a, b *Statement) int { return compareEntries(a.Entry, b.Entry) })
}
