//go:build !nolibgit2 && (linux || darwin) && (amd64 || arm64)

package libgit2

import (
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/ebitengine/purego"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// bind opens the library and points each symbol's function at it.
func bind(file string, symbols []symbol) error {
	library, err := openLibrary(file)
	if err != nil {
		return err
	}
	for _, s := range symbols {
		address, err := purego.Dlsym(library, s.name)
		if err != nil {
			return msg.Errorf("the library has no %s, so it is not libgit2 1.%d to 1.%d", s.name, oldestMinor, newestMinor)
		}
		purego.RegisterFunc(s.function, address)
	}
	return nil
}

func openLibrary(file string) (uintptr, error) {
	const mode = purego.RTLD_LAZY | purego.RTLD_LOCAL
	if file != "" {
		library, err := purego.Dlopen(file, mode)
		if err != nil {
			return 0, msg.Errorf("libgit2 cannot be loaded: %s", msg.Clean(err.Error()))
		}
		return library, nil
	}
	for minor := newestMinor; minor >= oldestMinor; minor-- {
		for _, name := range libraryNames(minor) {
			if library, err := purego.Dlopen(name, mode); err == nil {
				return library, nil
			}
		}
	}
	return 0, msg.Errorf("no libgit2 from 1.%d to 1.%d is installed", oldestMinor, newestMinor)
}

func libraryNames(minor int) (names []string) {
	if runtime.GOOS == "linux" {
		return []string{fmt.Sprintf("libgit2.so.1.%d", minor)}
	}
	// Given a bare name, macOS also looks in the current directory, which may be
	// a pull request's.
	for _, dir := range []string{"/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"} {
		names = append(names, filepath.Join(dir, fmt.Sprintf("libgit2.1.%d.dylib", minor)))
	}
	return names
}
