package main

import (
	"context"
	"errors"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
)

// withDefinitions puts the servers' definitions before the items, where a host has them.
func (a *app) withDefinitions(ctx context.Context, items []bundle.Item) ([]bundle.Item, error) {
	costs := a.countCosts(ctx)
	if a.failed.Load() {
		return nil, errReported
	}
	var definitions []bundle.Item
	for _, server := range costs {
		definitions = append(definitions, server.ContextItems(server.conn)...)
	}
	if len(definitions)+len(items) == 0 {
		return nil, errors.New("there are no instructions, tools or skills to pack; choose a server with -s SERVER")
	}
	tokens := content.Count(totalCost(costs).Tokens, "token")
	a.progress.aside(func() { a.note("the definitions cost a host " + tokens + ", without their wrappers here") })
	return append(definitions, items...), nil
}
