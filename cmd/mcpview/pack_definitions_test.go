package main

import (
	"slices"
	"testing"

	"github.com/mcpview/mcpview/client/content"
)

func TestPackPrintsTheDefinitionsThatCostCounts(t *testing.T) {
	w, server := newWorld(t), costlyServer(t)
	run := func(args ...string) outcome { return w.run(slices.Concat(args, server.Args())...) }
	tokens := jsonLines[costLine](run("cost", "--json").exits(0))[0].Tokens
	const add = `{"name":"add","inputSchema":{"type":"object"}}`
	run("pack", "--definitions").exits(0).shows(add).hides("redraw", "high tide").says(content.Count(tokens, "token"))
	run("pack", "--definitions", "demo://a").exits(0).shows(add, "high tide")
	w.run("pack", "--definitions").exits(1).says("no instructions")
	server.Stop()
	run("pack", "--definitions").exits(1).prints("")
}
