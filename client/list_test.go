package client_test

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func pageOf(names, rest string) mcptest.Raw {
	var entries []string
	for name := range strings.FieldsSeq(names) {
		entries = append(entries, `{"uri":"`+name+`","name":"n"}`)
	}
	return mcptest.Raw(`{"resources":[` + strings.Join(entries, ",") + "]" + rest + "}")
}

func next(cursor string) string { return `,"nextCursor":` + cursor }

func TestCursors(t *testing.T) {
	t.Parallel()
	type pages = map[string]mcptest.Raw // by the JSON of the cursor; any other is refused
	for name, c := range map[string]struct {
		pages      pages
		incomplete bool
		deviations string
	}{
		"null at the end": {
			pages{"": pageOf("a b", next(`"x"`)), `"x"`: pageOf("c", next("null"))}, false, "invalid-cursor",
		},
		"false at the end": {pages{"": pageOf("a b c", next("false"))}, false, "invalid-cursor"},
		"numbers": {
			pages{
				"": pageOf("a", next("0")), "0": pageOf("b", next("12345678901234567890")),
				"12345678901234567890": pageOf("c", ""),
			}, false, "invalid-cursor",
		},
		"an object": {
			pages{"": pageOf("a b", next(`{"at":2}`)), `{"at":2}`: pageOf("c", "")}, false, "invalid-cursor",
		},
		"snake case": {
			pages{"": pageOf("a b", `,"next_cursor":"x"`), `"x"`: pageOf("c", "")}, false, "invalid-cursor",
		},
		"not base64": {pages{"": pageOf("a b", next(`"北 \"京\""`)), `"北 \"京\""`: pageOf("c", "")}, false, ""},
		"empty, and real": {
			pages{"": pageOf("a", next(`""`)), `""`: pageOf("b", next(`"x"`)), `"x"`: pageOf("c", "")}, false,
			"empty-cursor",
		},
		"empty, and restarts": {
			pages{"": pageOf("a b", next(`"x"`)), `""`: pageOf("a b", next(`"x"`)), `"x"`: pageOf("c", next(`""`))},
			false, "cursor-at-end",
		},
		"empty, and refused": {pages{"": pageOf("a b c", next(`""`))}, false, "cursor-at-end"},
		"zero, and restarts": {
			pages{"": pageOf("a b c", next(`"0"`)), `"0"`: pageOf("a b c", next(`"0"`))}, false, "cursor-at-end",
		},
		"None, and refused": {pages{"": pageOf("a b c", next(`"None"`))}, false, "cursor-at-end"},
		"stays on empty page": {
			pages{"": pageOf("a b c", next(`"x"`)), `"x"`: pageOf("", next(`"x"`))}, false, "cursor-at-end",
		},
		"empty pages between": {
			pages{"": pageOf("", next(`"x"`)), `"x"`: pageOf("", next(`"y"`)), `"y"`: pageOf("a b c", "")}, false, "",
		},
		"overlapping pages": {
			pages{"": pageOf("a b", next(`"x"`)), `"x"`: pageOf("b c", "")}, false, "duplicate-uri",
		},
		"loop": {
			pages{"": pageOf("a", next(`"x"`)), `"x"`: pageOf("b", next(`"y"`)), `"y"`: pageOf("c", next(`"x"`))}, true,
			"cursor-loop",
		},
		"cursor is ignored": {
			pages{"": pageOf("a b c", next(`"x"`)), `"x"`: pageOf("a b c", next(`"x"`))}, true, "cursor-loop",
		},
		"a later page refused": {pages{"": pageOf("a b c", next(`"x"`))}, true, ""},
	} {
		t.Run(name, func(t *testing.T) {
			server := mcptest.New(t, mcptest.HTTP)
			server.Handle("resources/list", func(r *mcptest.Request) (any, error) {
				if page, found := c.pages[string(r.Params.Cursor)]; found {
					return page, nil
				}
				return nil, &mcptest.Error{Code: -32602, Message: "Invalid cursor"}
			})
			conn := server.Connect(client.Options{})
			resources, err := gather(conn.Resources(t.Context()))
			wantEqual(t, urisOf(resources), []string{"a", "b", "c"})
			if c.incomplete {
				wantError(t, err, resource.ErrIncomplete, "incomplete")
			} else {
				wantEqual(t, err, nil)
			}
			wantDeviations(t, conn, c.deviations)
		})
	}
}

