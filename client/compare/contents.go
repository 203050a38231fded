package compare

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

const (
	// maxPagedText bounds what is kept of each side's pages, from the first that differs.
	maxPagedText = 64 << 20
)

// pages reads one side's version of a resource.
type pages struct {
	side *side
	// next is the URI to read, or "" at the end.
	next  string
	count int
	// first, if it has a Reading, is the first page.
	first resource.Borrowed
	// release, if not nil, lets the memory of the latest page be used again.
	release func()
}

func pagesOf(s *side, listed entry, first resource.Borrowed) pages {
	if listed.Resource == nil || listed.IsDirectory() {
		return pages{side: s}
	}
	return pages{side: s, next: listed.source, first: first}
}

// read gives the next page, or an empty one after the last.
func (p *pages) read(ctx context.Context) (*resource.Reading, error) {
	if p.next == "" {
		return &resource.Reading{}, nil
	}
	read := p.first
	if read.Reading == nil || p.count > 0 {
		var err error
		read, err = p.side.conn.ReadContent(ctx, p.next)
		if err != nil {
			return nil, err
		}
	}
	next := bundle.NextPage(read.Reading)
	p.count++
	if p.count > resource.MaxPages || next == p.next {
		return nil, fmt.Errorf("%s: %s: its pages do not end", p.side.conn.Name(), masking{}.name(p.next))
	}
	p.next, p.release = next, read.Release
	return read.Reading, nil
}

// discard is for when nothing refers to the latest page any more.
func (p *pages) discard() {
	if p.release != nil {
		p.release()
	}
}

// readStored gives the parts of the next page, in the form that a snapshot on either side has.
func (p *pages) readStored(ctx context.Context) ([]resource.Part, error) {
	reading, err := p.read(ctx)
	if err != nil {
		return nil, err
	}
	return p.side.stored(ctx, reading).Parts, nil
}

// contentComparison compares the contents of one pair.
type contentComparison struct {
	*sides
	pair       pair
	raw, brief bool

	differs    bool
	difference Difference
	print      fingerprint
	masker     pairMasker
}

func (c *contentComparison) compare(ctx context.Context, ahead firstPages) error {
	c.masker.masking = c.mask
	old, new := pagesOf(c.old, c.pair.old, ahead.old), pagesOf(c.new, c.pair.new, ahead.new)
	if c.pair.old.Resource == nil {
		return c.describeOnly(ctx, new)
	}
	if c.pair.new.Resource == nil {
		return c.describeOnly(ctx, old)
	}
	for sameLines := 0; ; {
		oldPage, oldErr := old.read(ctx)
		newPage, newErr := new.read(ctx)
		if err := errors.Join(oldErr, newErr); err != nil {
			return err
		}
		a, b := oldPage.Parts, newPage.Parts
		if !slices.EqualFunc(a, b, c.areSame) { // Masking is slow, and most contents have nothing to mask.
			a, b = c.old.stored(ctx, oldPage).Parts, c.new.stored(ctx, newPage).Parts
		}
		c.differs = !slices.EqualFunc(a, b, c.areSame)
		isLast := old.next == "" && new.next == ""
		switch {
		case !c.differs && isLast, c.differs && c.brief:
			old.discard()
			new.discard()
			return nil
		case !c.differs:
			sameLines += strings.Count(textOfPage(a), "\n")
		case isLast && old.count == 1 && new.count == 1 && (!isTable(a) || !isTable(b)):
			c.compareParts(ctx, a, b)
			return nil
		default:
			return c.comparePages(ctx, sameLines, a, b, &old, &new)
		}
	}
}

func isWithheld(part resource.Part) bool {
	return bytes.Contains(part.Meta, []byte(mask.WholeFile)) && resource.ParseMeta(part.Meta).Masked[mask.WholeFile] > 0
}

// areSame ignores whether bytes came as text or in base64, and a type that mcpview itself gave to a file.
func (c *contentComparison) areSame(a, b resource.Part) bool {
	return a.Data == b.Data && (c.areOurs() || a.MIMEType == b.MIMEType &&
		appRequests(lenient.Value(a.Meta)) == appRequests(lenient.Value(b.Meta)))
}

