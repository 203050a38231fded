package textscreen

import (
	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// Server lists all that is known about a connection.
func Server(conn *client.Conn, bindings keys.Map) Compose {
	return func(theme *themes.Theme, width int) []paint.Line {
		fields, status := paint.Fields{Theme: theme, Width: width}, conn.Status()
		status.Err = advice.Add(status.Err, bindings)
		details.Server(&fields, status)
		return fields.Lines
	}
}
