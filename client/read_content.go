package client

import (
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
)

// ReadContent implements resource.ContentReader. Only the embedded server has anything to leave out.
func (c *Conn) ReadContent(ctx context.Context, uri string) (resource.Borrowed, error) {
	reads, err := c.readDirectly(ctx, []string{uri})
	if len(reads) > 0 && reads[0].Reading != nil {
		return reads[0], nil
	}
	if err != nil {
		return resource.Borrowed{}, c.nameError(uri, err)
	}
	reading, err := c.Read(ctx, uri)
	return resource.Borrowed{Reading: reading}, err
}

// IsLocalFile implements resource.ContentReader.
func (c *Conn) IsLocalFile(uri string) bool {
	return c.target.Embedded != nil && c.target.Path != "" && c.target.Snapshot == nil &&
		strings.HasPrefix(uri, "file:")
}

// ReadTogether implements resource.ContentReader.
func (c *Conn) ReadTogether(ctx context.Context, uris []string) []resource.Borrowed {
	reads, _ := c.readDirectly(ctx, uris) // ReadContent will say which file fails, and why.
	if reads == nil {
		return make([]resource.Borrowed, len(uris))
	}
	return reads
}

func (c *Conn) readDirectly(ctx context.Context, uris []string) ([]resource.Borrowed, error) {
	if c.target.Embedded == nil || len(uris) == 0 {
		return nil, nil
	}
	return retry(ctx, c, func(s *session.Session) ([]resource.Borrowed, error) { return s.ReadDirectly(ctx, uris) })
}
