package client_test

import (
	"encoding/base64"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

// replyWith serves a result that is encoded beforehand, without copying it.
func replyWith(b *testing.B, method, result string, run func(*testing.B, *client.Conn)) {
	for _, way := range []mcptest.Way{mcptest.Stdio, mcptest.SSE} {
		b.Run(way.String(), func(b *testing.B) {
			server := mcptest.New(b, way)
			server.Handle(method, func(r *mcptest.Request) (any, error) {
				if way == mcptest.SSE {
					r.Write("data: ")
				}
				r.Write(`{"jsonrpc":"2.0","id":` + string(r.ID) + `,"result":`)
				for rest := result; rest != ""; rest = rest[min(len(rest), 1<<16):] {
					r.Write(rest[:min(len(rest), 1<<16)])
				}
				r.Write("}\n\n")
				return nil, mcptest.ErrNoReply
			})
			conn := server.Connect(client.Options{})
			wantEqual(b, conn.Ready(b.Context()), nil)
			b.SetBytes(int64(len(result)))
			b.ReportAllocs()
			run(b, conn)
		})
	}
}

func loadURI(i int) string {
	return fmt.Sprintf("load://repo/pkg%04d/mod%02d/item%07d.json", i/1000, i/50%20, i)
}

func listAll(count int) func(*testing.B, *client.Conn) {
	return func(b *testing.B, conn *client.Conn) {
		var pages [][]resource.Resource
		before := liveBytes()
		for b.Loop() {
			pages = nil
			listed := 0
			for page := range conn.Resources(b.Context()) {
				pages, listed = append(pages, page), listed+len(page)
			}
			wantEqual(b, listed, count)
		}
		b.ReportMetric((liveBytes()-before)/float64(count), "kept-B/entry")
		runtime.KeepAlive(pages)
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkList100000(b *testing.B) {
	const count = 100_000
	entries, typed := make([]string, count), make([]mcp.Resource, count)
	for i := range count {
		entries[i] = fmt.Sprintf(
			`{"uri":"%s","name":"item%07d.json","description":"Record %d of the load set",`+
				`"mimeType":"application/json","size":32}`, loadURI(i), i, i,
		)
		typed[i] = mcp.Resource{URI: loadURI(i), Name: "item.json", MIMEType: "application/json"}
	}
	replyWith(b, "resources/list", `{"resources":[`+strings.Join(entries, ",")+`]}`, listAll(count))
	b.Run("embedded", func(b *testing.B) {
		listAll(count)(
			b, dial(b, pagedServer(func(int) ([]mcp.Resource, bool) { return typed, false }), client.Options{}),
		)
	})
}

func readAll(b *testing.B, conn *client.Conn) {
	for b.Loop() {
		ok(conn.Read(b.Context(), hello))(b)
	}
}

func BenchmarkRead10MBOfJSON(b *testing.B) {
	text := strings.Repeat(
		`  {"id":   123456, "marker": "CONTENT", "tags": ["alpha", "beta"], "note": "a row of the big set"},`+"\n",
		100_000,
	)
	replyWith(b, "resources/read", `{"contents":[{"uri":"a","text":`+strconv.Quote(text)+`}]}`, readAll)
}

func BenchmarkRead10MBBlob(b *testing.B) {
	replyWith(b, "resources/read", `{"contents":[{"uri":"a","blob":"`+
		base64.StdEncoding.EncodeToString(make([]byte, 10_000_000))+`"}]}`, readAll)
}
