package bundle

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// ToolText is a tool as a host gives it to a model: its name, description and input schema. Icons, annotations, _meta
// and the output schema are for the host. The server's spacing and escapes are lost on the way, so they are here too.
func ToolText(tool resource.Tool) string {
	definition := lenient.Object{}.With("name", lenient.Quote(tool.Name))
	if tool.Description != "" {
		definition = definition.With("description", lenient.Quote(tool.Description))
	}
	text := jsontext.Value(definition.With("inputSchema", lenient.Value(tool.InputSchema)).Value())
	_ = text.Format(content.LenientJSON) // What cannot be formatted stays as it is.
	return string(text)
}

// ToolCost is the number of tokens that tools' definitions cost a model at every turn.
func ToolCost(ctx context.Context, tools []resource.Tool) (int, error) {
	total := 0
	for _, tool := range tools {
		if tool.AppOnly {
			continue
		}
		tokens, err := Tokens(ctx, ToolText(tool))
		if err != nil {
			return 0, fmt.Errorf("counting %s: %w", tool.Name, err)
		}
		total += tokens
	}
	return total, nil
}
