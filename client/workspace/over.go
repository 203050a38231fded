package workspace

import "github.com/mcpview/mcpview/client"

// Over is a workspace for choosing among the listed resources of a connection that belongs to someone else.
// It looks at no path and opens no server, and it must not be closed.
func Over(conn *client.Conn) *Workspace { return &Workspace{conns: []*client.Conn{conn}} }
