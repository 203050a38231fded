package main

import (
	"fmt"
	"sync"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestCatGoesOnAfterAMissingResource(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.runOn(
		serverWith(t, "a://1", "a://*x"), "cat", "a://*", "a://1",
	).exits(1).prints("body of a://1\n").says("a://*", "not found")
	w.write("notes.txt", "noted")
	w.run("cat", "notes.txt").exits(0).prints("noted")
	w.run("cat", "mcp://file/notes.txt").exits(0).prints("noted")
}

func TestCatOverlapsReadsAndKeepsTheirOrder(t *testing.T) {
	t.Parallel()
	server, args, want := serverWith(t), []string{"cat"}, ""
	for i := range 20 {
		uri := fmt.Sprint("a://", i)
		server.Put(uri, uri)
		args, want = append(args, uri), want+uri
	}
	later := make(chan struct{})
	release := sync.OnceFunc(func() { close(later) })
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		switch r.Params.URI {
		case "a://0":
			select {
			case <-later:
			case <-r.Context.Done():
			}
		case "a://3":
			release()
		}
		return r.Default()
	})
	newWorld(t).runOn(server, args...).exits(0).prints(want)
}

func TestCatOfSeveralParts(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t)
	server.Handle(
		"resources/read",
		mcptest.Reply(`{"contents": [{"uri": "a://1", "text": "word"}, {"text": ""}, {"uri": "a://1#b", `+
			`"mimeType": "x/y", "blob": "AN6tvu8="}]}`),
	)
	w.runOn(server, "cat", "a://1").exits(0).prints("word\x00\xde\xad\xbe\xef")
	w.runOn(server, "cat", "--json", "a://1").exits(0).shows(
		`"uri":"a://1","text":"word"}`, `"uri":"a://1","text":""}`, `"mimeType":"x/y","blob":"AN6tvu8="}`,
	)
	w.open(append([]string{"cat", "a://1"}, server.Args()...)...).exits(0).wait("word\n00000000  00 de ad be ef")
}
