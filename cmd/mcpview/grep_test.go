package main

import (
	"slices"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestGrepPrintsHitsInListingOrder(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.SSE)
	server.Put("demo://a", "one\r\nTwo (2)\r\n")
	server.Put("demo://b", "two\nthree\ntwo again")
	grep := func(args ...string) outcome { return w.run(slices.Concat([]string{"grep"}, args, server.Args())...) }
	grep("-i", "^two").exits(0).prints("demo://a:2:Two (2)\ndemo://b:1:two\ndemo://b:3:two again\n")
	grep("e$", "demo://b").exits(0).prints("demo://b:2:three\n")
	grep("-lF", "(2").exits(0).prints("demo://a\n")
	grep("-C1", "-B0", "three").exits(0).prints("demo://b:2:three\ndemo://b-3-two again\n")
	grep("nowhere").exits(0).prints("")
	grep("(2").exits(2).says("-F")
	if hits := jsonLines[hitLine](grep("--json", "again")); len(hits) != 1 || hits[0].URI != "demo://b" ||
		hits[0].Line != 3 || hits[0].Text[hits[0].Start:hits[0].End] != "again" {
		t.Errorf("got %+v", hits)
	}

	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI == "demo://a" {
			return nil, &mcptest.Error{Code: -32603, Message: "locked"}
		}
		return r.Default()
	})
	grep("three").exits(1).prints("demo://b:2:three\n").says("demo://a", "locked")
}

func TestGrepShowsControlCharactersOnATerminal(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "hit \x1b]2;RETITLED\x07\n")
	if s := w.open("grep", "hit").wait(":1:hit ␛]2;RETITLED").exits(0); s.Title() != "" {
		t.Errorf("the title is %q", s.Title())
	}
}
