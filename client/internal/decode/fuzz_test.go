package decode

import (
	"encoding/base64"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/wirelog"
)

func FuzzDecoding(f *testing.F) {
	f.Add(`{"id":1,"result":{"resources":[{"uri":"a","size":NaN,"annotations":{"audience":"user",` +
		`"lastModified":"2026-01-02"}},"b",null]}}`)
	f.Add(`{"result":{"resources":[{"name":"t","uriTemplate":"{a","arguments":[{"name":1}],` +
		`"inputSchema":{"properties":{"a":{"x-mcp-header":"A"}}}}]}}`)
	f.Add(`{"error":"x","result":{"resources":[{"type":"resource","resource":{"blob":"b'-_'",` +
		`"mimeType":";base64"}},{"text":{}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		d := Decoder{Deviations: deviation.NewList(&wirelog.Writer{}), ArgumentHeaders: true}
		page := ParseMessage(text).Result
		valid := func(raw string) {
			if !jsontext.Value(raw).IsValid() {
				t.Errorf("%q is not JSON", raw)
			}
		}
		_ = Resources.Entries(d, page, func(r resource.Resource, _ int) bool {
			valid(r.JSON())
			return true
		})
		for entry := range page.Get("resources").Elements() {
			scan := func() *lenient.Scanner { return new(lenient.Scan(string(entry))) }
			if tool, ok := d.tool(scan()); ok {
				valid(tool.Raw)
				valid(string(tool.InputSchema))
			}
			if prompt, ok := d.prompt(scan()); ok {
				valid(prompt.Raw)
			}
			if template, ok := d.template(scan()); ok {
				valid(template.Raw)
			}
		}
		_, _ = d.parts("a", page.Get("resources"))
	})
}

func FuzzBase64(f *testing.F) {
	f.Add([]byte("\xfb\xff\x00\xff"))
	f.Add([]byte("data:;base64,b'="))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = decodeBase64(string(data))
		for _, encoding := range []*base64.Encoding{
			base64.StdEncoding, base64.RawStdEncoding, base64.URLEncoding, base64.RawURLEncoding,
		} {
			if got, _, err := decodeBase64(encoding.EncodeToString(data)); got != string(data) || err != nil {
				t.Errorf("%q came back as %q, %v", data, got, err)
			}
		}
	})
}