func TestOneCursorMayServeEveryPage(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	var served atomic.Int32
	server.Handle("resources/list", func(*mcptest.Request) (any, error) {
		n := served.Add(1)
		return pageOf(fmt.Sprint(n), map[bool]string{true: next(`"scroll"`)}[n < 4]), nil
	})
	wantListing(t, server.Connect(client.Options{}), "1", "2", "3", "4")
}

func TestEndlessListsStop(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		entries     func(page int) string
		pages, want int
		incomplete  bool
	}{
		"barren, just under": {func(int) string { return "" }, client.MaxEmptyPages, 0, false},
		"barren, for ever":   {func(int) string { return "same" }, -1, 1, true},
		"new, for ever":      {strconv.Itoa, -1, client.MaxPages, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			conn := dial(t, endlessServer(c.entries, c.pages), client.Options{})
			resources, err := gather(conn.Resources(t.Context()))
			wantEqual(t, len(resources), c.want)
			if c.incomplete {
				wantError(t, err, resource.ErrIncomplete, "has not ended")
			} else {
				wantEqual(t, err, nil)
			}
		})
	}
}

func TestEntriesAreDeliveredUpToTheLimit(t *testing.T) {
	t.Parallel()
	const perPage = 3000
	conn := dial(t, pagedServer(func(number int) ([]mcp.Resource, bool) {
		entries := make([]mcp.Resource, perPage)
		for i := range entries {
			entries[i].URI = strconv.Itoa(number*perPage + i)
		}
		return entries, true
	}), client.Options{})
	count, last := 0, error(nil)
	for page, err := range conn.Resources(t.Context()) {
		count, last = count+len(page), err
	}
	wantEqual(t, count, client.MaxEntries)
	wantError(t, last, resource.ErrIncomplete)
}

func TestListingSurvivesTheLossOfItsSession(t *testing.T) {
	t.Parallel()
	for _, cursorsDie := range []bool{false, true} {
		server := mcptest.New(t, mcptest.HTTP)
		server.Configure(func(s *mcptest.Settings) { s.PageSize = 2 })
		uris := putMany(server, 7)
		var expired, restarted atomic.Bool
		server.Handle("resources/list", func(r *mcptest.Request) (any, error) {
			switch {
			case string(r.Params.Cursor) == `"2"` && !expired.Swap(true):
				server.ExpireSessions()
			case r.Params.Cursor == nil:
				restarted.Store(expired.Load())
			case cursorsDie && !restarted.Load():
				return nil, &mcptest.Error{Code: -32602, Message: "Invalid cursor"}
			}
			return r.Default()
		})
		conn := server.Connect(client.Options{})
		wantListing(t, conn, uris...)
		wantEqual(t, restarted.Load(), cursorsDie)
		wantDeviations(t, conn, "expired-session")
	}
}

func TestLargePageComesInChunksWhileTheNextIsFetched(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
	server.Configure(func(s *mcptest.Settings) { s.PageSize = 3000 })
	putMany(server, 3001)
	for page := range server.Connect(client.Options{}).Resources(t.Context()) {
		wantEqual(t, len(page) < 3000, true)
		mcptest.Eventually(t, "the second request", func() bool { return server.Count("resources/list") == 2 })
		break
	}
}

func listOnce(t *testing.T, result string) (*client.Conn, []resource.Resource) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Handle("resources/list", mcptest.Reply(result))
	conn := server.Connect(client.Options{})
	return conn, ok(gather(conn.Resources(t.Context())))(t)
}

