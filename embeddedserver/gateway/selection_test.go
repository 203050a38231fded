package gateway_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/gateway"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

func item(conn *client.Conn, uri string, from, to int) bundle.Item {
	return bundle.Item{Conn: conn, Resource: resource.Resource{URI: uri, Name: "name", Size: 99}, From: from, To: to}
}

func serveItems(t *testing.T, items ...bundle.Item) (*gateway.Selection, *servertest.Fixture) {
	selection := gateway.NewSelection()
	selection.Set(items, bundle.Options{})
	return selection, servertest.Start(t, selection)
}

func TestRangesAreThePartsOfOneRead(t *testing.T) {
	t.Parallel()
	remote := mcptest.New(t, mcptest.HTTP)
	remote.Put("demo://a", "ONE\nTWO\nTHREE\n"+githubToken+"\n")
	remote.Put("demo://b", "PRIVATE")
	conn := named(t, "wiki", remote.Target())
	_, f := serveItems(t, item(conn, "demo://a", 2, 2), item(conn, "demo://a", 4, 4), item(conn, "demo://a", 8, 9))

	if entries := servertest.List(t, f.Conn); len(entries) != 1 || entries[0].Size != resource.UnknownSize {
		t.Errorf("listed %+v", entries)
	}
	parts, err := f.Server.Read(t.Context(), "demo://a")
	if err != nil || len(parts) != 2 {
		t.Fatalf("read %+v, %v", parts, err)
	}
	if string(parts[0].Data) != "TWO\n" || parts[0].Meta.Lines != "2-2" || parts[1].FirstLine != 4 ||
		strings.Contains(string(parts[1].Data), githubToken) || parts[1].Meta.Masked["GitHub token"] != 1 {
		t.Errorf("read %+v", parts)
	}
	wantText(t, f, "DEMO://%61/", "TWO\n")
	before := remote.Count("resources/read")
	for _, uri := range []string{"demo://b", "mcp://server/wiki/demo://b", "demo://a/../b", "demo://a?all", "b", ""} {
		if _, err := f.Server.Read(t.Context(), uri); err == nil {
			t.Errorf("%q is served", uri)
		}
	}
	if remote.Count("resources/read") != before {
		t.Error("a URI that is not selected was sent on")
	}
}

func TestChangesOfContentAndOfTheSelectionAreAnnounced(t *testing.T) {
	t.Parallel()
	remote := mcptest.New(t, mcptest.SSE)
	remote.Put("demo://a", "ONE\nTWO\n")
	remote.Put("demo://b", "one")
	conn := remote.Connect(client.Options{})
	b := item(conn, "demo://b", 0, 0)
	selection, f := serveItems(t, item(conn, "demo://a", 2, 2), b)
	subscriber := f.Subscribe("demo://a", "demo://b")
	mcptest.Eventually(t, "the subscriptions", func() bool { return remote.Subscriptions() == 2 })

	remote.Put("demo://a", "ONE\n2\n")
	subscriber.Await("demo://a")
	selection.Set([]bundle.Item{item(conn, "demo://a", 1, 1), b}, bundle.Options{})
	subscriber.Await("demo://a", servertest.ListChanged)
	wantText(t, f, "demo://a", "ONE\n")
	selection.Set([]bundle.Item{b}, bundle.Options{})
	subscriber.Await("demo://a", servertest.ListChanged)
	f.WantRefusal("demo://a", "not-found")
	mcptest.Eventually(t, "the end of one subscription", func() bool { return remote.Subscriptions() == 1 })
}

func TestItemsOfTwoServersStayApart(t *testing.T) {
	t.Parallel()
	var items []bundle.Item
	for _, name := range []string{"left", "right"} {
		remote := mcptest.New(t, mcptest.HTTP)
		remote.Put("demo://same", name)
		items = append(items, item(named(t, name, remote.Target()), "demo://same", 0, 0))
	}
	_, f := serveItems(t, items...)
	wantListed(t, f, "mcp://server/left/demo://same mcp://server/right/demo://same")
	wantText(t, f, "mcp://server/right/demo://same", "right")
	f.WantRefusal("demo://same", "not-found")
}

func fixed(uri string, reading resource.Reading) bundle.Item {
	return bundle.Item{Resource: resource.Resource{URI: uri}, Fixed: &reading}
}

func TestDocumentsAreTextAndPicturesStayPictures(t *testing.T) {
	t.Parallel()
	const notebook = `{"nbformat":4,"metadata":{},"cells":[{"cell_type":"markdown","source":["# Plan"]}]}`
	const picture = "GIF89a\x01\x00\x01\x00\x00\x00\x00;"
	one := func(part resource.Part) bundle.Item {
		return fixed(part.URI, resource.Reading{Parts: []resource.Part{part}})
	}
	_, f := serveItems(t,
		one(resource.Part{URI: "demo://a.ipynb", Data: notebook}),
		one(resource.Part{URI: "demo://a.gif", Data: picture, Blob: true}),
		one(resource.Part{URI: "demo://a.bin", Data: "\x00\x00\x01" + githubToken, Blob: true}))
	if text := f.Part("demo://a.ipynb").Data; !strings.Contains(text, "# Plan") ||
		strings.Contains(text, "cell_type") ||
		metaOf(f, "demo://a.ipynb").Converted == "" {
		t.Errorf("the notebook is %q", text)
	}
	wantText(t, f, "demo://a.gif", picture)
	if text := f.Part("demo://a.bin").Data; !strings.HasPrefix(text, "[binary content not included") {
		t.Errorf("the binary file is %q", text)
	}
}

func TestASkillFileThatFailsItsDigestIsNotServed(t *testing.T) {
	t.Parallel()
	_, f := serveItems(t, fixed("skill://a/SKILL.md", resource.Reading{
		Parts: []resource.Part{{Data: "swapped"}},
		Skill: &resource.SkillCheck{
			Skill: &resource.Skill{}, State: resource.SkillFailed, Problem: "its digest differs",
		},
	}))
	f.WantRefusal("skill://a/SKILL.md", "withheld")
}

func TestEachReadIsReportedOnceWithItsClientAndTokens(t *testing.T) {
	t.Parallel()
	selection, heard := gateway.NewSelection(), make(chan embeddedserver.Access, 10)
	selection.Set([]bundle.Item{fixed("demo://a", resource.Reading{Parts: []resource.Part{{Data: "two words"}}})},
		bundle.Options{})
	f := servertest.StartWith(
		t, embeddedserver.Options{OnRead: func(a embeddedserver.Access) { heard <- a }}, selection,
	)
	f.Part("demo://a")
	f.WantRefusal("demo://b", "not-found")
	reads := []embeddedserver.Access{<-heard, <-heard}
	failed := slices.IndexFunc(reads, func(a embeddedserver.Access) bool { return a.Err != nil })
	if reads[0].Client != "mcpview" || reads[0].Tokens != 2 || failed != 1 || len(heard) > 0 {
		t.Errorf("heard of %+v", reads)
	}
}
