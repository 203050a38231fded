package decode

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// An in-process server hands over listings and contents as mcp-go's values, so that they are never copied as JSON.

// marshal encodes one of mcp-go's types, which are written for encoding/json. What cannot be encoded is absent.
func marshal(value any) lenient.Value {
	data, _ := json.Marshal(value)
	return lenient.Value(data)
}

func directResource(entry *mcp.Resource) resource.Resource {
	r := resource.Resource{
		URI: entry.URI, Name: entry.Name, Title: entry.Title, Description: entry.Description, MIMEType: entry.MIMEType,
		Size: resource.UnknownSize,
	}
	if entry.Size != nil {
		r.Size = *entry.Size
	}
	if hints := entry.Annotations; hints != nil {
		r.ModifiedNanos, _ = parseTime(hints.LastModified)
		if hints.Priority != nil {
			r.Priority, r.HasPriority = float32(*hints.Priority), true
		}
		for _, role := range hints.Audience {
			r.Audience |= audienceOf(string(role))
		}
	}
	if entry.Meta != nil || entry.Icons != nil {
		r.Raw = string(marshal(entry))
	}
	return r
}

func (d Decoder) directParts(uri string, contents []mcp.ResourceContents) ([]resource.Part, error) {
	parts := make([]resource.Part, len(contents))
	for i, content := range contents {
		var part resource.Part
		var meta map[string]any
		if text, ok := mcp.AsTextResourceContents(content); ok {
			part, meta = resource.Part{URI: text.URI, MIMEType: text.MIMEType, Data: text.Text}, text.Meta
		} else if blob, ok := mcp.AsBlobResourceContents(content); ok {
			part, meta = resource.Part{URI: blob.URI, MIMEType: blob.MIMEType, Data: blob.Blob, Blob: true}, blob.Meta
		} else {
			return d.parts(uri, marshal(contents))
		}
		if part.URI == "" {
			part.URI = uri
		}
		if len(meta) > 0 {
			part.Meta = marshal(meta).JSON()
		}
		var err error
		parts[i], err = d.withoutBase64(part)
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}
