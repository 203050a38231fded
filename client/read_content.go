package client

import (
	"context"

	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
)

// ReadContent implements resource.ContentReader. Only the embedded server has anything to leave out.
func (c *Conn) ReadContent(ctx context.Context, uri string) (read resource.Borrowed, err error) {
	if c.target.Embedded != nil {
		read, err = retry(ctx, c, func(s *session.Session) (resource.Borrowed, error) {
			return s.ReadDirectly(ctx, uri)
		})
	}
	if read.Reading != nil || err != nil {
		return read, c.nameError(uri, err)
	}
	read.Reading, err = c.Read(ctx, uri)
	return read, err
}
