package memory

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/content"
)

// Writable is a Store that clients can change through tools.
type Writable struct{ *Store }

type arguments struct {
	Namespace   string         `json:"namespace"`
	Key         string         `json:"key"`
	Value       *string        `json:"value"`
	Base64      bool           `json:"base64"`
	MIMEType    string         `json:"mimeType"`
	Description string         `json:"description"`
	Tags        []string       `json:"tags"`
	Schema      jsontext.Value `json:"schema"`
}

// Tools implements embeddedserver.Tooler.
func (w Writable) Tools() []server.ServerTool {
	namespace := mcp.WithString("namespace", mcp.Required(), mcp.Description("A group of values, such as notes."))
	key := mcp.WithString("key", mcp.Required(), mcp.Description("The value's name in its namespace."))
	return []server.ServerTool{
		tool("memory_set", "Create or replace the resource mcp://memory/{namespace}/{key}. "+
			"Options left out keep their earlier values.", w.set, namespace, key,
			mcp.WithString("value", mcp.Required(), mcp.Description("The content.")),
			mcp.WithBoolean("base64", mcp.Description("The value is binary data in base64.")),
			mcp.WithString("mimeType",
				mcp.Description("The content's type. The default is text/plain, or application/json with a schema.")),
			mcp.WithString("description", mcp.Description("What the resource holds.")),
			mcp.WithArray("tags", mcp.WithStringItems(), mcp.Description("Labels, returned with each read.")),
			mcp.WithObject("schema", mcp.Description("A JSON Schema that this and later values must satisfy."))),
		tool("memory_delete", "Delete one value.", w.delete, namespace, key),
		tool("memory_clear", "Delete every value of a namespace.", w.clear, namespace),
		tool("memory_namespaces", "List the namespaces that hold a value, as a JSON array.", w.namespaces,
			mcp.WithReadOnlyHintAnnotation(true), mcp.WithDestructiveHintAnnotation(false)),
	}
}

func tool(name, description string, run func(arguments) (string, error), options ...mcp.ToolOption) server.ServerTool {
	options = append(options, mcp.WithDescription(description), mcp.WithIdempotentHintAnnotation(true),
		mcp.WithOpenWorldHintAnnotation(false))
	handler := func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var given arguments
		var answer string
		raw, err := json.Marshal(request.GetRawArguments(), json.Deterministic(true))
		if err == nil {
			err = json.Unmarshal(raw, &given, json.RejectUnknownMembers(true))
		}
		if err == nil {
			answer, err = run(given)
		}
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return mcp.NewToolResultText(answer), nil
	}
	return server.ServerTool{Tool: mcp.NewTool(name, options...), Handler: handler}
}

func (w Writable) set(given arguments) (string, error) {
	if given.Value == nil {
		return "", errors.New("value is required")
	}
	item := Item{
		Namespace: given.Namespace, Key: given.Key, Data: []byte(*given.Value), MIMEType: given.MIMEType,
		Description: given.Description, Tags: given.Tags,
	}
	if given.Schema != nil && given.Schema.Kind() != 'n' {
		item.Schema = given.Schema
	}
	if given.Base64 {
		decoded, err := base64.StdEncoding.DecodeString(*given.Value)
		if err != nil {
			return "", fmt.Errorf("value is not base64: %w", err)
		}
		item.Data = decoded
	}
	return "Stored " + URI(item.Namespace, item.Key), w.Set(item)
}

func (w Writable) delete(given arguments) (string, error) {
	uri := URI(given.Namespace, given.Key)
	if !w.Delete(given.Namespace, given.Key) {
		return "", fmt.Errorf("nothing is stored at %s", uri)
	}
	return "Deleted " + uri, nil
}

func (w Writable) clear(given arguments) (string, error) {
	if given.Namespace == "" {
		return "", errors.New("namespace is required")
	}
	return "Deleted " + content.Count(w.Clear(given.Namespace), "value"), nil
}

func (w Writable) namespaces(arguments) (string, error) {
	names, err := json.Marshal(w.Namespaces())
	return string(names), err
}
