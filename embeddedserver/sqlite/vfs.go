package sqlite

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/mcpview/mcpview/embeddedserver/internal/dbfile"
)

// The library's readervfs is for a file that never changes, so each commit would need a new connection, which parses
// the whole schema again. To SQLite, this file system has an ordinary database that somebody else writes to.

const vfsName = "mcpview"

// filesToOpen has the *snapshotFile of each connection that is being opened, by its name.
var filesToOpen sync.Map

func init() { vfs.Register(vfsName, snapshotVFS{}) }

type snapshotVFS struct{}

func (snapshotVFS) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if name == "" || flags&vfs.OPEN_DELETEONCLOSE != 0 { // a temporary file, as for a large sort
		return vfs.Find("").Open(name, flags)
	}
	if file, found := filesToOpen.Load(name); found {
		return file.(*snapshotFile), flags | vfs.OPEN_READONLY, nil
	}
	return nil, flags, sqlite3.CANTOPEN
}

// Access finds no journal and no WAL: a snapshot includes them.
func (snapshotVFS) Access(string, vfs.AccessFlag) (bool, error) { return false, nil }
func (snapshotVFS) Delete(string, bool) error                   { return sqlite3.IOERR_DELETE }
func (snapshotVFS) FullPathname(name string) (string, error)    { return name, nil }

// snapshotFile lets a connection go on with a later snapshot.
type snapshotFile struct {
	*dbfile.Snapshot
	// changes counts the snapshots that may have differed from the one before.
	changes uint32
	// allowance is how many more bytes may be read. It is negative once a read has been refused.
	allowance int64
	// schema has the hash of all that was read while recordsSchema was set.
	schema        map[extent]uint64
	recordsSchema bool
}

type extent struct {
	offset int64
	size   int
}

// Places in the header: https://sqlite.org/fileformat.html#the_database_header
const (
	writeVersionAt, readVersionAt = 18, 19
	changeCounterAt, cookieAt     = 24, 40
	validForAt, headerSize        = 92, 100
	journalVersion, walVersion    = 1, 2
)

var hashSeed = maphash.MakeSeed()

func (f *snapshotFile) ReadAt(into []byte, offset int64) (int, error) {
	f.allowance -= int64(len(into))
	if f.allowance < 0 {
		return 0, sqlite3.IOERR_READ
	}
	n, err := f.Snapshot.ReadAt(into, offset)
	if f.recordsSchema {
		at, hash := extent{offset, n}, hashOfSchema(into[:n], offset)
		if earlier, wasRead := f.schema[at]; wasRead && earlier != hash {
			hash = 0 // It changed between two reads, so it must match nothing.
		}
		f.schema[at] = hash
	}
	if offset < headerSize && err == nil {
		var header [headerSize]byte
		_, err = f.Snapshot.ReadAt(header[:], 0)
		f.adjust(header[:])
		copy(into, header[offset:])
	}
	return n, err
}

// adjust makes a header say that there is no WAL, and gives it a counter that changes with the snapshot.
// SQLite drops the pages that it remembers when it sees that. The file's own counter stands still in WAL mode.
func (f *snapshotFile) adjust(header []byte) {
	for _, at := range [...]int{writeVersionAt, readVersionAt} {
		if header[at] == walVersion {
			header[at] = journalVersion
		}
	}
	// The size in the header counts only if these two are equal.
	order := binary.BigEndian
	difference := order.Uint32(header[changeCounterAt:]) ^ order.Uint32(header[validForAt:])
	order.PutUint32(header[changeCounterAt:], f.changes)
	order.PutUint32(header[validForAt:], f.changes^difference)
}

// hashOfSchema leaves out the parts of the header that change with the rows.
func hashOfSchema(data []byte, offset int64) uint64 {
	if offset < headerSize {
		data = slices.Clone(data)
		for _, bounds := range [...][2]int64{{changeCounterAt, cookieAt}, {validForAt, headerSize}} {
			size := int64(len(data))
			clear(data[min(max(bounds[0]-offset, 0), size):min(max(bounds[1]-offset, 0), size)])
		}
	}
	return maphash.Bytes(hashSeed, data)
}

// hasSameSchema compares the schema's pages, since a file that takes the database's place may have the same cookie.
// That is hundreds of times faster than parsing them.
func (f *snapshotFile) hasSameSchema() bool {
	var data []byte
	for at, hash := range f.schema {
		data = slices.Grow(data[:0], at.size)[:at.size]
		if _, err := f.Snapshot.ReadAt(data, at.offset); err != nil || hashOfSchema(data, at.offset) != hash {
			return false
		}
	}
	return true
}

// A snapshot needs no locks, and cannot be written.

func (*snapshotFile) Close() error                                    { return nil }
func (*snapshotFile) Lock(vfs.LockLevel) error                        { return nil }
func (*snapshotFile) Unlock(vfs.LockLevel) error                      { return nil }
func (*snapshotFile) CheckReservedLock() (bool, error)                { return false, nil }
func (*snapshotFile) WriteAt([]byte, int64) (int, error)              { return 0, sqlite3.IOERR_WRITE }
func (*snapshotFile) Truncate(int64) error                            { return sqlite3.IOERR_TRUNCATE }
func (*snapshotFile) Sync(vfs.SyncFlag) error                         { return sqlite3.IOERR_FSYNC }
func (*snapshotFile) SectorSize() int                                 { return 0 }
func (*snapshotFile) DeviceCharacteristics() vfs.DeviceCharacteristic { return vfs.IOCAP_SUBPAGE_READ }
