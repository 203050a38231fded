package snapshot

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// File is an open snapshot. It holds the listings in memory, and reads contents when they are asked for.
// It is safe for concurrent use, and what it returns must not be changed.
type File struct {
	file        *os.File
	about       resource.Snapshot
	definitions map[Kind][]lenient.Value
	// resources are in the order of their URIs.
	resources []Stored
	pages     map[string]*Stored
}

// Stored is a resource, and the place of its contents.
type Stored struct {
	URI   string
	Entry lenient.Value
	// The contents lie between these offsets, at which the file's checksum has these values.
	start, end       int64
	startSum, endSum uint32
}

// Open reads a file through once, so that one which is cut or damaged is refused as a whole.
func Open(path string) (*File, error) {
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	// Unlike os.Open, this lets a newer snapshot take the file's place on Windows.
	file, err := os.OpenInRoot(filepath.Dir(real), filepath.Base(real))
	if err != nil {
		return nil, err
	}
	return newFile(file, path)
}

// OpenCopy opens the snapshot that write produces. It lies in a temporary file that has no name.
func OpenCopy(name string, write func(io.Writer) error) (*File, error) {
	temporary, err := os.CreateTemp("", "mcpview-snapshot-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(temporary.Name())
	if err := errors.Join(write(temporary), temporary.Close()); err != nil {
		return nil, err
	}
	file, err := os.OpenInRoot(filepath.Dir(temporary.Name()), filepath.Base(temporary.Name()))
	if err != nil {
		return nil, err
	}
	return newFile(file, name)
}

func newFile(file *os.File, name string) (*File, error) {
	f := &File{
		file: file, about: resource.Snapshot{Gaps: map[string]string{}},
		definitions: map[Kind][]lenient.Value{}, pages: map[string]*Stored{},
	}
	if err := f.index(); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// About describes the snapshot and its server.
func (f *File) About() *resource.Snapshot { return &f.about }

// Definitions has the templates, tools, prompts or skills.
func (f *File) Definitions(kind Kind) []lenient.Value { return f.definitions[kind] }

// Gap says why a listing is incomplete, and is "" if it is not.
func (f *File) Gap(list Kind) string { return f.about.Gaps[string(list)] }

// Resources has the resources whose URIs have this start.
func (f *File) Resources(prefix string) []Stored {
	first, _ := f.find(prefix)
	count, _ := slices.BinarySearchFunc(f.resources[first:], prefix, func(s Stored, prefix string) int {
		if strings.HasPrefix(s.URI, prefix) {
			return -1
		}
		return 1
	})
	return f.resources[first : first+count]
}

func (f *File) find(uri string) (index int, found bool) {
	return slices.BinarySearchFunc(f.resources, uri, func(s Stored, uri string) int {
		return strings.Compare(s.URI, uri)
	})
}

// Read returns the parts of a resource or a page. The error is resource.ErrNotFound if the file has no such URI,
// and a *Failure if that is what was recorded.
func (f *File) Read(uri string) ([]resource.Part, error) {
	stored := f.pages[uri]
	if i, found := f.find(uri); found {
		stored = &f.resources[i]
	}
	if stored == nil {
		return nil, resource.ErrNotFound
	}
	lines := make([]byte, stored.end-stored.start)
	_, err := f.file.ReadAt(lines, stored.start)
	if bytes.IndexByte(lines, '\r') >= 0 {
		lines = bytes.ReplaceAll(lines, []byte("\r\n"), []byte("\n"))
	}
	if err != nil || addToSum(stored.startSum, lines) != stored.endSum {
		return nil, errors.New("the snapshot's file has changed since it was opened; open it again")
	}
	return parseContents(uri, lines)
}

func parseContents(uri string, lines []byte) (parts []resource.Part, err error) {
	data := make([]byte, 0, len(lines))
	finishPart := func() {
		if len(parts) > 0 {
			parts[len(parts)-1].Data, data = string(data), data[:0]
		}
	}
	for line := range bytes.Lines(lines) {
		switch kind, value := splitLine(line); Kind(kind) {
		case partLine:
			finishPart()
			parts = append(parts, parsePart(uri, lenient.Value(value).Object()))
		case textLine:
			data = append(data, lenient.Value(value).String()...)
		case base64Line:
			data, err = base64.StdEncoding.AppendDecode(data, bytes.Trim(value, `"`))
		case unreadLine:
			failure := &Failure{}
			if err := json.Unmarshal(value, failure); err == nil {
				return nil, failure
			}
			err = errors.New("a failure cannot be read")
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	finishPart()
	return parts, nil
}

func parsePart(uri string, about lenient.Object) resource.Part {
	if own, isGiven := about.Get("uri").Text(); isGiven {
		uri = own
	}
	return resource.Part{
		URI: uri, MIMEType: about.Get("mimeType").String(), Blob: about.Get("blob").True(),
		Link: about.Get("link").True(), Meta: about.Get("_meta").JSON(),
	}
}

// splitLine takes {"kind":value} apart. Both are nil for a line of any other form.
func splitLine(line []byte) (kind, value []byte) {
	rest, starts := bytes.CutPrefix(line, []byte(`{"`))
	rest, ends := bytes.CutSuffix(rest, []byte("}\n"))
	colon := bytes.IndexByte(rest, ':')
	if !starts || !ends || colon < 2 {
		return nil, nil
	}
	return rest[:colon-1], rest[colon+1:]
}
