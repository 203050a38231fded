package details_test

import (
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/paint"
)

func TestCapabilitiesAreListedByName(t *testing.T) {
	for raw, want := range map[string]string{
		`{"tools":{},"resources":{"subscribe":true,"listChanged":false}}`: "resources: subscribe",
		`{"tools":true}`: `{"tools":true}`,
	} {
		fields := paint.Fields{Theme: theme, Width: 60}
		details.Server(&fields, client.Status{Protocol: "2025-11-25", Capabilities: []byte(raw)})
		wantText(t, fields.Lines, want)
	}
}
