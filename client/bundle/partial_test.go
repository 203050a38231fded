package bundle

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func TestTheModelIsToldOfAPartInEveryFormat(t *testing.T) {
	for _, c := range []struct {
		meta     string
		from, to int
		want     string
	}{
		{meta: `{"mcpview/next": "demo://t?page=2"}`, want: "the next is demo://t?page=2"},
		{meta: `{"mcpview/offset": 2000}`, want: "the last page; it starts after 2,000 rows"},
		{meta: `{"mcpview/dropped": 5000}`, want: "were dropped"},
		{from: 2, to: 9, want: "only lines 2-3 of 3"},
		{from: 1, to: 3},
	} {
		item := textItem("demo://t", "a\nb\nc\n")
		item.From, item.To, item.Fixed.Parts[0].Meta = c.from, c.to, []byte(c.meta)
		for _, format := range []Format{XML, Markdown, JSON} {
			text := render(t.Context(), item, item.Fixed, Options{Format: format}).Text
			if strings.Contains(text, "partial") != (c.want != "") || !strings.Contains(text, c.want) {
				t.Errorf("want %q in:\n%s", c.want, text)
			}
		}
	}
}

func TestLoadReadsOtherServersWhileOneDoesNotAnswer(t *testing.T) {
	mute, quick := mcptest.New(t, mcptest.HTTP), mcptest.New(t, mcptest.HTTP)
	mute.Put("demo://a", "a")
	quick.Put("demo://b", "b")
	quickWasRead := make(chan struct{})
	mute.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		select {
		case <-quickWasRead:
		case <-t.Context().Done():
		}
		return r.Default()
	})
	quick.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		close(quickWasRead)
		return r.Default()
	})
	stuck := Item{Conn: mute.Connect(client.Options{}), Resource: resource.Resource{URI: "demo://a"}}
	items := slices.Repeat([]Item{stuck}, concurrentReads)
	items = append(items, Item{Conn: quick.Connect(client.Options{}), Resource: resource.Resource{URI: "demo://b"}})
	for i, document := range slices.Collect(Load(t.Context(), slices.Values(items), Options{})) {
		if document.Err != nil || document.ID() != items[i].ID() {
			t.Fatalf("document %d is %s: %v", i, document.Label(), document.Err)
		}
	}
}