// describeOnly measures a resource that only one side has.
func (c *contentComparison) describeOnly(ctx context.Context, only pages) error {
	digest := sha256.New()
	size, tokens := 0, 0
	for only.next != "" {
		parts, err := only.readStored(ctx)
		if err != nil {
			return err
		}
		for _, part := range parts {
			if isWithheld(part) {
				continue
			}
			_, _ = io.WriteString(digest, part.Data) // A hash takes everything.
			size += len(part.Data)
			text, _ := document.Convert(ctx, part, document.Options{Raw: c.raw}) // On an error it is the raw text.
			c.print.addToSample(strings.Lines(text.Content))
			if !c.brief {
				tokens += countTokens(ctx, text.Content)
			}
		}
	}
	if size > 0 {
		digest.Sum(c.print.digest[:0])
	}
	if tokens == 0 && size > 0 {
		c.note(content.Size(size) + " of binary content")
	}
	c.difference.Tokens = tokens
	if c.pair.new.Resource == nil {
		c.difference.Tokens = -tokens
	}
	return nil
}

func (c *contentComparison) note(text string) { c.difference.Notes = append(c.difference.Notes, text) }

func (c *contentComparison) compareParts(ctx context.Context, old, new []resource.Part) {
	count := max(len(old), len(new))
	if len(old) != len(new) {
		c.note(content.Count(len(old), "part") + " → " + content.Number(len(new)))
	}
	partAt := func(parts []resource.Part, i int) resource.Part {
		if i < len(parts) {
			return parts[i]
		}
		return resource.Part{}
	}
	for i := range count {
		a, b, label := partAt(old, i), partAt(new, i), ""
		if count > 1 {
			label = fmt.Sprintf("part %d", i+1)
		}
		if i < min(len(old), len(new)) && !c.areOurs() {
			c.comparePartDetails(strings.TrimSpace(label+" content"), a, b)
		}
		if a.Data != b.Data {
			c.compareData(ctx, label, a, b)
		}
	}
}

func (c *contentComparison) comparePartDetails(label string, old, new resource.Part) {
	describe := func(part resource.Part) members {
		return members{"mimeType": lenient.Quote(part.MIMEType), "ui": appRequests(lenient.Value(part.Meta))}
	}
	a, b := c.mask.json(describe(old).value(), describe(new).value())
	for _, field := range compareMembers(label+" ", membersOf(a), membersOf(b), 0) {
		isKnown := strings.HasSuffix(field.Path, " mimeType") && c.pair.old.MIMEType != c.pair.new.MIMEType
		if !isKnown {
			c.difference.addFields(field)
		}
	}
}

// compareData compares two parts whose bytes differ.
func (c *contentComparison) compareData(ctx context.Context, label string, oldPart, newPart resource.Part) {
	note := func(text string) { c.note(strings.TrimPrefix(label+": "+text, ": ")) }
	old, new := document.ConvertBoth(ctx, oldPart, newPart, document.Options{Raw: c.raw})
	sizes := content.Size(len(oldPart.Data)) + " → " + content.Size(len(newPart.Data))
	switch format := cmp.Or(new.Format, old.Format); {
	case !old.IsText || !new.IsText:
		note("the binary content differs: " + sizes)
		return
	case old.Content == new.Content && format != "":
		note("the " + format + " has the same text, but its bytes differ: " + sizes)
		return
	case old.Charset != new.Charset && format == "" && oldPart.Data != "" && newPart.Data != "":
		note("encoding: " + old.Charset + " → " + new.Charset)
	case old.Content == new.Content:
		note("only the byte order mark differs")
	case format != "":
		note("compared as the text of the " + format)
	}
	a, b := old.Content, new.Content
	if before, after := lineEnds(a), lineEnds(b); before != after && before != "" && after != "" {
		note("line ends: " + before + " → " + after)
		a, b = strings.ReplaceAll(a, "\r\n", "\n"), strings.ReplaceAll(b, "\r\n", "\n")
	}
	if a == b {
		return
	}
	// The rules for secrets depend on the kind of file, and on more of it than a hunk has.
	name := secrets.NameOf(c.pair.new.source)
	a, b = c.masker.text(name, a), c.masker.text(name, b)
	laidOld, laidNew, differ := content.Comparable(ctx, resource.Part{Data: a}, resource.Part{Data: b})
	switch {
	case a == b:
		note(onlySecretsDiffer)
	case !differ:
		note("the content differs: " + sizes)
	default:
		tokens := c.addHunks(ctx, laidOld, laidNew, 0, label)
		if laidOld != a || laidNew != b { // A model is given the text as it is, and not as it is laid out.
			tokens = tokensGained(ctx, a, b)
		}
		c.difference.Tokens += tokens
	}
}

