package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
)

// textOf is a reading with each part as text, cut to the item's lines. Unless raw is set, documents are converted.
// What the text lacks is noted.
func (a *app) textOf(ctx context.Context, result workspace.NamedReading, raw bool) (*resource.Reading, error) {
	item, name := result.Item, cmp.Or(result.Item.Name, result.URI)
	converted, earlierLines := &resource.Reading{}, 0
	for _, part := range result.Reading.Parts {
		part.URI = cmp.Or(part.URI, result.URI)
		if part.Link {
			converted.Parts = append(converted.Parts, part)
			continue
		}
		text, err := document.Convert(ctx, part, document.Options{Name: item.Resource.Name, Raw: raw})
		if raw && !text.IsText { // A binary document has no lines but those of its text.
			text, err = document.Convert(ctx, part, document.Options{Name: item.Resource.Name})
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !text.IsText {
			a.warn(fmt.Errorf("%s: it is binary, and has no lines of text", name))
			continue
		}
		for _, note := range text.Notes {
			a.note(content.Safe(name + ": " + note))
		}
		if err := content.CheckEncoding(text.Content); err != nil && !raw {
			a.note(content.Safe(name) + ": " + withAdvice(err))
		}
		part.Data, part.Blob, part.MIMEType = text.Content, false, cmp.Or(text.MIMEType, part.MIMEType)
		if item.From > 0 {
			rest := content.AfterLines(text.Content, max(0, item.From-1-earlierLines))
			part.Data = strings.TrimSuffix(rest, content.AfterLines(text.Content, max(0, item.To-earlierLines)))
			earlierLines += content.CountLines(text.Content)
		}
		converted.Parts = append(converted.Parts, part)
	}
	if item.From > earlierLines && len(converted.Parts) > 0 {
		return nil, fmt.Errorf("%s has no line %d: it has %s", name, item.From, content.Count(earlierLines, "line"))
	}
	return converted, nil
}
