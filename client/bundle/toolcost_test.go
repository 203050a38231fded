package bundle_test

import (
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
)

func TestToolCostSumsWhatAModelIsGiven(t *testing.T) {
	tool := resource.Tool{
		Name: "add", Description: "a < b", InputSchema: []byte(`{"type": "object", "title": "K\u00f6ln"}`),
		Raw: `{"icons":[{"src":"data:image/png;base64,AAAA"}]}`,
	}
	const want = `{"name":"add","description":"a < b","inputSchema":{"type":"object","title":"Köln"}}`
	if got := bundle.ToolText(tool); got != want {
		t.Errorf("got %s", got)
	}
	one, err := bundle.Tokens(t.Context(), want)
	if err != nil {
		t.Fatal(err)
	}
	tools := []resource.Tool{tool, tool, {Name: "redraw", AppOnly: true}}
	if got, err := bundle.ToolCost(t.Context(), tools); got != 2*one || err != nil {
		t.Errorf("got %d, %v; want %d", got, err, 2*one)
	}
}
