package views

import (
	"context"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/syntax"
)

// Input is the content that views are given, and what is known about it.
type Input struct {
	Part resource.Part
	// Text is the decoded content, if IsText.
	Text, Charset string
	IsText        bool
	// Name is a file name, Declared the media type that the server gave, and Sniffed the one that the bytes suggest.
	Name, Declared, Sniffed string
	Language                syntax.Language

	Setting
	// Partial is set when only the first screens are wanted, and Text may stop anywhere.
	Partial bool
}

// Setting is what surrounds a part.
type Setting struct {
	// Messages is set when the part is a whole prompt.
	Messages []resource.Part
	Wire     func() string
	// Width and Height are the cells there are to fill.
	Width, Height int
	// Progress, if set, is told how many hundredths are done.
	Progress *atomic.Int32
}

// NewInput decodes and classifies a part. The resource's name is used when its URI does not end in a file name.
func NewInput(part resource.Part, name string, setting Setting) *Input {
	in := &Input{Part: part, Name: fileName(part.URI, name), Declared: content.MediaType(part.MIMEType), Setting: setting}
	if in.Text, in.Charset, in.IsText = content.DecodeCharset(part); !in.IsText {
		in.Sniffed = content.Sniff(part.Data)
		return in
	}
	in.Sniffed, in.Language = content.Sniff(in.Text), syntax.Detect(in.Declared, in.Name, in.Text)
	return in
}

func fileName(uri, name string) string {
	uri, _, _ = strings.Cut(uri, "#")
	uri, _, _ = strings.Cut(uri, "?")
	last := uri[strings.LastIndexAny(uri, "/:")+1:]
	if unescaped, err := url.PathUnescape(last); err == nil {
		last = unescaped
	}
	if name != "" && path.Ext(last) == "" {
		return path.Base(name)
	}
	return last
}

const headSize = 32 << 10

// Head returns the input cut down to its first screens.
func (in *Input) Head() *Input {
	head := *in
	head.Partial, head.Progress, head.Text = true, nil, in.Text[:min(len(in.Text), headSize)]
	if end := strings.LastIndexByte(head.Text, '\n'); end > headSize/2 {
		head.Text = head.Text[:end+1]
	}
	return &head
}

// claims reports whether text is said to be of a format, by a media type, its "+suffix", or the name's ".extension".
func (in *Input) claims(marks ...string) bool {
	extension := strings.ToLower(path.Ext(in.Name))
	return in.IsText && slices.ContainsFunc(marks, func(mark string) bool {
		return mark == in.Declared || mark == extension || mark[0] == '+' && strings.HasSuffix(in.Declared, mark)
	})
}

// resembles reports whether text that is not known as some code looks like one of the media types.
// Servers often call everything JSON, so that does not count as known.
func (in *Input) resembles(mediaTypes ...string) bool {
	return in.IsText && slices.Contains(mediaTypes, in.Sniffed) && (!in.Language.Known() || in.Language.Name() == "JSON")
}

// is reports whether binary content is of one of the media types.
func (in *Input) is(mediaTypes ...string) bool {
	return !in.IsText && slices.Contains(mediaTypes, in.Sniffed)
}

func (in *Input) report(done, total int) {
	if in.Progress != nil && total > 0 {
		in.Progress.Store(int32(min(int64(done)*100/int64(total), 99)))
	}
}

// reader reads data until ctx ends, reporting its progress.
func (in *Input) reader(ctx context.Context, data string) io.Reader {
	return &reporting{in: in, from: content.Reader(ctx, data), total: len(data)}
}

type reporting struct {
	in          *Input
	from        io.Reader
	done, total int
}

func (r *reporting) Read(buffer []byte) (int, error) {
	n, err := r.from.Read(buffer)
	r.done += n
	r.in.report(r.done, r.total)
	return n, err
}
