package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// Masked is an item as safe text, with no wrapper.
type Masked struct {
	// Sections has one for each part in the item's range. There are none if the first finding is LeftOut.
	Sections []Section
	Findings []Finding
	// Generated is set for a lock file, and for minified or generated code.
	Generated bool
}

// Mask turns a reading of an item into exactly the text that a context wraps: converted, cut to its range, with
// secrets masked and hidden characters spelt out.
func Mask(ctx context.Context, item Item, reading *resource.Reading, options Options) (Masked, error) {
	if err := reading.SkillError(); err != nil {
		return Masked{}, err
	}
	item.Form = cmp.Or(item.Form, options.Form)
	parts := decode(ctx, item, reading)
	masked := Masked{Generated: isGenerated(item, parts)}
	switch {
	case masked.Generated && options.skipsGenerated(item):
		masked.Findings = leftOut("it is a lock, minified or generated file")
		return masked, nil
	case item.InBulk && len(parts) == 1 && isSavedContext(parts[0].text):
		return Masked{Findings: leftOut("it is a saved context")}, nil
	}
	clean := cleaner{options: options}
	if !item.Resource.Audience.Includes(resource.ForAssistant) {
		clean.findings = append(clean.findings, Finding{Kind: ForUser, Detail: whyForUser(item)})
	}
	missing := Missing(reading)
	if missing != "" {
		clean.findings = append(clean.findings, Finding{Kind: Partial, Detail: missing})
	}
	sections, err := clean.sections(ctx, item, parts, missing)
	if err != nil {
		return Masked{}, err
	}
	masked.Sections = sections
	masked.Findings = slices.Concat(clean.findings, schemaFindings(item.Resource, parts, options.Schema))
	return masked, ctx.Err()
}

// Section is one part of an item, with every string safe to write.
type Section struct {
	Text string
	// Blob is binary content that is written in place of Text.
	Blob string

	// source is the short name.
	source, uri, server, name, description, mimeType string
	lines, part, role, convertedFrom                 string
	// partial tells the model that there is more than it is given.
	partial string
	// note is set for words of the context's own, which have only Text.
	note noteKind

	// firstLine is the number of Text's first line, or 0 for a placeholder.
	firstLine int
	// firstFinding and endFinding bound the cleaner's findings that are about Text.
	firstFinding, endFinding int
}

// numbered is Text with each line's number in the resource.
func (s Section) numbered() string {
	var out strings.Builder
	out.Grow(len(s.Text) + 6*strings.Count(s.Text, "\n"))
	number := s.firstLine
	for line := range strings.Lines(s.Text) {
		write(&out, strconv.Itoa(number), ": ", line)
		number++
	}
	return out.String()
}

// joinNotes puts those that are not empty into one.
func joinNotes(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "; " + second
}

// rangeNote says that an item of so many lines is only a range of them, or is "".
func rangeNote(item Item, lines int) string {
	if item.From == 0 || item.From == 1 && item.To >= lines {
		return ""
	}
	return fmt.Sprintf("only lines %d-%d of %d", item.From, min(item.To, lines), lines)
}

// sections cleans each part of an item that lies in its range. missing is what Missing said of the reading.
func (c *cleaner) sections(ctx context.Context, item Item, parts []decodedPart, missing string) ([]Section, error) {
	if len(parts) == 0 {
		parts = []decodedPart{{isText: true, firstLine: 1}}
	}
	last := parts[len(parts)-1]
	lines := last.firstLine + last.lines - 1
	if item.From > lines {
		return nil, fmt.Errorf("it has only %s of text; choose the range again", content.Count(lines, "line"))
	}
	listed := item.Resource
	shared := Section{
		uri:         c.cleanField("URI", listed.URI),
		server:      c.cleanField("server's name", item.Server()),
		name:        c.cleanField("name", cmp.Or(listed.Name, listed.Title)),
		description: c.cleanField("description", listed.Description),
		partial:     c.cleanField("link to the next page", joinNotes(rangeNote(item, lines), missing)),
	}
	shared.source = c.cleanShortName(item, shared.uri)
	if c.options.severalServers && item.hasServer() {
		shared.source = shared.server + ":" + shared.source
	}
	var sections []Section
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
		c.noteConversion(&s, item, part)
		c.fill(ctx, &s, item, part, start, end)
		sections = append(sections, s)
	}
	if len(sections) == 0 {
		return nil, errors.New("the range ends before it starts; choose it again")
	}
	return sections, nil
}

// cleanShortName gives way to the cleaned URI if that had something to hide, since a secret
// may be known only by the rest of the URI.
func (c *cleaner) cleanShortName(item Item, cleanedURI string) string {
	isFile := strings.HasPrefix(cleanedURI, "file:")
	if item.Name == "" || cleanedURI != item.Resource.URI && !isFile {
		return cleanedURI
	}
	return c.cleanField("name", item.Name)
}

// noteConversion tells the user and the model that a part was read as text, and what that lost.
func (c *cleaner) noteConversion(s *Section, item Item, part decodedPart) {
	if part.convertedFrom != "" {
		s.convertedFrom, s.mimeType = part.convertedFrom, part.converted.MIMEType
		c.findings = append(c.findings, Finding{Kind: Converted, Detail: "read as text, from " + part.convertedFrom})
	}
	if part.lost != "" {
		lost := c.cleanField("error", part.lost)
		s.partial = joinNotes(s.partial, lost)
		c.findings = append(c.findings, Finding{Kind: Unconverted, Detail: lost})
	}
	if item.From > 0 {
		from, to := item.From-part.firstLine+1, min(item.To-part.firstLine+1, part.lines)
		s.partial = joinNotes(s.partial, c.cleanField("place", part.converted.WhereRange(from, to)))
	}
}

// fill gives a section its content: part.text[start:end], or what stands for a part that has no text.
func (c *cleaner) fill(ctx context.Context, s *Section, item Item, part decodedPart, start, end int) {
	switch {
	case part.Link:
		s.Text = "[link to " + c.cleanField("link", part.URI) + "]"
	case part.isText:
		s.firstFinding = len(c.findings)
		s.Text = c.cleanText(part.fileURI(item), part, start, end)
		s.firstLine = max(item.From, part.firstLine)
		for _, finding := range unseenFindings(ctx, item, part) {
			finding.Row = finding.Line - s.firstLine
			c.findings = append(c.findings, finding)
		}
		s.endFinding = len(c.findings)
		if c.options.LineNumbers && !item.isShownText {
			s.Text = s.numbered()
		}
	case c.options.Blobs && c.options.Format == JSON:
		s.Blob = part.Data
	default:
		kind := content.Size(len(part.Data)) + " of " + content.Sniff(part.Data)
		s.Text = "[binary content not included: " + kind + "]"
		c.findings = append(c.findings, Finding{Kind: Binary, Detail: "a placeholder stands for " + kind})
	}
}

// fileURI says what kind of file a part is, which the rules for secrets depend on. The read of a folder has a part
// for each of its files.
func (d decodedPart) fileURI(item Item) string {
	if strings.Contains(resource.FileName(d.URI), ".") {
		return d.URI
	}
	return item.Resource.URI
}
