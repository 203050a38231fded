package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestStatShowsMetadataAndCounts(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.ModernHTTP)
	server.PutDocument(mcptest.Document{
		URI: "demo://a", Name: "a", Description: "A greeting", Text: "hello, world\n",
		Extra: []byte(`{"tokens":"theirs","x":1}`),
	})
	server.PutDocument(mcptest.Document{URI: "demo://b", Text: `{"n":1}`, MIMEType: "application/json", Unlisted: true})
	server.PutDocument(mcptest.Document{
		URI: "demo://c", Name: "c", Text: `{"n":1}`,
		Extra: []byte(`{"_meta":{"mcpview/schema":{"properties":{"n":false}}}}`),
	})
	stat := func(args ...string) outcome { return w.run(slices.Concat([]string{"stat"}, args, server.Args())...) }

	sum := fmt.Sprintf("%x", sha256.Sum256([]byte("hello, world\n")))
	lines := jsonLines[statLine](stat("--json", "demo://a", "demo://b", "demo://c").exits(0))
	if a := lines[0]; a.Bytes != 13 || a.Lines != 1 || a.Tokens != 4 || a.SHA256 != sum ||
		string(a.Entry["x"]) != "1" || string(a.Entry["description"]) != `"A greeting"` {
		t.Errorf("got %+v", a)
	}
	if string(lines[1].Entry["mimeType"]) != `"application/json"` || len(lines[2].Violations) != 1 ||
		lines[2].Violations[0].Pointer != "/n" {
		t.Errorf("got %+v", lines[1:])
	}
	stat("demo://gone", "demo://a").exits(1).shows("A greeting", "4 (o200k_base)", sum).says("demo://gone")
	stat().exits(2)
}
