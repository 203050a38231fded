package session

import (
	"context"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

// ReadDirectly asks a server in this process for content alone. It returns nil, or a result for each URI. One without
// a Reading takes an ordinary read.
func (s *Session) ReadDirectly(ctx context.Context, uris []string) ([]resource.Borrowed, error) {
	if !transport.ReadsDirectly(s.transport, uris[0]) {
		return nil, nil
	}
	// Only the log reads this request's text, so it is written in a revision that adds no _meta.
	params := param("uri", uris[0])
	if len(uris) > 1 {
		params = params.With("more", number(int64(len(uris)-1)))
	}
	result, err := s.exchange(ctx, request{
		method: transport.MethodReadDirectly, params: params, uris: uris, protocol: resource.Protocols[0],
	})
	reads, _ := result.Direct.([]resource.Borrowed)
	return reads, err
}
