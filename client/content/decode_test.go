package content

import (
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestDecodeBlobs(t *testing.T) {
	padding := strings.Repeat("a", 2*sample)
	for _, c := range []struct{ name, mimeType, data, want string }{
		{"UTF-8", "application/octet-stream", "naïve", "naïve"},
		{"UTF-8 with a mark", "", "\ufeffnaïve", "naïve"},
		{"UTF-8 only late", "", padding + "ï", padding + "ï"},
		{"UTF-8 cut short", "", "\xa4 Grüße aus K\xc3", "\xa4 Grüße aus K\xc3"},
		{"UTF-16 little-endian", "", "\xff\xfeK\x00\xf6\x00", "Kö"},
		{"UTF-16 big-endian, declared otherwise", "text/plain; charset=utf-8", "\xfe\xff\x00K\x00\xf6", "Kö"},
		{"declared UTF-16", "text/plain;charset=UTF-16LE", "K\x00\xf6\x00", "Kö"},
		{"declared Shift JIS", "text/plain; charset=shift_jis", "\x93\xfa\x96\x7b", "日本"},
		{"declared Windows-1252", "text/csv; charset=windows-1252", "K\xf6ln;5 \x80\r\n", "Köln;5 €\r\n"},
		{"undeclared Windows-1252", "text/csv", "K\xf6ln;5 \x80\r\n", "K\xf6ln;5 \x80\r\n"},
		{"a wrong type", "image/png", "just text", "just text"},
		{"a coloured log", "", "\x1b[31mred\x1b[0m", "\x1b[31mred\x1b[0m"},
		{"binary", "text/plain", "\x00\xde\xad", ""},
		{"binary without zeros", "", "\xde\xad\xbe\xef", ""},
		{"binary only late", "", padding + "\x00\xff", ""},
		{"a stray zero", "", padding + "\x00", padding + "\x00"},
		{"PDF", "", "%PDF-1.4\n", ""},
	} {
		text, isText := Decode(resource.Part{MIMEType: c.mimeType, Data: c.data, Blob: true})
		if text != c.want || isText != (c.want != "") {
			t.Errorf("%s: got %.40q, %v", c.name, text, isText)
		}
	}
}

func TestTextIsNotDecodedTwice(t *testing.T) {
	if text, _ := Decode(resource.Part{MIMEType: "text/plain; charset=latin1", Data: "Köln"}); text != "Köln" {
		t.Errorf("got %q", text)
	}
}

func TestSniff(t *testing.T) {
	for data, want := range map[string]string{
		"GIF89a\x01\x00": "image/gif", `{"a":1}`: "application/json", "hello": "text/plain",
	} {
		if got := Sniff(data); got != want {
			t.Errorf("Sniff(%q) = %q", data, got)
		}
	}
}
