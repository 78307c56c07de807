package libgit2

// IndexEntry is one path in an index.
type IndexEntry struct {
	Path        string
	Mode        uint32
	ID          OID
	Unmerged    bool
	IntentToAdd bool
}

// indexEntry is a git_index_entry.
type indexEntry struct {
	_                    [6]uint32 // two times, device, inode
	mode                 uint32
	_                    [3]uint32 // owner, group, size
	id                   OID
	flags, extendedFlags uint16
	path                 *byte
}

// Index reads an index file; a missing one is empty. It fails on a sparse or
// split index and, in version 1.5, on one written with index.skipHash.
func (l *Library) Index(file string) (entries []IndexEntry, err error) {
	const stageMask, intentToAdd = 0x3000, 1 << 13
	var index handle
	if err := l.check(func() int32 { return l.indexOpen(&index, file) }); err != nil {
		return nil, err
	}
	defer l.indexFree(index)
	for {
		e := l.indexEntry(index, uintptr(len(entries)))
		if e == nil {
			return entries, nil
		}
		entries = append(entries, IndexEntry{goString(e.path), e.mode, e.id, e.flags&stageMask != 0, e.extendedFlags&intentToAdd != 0})
	}
}
