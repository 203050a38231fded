package hosttools_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/tokens"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/hosttools"
)

// provider lists its URIs a thousand at a time. One that has no content fails to be read.
type provider struct {
	uris     []string
	contents map[string]embeddedserver.Content
	delay    time.Duration
}

func (p *provider) Prefixes() []string { return []string{"t:"} }

func (p *provider) List(_ context.Context, cursor string) (entries []resource.Resource, next string, err error) {
	start, _ := strconv.Atoi(cursor)
	for _, uri := range p.uris[start:min(start+1000, len(p.uris))] {
		entries = append(entries, resource.Resource{URI: uri, Name: uri[2:], Size: resource.UnknownSize})
	}
	if start+1000 < len(p.uris) {
		next = strconv.Itoa(start + 1000)
	}
	return entries, next, nil
}

func (p *provider) Read(_ context.Context, uri string) (embeddedserver.Content, error) {
	time.Sleep(p.delay)
	c, found := p.contents[uri]
	switch {
	case found:
		return c, nil
	case slices.Contains(p.uris, uri):
		return c, errors.New("the disk is gone")
	}
	return c, embeddedserver.NotFound("no such thing")
}

// host calls the tools as a model would, and fails the test if a result passes the limit of any known host.
type host struct {
	*provider
	t      *testing.T
	server *embeddedserver.Server
	reads  []embeddedserver.Access
}

type args map[string]any

func newHost(t *testing.T) *host {
	h := &host{provider: &provider{contents: map[string]embeddedserver.Content{}}, t: t}
	onRead := func(access embeddedserver.Access) { h.reads = append(h.reads, access) }
	h.server = embeddedserver.New(embeddedserver.Options{Mask: true, OnRead: onRead}, h.provider)
	hosttools.Add(h.server)
	t.Cleanup(func() { h.server.Close() })
	return h
}

func text(data string) embeddedserver.Content { return embeddedserver.Content{Data: []byte(data)} }

func (h *host) put(uri string, first embeddedserver.Content, more ...embeddedserver.Content) {
	first.More = more
	h.uris, h.contents[uri] = append(h.uris, uri), first
}

func (h *host) request(method string, params args) []byte {
	request, _ := json.Marshal(args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	reply, ok := h.server.MCP().HandleMessage(h.t.Context(), request).(mcp.JSONRPCResponse)
	if !ok {
		h.t.Fatalf("%s failed", request)
	}
	result, _ := json.Marshal(reply.Result)
	return result
}

type result struct {
	IsError bool
	Content []struct{ Text, Data, MIMEType string }
	// all is all the text, and body that which is not a note or a heading.
	all, body string
}

func (h *host) call(tool string, given args) (r result) {
	h.t.Helper()
	if err := json.Unmarshal(h.request("tools/call", args{"name": tool, "arguments": given}), &r); err != nil {
		h.t.Fatal(err)
	}
	for _, block := range r.Content {
		r.all += block.Text
		if !strings.HasPrefix(block.Text, "[") {
			r.body += block.Text
		}
	}
	count, _ := tokens.Count(h.t.Context(), r.all)
	if count > 8000 || utf8.RuneCountInString(r.all) > 40_000 || strings.Count(r.all, "\n") >= 2000 {
		h.t.Fatalf("%d tokens, %d bytes, %d lines", count, len(r.all), strings.Count(r.all, "\n"))
	}
	return r
}

var argumentPattern = regexp.MustCompile(`(\w+)=([^ \]]+)`)

// next returns the arguments that a page asks for, or nil.
func (r result) next(last args) args {
	_, advice, more := strings.Cut(r.all, "Not the end.")
	if !more {
		return nil
	}
	given := maps.Clone(last)
	for _, name := range []string{"part", "line", "column"} {
		delete(given, name)
	}
	for _, match := range argumentPattern.FindAllStringSubmatch(advice, -1) {
		given[match[1]] = match[2]
	}
	return given
}

// all follows the pages to their end.
func (h *host) all(tool string, first args) (body string, pages int) {
	h.t.Helper()
	var joined strings.Builder
	for given := first; given != nil; pages++ {
		r := h.call(tool, given)
		if r.IsError || pages > 1000 {
			h.t.Fatalf("page %d: %.300s", pages, r.all)
		}
		joined.WriteString(r.body)
		given = r.next(given)
	}
	return joined.String(), pages
}

func (h *host) holds(r result, wanted ...string) {
	h.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(r.all, want) {
			h.t.Errorf("no %q in %.600q", want, r.all)
		}
	}
}

func TestTheToolsAreReadOnlyAndCheap(t *testing.T) {
	listed := newHost(t).request("tools/list", args{})
	count, _ := tokens.Count(t.Context(), string(listed))
	t.Log(count, "tokens")
	if count >= 400 || bytes.Count(listed, []byte(`"readOnlyHint":true`)) != 3 {
		t.Errorf("%d tokens: %s", count, listed)
	}
}

