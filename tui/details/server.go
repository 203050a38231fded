package details

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/hostlimits"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// StateSymbol is a connection's state as one symbol.
func StateSymbol(theme *themes.Theme, state client.State) paint.Span {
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

// Connection is the transport and protocol of a connected server, or else its state.
func Connection(status client.Status) string {
	if status.State != client.Connected {
		return status.State.String()
	}
	if status.Snapshot != nil {
		return "snapshot"
	}
	return string(status.Transport) + " · " + status.Protocol
}

// Server adds what a connection knows about its server.
func Server(fields *paint.Fields, status client.Status) {
	symbol := StateSymbol(fields.Theme, status.State)
	fields.AddStyled("State", symbol.Text+" "+status.State.String(), symbol.Style)
	if status.Snapshot != nil {
		fields.Add("Snapshot", status.Snapshot.Label())
	}
	if status.Err != nil {
		fields.AddStyled("Problem", status.Err.Error(), fields.Theme.Error)
	}
	if status.Protocol == "" {
		return
	}
	fields.Add("Identity", strings.TrimSpace(status.ServerName+" "+status.ServerVersion))
	fields.Add("Transport", string(status.Transport))
	fields.Add("Protocol", status.Protocol)
	fields.Add("Cache", content.Count(status.Cached, "resource")+", "+content.Size(status.CachedBytes))
	fields.Add("Subscriptions", content.Number(status.Subscriptions))
	fields.Add("Capabilities", capabilityLines(status.Capabilities))
	fields.AddStyled("Instructions cut", hostlimits.Describe(hostlimits.OfDescription(status.Instructions)),
		fields.Theme.Warning)
	fields.Add("Instructions", status.Instructions)
}

// capabilityLines has a line such as "resources: listChanged, subscribe" for each capability.
func capabilityLines(raw jsontext.Value) string {
	var capabilities map[string]map[string]jsontext.Value
	if len(raw) > smallJSON || json.Unmarshal(raw, &capabilities) != nil {
		return paint.OneLine(string(raw))
	}
	var lines []string
	for name, features := range capabilities {
		maps.DeleteFunc(features, func(_ string, value jsontext.Value) bool { return value.Kind() == 'f' })
		if len(features) > 0 {
			name += ": " + strings.Join(slices.Sorted(maps.Keys(features)), ", ")
		}
		lines = append(lines, name)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
