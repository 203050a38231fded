// Package document turns a part into the one text that the preview shows, search finds and a model gets.
//
// Convert is the way in. A File is a part that has been decoded and classified. A Format reads one kind of File, and
// gives its text and structure to a Writer, which makes Markdown or CSV of it and notes where each line came from.
// The preview adds a Drawer, which is given the same words to lay out: this package knows no colours and no widths.
// A gzip file has no text of its own; Unpack gives the File that it holds.
//
// To add a format, write one file that defines a Format, and add one line to Formats.
//
// Input is not trusted. The limits are in limit.go, and Format.Read holds every format to them. The text is not safe
// to print; see content.Safe.
package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcpview/mcpview/client/content"
)

// Formats lists the formats. Where several match a file, the first is the best.
func Formats() []Format {
	return []Format{
		pdfFormat,
		notebookFormat,
		wordFormat,
		excelFormat,
		powerPointFormat,
		unreadableOfficeFormat,
		htmlFormat,
	}
}

// Format reads one kind of file.
type Format struct {
	// Name is what users call the format, such as "PDF".
	Name string
	// Unit is what the format's sections are, such as "page". It is empty if there are none.
	Unit string
	// MIMEType is that of the text, if it is not Markdown.
	MIMEType string
	// IsSource is set for a format that people edit as text. Convert leaves it so unless Options.Readable is set.
	IsSource bool
	// Matches takes a quick look at a file.
	Matches func(*File) bool
	// Convert writes a file's text. It stops with the Writer's error if that has one.
	Convert func(context.Context, *File, *Writer) error

	// prepare, if set, does work whose time is not the file's fault. It returns what to call after Convert.
	prepare func(context.Context) (done func(), err error)
}

// Read converts a file within the limits. If a limit or damage stops it after some text, it gives that text with a
// note. The drawer may be nil.
func (f Format) Read(ctx context.Context, file *File, drawer Drawer) (Text, error) {
	if len(file.Part.Data) > MaxFileSize {
		return Text{}, errFileTooLarge
	}
	out := newWriter(f.Unit, drawer)
	if file.IsText {
		out.limit = min(out.limit, content.MaxLaidOut(len(file.Text)))
	}
	err := f.run(ctx, file, out)
	out.EndLine()
	switch {
	case ctx.Err() != nil:
		return Text{}, context.Cause(ctx)
	case err == nil, errors.Is(err, ErrEnough):
	case out.hasWords && !file.IsText: // a file that is text is better shown whole, as it is
		out.Note("only the start was read: " + err.Error())
	default:
		return Text{}, err
	}
	text := out.finish()
	text.Format, text.MIMEType = f.Name, cmp.Or(f.MIMEType, "text/markdown")
	return text, nil
}

func (f Format) run(ctx context.Context, file *File, out *Writer) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // libraries may panic on a damaged file
			err = fmt.Errorf("its reader failed: %v", cause)
		}
	}()
	if f.prepare != nil {
		done, err := f.prepare(ctx)
		if err != nil {
			return err
		}
		defer done()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, MaxTime, errTooSlow)
	defer cancel()
	out.ctx = ctx
	if err := f.Convert(ctx, file, out); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return out.sizeErr()
}
