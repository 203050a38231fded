package client_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/wirelog"
)

var work = resource.Tool{Name: "work"}

func TestToolDefinitions(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	server.Handle("tools/list", mcptest.Reply(`{"tools":[
		{"name":"plain","inputSchema":{"type": "object"},"outputSchema":{"a":1}},
		{"name":"look","annotations":{"readOnlyHint":true,"title":"Look"},"inputSchema":null},
		{"name":"add","description":4,"annotations":{"destructiveHint":false},"inputSchema":{"max":NaN}}]}`))
	tools := ok(gather(server.Connect(client.Options{}).Tools(t.Context())))(t)
	for i := range tools {
		wantEqual(t, jsontext.Value(tools[i].Raw).IsValid(), true)
		tools[i].Raw = ""
	}
	object := jsontext.Value(`{"type":"object"}`)
	wantEqual(t, tools, []resource.Tool{
		{Name: "plain", InputSchema: object, OutputSchema: jsontext.Value(`{"a":1}`), Destructive: true},
		{Name: "look", Title: "Look", InputSchema: object, ReadOnly: true},
		{Name: "add", InputSchema: jsontext.Value(`{"max":null}`)},
	})
}

func TestCallReportsProgressAndEveryKindOfContent(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.PutTool(mcptest.Tool{Name: "work", Run: func(r *mcptest.Request) (any, error) {
			r.Progress(1, 2, "half")
			r.Progress(2, 2, "")
			return mcptest.Raw(`{"isError":true,"structuredContent":` + string(r.Params.Arguments) +
				`,"content":[{"type":"text","text":"t"},` +
				`{"type":"image","data":"aQ==","mimeType":"image/png"},{"type":"resource_link","uri":"a:link",` +
				`"name":"l"},` +
				`{"type":"resource","resource":{"uri":"a:r","blob":"cg=="}},{"type":"new"}]}`), nil
		}})
		var reports []resource.Progress
		conn := server.Connect(client.Options{})
		reading := ok(conn.Call(
			t.Context(), work, jsontext.Value("{\n\"n\": 12345678901234567890}"),
			func(p resource.Progress) { reports = append(reports, p) },
		))(t)
		wantEqual(t, reports, []resource.Progress{{Done: 1, Total: 2, Message: "half"}, {Done: 2, Total: 2}})
		wantEqual(t, []any{reading.IsError, string(reading.Structured)}, []any{true, `{"n":12345678901234567890}`})
		wantEqual(t, reading.Parts, []resource.Part{
			{Data: "t"}, {MIMEType: "image/png", Data: "i", Blob: true}, {URI: "a:link", Link: true},
			{URI: "a:r", Data: "r", Blob: true}, {MIMEType: "application/json", Data: `{"type":"new"}`},
		})
		wantDeviations(t, conn)

		_, err := conn.Call(t.Context(), resource.Tool{Name: "nope"}, nil, nil)
		refusal, _ := errors.AsType[*resource.RPCError](err)
		wantEqual(t, refusal, &resource.RPCError{Code: -32602, Message: "Unknown tool: nope"})
	})
}

func TestCancelledCallIsCancelledOnTheServer(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		var cancelled atomic.Bool
		server.PutTool(mcptest.Tool{Name: "work", Run: func(r *mcptest.Request) (any, error) {
			r.Progress(0, 0, "begun")
			<-r.Context.Done()
			cancelled.Store(true)
			return nil, mcptest.ErrNoReply
		}})
		ctx, cancel := context.WithCancel(t.Context())
		_, err := server.Connect(client.Options{}).Call(ctx, work, nil, func(resource.Progress) { cancel() })
		wantError(t, err, context.Canceled)
		mcptest.Eventually(t, "the cancellation", cancelled.Load)
	})
}

func TestCallIsNeverRetriedButAReadIs(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		crashOnce := func() mcptest.Handler {
			var crashed atomic.Bool
			return func(r *mcptest.Request) (any, error) {
				if !crashed.Swap(true) {
					server.Kill()
				}
				return r.Default()
			}
		}
		server.Put(hello, "hi")
		server.PutTool(mcptest.Tool{Name: "work"})
		server.Handle("tools/call", crashOnce())
		server.Handle("resources/read", crashOnce())
		conn := server.Connect(client.Options{})
		_, err := conn.Call(t.Context(), work, nil, nil)
		wantError(t, err, nil, "tool work", "may or may not have run")
		wantText(t, conn, hello, "hi")
		wantEqual(t, server.Count("tools/call"), 1)
	})
}