// lineEnds names the line ends of a text, or is "" if it has none.
func lineEnds(text string) string {
	switch all, crlf := strings.Count(text, "\n"), strings.Count(text, "\r\n"); {
	case all == 0:
		return ""
	case crlf == 0:
		return "LF"
	case crlf == all:
		return "CRLF"
	}
	return "mixed"
}

// addHunks adds the diff of two texts that start after some lines. It returns how many more tokens the new one has.
// Only the hunks are counted, since the text between them has the same tokens in both.
func (c *contentComparison) addHunks(ctx context.Context, old, new string, linesBefore int, label string) (tokens int) {
	var diff strings.Builder
	for hunk := range content.Hunks(ctx, old, new) {
		var before, after strings.Builder
		for line := range strings.Lines(hunk.Body) {
			if line[0] == ' ' || line[0] == '-' {
				before.WriteString(line[1:])
			}
			if line[0] == ' ' || line[0] == '+' {
				after.WriteString(line[1:])
			}
		}
		tokens += countTokens(ctx, after.String()) - countTokens(ctx, before.String())
		hunk.OldStart, hunk.NewStart = hunk.OldStart+linesBefore, hunk.NewStart+linesBefore
		diff.WriteString(strings.TrimSpace(hunk.Header()+" "+label) + "\n")
		diff.WriteString(hunk.Body)
	}
	c.difference.Diff += diff.String()
	return tokens
}

// tokensGained counts only the lines from the first change to the last.
func tokensGained(ctx context.Context, old, new string) int {
	start := strings.LastIndexByte(old[:content.CommonPrefix(old, new)], '\n') + 1
	old, new = old[start:], new[start:]
	_, sameEnd, _ := strings.Cut(old[len(old)-content.CommonSuffix(old, new):], "\n")
	return countTokens(ctx, strings.TrimSuffix(new, sameEnd)) - countTokens(ctx, strings.TrimSuffix(old, sameEnd))
}

// comparePages compares the rest of a resource as one text, since one more row moves all those on later pages.
func (c *contentComparison) comparePages(
	ctx context.Context, sameLines int, oldPage, newPage []resource.Part, old, new *pages,
) error {
	a, oldErr := c.joinPages(ctx, oldPage, old)
	b, newErr := c.joinPages(ctx, newPage, new)
	switch err := errors.Join(oldErr, newErr); {
	case err != nil:
		return err
	case old.next != "" || new.next != "":
		c.note("only " + content.Size(maxPagedText) + " are compared, from the first page that differs")
	case a == b:
		c.note(onlySecretsDiffer)
	}
	c.difference.Tokens += c.addHunks(ctx, a, b, sameLines, "")
	return nil
}

func (c *contentComparison) joinPages(ctx context.Context, page []resource.Part, rest *pages) (string, error) {
	var text strings.Builder
	for {
		page = slices.Clone(page)
		for i := range page {
			page[i].Data = c.masker.text("page.json", page[i].Data)
		}
		text.WriteString(textOfPage(page))
		if rest.next == "" || text.Len() > maxPagedText {
			return text.String(), nil
		}
		var err error
		page, err = rest.readStored(ctx)
		if err != nil {
			return "", err
		}
	}
}

func isTable(page []resource.Part) bool {
	return len(page) == 1 && resource.ParseMeta(page[0].Meta).Columns != nil
}

// textOfPage has a line for each row of a table.
func textOfPage(page []resource.Part) string {
	var text strings.Builder
	if isTable(page) {
		for row := range lenient.Value(page[0].Data).Elements() {
			text.WriteString(string(row))
			text.WriteByte('\n')
		}
		return text.String()
	}
	for _, part := range page {
		text.WriteString(part.Data)
	}
	return text.String()
}
