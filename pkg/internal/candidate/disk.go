package candidate

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// kind is what the working tree has at a path.
type kind int

const (
	absent kind = iota
	directory
	leaf // a file, a symlink, or something that git will complain of
)

// disk looks at the working tree as git does: nothing lies beyond a symlink.
type disk struct {
	root        string
	directories map[string]kind
}

func newDisk(root string) disk {
	return disk{root, map[string]kind{".": directory}}
}

func (d disk) kindOf(name string) kind {
	parent := path.Dir(name)
	above, known := d.directories[parent]
	if !known {
		above = d.kindOf(parent)
		d.directories[parent] = above
	}
	if above != directory {
		return absent
	}
	switch info, err := os.Lstat(d.root + "/" + name); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return absent
	case err == nil && info.IsDir():
		return directory
	}
	return leaf
}
