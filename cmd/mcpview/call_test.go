package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// workshop is a server with tools and a prompt.
type workshop struct {
	http.Handler
	echoes atomic.Int32
	// cancelled is closed when the slow tool is told to stop.
	cancelled chan struct{}
}

func newWorkshop() *workshop {
	shop := &workshop{cancelled: make(chan struct{})}
	s := server.NewMCPServer("workshop", "1", server.WithElicitation())
	answering := func(result *mcp.CallToolResult) server.ToolHandlerFunc {
		return func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { return result, nil }
	}
	s.AddTool(mcp.NewTool("echo", mcp.WithDescription("Repeats\x1b[2J"), mcp.WithReadOnlyHintAnnotation(true),
		mcp.WithString("text", mcp.Required(), mcp.Description("What to repeat")), mcp.WithNumber("times", mcp.Min(1)),
		mcp.WithObject("more")),
		func(_ context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			shop.echoes.Add(1)
			return mcp.NewToolResultText(fmt.Sprintf(
				"%q %v %v", call.GetString("text", ""), call.GetArguments()["times"], call.GetArguments()["more"],
			)), nil
		})
	s.AddTool(mcp.NewTool("fail"), answering(mcp.NewToolResultError("out of glue")))
	s.AddTool(mcp.NewTool("draw_chart"), answering(mcp.NewToolResultImage("A chart", "iVBORw0KGgoAAA==", "image/png")))
	s.AddTool(mcp.NewTool(
		"count", mcp.WithRawOutputSchema([]byte(`{"type":"object","properties":{"n":{"type":"integer"}}}`)),
	),
		answering(mcp.NewToolResultStructured(map[string]string{"n": "many"}, "many")))
	s.AddTool(mcp.NewTool("slow"), func(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		err := s.SendNotificationToClient(ctx, "notifications/progress", map[string]any{
			"progressToken": call.Params.Meta.ProgressToken, "progress": 1, "total": 4, "message": "sanding",
		})
		<-ctx.Done()
		close(shop.cancelled)
		return nil, err
	})
	s.AddTool(mcp.NewTool("ask"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		answer, err := s.RequestElicitation(ctx, mcp.ElicitationRequest{Params: mcp.ElicitationParams{
			Message: "Which wood?", RequestedSchema: map[string]any{
				"type": "object", "properties": map[string]any{"wood": map[string]any{"type": "string"}},
			},
		}})
		if err != nil {
			return nil, err
		}
		return mcp.NewToolResultText(fmt.Sprint("heard ", answer.Action, " ", answer.Content)), nil
	})
	s.AddPrompt(mcp.NewPrompt(
		"greet", mcp.WithPromptDescription("Says hello"), mcp.WithArgument("name", mcp.RequiredArgument()),
		mcp.WithArgument("tone"),
	),
		func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return mcp.NewGetPromptResult("", []mcp.PromptMessage{
				mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent("Greet "+request.Params.Arguments["name"])),
				mcp.NewPromptMessage(
					mcp.RoleAssistant, mcp.NewEmbeddedResource(mcp.TextResourceContents{
						URI: "note://1", Text: "Hello\n",
					}),
				),
			}), nil
		})
	shop.Handler = server.NewStreamableHTTPServer(s)
	return shop
}

// host serves a handler on loopback until the test ends, and returns the address of /mcp.
func (w *world) host(handler http.Handler) string {
	listening := httptest.NewServer(handler)
	w.t.Cleanup(func() {
		listening.CloseClientConnections()
		listening.Close()
	})
	return listening.URL + "/mcp"
}

func TestToolsAndPromptsAreListed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	at := w.host(newWorkshop())
	w.run("tools", "-s", at).exits(0).prints("ask\ncount\ndraw_chart\necho\nfail\nslow\n")
	w.run("tools", "echo", "-s", at).exits(0).shows(
		"read-only", "text  string · required", "What to repeat", "≥ 1",
	).hides("\x1b")
	w.run("prompts", "-s", at).exits(0).prints("greet\n")
	if got := jsonLines[map[string]any](w.run("prompts", "--json", "-s", at).exits(0)); len(got) != 1 ||
		got[0]["description"] != "Says hello" || got[0]["server"] == nil {
		t.Errorf("got %v", got)
	}
	w.open("tools", "-s", at).exits(0).wait("may be destructive", "[more] text [times]", "Repeats␛[2J")
	w.run("tools").exits(0).prints("")
}

