package embeddedserver

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// This file applies Options.Mask. What counts as a secret is for packages mask and secrets to say.

// mask masks one part. Content without a secret stays as it is, byte for byte.
func (s *Server) mask(ctx context.Context, part *Content) {
	if part.MetadataOf != "" {
		s.correctSize(ctx, part)
		return
	}
	maskData(ctx, part)
	if part.OtherMeta != nil {
		part.OtherMeta = mask.Meta(part.OtherMeta)
	}
	if file := part.Meta.File; file != nil && part.Meta.Masked != nil {
		part.Meta.File = new(*file)
		part.Meta.File.Size = int64(len(part.Data))
	}
}

// correctSize makes a file's metadata give the size of the masked content.
func (s *Server) correctSize(ctx context.Context, metadata *Content) {
	var info resource.FileInfo
	parts, err := s.Read(ctx, metadata.MetadataOf)
	if err != nil || parts[0].Meta.Masked == nil || json.Unmarshal(metadata.Data, &info) != nil {
		return
	}
	info.Size = int64(len(parts[0].Data))
	data, _ := json.Marshal(info, jsontext.WithIndent("  ")) // It has just been decoded.
	data = append(data, '\n')
	metadata.Data = data
}

func maskData(ctx context.Context, c *Content) {
	name := secrets.NameOf(c.URI)
	if c.Meta.File != nil {
		name = c.Meta.File.Path
	}
	if part, changed := mask.Part(ctx, name, c.asPart(), &c.Meta); changed {
		c.Data, c.MIMEType, c.Binary = []byte(part.Data), part.MIMEType, part.Blob
	}
}

// maskEntries returns a copy, since a page may be its provider's own.
func maskEntries(entries []resource.Resource) []resource.Resource {
	masked := make([]resource.Resource, len(entries))
	for i, entry := range entries {
		masked[i] = maskEntry(entry)
	}
	return masked
}

// maskEntry also drops the size, since only a read would tell what it is after masking.
func maskEntry(entry resource.Resource) resource.Resource {
	entry.Name, entry.Title = secrets.Masked(entry.Name), secrets.Masked(entry.Title)
	entry.Description = secrets.Masked(entry.Description)
	if !mask.IsMediaType(entry.MIMEType) {
		entry.Size = resource.UnknownSize
	}
	if entry.Raw != "" {
		entry.Raw = OnlyMeta(mask.Meta(entry.Meta()))
	}
	return entry
}

// OnlyMeta is the Raw of an entry whose other fields have changed. The server takes nothing else from Raw.
func OnlyMeta(meta jsontext.Value) string {
	if len(meta) == 0 {
		return ""
	}
	return `{"_meta":` + string(meta) + "}"
}
