package hosttools

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

func (t tools) list(ctx context.Context, given arguments) ([]mcp.Content, error) {
	w, err := t.newWalk(given)
	if err != nil {
		return nil, err
	}
	var result page
listing:
	for entries := range w.pages(ctx) {
		for _, e := range entries {
			if !result.add(ctx, describe(e.Resource)) {
				w.next = &e.at
				break listing
			}
		}
	}
	notes := w.notes(listTool)
	switch {
	case result.lines > 0 || w.next != nil:
	case given.cursor != "":
		notes = append(notes, "There are no more resources.")
	case given.filter != "":
		notes = append(notes, "No URI or name contains that text. The filter is plain text, not a glob; "+
			"try less of it, or leave it out.")
	default:
		notes = append(notes, "This server lists no resources.")
	}
	return result.finish(notes...), w.err()
}

// describe returns an entry's line: its URI and, after tabs, whatever else is known and adds to that.
func describe(r *resource.Resource) string {
	fields := []string{shorten(r.URI, maxRow)}
	add := func(detail string) {
		if detail != "" {
			fields = append(fields, shorten(detail, maxDetail))
		}
	}
	if r.Size != resource.UnknownSize {
		add(content.Size(r.Size))
	}
	add(r.MIMEType)
	if r.Title != "" {
		add(r.Title)
	} else if !strings.HasSuffix(r.URI, r.Name) {
		add(r.Name)
	}
	add(r.Description)
	return strings.Join(fields, "\t") + "\n"
}
