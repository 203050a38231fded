package client

import (
	"encoding/base64"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/transport/frame"
)

func FuzzDecoding(f *testing.F) {
	f.Add(`{"id":1,"result":{"resources":[{"uri":"a","size":NaN,"annotations":{"audience":"user","lastModified":"2026-01-02"}},"b",null]}}`)
	f.Add(`{"result":{"resources":[{"name":"t","uriTemplate":"{a","arguments":[{"name":1}],"inputSchema":{"properties":{"a":{"x-mcp-header":"A"}}}}]}}`)
	f.Add(`{"error":"x","result":{"resources":[{"type":"resource","resource":{"blob":"b'-_'","mimeType":";base64"}},{"text":{}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		s := &session{conn: &Conn{secrets: newMasker(Target{})}, kind: StreamableHTTP}
		s.identity.Store(&identity{protocol: ModernProtocol})
		m, _ := parseMessage(frame.Object{Text: text})
		pg := page{session: s, reply: m.reply}
		valid := func(raw string) {
			if !jsontext.Value(raw).IsValid() {
				t.Errorf("%q is not JSON", raw)
			}
		}
		(&pager[Resource]{kind: resourceList, conn: s.conn}).decode(pg, func(r Resource, _ int) bool {
			valid(r.JSON())
			return true
		})
		for entry := range m.reply.get("resources").Elements() {
			scan := func() *lenient.Scanner { return new(lenient.Scan(string(entry))) }
			if tool, ok := decodeTool(s, scan()); ok {
				valid(tool.Raw)
				valid(string(tool.InputSchema))
			}
			if prompt, ok := decodePrompt(s, scan()); ok {
				valid(prompt.Raw)
			}
			if template, ok := decodeTemplate(s, scan()); ok {
				valid(template.Raw)
			}
		}
		_, _ = s.conn.decodeContents("a", m.reply.get("resources"))
	})
}

func FuzzBase64(f *testing.F) {
	f.Add([]byte("\xfb\xff\x00\xff"))
	f.Add([]byte("data:;base64,b'="))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = decodeBase64(string(data))
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding, base64.URLEncoding, base64.RawURLEncoding} {
			if got, _, err := decodeBase64(encoding.EncodeToString(data)); got != string(data) || err != nil {
				t.Errorf("%q came back as %q, %v", data, got, err)
			}
		}
	})
}
