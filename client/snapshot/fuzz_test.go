package snapshot

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

// FuzzOpen gives any lines a right checksum, so that they get as far as being read.
func FuzzOpen(f *testing.F) {
	const header = firstLineStart + `,"version":1}` + "\n"
	f.Add(`{"resource":{"uri":"a"}}` + "\n" + `{"part":{}}` + "\n" + `{"text":"a"}` + "\n" + `{"base64":"YQ=="}`)
	f.Add(`{"server":{"name":"a"}}` + "\n" + `{"tool":{}}` + "\n" + `{"page":"b"}` + "\n" + `{"unread":{}}`)
	f.Fuzz(func(t *testing.T, lines string) {
		text := header + strings.ReplaceAll(lines, "\r", "") + "\n"
		text += fmt.Sprintf(lastLineStart+`,"crc32c":"%08x"}`+"\n", addToSum(0, []byte(text)))
		plain, err := Open(save(t, text))
		if err != nil {
			return
		}
		defer plain.Close()
		// Lines of text are left to the checksum, unless they end in CRLF. So this one may be refused.
		windows, err := Open(save(t, byteOrderMark+strings.ReplaceAll(text, "\n", "\r\n")))
		if err != nil {
			return
		}
		defer windows.Close()
		for _, stored := range plain.Resources("") {
			want, wantErr := plain.Read(stored.URI)
			got, err := windows.Read(stored.URI)
			if !reflect.DeepEqual(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Fatalf("with LF: %v, %v; with CRLF: %v, %v", want, wantErr, got, err)
			}
		}
	})
}

func FuzzContentsComeBackWhole(f *testing.F) {
	f.Add("a://b", "one\r\ntwo\xff\n", false)
	f.Add("a://b", "\x00", true)
	f.Fuzz(func(t *testing.T, uri, data string, isBlob bool) {
		uri = strings.ToValidUTF8(uri, "?")
		want := []resource.Part{{URI: uri, Data: data, Blob: isBlob}, {URI: uri + "#2", Data: data}}
		var out bytes.Buffer
		w := NewWriter(&out, &resource.Snapshot{})
		w.Page(uri)
		w.Contents(uri, want)
		if err := w.End(); err != nil {
			t.Fatal(err)
		}
		if got, err := mustOpen(t, save(t, out.String())).Read(uri); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%+v came back as %+v: %v", want, got, err)
		}
	})
}
