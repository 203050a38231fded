package details

import (
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// Light is a connection's state as one symbol.
func Light(theme *themes.Theme, state client.State) paint.Span {
	switch state {
	case client.Connected:
		return paint.Span{Text: "●", Style: theme.Success}
	case client.Connecting, client.Reconnecting:
		return paint.Span{Text: "◌", Style: theme.Warning}
	case client.Failed:
		return paint.Span{Text: "✗", Style: theme.Error}
	}
	return paint.Span{Text: "○", Style: theme.Muted}
}

// Link is how a server is reached, or why it is not.
func Link(status client.Status) string {
	if status.State != client.Connected {
		return status.State.String()
	}
	return string(status.Transport) + " · " + status.Protocol
}

// Server adds what a connection knows about its server.
func Server(fields *paint.Fields, status client.Status) {
	light := Light(fields.Theme, status.State)
	fields.AddStyled("State", light.Text+" "+status.State.String(), light.Style)
	if status.Err != nil {
		fields.AddStyled("Problem", status.Err.Error(), fields.Theme.Error)
	}
	if status.Protocol == "" {
		return
	}
	fields.Add("Identity", strings.TrimSpace(status.ServerName+" "+status.ServerVersion))
	fields.Add("Transport", string(status.Transport))
	fields.Add("Protocol", status.Protocol)
	fields.Add("Cache", fmt.Sprintf("%s, %s", content.Count(status.Cached, "resource"), content.Size(status.CachedBytes)))
	fields.Add("Subscriptions", content.Number(status.Subscriptions))
	fields.Add("Capabilities", paint.OneLine(strings.NewReplacer(`"`, "", ":", ": ", ",", ", ").Replace(paint.OneLine(string(status.Capabilities)))))
	fields.Add("Instructions", status.Instructions)
}