func asking(r *mcptest.Request) (any, error) {
	answer, err := r.Elicit(
		"Who?", `{"type":"object","properties":{"name":{"type":"string"},"age":{"type":"integer","default":30}}}`,
	)
	return string(answer), err
}

func TestQuestionsReachTheUserWhoMayTakeLong(t *testing.T) {
	t.Parallel()
	mcptest.EachWayWithFakeTime(t, func(t *testing.T, server *mcptest.Server) {
		server.PutTool(mcptest.Tool{Name: "work", Run: asking})
		var file lockedBuffer
		answer := func(_ context.Context, q resource.InputRequest) (resource.InputResponse, error) {
			if q.Server != "fake" || q.Message != "Who?" || !q.Schema.IsValid() {
				t.Errorf("asked %+v", q)
			}
			time.Sleep(time.Hour)
			return resource.InputResponse{Action: "accept", Content: jsontext.Value(`{"name":"Zoë"}`)}, nil
		}
		conn := server.Connect(client.Options{Timeout: 2 * time.Second, Log: wirelog.New(&file), Input: answer})
		wantEqual(
			t, textOf(ok(conn.Call(t.Context(), work, nil, nil))(t)),
			`{"action":"accept","content":{"age":30,"name":"Zoë"}}`,
		)
		wantEqual(t, strings.Count(file.String(), "Zoë"), 1) // in the tool's result, not in our answer
	})
}

func TestQuestionWithoutATerminalIsAClearError(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.PutTool(mcptest.Tool{Name: "work", Run: asking})
		_, err := server.Connect(client.Options{}).Call(t.Context(), work, nil, nil)
		wantError(t, err, resource.ErrNeedsInput, "Who?", "no terminal")
	})
}

func TestReadThatNeedsInputIsNeitherCachedNorEndless(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	var rounds atomic.Int32
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if rounds.Add(-1) >= 0 {
			r.Params.InputResponses = nil
			return asking(r)
		}
		return mcptest.Raw(`{"ttlMs":60000,"contents":[{"uri":"a","text":"yours"}]}`), nil
	})
	answer := func(context.Context, resource.InputRequest) (resource.InputResponse, error) {
		return resource.InputResponse{Action: "decline"}, nil
	}
	conn := server.Connect(client.Options{Input: answer})
	rounds.Store(20)
	wantText(t, conn, hello, "yours")
	rounds.Store(1000)
	_, err := conn.Read(t.Context(), hello)
	wantError(t, err, resource.ErrNeedsInput, "gave up")
}

func TestPromptsAndCompletions(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.PutPrompt(mcptest.Prompt{
			Name: "greet", Text: "Hello, {who}", Arguments: []mcptest.Argument{{Name: "who", Required: true}},
		})
		server.Handle("completion/complete", func(r *mcptest.Request) (any, error) {
			return mcptest.Object{"completion": mcptest.Object{"values": []any{string(r.RawParams), 7}}}, nil
		})
		conn := server.Connect(client.Options{})
		wantEqual(
			t, ok(gather(conn.Prompts(t.Context())))(t)[0].Arguments,
			[]resource.PromptArgument{{Name: "who", Required: true}},
		)
		wantEqual(
			t, ok(conn.GetPrompt(t.Context(), "greet", map[string]string{"who": "you"}))(t).Parts,
			[]resource.Part{{Role: "user", Data: "Hello, you"}},
		)
		values := ok(conn.Complete(t.Context(), resource.Completion{
			Template: "r://{a}/{b}", Argument: "b", Context: map[string]string{"a": "1"},
		}))(t)
		const want = `{"ref":{"type":"ref/resource","uri":"r://{a}/{b}"},"argument":{"name":"b","value":""},` +
			`"context":{"arguments":{"a":"1"}}`
		wantEqual(t, []string{values[0][:len(want)], values[1]}, []string{want, "7"})
	})
}

