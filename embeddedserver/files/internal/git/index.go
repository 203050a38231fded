package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
)

// The index is described in git's manual, under gitformat-index.
const (
	sha1Size, sha256Size = 20, 32
	// statSize is the length of the times, mode, owner and size that start an entry.
	statSize = 40
	// extendedFlag says that an entry has two more bytes of flags.
	extendedFlag = 0x4000
	// maxIndex bounds both the size of the file and that of its paths, which version 4 compresses.
	maxIndex = 1 << 30
)

// index holds the tracked paths. A sparse index has "folder/" in place of the files that are not checked out.
type index struct {
	paths   []string // sorted
	folded  []string // sorted; nil until it is needed
	sources sourceFiles
	// unreadable is the path of an index file that is there but could not be used, or "".
	unreadable string
}

func readIndex(gitDir string, hashSize int) *index {
	x := &index{}
	file := filepath.Join(gitDir, "index")
	paths, link := parseIndex(x.sources.read(file, maxIndex), hashSize)
	if _, err := os.Lstat(file); paths == nil && err == nil { // a new repository has no index
		x.unreadable = file
	}
	// A split index holds only the differences from a shared one. An entry that replaces another has no path.
	if len(link) >= hashSize {
		sharedFile := filepath.Join(gitDir, "sharedindex."+hex.EncodeToString(link[:hashSize]))
		shared, _ := parseIndex(x.sources.read(sharedFile, maxIndex), hashSize)
		// A hash of zeros says that there is no shared index.
		if shared == nil && len(bytes.Trim(link[:hashSize], "\x00")) > 0 {
			x.unreadable = sharedFile
		}
		clearDeleted(shared, link[hashSize:])
		paths = slices.DeleteFunc(append(shared, paths...), func(path string) bool { return path == "" })
	}
	if !slices.IsSorted(paths) {
		slices.Sort(paths)
	}
	x.paths = slices.Compact(paths) // a path in conflict has several entries
	return x
}

func (x *index) foldedPaths(fold func(string) string) []string {
	if x.folded == nil {
		x.folded = make([]string, len(x.paths))
		for i, path := range x.paths {
			x.folded[i] = fold(path)
		}
		slices.Sort(x.folded)
	}
	return x.folded
}

// decoder takes fields from the front of data. Past the end it gives zeros, and sets failed.
type decoder struct {
	data   []byte
	failed bool
}

func (d *decoder) take(n int) []byte {
	if n < 0 || n > len(d.data) {
		d.data, d.failed = nil, true
		return make([]byte, 8)
	}
	field := d.data[:n]
	d.data = d.data[n:]
	return field
}

func (d *decoder) number() int { return int(binary.BigEndian.Uint32(d.take(4))) }

// varint reads git's own encoding, which differs from that of encoding/binary.
func (d *decoder) varint() int {
	for value := 0; value < maxIndex>>7; value++ {
		b := d.take(1)[0]
		value = value<<7 | int(b&0x7f)
		if b < 0x80 {
			return value
		}
	}
	return maxIndex
}

// parseIndex returns the path of each entry, and the body of the "link" extension if there is one.
// paths is nil only if the data is no index.
func parseIndex(data []byte, hashSize int) (paths []string, link []byte) {
	d := &decoder{data: data}
	signature, version, count := string(d.take(4)), d.number(), d.number()
	if signature != "DIRC" || version < 2 || version > 4 || count < 0 || count > len(data)/statSize {
		return nil, nil
	}
	paths = make([]string, 0, count)
	var path []byte
	total := 0
	for range count {
		before := len(d.data)
		d.take(statSize + hashSize)
		if binary.BigEndian.Uint16(d.take(2))&extendedFlag != 0 {
			d.take(2)
		}
		shared := 0 // with the path before
		if version == 4 {
			shared = max(len(path)-d.varint(), 0)
		}
		path = append(path[:shared], d.take(bytes.IndexByte(d.data, 0))...)
		if version == 4 {
			d.take(1)
		} else {
			d.take(8 - (before-len(d.data))%8)
		}
		total += len(path)
		if d.failed || total > maxIndex {
			return nil, nil
		}
		paths = append(paths, string(path))
	}
	for len(d.data) > hashSize {
		name := string(d.take(4))
		if body := d.take(d.number()); name == "link" {
			return paths, body
		}
	}
	return paths, nil
}

// clearDeleted empties the paths whose bits are set in an EWAH bitmap. In that format, a marker word
// stands for a run of words whose bits are all the same, and counts the literal words that follow it.
func clearDeleted(paths []string, bitmap []byte) {
	d := &decoder{data: bitmap}
	d.take(4) // the number of bits
	words := &decoder{data: d.take(8 * d.number())}
	for at := 0; len(words.data) > 0 && at < len(paths); {
		marker := binary.BigEndian.Uint64(words.take(8))
		run := int(min(64*(marker>>1&0xffffffff), uint64(len(paths)-at)))
		if marker&1 != 0 {
			clear(paths[at : at+run])
		}
		at += run
		for literals := marker >> 33; literals > 0 && len(words.data) > 0; literals-- {
			word := binary.BigEndian.Uint64(words.take(8))
			for bit := 0; bit < 64 && at < len(paths); bit, at = bit+1, at+1 {
				if word>>bit&1 != 0 {
					paths[at] = ""
				}
			}
		}
	}
}

// difference returns the paths that are in only one of two sorted lists.
func difference(a, b []string) (paths []string) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			a, b = a[1:], b[1:]
		case a[0] < b[0]:
			paths, a = append(paths, a[0]), a[1:]
		default:
			paths, b = append(paths, b[0]), b[1:]
		}
	}
	return slices.Concat(paths, a, b)
}
