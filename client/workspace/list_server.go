package workspace

import (
	"context"
	"iter"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
)

// ListServer yields all the resources of a server, which need not be in a workspace, and then those that only its
// directories list. It goes on after an error.
func ListServer(ctx context.Context, conn *client.Conn) iter.Seq2[[]resource.Resource, error] {
	return allResources(ctx, conn, func() bool { return false })
}
