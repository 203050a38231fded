package bundle

import (
	"compress/gzip"
	"errors"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func blobItem(uri, data string) Item {
	part := resource.Part{URI: uri, Data: data, Blob: true}
	return Item{Resource: resource.Resource{URI: uri}, Fixed: &resource.Reading{Parts: []resource.Part{part}}}
}

func TestADocumentIsTextForContextsSearchAndCounts(t *testing.T) {
	var packed strings.Builder
	out := gzip.NewWriter(&packed)
	_, err := out.Write([]byte("hello, world\n" + token + "\n"))
	if err := errors.Join(err, out.Close()); err != nil {
		t.Fatal(err)
	}
	item := blobItem("a://b.gz", packed.String())
	whole := assemble(t, Options{}, item)
	if got := whole.String(); !strings.Contains(got, "hello, world\n[masked") || !strings.Contains(got, `from="gzip"`) {
		t.Errorf("got %s", got)
	}
	if page, err := item.ReadPage(t.Context(), "a://b.gz"); err != nil || !strings.HasPrefix(page.Parts[0], "hello") {
		t.Errorf("%+v: %v", page, err)
	}
	if stat, err := item.Measure(t.Context(), item.Fixed); err != nil || stat.Lines != 2 || stat.Converted != "gzip" {
		t.Errorf("%+v: %v", stat, err)
	}
	if got := assemble(t, Options{Form: Raw}, item).String(); !strings.Contains(got, "binary content") {
		t.Errorf("raw: %s", got)
	}
}

func TestADamagedDocumentIsReportedAndTheRestGoesOn(t *testing.T) {
	item := blobItem("a://b.gz", "\x1f\x8b\x08\x00\x00\x00")
	whole := assemble(t, Options{}, item, textItem("c", "the rest"))
	if whole.Err != nil || !strings.Contains(report(whole.Documents[0]), "cannot be read as gzip") ||
		!strings.Contains(whole.String(), "cannot be read as gzip") || !strings.Contains(whole.String(), "the rest") {
		t.Errorf("%v: %s", whole.Err, whole)
	}
	if page, _ := item.ReadPage(t.Context(), "a://b.gz"); page.Lost == "" {
		t.Error("a search is not told")
	}
}

func TestATableIsCSVWithItsSecretsMasked(t *testing.T) {
	item := textItem("db://t", `[{"id":9007199254740993,"note":"a \"b\",\nc","password":"`+password+`"},`+"\n"+
		`{"id":2,"note":"","password":null}, {"id":3, "note": "{\"api_key\":\"`+password+`x\"}", "password":null}]`)
	item.Fixed.Parts[0].Meta = []byte(`{"mcpview/columns":["id","note","password"]}`)
	masked, err := Mask(t.Context(), item, item.Fixed, Options{})
	const want = "id,note,password\n9007199254740993,\"a \"\"b\"\",\nc\",[masked password]\n2,\"\",\n3,"
	if got := masked.Sections[0].Text; err != nil || !strings.HasPrefix(got, want) || strings.Contains(got, password) {
		t.Errorf("%q: %v", got, err)
	}
}

func TestAnImageInAContextIsAnEstimate(t *testing.T) {
	whole := assemble(t, Options{Format: JSON, Blobs: true}, imageItem(t, 960, 540))
	if !whole.Estimated || whole.Tokens < 700 || whole.Tokens > 760 {
		t.Errorf("%+v", whole.Cost)
	}
}
