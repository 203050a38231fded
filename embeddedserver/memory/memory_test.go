package memory_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
	"github.com/mcpview/mcpview/embeddedserver/memory"
)

func set(t *testing.T, store *memory.Store, item memory.Item) {
	t.Helper()
	if err := store.Set(item); err != nil {
		t.Fatal(err)
	}
}

func TestItemsAreResources(t *testing.T) {
	const uri = "mcp://memory/my%20notes/to/do%3F"
	store := memory.New(0)
	f := servertest.Start(t, store)
	s := f.Subscribe("mcp://memory/my%20notes/to%2Fdo%3F")
	data := []byte("# One")
	set(t, store, memory.Item{
		Namespace: "my notes", Key: "to/do?", Data: data, MIMEType: "text/markdown", Description: "Plans",
		Tags: []string{"x"},
	})
	data[0] = '!'
	s.Await("mcp://memory/my%20notes/to%2Fdo%3F", servertest.ListChanged)
	if got := f.Part(uri).Data; got != "# One" {
		t.Errorf("read %q", got)
	}

	set(t, store, memory.Item{Namespace: "my notes", Key: "to/do?", Data: []byte("# Two")})
	set(t, store, memory.Item{Namespace: "other", Key: "k"})
	meta := servertest.Decode[map[string]any](t, string(f.Part(uri).Meta))
	if meta["mcpview/version"] != 2.0 || fmt.Sprint(meta["mcpview/tags"]) != "[x]" || meta["mcpview/created"] == nil ||
		meta["mcpview/updated"] == nil {
		t.Errorf("_meta is %v", meta)
	}
	got := servertest.List(t, f.Conn)[0]
	if got.URI != uri || got.MIMEType != "text/markdown" || got.Description != "Plans" || got.Size != 5 {
		t.Errorf("listed %+v", got)
	}
	const template = "mcp://memory/{namespace}/{key}"
	f.WantCompletions(resource.Completion{Template: template, Argument: "namespace", Value: "MY"}, "my notes")
	f.WantCompletions(resource.Completion{
		Template: template, Argument: "key", Context: map[string]string{"namespace": "other"},
	}, "k")

	if store.Clear("my notes") != 1 || !slices.Equal(store.Namespaces(), []string{"other"}) ||
		!store.Delete("other", "k") || store.Delete("other", "k") {
		t.Errorf("left with %q", f.URIs())
	}
	f.WantRefusal(uri, "not-found")
	f.WantRefusal("mcp://memory/%", "invalid-uri")
}

func TestASchemaIsAdvertisedAndEnforced(t *testing.T) {
	const schema = `{"type":"object","required":["port"]}`
	store := memory.New(0)
	f := servertest.Start(t, store)
	set(t, store, memory.Item{Namespace: "n", Key: "k", Data: []byte(`{"port":1}`), Schema: jsontext.Value(schema)})
	for _, item := range []memory.Item{
		{Data: []byte(`{}`)}, {Data: []byte(`not JSON`)},
		{Data: []byte(`{"port":2}`), Schema: jsontext.Value(`{"type":7}`)},
	} {
		item.Namespace, item.Key = "n", "k"
		if store.Set(item) == nil {
			t.Errorf("accepted %s", item.Data)
		}
	}
	part := f.Part(memory.URI("n", "k"))
	if part.Data != `{"port":1}` || !strings.Contains(string(part.Meta), schema) ||
		!strings.Contains(servertest.List(t, f.Conn)[0].Raw, schema) {
		t.Errorf("read %+v", part)
	}
}

func TestBounds(t *testing.T) {
	store := memory.New(1000)
	fits := memory.Item{Namespace: "n", Key: "a", Data: make([]byte, 950)}
	set(t, store, fits)
	set(t, store, fits)
	fits.Key = "b"
	if err := store.Set(fits); !errors.Is(err, memory.ErrFull) {
		t.Errorf("over capacity: %v", err)
	}
	store.Delete("n", "a")
	set(t, store, fits)

	store = memory.New(0)
	for _, name := range [][2]string{
		{"", "k"}, {"n", ""}, {"a/b", "k"}, {"n", "a//b"}, {"n", "../k"}, {"n", strings.Repeat("k", memory.MaxName+1)},
	} {
		if store.Set(memory.Item{Namespace: name[0], Key: name[1]}) == nil {
			t.Errorf("accepted %q", name)
		}
	}
	set(t, store, memory.Item{Namespace: "n", Key: strings.Repeat("k", memory.MaxName)})
	for i := range memory.MaxItems - 1 {
		set(t, store, memory.Item{Namespace: "n", Key: fmt.Sprint(i)})
	}
	if err := store.Set(memory.Item{Namespace: "n", Key: "one more"}); !errors.Is(err, memory.ErrFull) {
		t.Errorf("over the count: %v", err)
	}
	if got := len(servertest.Start(t, store).URIs()); got != memory.MaxItems {
		t.Errorf("listed %d", got)
	}
}

func TestTools(t *testing.T) {
	f := servertest.Start(t, memory.Writable{Store: memory.New(0)})
	for _, step := range []struct {
		tool, arguments, want string
		fails                 bool
	}{
		{
			"set", `{"namespace":"n","key":"k","value":"7","schema":{"type":"integer"}}`, "Stored mcp://memory/n/k",
			false,
		},
		{"set", `{"namespace":"n","key":"k","value":"\"seven\""}`, "does not satisfy", true},
		{"set", `{"namespace":"n","key":"k"}`, "value is required", true},
		{"set", `{"namespace":"n","key":"k","value":"8","mime":"x"}`, "mime", true},
		{"set", `{"namespace":"m","key":"bytes","value":"AP8=","base64":true}`, "Stored", false},
		{"namespaces", `{}`, `["m","n"]`, false},
		{"delete", `{"namespace":"n","key":"other"}`, "nothing is stored", true},
		{"clear", `{"namespace":"n"}`, "Deleted 1 value", false},
	} {
		tool := resource.Tool{Name: "memory_" + step.tool}
		result, err := f.Call(t.Context(), tool, jsontext.Value(step.arguments), nil)
		if err != nil || result.IsError != step.fails || !strings.Contains(result.Parts[0].Data, step.want) {
			t.Fatalf("%s %s gave %+v, %v", step.tool, step.arguments, result, err)
		}
	}
	if part := f.Part(memory.URI("m", "bytes")); part.Data != "\x00\xff" || !part.Blob {
		t.Errorf("read %+v", part)
	}
}