func TestAWrongFieldCostsOnlyThatField(t *testing.T) {
	t.Parallel()
	modified := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC).UnixNano()
	for fields, c := range map[string]struct {
		want       resource.Resource
		deviations string
	}{
		`"title":"T\u00e9\ud83d\ude00","size":12,"annotations":{"audience":["user"],"priority":0.5,` +
			`"lastModified":"2026-01-02T04:04:05+01:00"}`: {
			resource.Resource{
				Title: "Té😀", Size: 12, Annotations: resource.Annotations{
					ModifiedNanos: modified, Priority: 0.5, HasPriority: true, Audience: resource.ForUser,
				},
			}, "",
		},
		`"size":1.2e1,"icons":7,"_meta":[]`: {resource.Resource{Size: 12}, ""},
		`"annotations":{"lastModified":"2026-01-02 03:04:05"}`: {
			resource.Resource{Annotations: resource.Annotations{ModifiedNanos: modified}}, "",
		},
		"\"title\":\"raw\ttab \\ud800 \xff\",":             {resource.Resource{Title: "raw\ttab \ufffd \xff"}, ""},
		`"size":"12"`:                                      {resource.Resource{Size: 12}, "invalid-field"},
		`"size":"12 KB","title":"kept"`:                    {resource.Resource{Title: "kept"}, "invalid-field"},
		`"size":NaN,"annotations":{"priority":Infinity}`:   {resource.Resource{}, "invalid-field"},
		`"size":-1,"annotations":{"priority":7}`:           {resource.Resource{}, "invalid-field"},
		`"size":1e99,"annotations":"none"`:                 {resource.Resource{}, "invalid-field"},
		`"title":null,"description":{"a":[]},"mimeType":3`: {resource.Resource{}, "invalid-field"},
		`"annotations":{"audience":"user","lastModified":5}`: {
			resource.Resource{Annotations: resource.Annotations{Audience: resource.ForUser}}, "invalid-field",
		},
	} {
		entry := `{"uri":"a:\/b","name":"b",` + fields + `}`
		conn, resources := listOnce(t, `{"resources":[`+entry+`,{"uri":"a:c","name":"c"}]}`)
		c.want.URI, c.want.Name, c.want.Raw, c.want.Size = "a:/b", "b", entry, cmp.Or(c.want.Size, resource.UnknownSize)
		wantEqual(t, resources[0], c.want)
		wantEqual(t, len(resources), 2)
		wantEqual(t, jsontext.Value(resources[0].JSON()).IsValid(), true)
		wantDeviations(t, conn, c.deviations)
	}
}

func TestOddListsGiveWhatCanBeUnderstood(t *testing.T) {
	t.Parallel()
	for result, c := range map[string]struct{ uris, deviations string }{
		`null`:                                   {"", "invalid-list"},
		`{}`:                                     {"", "invalid-list"},
		`{"resources":null}`:                     {"", "invalid-list"},
		`{"resources":"none"}`:                   {"", "invalid-list"},
		`[{"uri":"a","name":"a"}]`:               {"a", "invalid-list"},
		`{"resources":{"uri":"a","name":"a"}}`:   {"a", "invalid-list"},
		`{"resources":["a",{"uri":"b"}]}`:        {"a b", "invalid-field"},
		`{"resources":[{"uri":7,"name":null},]}`: {"7", "invalid-field"},
		`{"resources":[null,3,[],{"name":"x"},{"uri":"a","name":"a"}]}`: {"a", "invalid-entry"},
	} {
		conn, resources := listOnce(t, result)
		wantEqual(t, strings.Join(urisOf(resources), " "), c.uris)
		wantDeviations(t, conn, c.deviations)
	}
}