func TestPagesAddUpToTheText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rare strings.Builder
	for range 12_000 {
		rare.WriteRune(0x20000 + random.Int32N(0x4000))
	}
	h := newHost(t)
	for name, data := range map[string]string{
		"line": strings.Repeat("één ", 30_000), "blank": strings.Repeat("\n", 5000), "rare": rare.String(),
		"crlf": strings.Repeat("a line of some words\r\n", 4000) + "end", "spaces": strings.Repeat(" ", 90_000),
	} {
		h.put("t:"+name, text(data))
		if got, pages := h.all("read_resource", args{"uri": "t:" + name}); got != data || pages < 2 {
			t.Errorf("%s: %d of %d bytes in %d pages", name, len(got), len(data), pages)
		}
	}
	long := strings.Repeat("second\n", 3000)
	h.put("t:parts", text("first"), text("\x00\x01"), text(long), text(""), text("last"))
	if got, _ := h.all("read_resource", args{"uri": "t:parts"}); got != "first"+long+"last" {
		t.Errorf("the parts gave %d bytes", len(got))
	}
	h.holds(h.call("search_resources", args{"pattern": "last", "filter": "parts"}), "part 5 line 1: last")
}

func TestSelectedLinesKeepTheirNumbers(t *testing.T) {
	h := newHost(t)
	h.put("t:a", embeddedserver.Content{Data: []byte("ten\neleven\n"), FirstLine: 10},
		embeddedserver.Content{Data: []byte("forty\n"), FirstLine: 40})
	h.holds(h.call("search_resources", args{"pattern": "v|y"}), "t:a\n11: eleven\n40: forty\n")
	for line, want := range map[int]string{1: "ten\neleven\nforty\n", 11: "eleven\nforty\n", 40: "forty\n"} {
		if got := h.call("read_resource", args{"uri": "t:a", "line": line}).body; got != want {
			t.Errorf("line %d: %q", line, got)
		}
	}
	h.holds(h.call("read_resource", args{"uri": "t:a", "line": 20}), "one of 10-11, 40-40")
	h.put("t:b", embeddedserver.Content{Data: []byte("one\n"), Meta: resource.Meta{Partial: "only lines 1-1 of 9"}})
	h.holds(h.call("read_resource", args{"uri": "t:b"}), "[only lines 1-1 of 9]\none\n")
}

func TestWhatIsNotPlainText(t *testing.T) {
	h := newHost(t)
	h.put("t:zip", embeddedserver.Content{Data: make([]byte, 1<<20), MIMEType: "application/zip"})
	h.put("t:wide", text("\xff\xfeh\x00i\x00"))
	h.put("t:empty", text(""))
	h.holds(h.call("read_resource", args{"uri": "t:zip"}), "application/zip", "not text")
	h.holds(h.call("read_resource", args{"uri": "t:empty"}), "empty")
	h.holds(h.call("search_resources", args{"pattern": "hi"}), "t:wide\n1: hi", "not searched, in 1 resource")

	for width, wantType := range map[int]string{40: "image/png", 3000: "image/jpeg"} {
		noise := image.NewGray(image.Rect(0, 0, width, width/10))
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
		var file bytes.Buffer
		_ = png.Encode(&file, noise)
		h.put("t:image", text(file.String()))
		block := h.call("read_resource", args{"uri": "t:image"}).Content[1]
		size, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(block.Data)))
		if err != nil || block.MIMEType != wantType || size.Width != min(width, 1568) || len(block.Data) > 1e6 {
			t.Errorf("%d: %s, %d wide, %d bytes, %v", width, block.MIMEType, size.Width, len(block.Data), err)
		}
		h.put("t:cut", text(file.String()[:100]))
		h.holds(h.call("read_resource", args{"uri": "t:cut"}), "cannot be shown")
	}
}

func TestALongListingIsPagedAndFiltered(t *testing.T) {
	h := newHost(t)
	for i := range 100_000 {
		h.uris = append(h.uris, fmt.Sprint("t:n", i))
	}
	if got, _ := h.all("list_resources", args{}); !slices.Equal(strings.Fields(got), h.uris) {
		t.Errorf("listed %d", len(strings.Fields(got)))
	}
	if got, pages := h.all("list_resources", args{"filter": "N99999"}); got != "t:n99999\n" || pages != 1 {
		t.Errorf("%q in %d pages", got, pages)
	}
	first := h.call("list_resources", args{})
	want := h.uris[strings.Count(first.body, "\n")]
	h.uris = h.uris[3:]
	if got := h.call("list_resources", first.next(args{})).body; !strings.HasPrefix(got, want+"\n") {
		t.Errorf("after a deletion the listing went on at %.20q, not at %s", got, want)
	}
}

