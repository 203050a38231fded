package document

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func fileOf(name, data string) *File {
	return NewFile(resource.Part{URI: "test://x/" + name, Data: data, Blob: true}, "")
}

func TestUnpackGivesTheFileInsideUpToALimit(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, "<p>hello") // Close reports it
	if err := packer.Close(); err != nil {
		t.Fatal(err)
	}
	for limit, want := range map[int]string{8: "<p>hello", 7: "<p>hell"} {
		unpacker, err := Unpack(t.Context(), fileOf("a.html.gz", packed.String()))
		if err != nil {
			t.Fatal(err)
		}
		inner, err := unpacker.ReadFile(limit)
		_, wasCut := errors.AsType[*tooLargeError](err)
		if inner.Name != "a.html" || inner.Text != want || wasCut != (limit == 7) {
			t.Errorf("limit %d: got %s with %q, and %v", limit, inner.Name, inner.Text, err)
		}
	}
}
