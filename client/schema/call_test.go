package schema_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

func TestCallChecksBothWays(t *testing.T) {
	server := mcptest.New(t, mcptest.ModernHTTP)
	conn := server.Connect(client.Options{})
	needsN := jsontext.Value(`{"required":["n"]}`)
	tool := resource.Tool{Name: "count", InputSchema: needsN, OutputSchema: needsN}

	_, _, err := schema.Call(t.Context(), conn, tool, nil, nil)
	if _, refused := errors.AsType[*schema.ArgumentsError](err); !refused || server.Count("tools/call") > 0 {
		t.Fatalf("got %v after %d calls", err, server.Count("tools/call"))
	}
	for result, want := range map[string]string{
		`{"structuredContent":{"n":1}}`: "[]",
		`{"structuredContent":{}}`:      "[/n: is required]",
		`{"content":[]}`:                "[the tool has an output schema but sent no structured content]",
		`{"content":[],"isError":true}`: "[]",
	} {
		server.Handle("tools/call", mcptest.Reply(result))
		if _, got, err := schema.Call(t.Context(), conn, tool, jsontext.Value(`{"n":1}`), nil); err != nil ||
			fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", result, got, err)
		}
	}
}

func TestUnusableSchemaDoesNotStopACallAndDigitsArriveExactly(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.PutTool(mcptest.Tool{Name: "echo"})
	tool := resource.Tool{
		Name: "echo", InputSchema: jsontext.Value(`{"properties":{"n":{"type":"integer","required":true}}}`),
	}
	arguments, err := schema.Arguments(tool.InputSchema, "", []schema.Pair{{Key: "n", Value: "18446744073709551617"}})
	if err != nil {
		t.Fatal(err)
	}
	result, _, err := schema.Call(t.Context(), server.Connect(client.Options{}), tool, arguments, nil)
	if err != nil || result.Parts[0].Data != `{"n":18446744073709551617}` {
		t.Errorf("got %+v, %v", result, err)
	}
}