func TestEveryHitComesOnce(t *testing.T) {
	h := newHost(t)
	var want []string
	lines := func(count int) embeddedserver.Content {
		var data strings.Builder
		for range count {
			want = append(want, fmt.Sprint("hit", len(want)))
			data.WriteString("hay\n" + want[len(want)-1] + "\n")
		}
		return text(data.String())
	}
	table := lines(1500)
	table.Meta.Next = "t:table?page=2"
	h.put("t:table", table)
	h.contents[table.Meta.Next] = lines(2500)
	h.put("t:parts", lines(1200), lines(1200))
	for i := range 1500 {
		h.put(fmt.Sprint("t:", i), lines(1))
	}
	body, _ := h.all("search_resources", args{"pattern": `hit\d`})
	if got := regexp.MustCompile(`hit\d+`).FindAllString(body, -1); !slices.Equal(got, want) {
		t.Errorf("found %d of %d", len(got), len(want))
	}
	if got, _ := h.all("read_resource", args{"uri": "t:table"}); strings.Count(got, "hit") != 4000 {
		t.Errorf("read %d rows", strings.Count(got, "hit"))
	}
}

func TestAHitInAHugeLineCanBeReadFrom(t *testing.T) {
	h := newHost(t)
	h.put("t:min.js", text(strings.Repeat(strings.Repeat("é", 20_000)+"needle", 12)))
	h.holds(h.call("search_resources", args{"pattern": "needle"}), "1 column 39901: é", "éneedleé", "column 440061")
	r := h.call("read_resource", args{"uri": "t:min.js", "line": 1, "column": 440061})
	if !strings.HasPrefix(r.body, "needle") {
		t.Errorf("got %.20q", r.body)
	}
}

func TestASlowSearchAnswersInTime(t *testing.T) {
	newHost(t).call("list_resources", args{}) // loads the vocabulary outside the bubble
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t)
		h.delay = 5 * time.Second
		for i := range 300 {
			h.put(fmt.Sprint("t:", i), text("hit"))
		}
		start := time.Now()
		body, pages := h.all("search_resources", args{"pattern": "hit"})
		each := time.Since(start) / time.Duration(pages)
		if strings.Count(body, "hit") != 300 || each > 40*time.Second {
			t.Errorf("%d hits, %v for a page", strings.Count(body, "hit"), each)
		}
	})
}

func TestASecretCannotBeFound(t *testing.T) {
	const secret = "q7Zk2pW9xVb4"
	h := newHost(t)
	line := "DB_PASSWORD=" + secret + "\n"
	h.put("t:a.env", text(line))
	h.put("t:wide.env", text("\xff\xfe"+strings.Join(strings.Split(line, ""), "\x00")+"\x00"))
	h.put("t:latin.env", text("# caf\xe9\n"+line))
	h.holds(h.call("search_resources", args{"pattern": "=q7"}), "No match in 3 resources")
	for _, uri := range h.uris {
		got := h.call("read_resource", args{"uri": uri}).all +
			h.call("search_resources", args{"pattern": ".", "filter": uri}).all
		if strings.Contains(got, secret) || strings.Count(got, "DB_PASSWORD") != 2 {
			t.Errorf("%s: %q", uri, got)
		}
	}
}

func TestOnlyWhatIsHandedOutIsReported(t *testing.T) {
	h := newHost(t)
	h.put("t:a", text(strings.Repeat("hay\n", 9000)+"needle"))
	h.put("t:b", text("hay"))
	h.call("search_resources", args{"pattern": "needle"})
	h.call("read_resource", args{"uri": "t:b"})
	if len(h.reads) != 2 || h.reads[0].URI != "t:a" || h.reads[0].Tokens > 20 || h.reads[1].Tokens != 1 {
		t.Errorf("%+v", h.reads)
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	h := newHost(t)
	h.put("t:a", text("one\ntwo\n"))
	h.uris = append(h.uris, "t:lost")
	for _, c := range []struct {
		tool  string
		given args
		want  string
	}{
		{"read_resource", args{}, "give the argument uri"},
		{"read_resource", args{"uri": "a.txt"}, "exactly as list_resources gives it"},
		{"read_resource", args{"uri": "t:" + strings.Repeat("x", 1e5)}, "exactly as list_resources gives it"},
		{"read_resource", args{"uri": "t:lost"}, "tell the user"},
		{"read_resource", args{"uri": "t:a", "line": 3}, "one of 1-2"},
		{"read_resource", args{"uri": "t:a", "line": -1}, "counting from 1"},
		{"read_resource", args{"uri": "t:a", "part": 2}, "leave part out"},
		{"search_resources", args{"query": "x"}, "only these: cursor, filter, pattern"},
		{"search_resources", args{"pattern": "f("}, "backslash"},
		{"list_resources", args{"cursor": "2", "filter": nil}, "leave it out"},
	} {
		if r := h.call(c.tool, c.given); !r.IsError || !strings.Contains(r.all, c.want) {
			t.Errorf("%.80v: %s", fmt.Sprint(c.given), r.all)
		}
	}
	h.holds(h.call("search_resources", args{"pattern": "x"}), "1 resource could not be searched", "the disk is gone")
	h.holds(h.call("list_resources", args{"filter": "*.go"}), "not a glob")
}
