package bundle_test

import (
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
)

func TestToolCostSumsTheDefinitions(t *testing.T) {
	tool := resource.Tool{Name: "add", Raw: `{"name":"add","description":"Adds two numbers"}`}
	one, err := bundle.Tokens(t.Context(), tool.Raw)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := bundle.ToolCost(t.Context(), []resource.Tool{tool, tool}); got != 2*one || err != nil {
		t.Errorf("got %d, %v; want %d", got, err, 2*one)
	}
}
