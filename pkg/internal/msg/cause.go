package msg

import (
	"errors"
	"slices"
	"strings"
	"syscall"
)

// translateCauses returns args with the system's own words translated in each
// error, since Go has them in English only.
func translateCauses(args []any) []any {
	if !chinese() {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		var errno syscall.Errno
		if err, ok := arg.(error); ok && errors.As(err, &errno) && describe(errno) != "" {
			args[i] = systemError{err, errno}
		}
	}
	return args
}

type systemError struct {
	error
	errno syscall.Errno
}

func (e systemError) Unwrap() error { return e.error }

func (e systemError) Error() string {
	if start, ok := strings.CutSuffix(e.error.Error(), e.errno.Error()); ok {
		return start + describe(e.errno).String()
	}
	return e.error.Error()
}

// describe names the failures that a user is likely to meet.
func describe(errno syscall.Errno) Text {
	switch errno {
	case syscall.ENOENT:
		return "no such file or directory"
	case syscall.EACCES:
		return "permission denied"
	case syscall.EPERM:
		return "operation not permitted"
	case syscall.EEXIST:
		return "file exists"
	case syscall.EISDIR:
		return "is a directory"
	case syscall.ENOTDIR:
		return "not a directory"
	case syscall.ENOSPC:
		return "no space left on device"
	case syscall.EROFS:
		return "read-only file system"
	case syscall.ELOOP:
		return "too many levels of symbolic links"
	case syscall.ENAMETOOLONG:
		return "file name too long"
	}
	return ""
}