func TestModernHTTPMirrorsArgumentsInHeaders(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.PutTool(mcptest.Tool{Name: "北京", InputSchema: jsontext.Value(`{"properties":{
		"absent":{"type":"string","x-mcp-header":"Absent"},
		"n":{"type":"integer","x-mcp-header":"N"},
		"in":{"properties":{"text":{"type":"string","x-mcp-header":"Text"}}}}}`),
		Run: func(r *mcptest.Request) (any, error) {
			return strings.Join([]string{
				r.Header.Get("Mcp-Name"), r.Header.Get("Mcp-Param-Absent"), r.Header.Get("Mcp-Param-N"),
				r.Header.Get("Mcp-Param-Text"),
			}, "|"), nil
		}})
	for name, property := range map[string]string{
		"number": `{"type":"number","x-mcp-header":"A"}`, "space": `{"type":"string","x-mcp-header":"A b"}`,
		"nested": `{"items":{"type":"string","x-mcp-header":"A"}}`,
		"twice":  `{"type":"string","x-mcp-header":"A"},"b":{"type":"string","x-mcp-header":"a"}`,
	} {
		server.PutTool(mcptest.Tool{Name: name, InputSchema: jsontext.Value(`{"properties":{"a":` + property + `}}`)})
	}
	conn := server.Connect(client.Options{})
	tools := ok(gather(conn.Tools(t.Context())))(t)
	wantEqual(t, len(tools), 1)
	wantDeviations(t, conn, "invalid-tool-header")
	reading := ok(conn.Call(t.Context(), tools[0], jsontext.Value(`{"n":4.0,"in":{"text":"line1\nline2"}}`), nil))(t)
	wantEqual(t, textOf(reading), "=?base64?5YyX5Lqs?=||4|=?base64?bGluZTEKbGluZTI=?=")
}

func TestFormsComeInOrderAndStayExact(t *testing.T) {
	t.Parallel()
	const schema = `{"properties":{"z":{"type":"integer","default":12345678901234567891},"a":{"type":"integer"}}}`
	server := mcptest.New(t, mcptest.ModernStdio)
	server.Handle("tools/call", func(r *mcptest.Request) (any, error) {
		if r.Params.InputResponses != nil {
			return mcptest.Object{"content": []any{}, "structuredContent": r.RawParams}, nil
		}
		form := func(name string) string {
			return `"` + name + `":{"method":"elicitation/create","params":{"mode":7,"message":"` + name +
				`","requestedSchema":` + schema + `}},`
		}
		return mcptest.Raw(`{"resultType":"input_required","requestState":"","inputRequests":{` + form("c") +
			form("a") + form("b") + `"r":{"method":"roots/list"}}}`), nil
	})
	var asked []string
	answer := func(_ context.Context, q resource.InputRequest) (resource.InputResponse, error) {
		asked = append(asked, q.Message+string(q.Schema))
		return resource.InputResponse{Action: "accept", Content: jsontext.Value(`{"a":9007199254740993}`)}, nil
	}
	conn := server.Connect(client.Options{Input: answer})
	sent := string(ok(conn.Call(t.Context(), work, nil, nil))(t).Structured)
	wantEqual(t, asked, []string{"c" + schema, "a" + schema, "b" + schema})
	for part, count := range map[string]int{
		`{"z":12345678901234567891,"a":9007199254740993}`: 3, `"requestState":""`: 1, `"r":{"roots":[]}`: 1,
		`"roots":{`: 0,
	} {
		if strings.Count(sent, part) != count {
			t.Errorf("%s should have %s %d times", sent, part, count)
		}
	}
}

func TestServerThatAsksForTimeIsGivenIt(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
			round := server.Count("resources/read")
			if round > 1 && !strings.Contains(string(r.RawParams), fmt.Sprintf(`"requestState":"%d"`, round-1)) {
				t.Errorf("round %d was asked with %s", round, r.RawParams)
			}
			if round < 6 {
				return mcptest.Raw(fmt.Sprintf(`{"resultType":"input_required","requestState":"%d"}`, round)), nil
			}
			return mcptest.Raw(`{"contents":[{"uri":"a","text":"ready"}]}`), nil
		})
		wantText(t, server.Connect(client.Options{}), hello, "ready")
	})
}

func TestOnlyWhatCanBeAnsweredIsDeclared(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		for _, method := range []string{"initialize", "server/discover", "resources/list"} {
			server.Handle(method, func(r *mcptest.Request) (any, error) {
				if sent := string(r.RawParams); strings.Contains(sent, "roots") ||
					strings.Contains(sent, "elicitation") {
					t.Errorf("%s was sent %s", method, sent)
				}
				return r.Default()
			})
		}
		wantListing(t, server.Connect(client.Options{}))
	})
}

func TestArgumentThatMayBeNullIsMirroredToo(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.PutTool(mcptest.Tool{Name: "work", InputSchema: jsontext.Value(`{"properties":{"a":{"type":["string", ` +
		`"null"],"x-mcp-header":"A"}}}`),
		Run: func(r *mcptest.Request) (any, error) { return r.Header.Get("Mcp-Param-A"), nil }})
	conn := server.Connect(client.Options{})
	tools := ok(gather(conn.Tools(t.Context())))(t)
	wantEqual(t, len(tools), 1)
	wantEqual(t, textOf(ok(conn.Call(t.Context(), tools[0], jsontext.Value(`{"a":"x&y"}`), nil))(t)), "x&y")
}
