package session

import (
	"context"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

// ReadDirectly asks a server in this process for content alone. The Reading is nil if that takes an ordinary read.
func (s *Session) ReadDirectly(ctx context.Context, uri string) (resource.Borrowed, error) {
	if !transport.ReadsDirectly(s.transport, uri) {
		return resource.Borrowed{}, nil
	}
	// No server parses this request, so it is written in a revision that adds no _meta.
	result, err := s.exchange(ctx, request{
		method: transport.MethodReadDirectly, params: param("uri", uri), protocol: resource.Protocols[0],
	})
	read, _ := result.Direct.(resource.Borrowed)
	return read, err
}