func TestADeviationIsRecordedOnce(t *testing.T) {
	t.Parallel()
	conn, _ := listOnce(t, `{"resources":[{"uri":"a","name":"a","size":"x"},{"size":[],"uri":"b","name":"b"}]}`)
	got := conn.Deviations()
	wantEqual(t, got, []resource.Deviation{
		{
			Code: "invalid-field", Severity: resource.SeverityError, URI: "a", Detail: `a resource's size is "x"`,
			Remedy: got[0].Remedy, Count: 2,
		},
	})
}

func TestEntryKeepsItsJSON(t *testing.T) {
	t.Parallel()
	_, resources := listOnce(
		t, "{\"resources\":[{\n \"uri\": \"a\", \"id\": 12345678901234567890,\n \"_meta\": {\"k\": 1.10}}]}",
	)
	wantEqual(t, resources[0].JSON(), `{"uri":"a","id":12345678901234567890,"_meta":{"k":1.10}}`)
	wantEqual(t, string(resources[0].Meta()), `{"k":1.10}`)
}

func TestMissingMethodsAreEmptyLists(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	for _, method := range []string{"resources/templates/list", "tools/list", "completion/complete"} {
		server.Handle(method, mcptest.Fail(mcptest.ErrNoMethod))
	}
	conn := server.Connect(client.Options{})
	wantEqual(t, len(ok(gather(conn.Templates(t.Context())))(t)), 0)
	wantEqual(t, len(ok(gather(conn.Tools(t.Context())))(t)), 0)
	wantEqual(t, len(ok(conn.Complete(t.Context(), resource.Completion{Prompt: "p"}))(t)), 0)
	wantDeviations(t, conn, "capability-refused templates-refused")
}

func TestDirectoriesAreReadPageByPage(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.Configure(func(s *mcptest.Settings) {
		s.Capabilities = `{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{"directoryRead":true}}}`
	})
	server.Handle("resources/directory/read", func(r *mcptest.Request) (any, error) {
		if r.Params.Cursor == nil {
			return pageOf(r.Params.URI+"/a", next(`"x"`)), nil
		}
		return mcptest.Raw(`{"resources":[{"uri":"` + r.Params.URI +
			`/b","name":"b","mimeType":"inode/directory"}]}`), nil
	})
	children := ok(gather(server.Connect(client.Options{}).Directory(t.Context(), "skill://x")))(t)
	wantEqual(t, urisOf(children), []string{"skill://x/a", "skill://x/b"})
	wantEqual(t, []bool{children[0].IsDirectory(), children[1].IsDirectory()}, []bool{false, true})
}

func TestInvalidTemplatesAreListedAndReported(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	for _, template := range []string{"r://{+a.b,c:30}{/d*}", "r://{file-name}", "r://{a", "r://{}"} {
		server.PutTemplate(mcptest.Template{URITemplate: template})
	}
	conn := server.Connect(client.Options{})
	wantEqual(t, len(ok(gather(conn.Templates(t.Context())))(t)), 4)
	wantDeviations(t, conn, "invalid-template")
	wantEqual(t, len(conn.Deviations()), 3)
}

func TestFailureOrEmptyPageAfterAnOddCursorIsNotTheEnd(t *testing.T) {
	t.Parallel()
	for _, cursor := range []string{`""`, `"0"`} {
		server := mcptest.New(t, mcptest.Stdio)
		var down atomic.Bool
		server.Handle("resources/list", func(r *mcptest.Request) (any, error) {
			switch string(r.Params.Cursor) {
			case "":
				return pageOf("a", next(cursor)), nil
			case `"x"`:
				return pageOf("b", ""), nil
			}
			if down.Load() {
				return nil, errors.New("the database cursor is closed")
			}
			return pageOf("", next(`"x"`)), nil
		})
		conn := server.Connect(client.Options{})
		wantListing(t, conn, "a", "b")
		down.Store(true)
		_, err := gather(conn.Resources(t.Context()))
		wantError(t, err, resource.ErrIncomplete, "the database cursor is closed")
	}
}
