package client

import (
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// typedReply keeps the bulk of a result as it is, and has only its other members as JSON.
func typedReply(result any) (reply, bool) {
	var bulk any
	switch r := result.(type) {
	case *mcp.ListResourcesResult:
		return typedReply(*r)
	case *mcp.ReadResourceResult:
		return typedReply(*r)
	case mcp.ListResourcesResult:
		bulk, result = r.Resources, r.PaginatedResult
	case mcp.ReadResourceResult:
		if r.NeedsInput() {
			return reply{}, false
		}
		bulk, result = r, r.CacheableResult
	default:
		return reply{}, false
	}
	s := lenient.Scan(string(marshalled(result)))
	r := scanReply(&s)
	r.typed = bulk
	return r, true
}

func embeddedResource(entry *mcp.Resource) Resource {
	r := Resource{URI: entry.URI, Name: entry.Name, Title: entry.Title, Description: entry.Description, MIMEType: entry.MIMEType, Size: UnknownSize}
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
		r.Raw = string(marshalled(entry))
	}
	return r
}

func (c *Conn) embeddedParts(uri string, contents []mcp.ResourceContents) ([]Part, error) {
	parts := make([]Part, len(contents))
	for i, content := range contents {
		var meta map[string]any
		if text, ok := mcp.AsTextResourceContents(content); ok {
			parts[i], meta = Part{URI: text.URI, MIMEType: text.MIMEType, Data: text.Text}, text.Meta
		} else if blob, ok := mcp.AsBlobResourceContents(content); ok {
			parts[i], meta = Part{URI: blob.URI, MIMEType: blob.MIMEType, Data: blob.Blob, Blob: true}, blob.Meta
		} else {
			return c.decodeContents(uri, marshalled(contents))
		}
		if int64(len(parts[i].Data)) > c.options.MaxMessage {
			return nil, c.tooLarge()
		}
		if len(meta) > 0 {
			parts[i].Meta = marshalled(meta).JSON()
		}
		if err := c.finishPart(uri, &parts[i]); err != nil {
			return nil, err
		}
	}
	return parts, nil
}
