package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/mcptest"
)

// costlyServer has a small tool, a large one, and one that only an app sees.
func costlyServer(t *testing.T) *mcptest.Server {
	server := mcptest.New(t, mcptest.Stdio)
	server.Put("demo://a", "high tide")
	server.Handle("tools/list", mcptest.Reply(`{"tools":[{"name":"add","inputSchema":{"type":"object"}},`+
		`{"name":"search","description":"`+strings.Repeat("Searches the tide tables. ", 200)+`","inputSchema":{}},`+
		`{"name":"redraw","inputSchema":{},"_meta":{"ui":{"visibility":["app"]}}}]}`))
	return server
}

func TestCostListsTheLargestFirstAndFailsABuild(t *testing.T) {
	w, server := newWorld(t), costlyServer(t)
	cost := func(args ...string) outcome { return w.run(slices.Concat([]string{"cost"}, args, server.Args())...) }
	line := jsonLines[costLine](cost("--json").exits(0))[0]
	sum := 0
	for _, item := range line.Items {
		sum += item.Tokens
	}
	if line.Items[0].Name != "search" || line.Tokens != sum || line.Tokens < 1000 || line.NamesOnly > 50 ||
		line.AppOnly != 1 || !strings.Contains(line.Items[0].Cut, "4,096 characters") {
		t.Errorf("got %+v", line)
	}
	cost("--budget", strconv.Itoa(sum)).exits(0).shows(
		content.Count(sum, "token"), "not counted: 1 tool",
	).hides("redraw")
	cost("--budget", strconv.Itoa(sum-1)).exits(1).says("is 1 over the budget").shows("search")
	if server.Count("tools/call")+server.Count("resources/read")+server.Count("resources/list") > 0 {
		t.Error("cost asked for more than the definitions")
	}
}

func TestABudgetIsNeverMetByAServerThatWasNotCounted(t *testing.T) {
	w, good, bad := newWorld(t), mcptest.New(t, mcptest.HTTP), mcptest.New(t, mcptest.HTTP)
	good.PutTool(mcptest.Tool{Name: "add", InputSchema: []byte(`{"type":"object"}`)})
	bad.Handle("tools/list", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "boom"}))
	w.run("cost", "--budget", "1M", good.Target().URL).exits(0)
	w.run("cost", "--budget", "1M", good.Target().URL, bad.Target().URL).exits(1).shows("add").says("boom")
	w.run("cost", "--budget", "1M", good.Target().URL, "no-such-name").exits(1)
	w.run("cost", "--budget", "1M").exits(2)
	w.run("cost").exits(0).says("no server is named")
}

func TestTheCostOfManyToolsStaysReadable(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	server.Configure(func(s *mcptest.Settings) { s.PageSize = 30 })
	for i := range 100 {
		server.PutTool(mcptest.Tool{Name: fmt.Sprintf("tool%02d", i), InputSchema: []byte(`{"type":"object"}`)})
	}
	w.run("cost", server.Target().URL).exits(0).shows("70 more").hides("tool99")
	w.run("cost", "--all", server.Target().URL).exits(0).shows("tool99").hides("more")
}

func TestCostDeclaresQuestionsWithoutATerminalToo(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.ModernHTTP)
	server.Handle("tools/list", func(r *mcptest.Request) (any, error) {
		if !strings.Contains(string(r.RawParams), `"elicitation"`) {
			return r.Default()
		}
		return mcptest.Raw(`{"tools":[{"name":"confirm","inputSchema":{}}]}`), nil
	})
	w.run("cost", server.Target().URL).exits(0).shows("confirm")
}
