package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// Document is one item as it stands in the output. It is never changed.
type Document struct {
	Item
	// Text is the item with its wrapper. It is empty when the item failed or is left out.
	Text     string
	Tokens   int
	Findings []Finding
	// Err says why there is no Text.
	Err error
}

// Failure says why the document fails a context: it could not be read, or it breaks its schema.
func (d *Document) Failure() error {
	if d.Err == nil && slices.ContainsFunc(d.Findings, func(f Finding) bool { return f.Kind == Invalid }) {
		return fmt.Errorf("%s: %s breaks its schema", d.Server(), d.Label())
	}
	return d.Err
}

// Load reads and renders items concurrently, and yields them in order. Each server has its own share
// of reads, so that one which does not answer delays no other. It stops early when ctx ends.
func Load(ctx context.Context, items iter.Seq[Item], options Options) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		all := slices.Collect(items)
		byServer := map[resource.Server][]int{}
		for i, item := range all {
			byServer[item.Conn] = append(byServer[item.Conn], i)
		}
		type loaded struct {
			index    int
			document *Document
		}
		loadServer := func(ctx context.Context, indexes []int) iter.Seq[loaded] {
			return ordered.Map(ctx, concurrentReads, slices.Values(indexes), func(ctx context.Context, i int) loaded {
				return loaded{i, loadItem(ctx, all[i], options)}
			})
		}
		documents, next := make([]*Document, len(all)), 0
		for result := range ordered.Merge(ctx, 0, slices.Collect(maps.Values(byServer)), loadServer) {
			documents[result.index] = result.document
			for ; next < len(all) && documents[next] != nil; next++ {
				if !yield(documents[next]) {
					return
				}
			}
		}
	}
}

func loadItem(ctx context.Context, item Item, options Options) *Document {
	if item.LeftOut() {
		return render(ctx, item, nil, options)
	}
	reading, err := item.read(ctx)
	if err != nil {
		return &Document{Item: item, Err: err}
	}
	return render(ctx, item, reading, options)
}

const forUserOnly = "its audience is the user, not the assistant"

// render makes a reading of an item safe, wraps it and counts it. An item that is left out needs no reading.
func render(ctx context.Context, item Item, reading *resource.Reading, options Options) *Document {
	document := &Document{Item: item}
	if item.LeftOut() {
		document.Findings = []Finding{{Kind: LeftOut, Detail: "left out: " + forUserOnly + "; name it to include it"}}
		return document
	}
	clean := cleaner{options: options}
	if !item.Resource.Audience.Includes(resource.ForAssistant) {
		clean.findings = append(clean.findings, Finding{Kind: ForUser, Detail: forUserOnly})
	}
	parts := decode(reading)
	if item.InBulk && isSavedContext(parts) {
		document.Findings = []Finding{savedContextFinding}
		return document
	}
	missing := Missing(reading)
	if missing != "" {
		clean.findings = append(clean.findings, Finding{Kind: Partial, Detail: missing})
	}
	sections, err := clean.sections(item, parts, missing)
	if err != nil {
		document.Err = fmt.Errorf("%s: %s: %w", item.Server(), item.Label(), err)
		return document
	}

	layout := options.Format.layout()
	var out strings.Builder
	rows, counted := 0, 0
	for i, section := range sections {
		if i > 0 {
			out.WriteString(layout.between)
		}
		start := layout.write(&out, section)
		rows, counted = rows+strings.Count(out.String()[counted:start], "\n"), start
		for j := section.firstFinding; j < section.endFinding; j++ {
			if options.Format == JSON { // its content is on one line
				clean.findings[j].Row = 0
			}
			clean.findings[j].Row += rows
		}
	}
	document.Findings = slices.Concat(clean.findings, schemaFindings(item.Resource, parts, options.Schema))
	document.Tokens, document.Err = Tokens(ctx, out.String())
	if document.Err == nil {
		document.Text = out.String()
	}
	return document
}

// section is one part of an item, with every string safe to write.
type section struct {
	source, server, name, description, mimeType string
	lines, part, role                           string
	text                                        string
	// partial tells the model that there is more than it is given.
	partial string
	// blob is binary content that is written in place of text.
	blob string
	// firstFinding and endFinding bound the cleaner's findings that are about text.
	firstFinding, endFinding int
}

// partialNote says what an item of so many lines lacks, given what its server left out.
func partialNote(item Item, lines int, missing string) string {
	if item.From == 0 || item.From == 1 && item.To >= lines {
		return missing
	}
	note := fmt.Sprintf("only lines %d-%d of %d", item.From, min(item.To, lines), lines)
	if missing != "" {
		note += "; " + missing
	}
	return note
}

// sections cleans each part of an item that lies in its range. missing is what Missing said of the reading.
func (c *cleaner) sections(item Item, parts []decodedPart, missing string) ([]section, error) {
	if len(parts) == 0 {
		parts = []decodedPart{{isText: true, firstLine: 1}}
	}
	last := parts[len(parts)-1]
	lines := last.firstLine + last.lines - 1
	if item.From > lines {
		return nil, fmt.Errorf("it has only %s of text; choose the range again", content.Count(lines, "line"))
	}
	listed := item.Resource
	shared := section{
		source:      c.cleanField("URI", listed.URI),
		server:      c.cleanField("server's name", item.Server()),
		name:        c.cleanField("name", cmp.Or(listed.Name, listed.Title)),
		description: c.cleanField("description", listed.Description),
		partial:     c.cleanField("link to the next page", partialNote(item, lines, missing)),
	}
	var sections []section
	for i, part := range parts {
		s, start, end := shared, 0, len(part.text)
		if item.From > 0 {
			from, to := max(item.From, part.firstLine), min(item.To, part.firstLine+part.lines-1)
			if from > to {
				continue
			}
			s.lines, start, end = Item{From: from, To: to}.Range(), part.offsetOf(from), part.offsetOf(to+1)
		}
		s.mimeType = c.cleanField("MIME type", cmp.Or(part.MIMEType, listed.MIMEType))
		s.role = c.cleanField("role", part.Role)
		if len(parts) > 1 {
			s.part = fmt.Sprintf("%d of %d", i+1, len(parts))
			if part.URI != "" && part.URI != listed.URI && !part.Link {
				s.part += ", " + c.cleanField("URI of a part", part.URI)
			}
		}
		switch {
		case part.Link:
			s.text = "[link to " + c.cleanField("link", part.URI) + "]"
		case part.isText:
			s.firstFinding = len(c.findings)
			s.text = c.cleanText(listed.URI, part, start, end)
			s.endFinding = len(c.findings)
		case c.options.Blobs && c.options.Format == JSON:
			s.blob = part.Data
		default:
			kind := content.Size(len(part.Data)) + " of " + content.Sniff(part.Data)
			s.text = "[binary content not included: " + kind + "]"
			c.findings = append(c.findings, Finding{Kind: Binary, Detail: "a placeholder stands for " + kind})
		}
		sections = append(sections, s)
	}
	if len(sections) == 0 {
		return nil, errors.New("the range ends before it starts; choose it again")
	}
	return sections, nil
}
