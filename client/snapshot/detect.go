package snapshot

import (
	"bufio"
	"io"
	"os"
	"strings"
	"unicode"
)

const (
	byteOrderMark = "\ufeff"
	// utf16Mark starts what the > of Windows PowerShell writes.
	utf16Mark    = "\xff\xfe"
	conflictMark = "<<<<<<<"

	firstLineStart = `{"` + string(formatLine) + `":"` + formatName + `"`
	lastLineStart  = `{"` + string(endLine) + `":"` + formatName + `"`

	// sampleSize is how much of each end of a file tells whether it is a snapshot.
	sampleSize = 256
)

// IsFile reports whether a path leads to a snapshot, which may be cut or damaged.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	sample := func(offset int64) string {
		data, _ := io.ReadAll(io.NewSectionReader(file, offset, sampleSize)) // What cannot be read is no snapshot.
		return string(data)
	}
	return startsAsOne(sample(0)) || endsAsOne(sample(max(info.Size()-sampleSize, 0)))
}

// IsContent is IsFile for the bytes of a file.
func IsContent(data string) bool {
	return startsAsOne(data[:min(len(data), sampleSize)]) || endsAsOne(data[max(len(data)-sampleSize, 0):])
}

// Peek reports whether a stream is a snapshot. It waits for no more of it than it needs to tell.
func Peek(stream *bufio.Reader) bool {
	_, _ = stream.Peek(1) // An error comes again when the stream is read.
	start, _ := stream.Peek(stream.Buffered())
	if strings.HasPrefix(firstLineStart, string(start)) {
		start, _ = stream.Peek(len(firstLineStart))
	}
	return startsAsOne(string(start[:min(len(start), sampleSize)]))
}

// startsAsOne also knows one that a tool has laid out or encoded anew, so that Open can say so.
func startsAsOne(start string) bool {
	const telling = `{"format":"mcpv`
	start = strings.TrimPrefix(strings.TrimPrefix(start, byteOrderMark), utf16Mark)
	if strings.HasPrefix(start, conflictMark) {
		_, start, _ = strings.Cut(start, "\n")
	}
	if !strings.HasPrefix(start, "{") {
		return false
	}
	start = strings.Map(func(r rune) rune {
		if r == 0 || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, start)
	isCut := strings.HasPrefix(start, telling) && strings.HasPrefix(firstLineStart, start)
	return isCut || strings.HasPrefix(start, firstLineStart)
}

func endsAsOne(end string) bool {
	end = strings.TrimRight(end, "\r\n")
	return strings.HasPrefix(end[strings.LastIndexByte(end, '\n')+1:], lastLineStart)
}
