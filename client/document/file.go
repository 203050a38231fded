package document

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// File is a part, and what is known about its content.
type File struct {
	Part resource.Part
	// Name is a file name, which may be empty.
	Name string
	// Text is the decoded content and Charset the encoding that it had, if IsText.
	Text, Charset string
	IsText        bool
	// Declared is the media type that the server gave, and Sniffed the one that the bytes suggest.
	Declared, Sniffed string

	// IsCode may be set by a caller that knows the text to be source code. Sniffed is then not believed.
	IsCode bool
	// Progress, if set, is told what percentage of the file has been read.
	Progress *atomic.Int32
}

// NewFile decodes and classifies a part. The resource's name is used if the URI does not end in a file name.
func NewFile(part resource.Part, resourceName string) *File {
	f := decodeFile(part, resourceName)
	f.sniff()
	return f
}

// decodeFile is NewFile without Sniffed, which costs more than all the rest.
func decodeFile(part resource.Part, resourceName string) *File {
	f := &File{Part: part, Name: fileName(part, resourceName), Declared: content.MediaType(part.MIMEType)}
	f.Text, f.Charset, f.IsText = content.DecodeCharset(part)
	return f
}

func fileName(part resource.Part, resourceName string) string {
	name := resource.FileName(part.URI)
	if resourceName != "" && path.Ext(name) == "" {
		return path.Base(resourceName)
	}
	return name
}

func (f *File) sniff() {
	if f.IsText {
		f.Sniffed = content.Sniff(f.Text)
	} else {
		f.Sniffed = content.Sniff(f.Part.Data)
	}
}

// IsDeclaredAs reports whether the file is text that has one of the labels.
// A label is a media type, a media type's "+suffix", or a name's ".extension".
func (f *File) IsDeclaredAs(labels ...string) bool {
	extension := content.Extension(f.Name)
	return f.IsText && slices.ContainsFunc(labels, func(label string) bool {
		return label == f.Declared || label == extension || label[0] == '+' && strings.HasSuffix(f.Declared, label)
	})
}

// LooksLike reports whether the file is text, not known to be code, that looks like one of the media types.
func (f *File) LooksLike(mediaTypes ...string) bool {
	return f.IsText && !f.IsCode && slices.Contains(mediaTypes, f.Sniffed)
}

// IsBinary reports whether the file is binary and, by its bytes, of one of the media types.
func (f *File) IsBinary(mediaTypes ...string) bool {
	return !f.IsText && slices.Contains(mediaTypes, f.Sniffed)
}

// ReportProgress sets Progress. It stops at 99, since work usually follows the reading.
func (f *File) ReportProgress(done, total int) {
	if f.Progress != nil && total > 0 {
		f.Progress.Store(int32(min(int64(done)*100/int64(total), 99)))
	}
}

// Reader reads data, which is the file's text or bytes, until ctx ends. It reports its progress.
func (f *File) Reader(ctx context.Context, data string) io.Reader {
	return &progressReader{file: f, from: content.Reader(ctx, data), total: len(data)}
}

type progressReader struct {
	file        *File
	from        io.Reader
	done, total int
}

func (r *progressReader) Read(buffer []byte) (int, error) {
	n, err := r.from.Read(buffer)
	r.done += n
	r.file.ReportProgress(r.done, r.total)
	return n, err
}
