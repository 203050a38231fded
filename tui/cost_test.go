package tui

import (
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/cost"
	"github.com/mcpview/mcpview/client/mcptest"
)

func TestTheServersScreenShowsTheCostAndKeepsItCurrent(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://a", strings.Repeat("tide\n", 501))
	add := func(name string) string {
		server.PutTool(mcptest.Tool{Name: name, InputSchema: []byte(`{"type":"object"}`)})
		counted, err := cost.Of(t.Context(), server.Connect(client.Options{}))
		if err != nil {
			t.Fatal(err)
		}
		return strings.SplitAfter(counted.String(), "before")[0]
	}
	first := add("search")
	d := drive(t, server).wait("VS Code at line 501").press("s").wait(first)
	second := add("moor")
	server.AnnounceList("tools")
	d.wait(second)
}
