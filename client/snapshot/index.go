package snapshot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// The reasons for which a snapshot does not open.
var (
	ErrCut     = errors.New("the snapshot is cut short")
	ErrDamaged = errors.New("the snapshot is damaged")
	ErrNewer   = errors.New("the snapshot is of a newer format")
)

// lineReader gives each line with a plain line feed, however it ends in the file.
type lineReader struct {
	in *bufio.Reader
	// line is valid until the next one. start and end are its offsets in the file.
	line       []byte
	number     int
	start, end int64
	// isLast is set when the file ends without a line break.
	isLast bool
	err    error
}

func (f *File) lines() *lineReader {
	return &lineReader{in: bufio.NewReaderSize(io.NewSectionReader(f.file, 0, math.MaxInt64), 256<<10)}
}

func (r *lineReader) next() bool {
	line, err := r.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		start := bytes.Clone(line)
		line, err = r.in.ReadBytes('\n')
		line = append(start, line...)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	if len(line) == 0 || r.err != nil {
		return false
	}
	r.number, r.start, r.end, r.isLast = r.number+1, r.end, r.end+int64(len(line)), err != nil
	if r.number == 1 {
		line = bytes.TrimPrefix(line, []byte(byteOrderMark))
	}
	if r.isLast || bytes.HasSuffix(line, []byte("\r\n")) {
		line = append(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), '\n')
	}
	r.line = line
	return true
}

// skipText passes the lines of text that have been buffered, and returns them. Most lines are such, and one
// checksum of many takes half the time of one for each.
func (r *lineReader) skipText() []byte {
	const start = `{"` + textLine + `":`
	buffered, _ := r.in.Peek(r.in.Buffered()) // What has been buffered is there.
	size := 0
	for rest := buffered; len(rest) > len(start) && Kind(rest[:len(start)]) == start; rest = buffered[size:] {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 || rest[end-1] == '\r' {
			break
		}
		size, r.number = size+end+1, r.number+1
	}
	_, _ = r.in.Discard(size)
	r.end += int64(size)
	return buffered[:size]
}

// fault says what is wrong with the current line.
func (r *lineReader) fault() error {
	switch {
	case bytes.HasPrefix(r.line, []byte(conflictMark)):
		return fmt.Errorf("%w: line %d starts a git merge conflict; keep one side, or take it again",
			ErrDamaged, r.number)
	case bytes.HasPrefix(r.line, []byte(utf16Mark)):
		return fmt.Errorf("%w: it was saved as UTF-16, as a shell's > may do; write it with -o FILE", ErrDamaged)
	case r.isLast && !jsontext.Value(r.line).IsValid():
		return fmt.Errorf("%w: it ends in the middle of line %d", ErrCut, r.number)
	}
	return fmt.Errorf("%w: line %d is not as it was written", ErrDamaged, r.number)
}

// index reads the listings, and notes where the contents lie.
func (f *File) index() error {
	r := f.lines()
	var sum uint32
	var current *Stored
	var instructions strings.Builder
	for r.next() {
		before := sum
		sum = addToSum(sum, r.line)
		if r.number == 1 {
			if err := f.readHeader(r); err != nil {
				return err
			}
			continue
		}
		isValid := true
		switch kind, value := splitLine(r.line); Kind(kind) {
		case partLine, textLine, base64Line, unreadLine:
			if current == nil {
				return r.fault()
			}
			if Kind(kind) == unreadLine && current.Entry.Get("mimeType").String() != resource.DirectoryType {
				f.about.Unread++
			}
			sum = addToSum(sum, r.skipText())
			current.end, current.endSum = r.end, sum
		case Resource:
			entry := lenient.Value(value)
			uri := entry.Get("uri").String()
			isValid = len(f.resources) == 0 || f.resources[len(f.resources)-1].URI < uri
			if len(f.resources) == cap(f.resources) { // append alone would copy a long list five times over.
				f.resources = slices.Grow(f.resources, len(f.resources))
			}
			f.resources = append(f.resources, Stored{uri, entry, r.end, r.end, sum, sum})
			current = &f.resources[len(f.resources)-1]
		case pageLine:
			current = &Stored{lenient.Value(value).String(), "", r.end, r.end, sum, sum}
			f.pages[current.URI] = current
		case Template, Tool, Prompt, Skill:
			f.definitions[Kind(kind)] = append(f.definitions[Kind(kind)], lenient.Value(value))
			isValid = jsontext.Value(value).IsValid()
		case instructionsLine:
			instructions.WriteString(lenient.Value(value).String())
		case serverLine:
			isValid = f.readIdentity(value)
		case incompleteLine:
			isValid = f.readGap(value)
		case endLine:
			f.about.Instructions = instructions.String()
			return f.checkEnd(r, before)
		default:
			isValid = false
		}
		if !isValid {
			return r.fault()
		}
	}
	if r.err != nil {
		return r.err
	}
	return fmt.Errorf("%w: it ends after line %d, without its last line", ErrCut, r.number)
}

func (f *File) readHeader(r *lineReader) error {
	// A newer format may have changed any other member.
	if version, _ := lenient.Value(r.line).Get("version").Number(); version > Version {
		return fmt.Errorf("%w: it has version %v, and this mcpview reads up to %d; upgrade mcpview",
			ErrNewer, version, Version)
	}
	var first header
	if json.Unmarshal(r.line, &first) != nil || first.Format != formatName || first.Version < 1 {
		return r.fault()
	}
	f.about.Masked, f.about.Local, f.about.Files = first.Masked, first.Local, first.Files
	f.about.Patterns, f.about.Where = first.Patterns, first.Where
	return nil
}

func (f *File) readIdentity(value []byte) (isValid bool) {
	var server identity
	err := json.Unmarshal(value, &server)
	f.about.Name, f.about.Version = server.Name, server.Version
	f.about.Protocol, f.about.Capabilities = server.Protocol, server.Capabilities
	return err == nil
}

func (f *File) readGap(value []byte) (isValid bool) {
	var missing gap
	err := json.Unmarshal(value, &missing)
	f.about.Gaps[string(missing.List)] = missing.Message
	return err == nil
}

// checkEnd compares the last line with the checksum of those before it.
func (f *File) checkEnd(r *lineReader, sum uint32) error {
	if lenient.Value(r.line).Get("crc32c").String() != fmt.Sprintf("%08x", sum) {
		return f.findDamage()
	}
	for r.next() {
		if len(bytes.TrimSpace(r.line)) > 0 {
			return fmt.Errorf("%w: it goes on after its end, at line %d", ErrDamaged, r.number)
		}
	}
	return r.err
}

// findDamage names the first line that is not JSON, if there is one.
func (f *File) findDamage() error {
	for r := f.lines(); r.next(); {
		if len(r.line) > 1 && !jsontext.Value(r.line).IsValid() {
			return r.fault()
		}
	}
	return fmt.Errorf("%w: its checksum does not match, so it was edited or merged after it was written", ErrDamaged)
}
