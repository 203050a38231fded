package client_test

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
)

// pagedServer makes up each page of its listing when it is asked for.
func pagedServer(page func(number int) (entries []mcp.Resource, more bool)) client.Target {
	hooks := &server.Hooks{}
	hooks.AddAfterListResources(func(
		_ context.Context, _ any, request *mcp.ListResourcesRequest, result *mcp.ListResourcesResult,
	) {
		number, _ := strconv.Atoi(string(request.Params.Cursor))
		var more bool
		result.Resources, more = page(number)
		if more {
			result.NextCursor = mcp.Cursor(strconv.Itoa(100_000_001 + number)[1:]) // eight digits pass for base64
		}
	})
	return client.Target{
		Embedded: server.NewMCPServer(
			"paged", "1", server.WithResourceCapabilities(false, false), server.WithHooks(hooks),
		),
	}
}

// endlessServer has so many pages, or with -1 no end.
func endlessServer(entries func(page int) string, pages int) client.Target {
	return pagedServer(func(number int) (list []mcp.Resource, more bool) {
		for uri := range strings.FieldsSeq(entries(number)) {
			list = append(list, mcp.Resource{URI: uri})
		}
		return list, number+1 != pages
	})
}

func TestInProcessResultsKeepTheirTypes(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("not copied ", 1000)
	embedded := server.NewMCPServer("inside", "1", server.WithResourceCapabilities(true, true))
	size, priority := int64(0), 0.25
	entry := mcp.Resource{URI: hello, Name: "hello", MIMEType: "text/plain", Size: &size}
	entry.Annotations = &mcp.Annotations{
		Audience: []mcp.Role{mcp.RoleAssistant}, Priority: &priority, LastModified: "2026-01-02T03:04:05Z",
	}
	embedded.AddResource(entry, func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return []mcp.ResourceContents{
			mcp.TextResourceContents{URI: hello, Text: text},
			mcp.BlobResourceContents{URI: hello, Blob: "AP8=", Meta: map[string]any{"k": 1}},
		}, nil
	})
	embedded.AddResource(mcp.Resource{
		URI: "demo://meta", Name: "meta", Meta: mcp.NewMetaFromMap(map[string]any{"k": 2}),
	}, nil)

	for _, protocol := range []string{"", resource.ModernProtocol} {
		conn := dial(t, client.Target{Embedded: embedded, Protocol: protocol}, client.Options{})
		resources := ok(gather(conn.Resources(t.Context())))(t)
		wantEqual(t, resources[0].Raw, "")
		wantEqual(t, resources[0].JSON(), `{"uri":"`+hello+`","name":"hello","mimeType":"text/plain","size":0,`+
			`"annotations":{"audience":["assistant"],"priority":0.25,"lastModified":"2026-01-02T03:04:05Z"}}`)
		wantEqual(t, string(resources[1].Meta()), `{"k":2}`)
		reading := ok(conn.Read(t.Context(), hello))(t)
		wantEqual(t, unsafe.StringData(reading.Parts[0].Data) == unsafe.StringData(text), true)
		wantEqual(t, reading.Parts[1], resource.Part{URI: hello, Data: "\x00\xff", Blob: true, Meta: []byte(`{"k":1}`)})
		wantEqual(t, strings.Contains(reading.Wire(), `"blob":"AP8="`), true)
		_, err := conn.Read(t.Context(), "demo://nope")
		wantError(t, err, resource.ErrNotFound)
		wantDeviations(t, conn)
	}
}

func TestInProcessServerIsLiveOrSaysThatItPolls(t *testing.T) {
	t.Parallel()
	embedded := server.NewMCPServer("inside", "1", server.WithResourceCapabilities(true, true))
	var version atomic.Int32
	embedded.AddResource(mcp.Resource{URI: hello}, func(
		context.Context, mcp.ReadResourceRequest,
	) ([]mcp.ResourceContents, error) {
		n := version.Add(1)
		return []mcp.ResourceContents{
			mcp.TextResourceContents{Text: strconv.Itoa(int(n)), Meta: map[string]any{"mcpview/polling": n > 1}},
		}, nil
	})
	updates := follow(t, dial(t, client.Target{Embedded: embedded}, client.Options{}), hello, automatic)
	updates.shows("1", resource.Live)
	embedded.SendNotificationToAllClients("notifications/resources/updated", map[string]any{"uri": hello})
	updates.shows("2", resource.Polling)
}
