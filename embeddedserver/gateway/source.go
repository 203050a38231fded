package gateway

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

// source is one resource of a Selection.
type source struct {
	// items are its ranges, or else the whole.
	items   []bundle.Item
	options bundle.Options
}

func (s *source) add(item bundle.Item) {
	isSame := func(other bundle.Item) bool { return other.ID() == item.ID() }
	switch {
	case item.From == 0 && (!item.InBulk || !slices.ContainsFunc(s.items, isSame)):
		s.items = []bundle.Item{item}
	case len(s.items) > 0 && s.items[0].From == 0, slices.ContainsFunc(s.items, isSame):
	default:
		s.items = append(s.items, item)
	}
}

// equal reports whether two sources make the same of a reading.
func (s *source) equal(other *source) bool {
	a, b := s.options, other.options
	sameItem := func(x, y bundle.Item) bool {
		return x.ID() == y.ID() && x.Form == y.Form && x.Fixed == y.Fixed && x.InBulk == y.InBulk &&
			x.Name == y.Name && x.Resource.Name == y.Resource.Name && x.Resource.MIMEType == y.Resource.MIMEType
	}
	return slices.EqualFunc(s.items, other.items, sameItem) && a.NoMask == b.NoMask &&
		slices.Equal(a.Except, b.Except) && a.Form == b.Form && a.Generated == b.Generated &&
		a.LineNumbers == b.LineNumbers
}

func (s *source) server() resource.Server { return s.items[0].Conn }

func (s *source) clean(text string) string {
	return s.options.CleanField(hideCredentials(s.server(), text))
}

// shortName gives way to the URI if that has something to hide, since a secret may be known only by the rest of it.
func (s *source) shortName() string {
	item := s.items[0]
	if cleaned := s.clean(item.Resource.URI); cleaned != item.Resource.URI {
		return cleaned
	}
	return s.clean(item.ShortName())
}

// entry is what is listed, less the URI. It has no size, since only a read would tell that of the text.
func (s *source) entry() resource.Resource {
	item := s.items[0]
	listed := item.Resource
	entry := resource.Resource{
		Name: cmp.Or(s.clean(listed.Name), s.shortName()), Title: s.clean(listed.Title),
		Description: s.clean(listed.Description), MIMEType: s.clean(listed.MIMEType),
		Size: resource.UnknownSize, Annotations: listed.Annotations,
	}
	if mayBeConverted(listed) {
		entry.MIMEType = ""
	}
	if item.From > 0 {
		var ranges []string
		for _, each := range s.items {
			ranges = append(ranges, each.Range())
		}
		entry.Description = strings.TrimSpace(entry.Description + " (only lines " + strings.Join(ranges, ", ") + ")")
	}
	return entry
}

// mayBeConverted reports whether a read may give another type than the listed one, as of a PDF or a table.
func mayBeConverted(listed resource.Resource) bool {
	switch mimeType := content.MediaType(listed.MIMEType); mimeType {
	case "application/json":
		return resource.ParseMeta(listed.Meta()).Schema != nil
	case "application/xml", "application/yaml", "application/toml":
		return false
	default:
		return strings.HasPrefix(mimeType, "application/")
	}
}

func (s *source) read(ctx context.Context) (embeddedserver.Content, error) {
	item := s.items[0]
	if item.Fixed != nil {
		return s.render(ctx, item.Fixed)
	}
	reading, err := item.Conn.Read(ctx, item.Resource.URI)
	if err != nil {
		return embeddedserver.Content{}, forward(item.Conn, err)
	}
	return s.render(ctx, reading)
}

// render gives the text that a context has. A picture or a sound goes as it is, since a host can use it.
func (s *source) render(ctx context.Context, reading *resource.Reading) (none embeddedserver.Content, _ error) {
	if problem := reading.SkillProblem(); problem != "" {
		return none, fmt.Errorf("%w: it fails its skill's check: %s", resource.ErrWithheld, s.clean(problem))
	}
	options := s.options
	options.Format, options.Schema = bundle.JSON, nil
	options.Blobs = !slices.ContainsFunc(reading.Parts, func(part resource.Part) bool {
		return part.Blob && !mask.IsMedia(part)
	})
	var parts []embeddedserver.Content
	var failure error
	for _, item := range s.items {
		masked, err := bundle.Mask(ctx, item, reading, options)
		if err == nil && len(masked.Sections) == 0 {
			err = fmt.Errorf("%w: %s", resource.ErrWithheld, masked.Findings[0].Detail)
		}
		failure = cmp.Or(failure, err)
		for i := range masked.Sections {
			part := s.contentOf(masked, i)
			if item.From == 0 && i < len(reading.Parts) && reading.Parts[i].URI != item.Resource.URI {
				part.URI = mask.EscapeURI(s.clean(reading.Parts[i].URI))
			}
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 || ctx.Err() != nil { // A range that the text no longer reaches spoils no other.
		return none, cmp.Or(ctx.Err(), failure)
	}
	parts[0].More = parts[1:]
	return parts[0], nil
}

func (s *source) contentOf(masked bundle.Masked, index int) embeddedserver.Content {
	section, details := masked.Sections[index], masked.Details(index)
	found := embeddedserver.Content{
		MIMEType: hideCredentials(s.server(), details.MIMEType), Meta: details.Meta, FirstLine: details.FirstLine,
	}
	found.Meta.Partial = hideCredentials(s.server(), found.Meta.Partial)
	if section.Blob != "" {
		found.Data, found.Binary = []byte(section.Blob), true
		return found
	}
	if details.FirstLine == 0 || found.Meta.Converted != "" && found.MIMEType == "" {
		found.MIMEType = "text/plain"
	}
	setData(&found, s.server(), section.Text)
	return found
}

// setData gives content its data, less the server's own credentials.
func setData(c *embeddedserver.Content, server resource.Server, data string) {
	hidden := hideCredentials(server, data)
	c.Data = []byte(hidden)
	if hidden == data {
		return
	}
	if c.Meta.Masked == nil {
		c.Meta.Masked = map[string]int{}
	}
	c.Meta.Masked["credential of the server"] = max(1, strings.Count(hidden, "[hidden]"))
}

// digest stands for what a read gives. The zero value stands for a failure.
type digest [sha256.Size]byte

// follow reports the state of the source now, and whenever it may have changed.
func (s *source) follow(ctx context.Context, report func(digest)) {
	item := s.items[0]
	if item.Fixed != nil {
		report(s.digestOf(ctx, item.Fixed))
		return
	}
	for update := range item.Conn.Follow(ctx, item.Resource.URI, resource.FollowOptions{Background: true}) {
		var now digest
		if update.Err == nil && update.Reading != nil {
			now = s.digestOf(ctx, update.Reading)
		}
		if ctx.Err() == nil {
			report(now)
		}
	}
}

func (s *source) digestOf(ctx context.Context, reading *resource.Reading) digest {
	first, err := s.render(ctx, reading)
	if err != nil {
		return digest{}
	}
	hash := sha256.New()
	for _, part := range append(first.More, first) {
		fmt.Fprintln(hash, len(part.Data), part.MIMEType)
		hash.Write(part.Data)
	}
	return digest(hash.Sum(nil))
}
