package bundle

import (
	"context"
	"fmt"

	"github.com/mcpview/mcpview/client/resource"
)

// ToolCost is the number of tokens that tools' definitions cost a model at every turn.
func ToolCost(ctx context.Context, tools []resource.Tool) (int, error) {
	total := 0
	for _, tool := range tools {
		if tool.AppOnly {
			continue
		}
		tokens, err := Tokens(ctx, tool.Raw)
		if err != nil {
			return 0, fmt.Errorf("counting %s: %w", tool.Name, err)
		}
		total += tokens
	}
	return total, nil
}
