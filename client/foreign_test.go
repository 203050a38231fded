package client_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

const sdkArgument = "serve-with-the-go-sdk"

func init() {
	if len(os.Args) == 2 && os.Args[1] == sdkArgument {
		_ = newSDKServer().Run(context.Background(), &sdk.StdioTransport{})
		syscall.Exit(0)
	}
}

// newSDKServer has a tool that changes one resource and adds another.
func newSDKServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "sdk", Version: "1"}, &sdk.ServerOptions{
		SubscribeHandler:   func(context.Context, *sdk.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *sdk.UnsubscribeRequest) error { return nil },
		PageSize:           2,
	})
	var version atomic.Int32
	var read sdk.ResourceHandler = func(
		_ context.Context, r *sdk.ReadResourceRequest,
	) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{
			Contents: []*sdk.ResourceContents{{URI: r.Params.URI, Text: fmt.Sprint(version.Load())}},
		}, nil
	}
	server.AddResource(&sdk.Resource{URI: hello, Name: "hello"}, read)
	server.AddTool(&sdk.Tool{
		Name: "work", InputSchema: map[string]any{"type": "object"},
	}, func(ctx context.Context, _ *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		server.AddResource(&sdk.Resource{URI: fmt.Sprint("demo://new/", version.Add(1)), Name: "new"}, read)
		return &sdk.CallToolResult{Content: []sdk.Content{}}, server.ResourceUpdated(
			ctx, &sdk.ResourceUpdatedNotificationParams{URI: hello},
		)
	})
	return server
}

func TestLiveUpdatesFromTheOfficialGoSDK(t *testing.T) {
	t.Parallel()
	for _, way := range mcptest.Ways {
		t.Run(way.String(), func(t *testing.T) {
			t.Parallel()
			target := client.Target{Command: []string{ok(os.Executable())(t), sdkArgument}, Protocol: way.Protocol}
			if way.Transport != transport.Stdio {
				server := newSDKServer()
				get := func(*http.Request) *sdk.Server { return server }
				var handler http.Handler = sdk.NewStreamableHTTPHandler(
					get, &sdk.StreamableHTTPOptions{Stateless: way.Modern()},
				)
				if way == mcptest.SSE {
					handler = sdk.NewSSEHandler(get, nil)
				}
				web := httptest.NewServer(handler)
				t.Cleanup(web.Close)
				target = client.Target{URL: web.URL}
			}
			conn := client.Connect(target, client.Options{})
			t.Cleanup(func() { _ = conn.Close() })
			listing, want := followResources(t, conn), []string{hello}
			listing.shows(want...)
			for i := range 3 {
				updates := follow(t, conn, hello, automatic)
				updates.shows(fmt.Sprint(i), resource.Live)
				ok(conn.Call(t.Context(), work, nil, nil))(t)
				updates.shows(fmt.Sprint(i+1), resource.Live)
				want = append(want, fmt.Sprint("demo://new/", i+1))
				listing.shows(want...)
				updates.stop()
			}
			status := conn.Status()
			wantEqual(
				t, []any{status.Transport, status.Protocol == resource.ModernProtocol},
				[]any{way.Transport, way.Modern()},
			)
			wantDeviations(t, conn)
		})
	}
}

func startReference(t *testing.T, executable, mode, path string) client.Target {
	listener := ok(net.Listen("tcp", "127.0.0.1:0"))(t)
	address := listener.Addr().(*net.TCPAddr)
	wantEqual(t, listener.Close(), nil)
	cmd := exec.CommandContext(t.Context(), executable, mode)
	cmd.Env = append(cmd.Environ(), fmt.Sprint("PORT=", address.Port))
	wantEqual(t, cmd.Start(), nil)
	t.Cleanup(func() { _ = cmd.Wait() })
	return client.Target{URL: "http://" + address.String() + path}
}

func TestReferenceServer(t *testing.T) {
	executable := os.Getenv("MCPVIEW_REFERENCE_SERVER")
	if executable == "" {
		t.Skip("set MCPVIEW_REFERENCE_SERVER to the executable of @modelcontextprotocol/server-everything")
	}
	t.Parallel()
	for kind, start := range map[transport.Kind]func(*testing.T) client.Target{
		transport.Stdio: func(*testing.T) client.Target {
			return client.Target{Command: []string{executable, "stdio"}}
		},
		transport.SSE: func(t *testing.T) client.Target {
			return startReference(t, executable, "sse", "/sse")
		},
		transport.StreamableHTTP: func(t *testing.T) client.Target {
			return startReference(t, executable, "streamableHttp", "/mcp")
		},
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			answer := func(context.Context, resource.InputRequest) (resource.InputResponse, error) {
				return resource.InputResponse{Action: "decline"}, nil
			}
			conn := client.Connect(start(t), client.Options{Input: answer})
			t.Cleanup(func() { _ = conn.Close() })
			mcptest.Eventually(t, "the server to start", func() bool { return conn.Ready(t.Context()) == nil })
			wantEqual(t, conn.Status().Transport, kind)
			useReference(t, conn)
		})
	}
}

func useReference(t *testing.T, conn *client.Conn) {
	ctx := t.Context()
	contains := func(reading *resource.Reading, want string) {
		t.Helper()
		if !strings.Contains(textOf(reading), want) {
			t.Errorf("%.200q lacks %q", textOf(reading), want)
		}
	}
	call := func(name, arguments string, progress func(resource.Progress)) *resource.Reading {
		return ok(conn.Call(ctx, resource.Tool{Name: name}, jsontext.Value(arguments), progress))(t)
	}
	resources := ok(gather(conn.Resources(ctx)))(t)
	for _, r := range resources {
		wantEqual(t, ok(conn.Read(ctx, r.URI))(t).Size() > 0, true)
	}
	for _, template := range ok(gather(conn.Templates(ctx)))(t) {
		name := template.Variables()[0]
		values := ok(conn.Complete(ctx, resource.Completion{
			Template: template.URITemplate, Argument: name, Value: "7",
		}))(t)
		contains(ok(conn.Read(ctx, ok(template.Expand(map[string]string{name: values[0]}))(t)))(t), "Resource 7")
	}
	contains(call("echo", `{"message":"北京"}`, nil), "北京")
	contains(call("get-tiny-image", `{}`, nil), "\x89PNG")
	contains(call("trigger-elicitation-request", `{}`, nil), "decline")
	contains(ok(conn.GetPrompt(ctx, "args-prompt", map[string]string{"city": "Köln"}))(t), "Köln")
	wantEqual(
		t, slices.ContainsFunc(
			call("get-resource-links", `{}`, nil).Parts, func(p resource.Part) bool { return p.Link },
		), true,
	)
	steps := 0
	call("trigger-long-running-operation", `{"duration":0.2,"steps":2}`, func(resource.Progress) { steps++ })
	wantEqual(t, steps, 2)

	events := watch(t, conn, resources[0].URI)
	call("toggle-subscriber-updates", `{}`, nil)
	events.expect(resource.EventUpdated, resources[0].URI)
	wantDeviations(t, conn)
}
