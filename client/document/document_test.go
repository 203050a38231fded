package document

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

// recorder is a Writer that spells out what it is given.
type recorder struct {
	strings.Builder
	err error
}

func (r *recorder) StartSection(place Place) { fmt.Fprintf(r, "<%d/%d>", place.Number, place.Total) }
func (r *recorder) EndSection(problem error) { fmt.Fprintf(r, "<%v>", problem) }
func (r *recorder) Text(span Span)           { r.WriteString(span.Text) }
func (r *recorder) EndLine()                 {}
func (r *recorder) EndParagraph()            {}
func (r *recorder) EndHeading(level int)     { fmt.Fprintf(r, "<h%d>", level) }
func (r *recorder) Indent(block Block)       { fmt.Fprintf(r, "(%d:", block.Number) }
func (r *recorder) Outdent()                 { r.WriteString(")") }
func (r *recorder) Rule()                    { r.WriteString("<rule>") }
func (r *recorder) Err() error               { return r.err }

func (r *recorder) Table(rows [][]Cell) {
	for _, row := range rows {
		for _, cell := range row {
			r.WriteString("|")
			for _, span := range cell {
				r.Text(span)
			}
		}
		r.WriteString("|;")
	}
}

func fileOf(name, data string) *File {
	return NewFile(resource.Part{URI: "test://x/" + name, Data: data, Blob: true}, "")
}

// convert uses the first format that matches.
func convert(ctx context.Context, file *File, out Writer) error {
	for _, format := range Formats() {
		if format.Matches(file) {
			_, err := format.Convert(ctx, file, out)
			return err
		}
	}
	return errors.New("no format matches")
}

// twoPagePDF has a word on its first page, and nothing on its second.
func twoPagePDF() string {
	const commands = "BT /F 12 Tf (Hello) Tj ET"
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]>>",
		"<</Type/Page/Contents 5 0 R/Resources<</Font<</F<</Type/Font/BaseFont/Helvetica>>>>>>>>",
		"<</Type/Page>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(commands), commands),
	}
	body, table := "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(body))
		body += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", body, table, len(body))
}

func TestFormatsGiveTextAndStructure(t *testing.T) {
	const webPage = `<script>x</script><h2>Hi</h2><p>a   <b>b</b><hr><ol><li>one<li><a href="#top">two</a></ol>` +
		`<table><tr><th>k<th>v<tr><td>1 <i>a</i><td></table>`
	for _, c := range []struct{ name, data, want string }{
		{"a.html", webPage, "Hi<h2>a b<rule>(1:one)(2:two)|k|v|;|1 a||;"},
		{"unnamed", twoPagePDF(), "<1/2>Hello<<nil>><2/2><it has no text>"},
	} {
		var out recorder
		if err := convert(t.Context(), fileOf(c.name, c.data), &out); err != nil || out.String() != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, out.String(), err, c.want)
		}
	}
}

func TestFormatsStopWhenTheWriterOrTheContextDoes(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, file := range []*File{fileOf("a.html", "<p>a"), fileOf("a.pdf", twoPagePDF())} {
		if err := convert(t.Context(), file, &recorder{err: io.ErrShortWrite}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: with a full writer, got %v", file.Name, err)
		}
		if err := convert(cancelled, file, &recorder{}); err == nil {
			t.Errorf("%s: it was converted though cancelled", file.Name)
		}
	}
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