func TestCallTypesAndChecksItsArguments(t *testing.T) {
	t.Parallel()
	w, shop := newWorld(t), newWorkshop()
	at := w.host(shop)
	w.run("call", "echo", "times=2", "-s", at).exits(2).says("text: is required")
	w.run("call", "echo", "text=a", "times=0", "-s", at).exits(2).says("times: minimum")
	w.run("call", "echo", "text=a", "times=few", "-s", at).exits(2).says("not a number")
	w.run("call", "echo", "txet=a", "-s", at).exits(2).says(`did you mean "text"?`)
	w.run("call", "echo", "hunter2", "-s", at).exits(2).says("KEY=VALUE").hides("hunter2")
	w.run("call", "echo", "--args", "{", "-s", at).exits(2).says("--args is not JSON")
	w.run("call", "echo", "text=a", "-s", at, "-s", w.host(shop)).exits(2).says("choose one with -s")
	if n := shop.echoes.Load(); n != 0 {
		t.Errorf("the tool was called %d times", n)
	}
	w.run("call", "echo", "times=0", "--no-check", "-s", at).exits(0).prints(`"" 0 <nil>`)
	w.run("call", "echo", "text=007", "times=007", "-s", at).exits(0).prints(`"007" 7 <nil>`)
	w.run(
		"call", "echo", "text=b=c", "--args", `{"text":"a","more":{"x":[1]}}`, "-s", at,
	).exits(0).prints(`"b=c" <nil> map[x:[1]]`)
	w.runWithInput("\uFEFF{\"text\": \"piped\"}\r\n", "call", "echo", "--args", "-", "-s", at).exits(0).shows("piped")
	wide := "\xff\xfe" + strings.Join(strings.Split(`{"text": "wide"}`, ""), "\x00") + "\x00"
	w.runWithInput(wide, "call", "echo", "--args", "-", "-s", at).exits(0).shows("wide")
}

func TestPipedArgumentsHaveALimit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.runWithInput(strings.Repeat(" ", maxArguments-2)+"{}", "call", "x", "--args", "-").exits(1).says(`no tool "x"`)
	w.runWithInput(strings.Repeat(" ", 2*maxArguments), "call", "x", "--args", "-").exits(2).says("64 MiB")
}

func TestCallResults(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	at := w.host(newWorkshop())
	w.run("call", "fail", "-s", at).exits(1).prints("").says("fail failed: out of glue")
	w.run("call", "fail", "--json", "-s", at).exits(1).shows(`"isError":true`)
	w.run("call", "count", "-s", at).exits(1).prints("many").says("/n: got string, want integer")
	w.run("call", "draw_chart", "-s", at).exits(0).shows("A chart\n[image/png, 10 B: --part 2")
	w.run("call", "draw_chart", "--part", "2", "-s", at).exits(0).prints("\x89PNG\r\n\x1a\n\x00\x00")
	w.run("call", "draw_chart", "--part", "3", "-s", at).exits(1).shows("A chart").says("has 2 parts")
	for typed, advice := range map[string]string{
		"ehco": `"echo"?`, "Draw-Chart": `"draw_chart"?`, "char": `"draw_chart"?`,
		"nothing-like-it": "'mcpview tools' lists",
	} {
		w.run("call", typed, "-s", at).exits(1).says(advice)
	}
}

func TestCallShowsProgressAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	w, shop := newWorld(t), newWorkshop()
	s := w.open("call", "slow", "-s", w.host(shop)).wait("25% sanding")
	s.Press("ctrl+c")
	s.exits(130).waitGone("sanding")
	<-shop.cancelled
}

func TestCallAsksForInputOnlyInATerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	args := []string{"call", "ask", "--protocol", "2025-11-25", "-s", w.host(newWorkshop())}
	w.run(args...).exits(1).says("Which wood?", "in a terminal")

	s := w.open(args...).wait("asks for input", "Which wood?")
	s.Type("oak")
	s.Press("enter")
	s.exits(0).wait("heard accept map[wood:oak]").waitGone("Which wood?")

	s = w.open(args...).wait("Which wood?")
	s.Press("ctrl+x")
	s.exits(0).wait("heard decline")
}

func TestPrompt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	at := w.host(newWorkshop())
	w.run("prompt", "greet", "name=007", "-s", at).exits(0).prints("[user]\nGreet 007\n\n[assistant] note://1\nHello\n")
	w.run("prompt", "greet", "--args", `{"name":7}`, "--part", "1", "-s", at).exits(0).prints("Greet 7")
	w.run("prompt", "greet", "-s", at).exits(2).says("name is required")
	w.run("prompt", "greet", "name=a", "tome=b", "-s", at).exits(2).says(`did you mean "tone"?`)
	w.run("prompt", "great", "-s", at).exits(1).says(`did you mean "greet"?`)
}
