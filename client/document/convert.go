package document

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// Options say how a part becomes text.
type Options struct {
	// Name is the resource's name. It is used if the URI does not end in a file name.
	Name string
	// Raw converts nothing: text is only decoded.
	Raw bool
	// Readable also converts formats that are source, such as HTML.
	Readable bool
}

// Convert returns a part's text. Ordinary text is not copied, and costs next to nothing. If a document cannot be
// read, the error names the cause, and the Text is the one that Options.Raw gives.
func Convert(ctx context.Context, part resource.Part, options Options) (Text, error) {
	if part.Link {
		return Text{}, nil
	}
	return ConvertFile(ctx, decodeFile(part, options.Name), options)
}

// ConvertFile is Convert for a part that has been decoded.
func ConvertFile(ctx context.Context, file *File, options Options) (Text, error) {
	raw := Text{Content: file.Text, IsText: file.IsText, Charset: file.Charset}
	if options.Raw {
		return raw, nil
	}
	if file.Sniffed == "" && (!file.IsText || options.Readable) {
		file.sniff()
	}
	if IsGzip(file) {
		text, err := convertGzip(ctx, file, options)
		if err != nil {
			return raw, fmt.Errorf("cannot be read as gzip: %w", err)
		}
		return text, nil
	}
	format, found := FormatOf(file, options.Readable)
	switch {
	case !found && content.HasColours(raw.Content):
		raw.Content, raw.Format, raw.MIMEType = content.StripColours(raw.Content), "ANSI", "text/plain"
		return raw, nil
	case !found:
		return raw, nil
	}
	text, err := lastConverted.read(ctx, format, file)
	if err != nil {
		return raw, fmt.Errorf("cannot be read as %s: %w", format.Name, err)
	}
	return text, nil
}

var formats = Formats()

// FormatOf finds the format that Convert reads a file with.
func FormatOf(file *File, readable bool) (format Format, found bool) {
	for _, format := range formats {
		if (readable || !format.IsSource) && format.Matches(file) {
			return format, true
		}
	}
	return Format{}, false
}

// convertGzip gives the text of what a gzip file holds. An archive or another gzip file has none.
func convertGzip(ctx context.Context, file *File, options Options) (Text, error) {
	unpacker, err := Unpack(ctx, file)
	if err != nil || unpacker.MediaType() == "application/x-tar" {
		return Text{}, err
	}
	inner, whyCut := unpacker.ReadFile(MaxText)
	switch {
	case ctx.Err() != nil:
		return Text{}, context.Cause(ctx)
	case inner == nil:
		return Text{}, whyCut
	case IsGzip(inner):
		return Text{}, nil
	}
	text, err := ConvertFile(ctx, inner, options)
	switch {
	case whyCut != nil && (err != nil || !text.IsText):
		return Text{}, whyCut
	case err != nil:
		return Text{}, errors.New("what it holds " + err.Error())
	case !text.IsText:
		return Text{}, nil
	case whyCut != nil:
		text.Notes = append(text.Notes, "only the start was read: "+whyCut.Error())
	}
	if text.Format == "" {
		text.Format, text.MIMEType = "gzip", inner.Sniffed
	} else {
		text.Format += " in gzip"
	}
	return text, nil
}

// ConvertBoth gives two versions of a part as the texts to compare. If one cannot be converted, neither is.
func ConvertBoth(ctx context.Context, oldPart, newPart resource.Part, options Options) (old, new Text) {
	old, oldErr := Convert(ctx, oldPart, options)
	new, newErr := Convert(ctx, newPart, options)
	if !options.Raw && (oldErr != nil || newErr != nil) {
		options.Raw = true
		return ConvertBoth(ctx, oldPart, newPart, options)
	}
	return old, new
}
