package client

import (
	"context"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
)

// RecordEachDeviation makes the connection keep a deviation for each resource from now on, and also note those that
// make no difference to mcpview. Their memory has no bound, so this is for a check.
func (c *Conn) RecordEachDeviation() { c.deviations.RecordEach() }

// EachDeviation returns what RecordEachDeviation has kept, in no order.
func (c *Conn) EachDeviation() []resource.Deviation { return c.deviations.Each() }

// DeviationCodes lists every code that a deviation can have.
func DeviationCodes() []string { return deviation.Codes() }

// ProbeHandshake lets RecordEachDeviation see the answer to the handshake, which may have come before it was called.
func (c *Conn) ProbeHandshake(ctx context.Context) {
	if s, err := c.awaitSession(ctx, nil); err == nil {
		s.ProbeDiscover(ctx)
	}
}
