package subject

import (
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// ContextURI is what the context calls a row. Tools and prompts have only names.
func ContextURI(key catalog.Key) string {
	if key.Kind == catalog.Resource {
		return key.ID
	}
	return key.Kind.String() + ":" + key.ID
}

// RowKey is the key of the row that an item was made from. It undoes ContextURI.
func RowKey(item bundle.Item) catalog.Key {
	for _, kind := range []catalog.Kind{catalog.Template, catalog.Tool, catalog.Prompt} {
		if id, found := strings.CutPrefix(item.Resource.URI, kind.String()+":"); found && item.Fixed != nil {
			return catalog.Key{Server: item.Server(), Kind: kind, ID: id}
		}
	}
	return catalog.Key{Server: item.Server(), Kind: catalog.Resource, ID: item.Resource.URI}
}

// ContextItem is row i as a piece of context: a resource's content, or anything else's definition.
func ContextItem(conn *client.Conn, layout *catalog.Layout, i int) bundle.Item {
	row := &layout.Rows[i]
	if row.Kind == catalog.Resource {
		return bundle.Item{Conn: conn, Resource: *row.Entry, Name: layout.Source(i).Root.Name(row.Entry.URI)}
	}
	described := resource.Resource{
		URI: ContextURI(layout.Key(i)), Name: row.Entry.Name, MIMEType: "application/json", Size: resource.UnknownSize,
	}
	if row.Kind == catalog.Tool && layout.Tool(i).AppOnly {
		described.Audience = resource.ForUser
	}
	return bundle.Item{Conn: conn, Resource: described, Fixed: definition(layout, i)}
}

// ShownItem is what the preview shows, as a piece of context. The state must be Shown. hasLines is false for a
// definition: the lines on screen describe it, and are not its own.
func (m *Model) ShownItem() (item bundle.Item, hasLines bool) {
	row := m.row
	if c := m.callOf(row.Key); c != nil {
		result := resource.Resource{URI: c.uri(), Name: row.Item.Name, Size: resource.UnknownSize}
		return bundle.Item{Conn: row.Server.Conn, Resource: result, Fixed: c.result}, true
	}
	return ContextItem(row.Server.Conn, row.Layout, row.Index), row.Key.Kind == catalog.Resource
}

// definition is a tool, prompt or template as a model is given it.
func definition(layout *catalog.Layout, i int) *resource.Reading {
	text := layout.Rows[i].Entry.Raw
	if layout.Rows[i].Kind == catalog.Tool {
		text = bundle.ToolText(layout.Tool(i))
	}
	return &resource.Reading{Parts: []resource.Part{{MIMEType: "application/json", Data: text}}}
}
