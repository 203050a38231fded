package client_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func answering(t *testing.T, handler mcptest.Handler) *client.Conn {
	server := mcptest.New(t, mcptest.HTTP)
	server.Handle("resources/read", handler)
	return server.Connect(client.Options{})
}

func TestBase64Spellings(t *testing.T) {
	t.Parallel()
	for fields, deviation := range map[string]string{
		`"blob":"+/8A/w=="`:                            "",
		`"blob":"+\/8A\/w\u003d\u003d"`:                "",
		`"text":"","blob":"+/8A/w=="`:                  "",
		`"text":null,"blob":"+/8A/w=="`:                "",
		`"blob":"+/8A/w"`:                              "non-standard-base64",
		`"blob":"-_8A_w=="`:                            "non-standard-base64",
		`"blob":"-_8A_w"`:                              "non-standard-base64",
		`"blob":"+/8A\r\n/w==\n"`:                      "non-standard-base64",
		`"blob":" +/8A /w=="`:                          "non-standard-base64",
		`"blob":"+/8=AP8="`:                            "non-standard-base64",
		`"blob":"data:image/png;base64,+/8A/w=="`:      "non-standard-base64",
		`"blob":"b'+/8A/w=='"`:                         "non-standard-base64",
		`"mimeType":"x/y; BASE64","text":"+/8A/w=="`:   "base64-in-text",
		`"mimeType":"x/y;base64","text":"-_8A\n_w==="`: "base64-in-text non-standard-base64",
	} {
		conn := answering(t, mcptest.Reply(`{"contents":[{"uri":"a",`+fields+`}]}`))
		part := ok(conn.Read(t.Context(), "a"))(t).Parts[0]
		wantEqual(
			t, []any{part.Data, part.Blob, strings.Contains(part.MIMEType, ";")},
			[]any{"\xfb\xff\x00\xff", true, false},
		)
		wantDeviations(t, conn, deviation)
	}
	conn := answering(t, mcptest.Reply(`{"contents":[{"uri":"a","blob":"not base64!"}]}`))
	_, err := conn.Read(t.Context(), hello)
	wantError(t, err, nil, hello, "not valid base64")
	wantDeviations(t, conn, "invalid-base64")
}

func TestOddContents(t *testing.T) {
	t.Parallel()
	type parts = []resource.Part
	for contents, c := range map[string]struct {
		want       parts
		deviations string
	}{
		`[]`:                                   {nil, ""},
		`[{"uri":"a","text":""}]`:              {parts{{URI: "a"}}, ""},
		`[{"uri":"a","text":"x","blob":null}]`: {parts{{URI: "a", Data: "x"}}, ""},
		`[{"uri":"a#1","text":"x","_meta":{"k":1}},{"uri":"a#2","mimeType":"x/y","blob":"eQ=="}]`: {
			parts{
				{URI: "a#1", Data: "x", Meta: jsontext.Value(`{"k":1}`)},
				{URI: "a#2", MIMEType: "x/y", Data: "y", Blob: true},
			}, "",
		},
		`null`:                           {nil, "invalid-list"},
		`{"uri":"a","text":"x"}`:         {parts{{URI: "a", Data: "x"}}, "invalid-list"},
		`[null,{"uri":"a","text":"x"}]`:  {parts{{URI: "a", Data: "x"}}, "invalid-entry"},
		`["x"]`:                          {parts{{URI: "a", Data: "x"}}, "invalid-field"},
		`[{"text":"x","mimeType":null}]`: {parts{{URI: "a", Data: "x"}}, "invalid-field"},
		`[{"uri":"a","text":{"k": 1}}]`:  {parts{{URI: "a", Data: `{"k": 1}`}}, "invalid-field"},
		`[{"uri":"a"}]`:                  {parts{{URI: "a"}}, "invalid-field"},
	} {
		conn := answering(t, mcptest.Reply(`{"contents":`+contents+`}`))
		reading := ok(conn.Read(t.Context(), "a"))(t)
		wantEqual(t, reading.Parts, c.want)
		wantEqual(t, reading.Wire(), `{"contents":`+contents+`}`)
		wantDeviations(t, conn, c.deviations)
	}
}

func TestURIsGoBackUnchanged(t *testing.T) {
	t.Parallel()
	uris := []string{
		"Blog://Host/Page", "/guides/style", "embedded:info", "file://", "file:///a b.md", "file:///a%20b.md",
		"db://users", "db://users/", "q://?city=北京&a=<\"\n>",
	}
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		for _, uri := range uris {
			server.Put(uri, "body of "+uri)
		}
		conn := server.Connect(client.Options{})
		wantListing(t, conn, uris...)
		for _, uri := range uris {
			follow(t, conn, uri, resource.FollowOptions{}).shows("body of "+uri, resource.Live)
			wantText(t, conn, uri, "body of "+uri)
		}
	})
}

func TestNotFoundIsRecognisedByItsWordsToo(t *testing.T) {
	t.Parallel()
	conn := answering(t, mcptest.Fail(&mcptest.Error{Code: -32603, Message: "Unknown resource: a"}))
	_, err := conn.Read(t.Context(), "a")
	wantError(t, err, resource.ErrNotFound, "Unknown resource: a")
	wantDeviations(t, conn, "wrong-not-found-code")
}

