package hosttools

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

// part is one part of a resource as read.
type part struct {
	embeddedserver.Content
	// text is empty unless isText.
	text   string
	isText bool
}

func (t tools) readParts(ctx context.Context, uri string) ([]part, error) {
	contents, err := t.server.Read(ctx, uri)
	parts := make([]part, len(contents))
	for i, c := range contents {
		parts[i].Content = c
		text, isText := content.Decode(resource.Part{MIMEType: c.MIMEType, Data: string(c.Data), Blob: !c.IsText()})
		if isText {
			parts[i].text, parts[i].isText = text, true
		}
	}
	return parts, err
}

// firstLine is not 1 if a selection serves only some lines. They keep the numbers that they have in the source.
func (p part) firstLine() int { return max(p.FirstLine, 1) }

func (p part) lastLine() int {
	return p.firstLine() + strings.Count(strings.TrimSuffix(p.text, "\n"), "\n")
}

// nextURI is where the resource goes on, if it is a page of a table.
func nextURI(parts []part) string {
	if len(parts) == 0 {
		return ""
	}
	return parts[len(parts)-1].Meta.Next
}

// place is a point in a resource. All count from 1, and a column counts bytes.
type place struct{ part, line, column int }

func (t tools) read(ctx context.Context, given arguments) ([]mcp.Content, error) {
	parts, err := t.readParts(ctx, given.uri)
	if err != nil {
		t.server.ReportRead(ctx, given.uri, "", err)
		return nil, fmt.Errorf("%s cannot be read: %s. %s",
			shorten(given.uri, maxDetail), shorten(err.Error(), 4*maxDetail), adviceFor(err))
	}
	r := reading{parts: parts}
	if len(parts) > 0 {
		start, err := startOf(parts, given)
		if err != nil {
			return nil, err
		}
		r.fill(ctx, start)
	}
	t.server.ReportRead(ctx, given.uri, r.sent.String(), nil)
	if len(r.blocks) == 0 && len(r.notes) == 0 {
		r.notes = append(r.notes, "The resource is empty.")
	}
	return r.finish(r.notes...), nil
}

func adviceFor(err error) string {
	for _, wrongURI := range []error{resource.ErrNotFound, resource.ErrInvalidURI, resource.ErrWithheld} {
		if errors.Is(err, wrongURI) {
			return "Use a whole URI exactly as " + listTool + " gives it; its filter finds one by name."
		}
	}
	return "Read another resource from " + listTool + ", or tell the user."
}

// startOf returns the place that the arguments name. Without a part, that is in the first one that has the line.
func startOf(parts []part, given arguments) (place, error) {
	if given.part > len(parts) {
		return place{}, fmt.Errorf("the resource has only %s; leave part out", content.Count(len(parts), "part"))
	}
	var ranges []string
	for i, p := range parts {
		if given.part != 0 && given.part != i+1 {
			continue
		}
		line := cmp.Or(given.line, p.firstLine())
		if p.firstLine() <= line && line <= p.lastLine() || line == 1 {
			return place{i + 1, max(line, p.firstLine()), max(given.column, 1)}, nil
		}
		ranges = append(ranges, fmt.Sprintf("%d-%d", p.firstLine(), p.lastLine()))
	}
	return place{}, fmt.Errorf("there is no line %d; leave line out, or give one of %s",
		given.line, strings.Join(ranges, ", "))
}

// reading is one page of a resource.
type reading struct {
	page
	parts []part
	notes []string
	sent  strings.Builder
}

func (r *reading) fill(ctx context.Context, at place) {
	for at.part <= len(r.parts) {
		if next, isFull := r.addPart(ctx, at); isFull {
			r.notes = append(r.notes, "Not the end. Call "+readTool+" again with the same uri and "+
				r.argumentsFor(next))
			return
		}
		at = r.startOfPart(at.part + 1)
	}
	if next := nextURI(r.parts); next != "" {
		r.notes = append(r.notes, "Not the end. Call "+readTool+" with only uri="+shorten(next, maxRow))
	}
}

func (r *reading) startOfPart(number int) place {
	if number > len(r.parts) {
		return place{part: number}
	}
	return place{number, r.parts[number-1].firstLine(), 1}
}

func (r *reading) argumentsFor(next place) string {
	text := fmt.Sprintf("line=%d", next.line)
	if len(r.parts) > 1 {
		text = fmt.Sprintf("part=%d %s", next.part, text)
	}
	if next.column > 1 {
		text += fmt.Sprintf(" column=%d", next.column)
	}
	return text
}

// addPart adds a part from the given place on. If the page is then full, next is where the following one starts.
func (r *reading) addPart(ctx context.Context, at place) (next place, isFull bool) {
	p := r.parts[at.part-1]
	showsImage := !p.isText && isImage(p.Data)
	if showsImage && len(r.blocks) > 0 { // an image has a page to itself
		return at, true
	}
	if heading := r.heading(at.part); heading != "" && !r.add(ctx, heading) {
		return at, true
	}
	r.endBlock()
	if showsImage {
		r.addImage(p.Data)
		return r.startOfPart(at.part + 1), at.part < len(r.parts)
	}
	next, isFull = r.addText(ctx, p, at)
	text := r.endBlock()
	r.sent.WriteString(text)
	if text != "" && (isFull || at.line > p.firstLine() || at.column > 1) {
		last := at.line + strings.Count(strings.TrimSuffix(text, "\n"), "\n")
		r.notes = append(r.notes,
			fmt.Sprintf("From line %d to %d, of lines %d-%d.", at.line, last, p.firstLine(), p.lastLine()))
	}
	return next, isFull
}

func (r *reading) addImage(data []byte) {
	fitted, mimeType, err := fitImage(data)
	if err != nil {
		r.notes = append(r.notes, "The image cannot be shown: "+err.Error()+".")
		return
	}
	if len(fitted) != len(data) {
		r.notes = append(r.notes, "This is a reduced copy of the image.")
	}
	r.sent.Write(fitted)
	r.blocks = append(r.blocks, mcp.NewImageContent(base64.StdEncoding.EncodeToString(fitted), mimeType))
}

// heading tells one part from another, says if some of it is not served, and stands in for a part that is not text.
func (r *reading) heading(number int) string {
	p := r.parts[number-1]
	var facts []string
	if len(r.parts) > 1 {
		facts = append(facts, fmt.Sprintf("Part %d of %d", number, len(r.parts)))
		if p.Meta.Partial == "" {
			facts = append(facts, shorten(p.URI, maxDetail))
		}
	}
	if p.Meta.Partial != "" {
		facts = append(facts, shorten(p.Meta.Partial, maxDetail))
	}
	if !p.isText {
		facts = append(facts, shorten(cmp.Or(p.MIMEType, "unknown type"), maxDetail), content.Size(len(p.Data)))
		if !isImage(p.Data) {
			facts = append(facts, "not text, so it cannot be shown; ask the user for it as text")
		}
	}
	if facts == nil {
		return ""
	}
	return "[" + strings.Join(facts, ", ") + "]\n"
}

// addText adds whole lines. Only one that is longer than maxRow may be cut.
func (r *reading) addText(ctx context.Context, p part, at place) (next place, isFull bool) {
	for line := range strings.Lines(content.AfterLines(p.text, at.line-p.firstLine())) {
		for start := characterStart(line, at.column-1); start < len(line); {
			end := characterStart(line, start+maxRow)
			if !r.add(ctx, line[start:end]) {
				return place{at.part, at.line, start + 1}, true
			}
			start = end
		}
		at.line, at.column = at.line+1, 1
	}
	return place{}, false
}