// withTTL serves every document with a time to live.
func withTTL(server *mcptest.Server, ms int) {
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		result, err := r.Default()
		if err == nil {
			result.(mcptest.Object)["ttlMs"] = ms
		}
		return result, err
	})
}

func TestNothingIsCachedWithoutAReason(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		conn := server.Connect(client.Options{})
		for _, text := range []string{"one", "two"} {
			server.Put(hello, text)
			wantText(t, conn, hello, text)
		}
	})
}

func TestCacheHonoursTimeToLiveAndRefresh(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		withTTL(server, 60_000)
		server.Put(hello, "one")
		conn := server.Connect(client.Options{})
		wantText(t, conn, hello, "one")
		server.Put(hello, "two")
		wantText(t, conn, hello, "one")

		withTTL(server, 20)
		conn.Refresh(hello)
		wantText(t, conn, hello, "two")
		server.Put(hello, "three")
		mcptest.Eventually(t, "the copy to expire", func() bool {
			return textOf(ok(conn.Read(t.Context(), hello))(t)) == "three"
		})
	})
}

func TestASubscriptionVouchesForTheCacheWhileItLasts(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
	server.Put(hello, "one")
	conn := server.Connect(client.Options{})
	updates := follow(t, conn, hello, resource.FollowOptions{Manual: true})
	first := updates.shows("one", resource.Live)
	wantEqual(t, ok(conn.Read(t.Context(), hello))(t) == first.Reading, true)
	server.Put(hello, "two")
	updates.until("stale", func(u resource.Update) bool { return u.Stale })
	wantText(t, conn, hello, "two")
	updates.stop()
	server.Put(hello, "three")
	wantText(t, conn, hello, "three")
}

func TestReturningToAResourceUsesTheCacheOnlyIfNothingWasMissed(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernStdio)
	withTTL(server, 60_000)
	server.Put(hello, "zero")
	conn := server.Connect(client.Options{})
	wantText(t, conn, hello, "zero")
	server.Put(hello, "one")
	for range 3 {
		updates := follow(t, conn, hello, resource.FollowOptions{})
		updates.shows("one", resource.Live)
		updates.stop()
	}
	wantEqual(t, server.Count("resources/read"), 2)
	server.Put(hello, "two")
	follow(t, conn, hello, resource.FollowOptions{}).shows("two", resource.Live)
}

func TestCacheIsBoundedByBytes(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	withTTL(server, 60_000)
	conn := server.Connect(client.Options{CacheBytes: 100_000})
	for i, size := range []int{20_000, 20_000, 20_000, 20_000, 500_000} {
		text := strings.Repeat("x", size)
		server.Put(fmt.Sprint(i), text)
		wantText(t, conn, fmt.Sprint(i), text)
	}
	status := conn.Status()
	wantEqual(t, []any{status.Cached, status.CachedBytes <= 100_000}, []any{2, true})
	ok(conn.Read(t.Context(), "3"))(t)
	wantEqual(t, server.Count("resources/read"), 5)
	ok(conn.Read(t.Context(), "0"))(t)
	wantEqual(t, server.Count("resources/read"), 6)
}

func TestUnknownPayloadIsAnErrorThatNamesIt(t *testing.T) {
	t.Parallel()
	for result, name := range map[string]string{
		`{"contents":[{"uri":"a","content":"the real text"}]}`:  `"content"`,
		`{"contents":[{"uri":"a","blob":[1,2]}]}`:               `"blob"`,
		`{"contents":[{"uri":"a","text":null,"json":{"k":1}}]}`: `"json"`,
		`"the real text"`:                         "the real text",
		`[{"uri":"a","text":"the real text"}]`:    "the real text",
		`{"text":"the real text"}`:                `"text"`,
		`{"resultType":"deferred","contents":[]}`: `"deferred"`,
	} {
		_, err := answering(t, mcptest.Reply(result)).Read(t.Context(), "a")
		wantError(t, err, nil, name)
	}
	wantText(
		t, answering(t, mcptest.Reply(`{"contents":[{"uri":"a","name":"a","mimeType":"x/y","blob":null}]}`)), "a", "",
	)

	server := mcptest.New(t, mcptest.Stdio)
	server.Handle("resources/list", mcptest.Reply(`{"items":[{"uri":"a"}]}`))
	server.Handle("tools/list", mcptest.Reply(`{"resultType":"input_required"}`))
	server.Handle("tools/call", mcptest.Reply(`{"toolResult":"done"}`))
	server.Handle("prompts/get", mcptest.Reply(`{"prompt":"hello"}`))
	conn := server.Connect(client.Options{})
	_, err := gather(conn.Resources(t.Context()))
	wantError(t, err, nil, `"items"`)
	_, err = gather(conn.Tools(t.Context()))
	wantError(t, err, nil, `"input_required"`)
	_, err = conn.Call(t.Context(), resource.Tool{Name: "t"}, nil, nil)
	wantError(t, err, nil, `"toolResult"`)
	_, err = conn.GetPrompt(t.Context(), "p", nil)
	wantError(t, err, nil, `"prompt"`)
}
