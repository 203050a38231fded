package document

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func mustConvert(t *testing.T, name, data string) Text {
	t.Helper()
	text, err := Convert(t.Context(), fileOf(name, data).Part, Options{Readable: true})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func wantContent(t *testing.T, text Text, want string) {
	t.Helper()
	want = strings.TrimPrefix(want, "\n")
	if text.Content != want {
		t.Errorf("got:\n%s\nwant:\n%s", text.Content, want)
	}
}

func gzipOf(data string) string {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, data) // a buffer does not fail
	_ = packer.Close()
	return packed.String()
}

const tidesNotebook = `{"cells": [
	{"cell_type": "markdown", "source": ["# Tides\n", "\n", "![map](data:image/png;base64,AAEC)"]},
	{"cell_type": "code", "source": "plot(\"Troms\u00f8\")\n", "outputs": [
		{"output_type": "stream", "text": ["10%\r100%\n"]},
		{"data": {"image/png": "AwQF\n", "text/plain": ["<Figure>"]}},
		{"data": {"text/html": "<table><tr><th>a<tr><td>1</table>", "text/plain": "<HTML object>"}},
		{"ename": "Error", "evalue": "no", "traceback": ["\u001b[31mError\u001b[0m: no"]}]}],
	"metadata": {"kernelspec": {"language": "python"}}}`

func TestNotebookGivesCellsOutputsAndPictures(t *testing.T) {
	text := mustConvert(t, "unnamed", tidesNotebook)
	wantContent(t, text, strings.ReplaceAll(`
── Cell 1 of 2 ──

# Tides

![map]([image 1])

── Cell 2 of 2 ──

'''python
plot("Tromsø")
'''

Output:

'''
100%
'''

[image 2: <Figure>]

| a |
|---|
| 1 |

'''
Error: no
'''
`, "'", "`"))
	if len(text.Pictures) != 2 || text.Pictures[1].Data != "\x03\x04\x05" || text.Where(10, 0) != "cell 2" {
		t.Errorf("got %v, and %q", text.Pictures, text.Where(10, 0))
	}
}

func TestWhatIsConvertedAndWhatIsLeft(t *testing.T) {
	const log = "\x1b[31mERROR\x1b[0m stopped\x07\n"
	for _, c := range []struct {
		name, data      string
		options         Options
		format, content string
	}{
		{"a.go", "// Files start with %PDF-1.4\n", Options{}, "", "%PDF"},
		{"a.html", "<p>a", Options{}, "", "<p>a"},
		{"a.log", log, Options{}, "ANSI", "ERROR stopped\x07"},
		{"a.log", log, Options{Raw: true}, "", log},
		{"a.ipynb", tidesNotebook, Options{Raw: true}, "", tidesNotebook},
		{"a.csv.gz", gzipOf("a,b\n"), Options{}, "gzip", "a,b\n"},
		{"a.log.gz", gzipOf(log), Options{}, "ANSI in gzip", "ERROR stopped"},
		{"a.gz", gzipOf(pdfWithPages("", helloPage)), Options{}, "PDF in gzip", "Hello world"},
		{"a.gz.gz", gzipOf(gzipOf("a")), Options{}, "", ""},
	} {
		text, err := Convert(t.Context(), fileOf(c.name, c.data).Part, c.options)
		if err != nil || text.Format != c.format || !strings.Contains(text.Content, c.content) ||
			text.IsText != (c.content != "") {
			t.Errorf("%s: got %+v, %v", c.name, text, err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	locked := strings.Replace(pdfWithPages("", ""), "/Root", "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O("+
		strings.Repeat("o", 32)+")/U("+strings.Repeat("u", 32)+")>>/Root", 1)
	for _, c := range []struct{ name, data, want string }{
		{"a.pdf", "%PDF-1.4\nbroken", "cannot be read as PDF: it is damaged"},
		{"a.pdf", locked, "it needs a password"},
		{"a.ipynb", "{\"cells\": [\n<<<<<<< HEAD", "line 2"},
		{"a.ipynb", `{"worksheets": []}`, "no list of cells"},
		{"a.gz", gzipOf("a")[:11], "cannot be read as gzip"},
		{"a.html", strings.Repeat("<div>", 2000), "nests"},
		{"a.html", "<table><tr><th colspan=400>" + strings.Repeat("a", 9999) + "<tr>" + strings.Repeat("<td>", 400),
			"8 times"},
	} {
		_, err := Convert(t.Context(), fileOf(c.name, c.data).Part, Options{Readable: true})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestReadableHTMLKeepsMeaning(t *testing.T) {
	for source, want := range map[string]string{
		"10<sup>3</sup> H<sub>2</sub>O 2<sup>n+1</sup>":         "10^3 H_2O 2^(n+1)\n",
		"was <del>$20 <b>each</b></del> $15":                    "was ~~$20 each~~ $15\n",
		`<i style="text-decoration: line-through">a</i>`:        "~~a~~\n",
		"a <span hidden>b c</span>":                             "a [hidden: b c]\n",
		"<ol start=5><li>a<ul><li>b</ul><li value=9>c<li>d":     "5. a\n   - b\n9. c\n10. d\n",
		"<ol type=i start=4 reversed><li>a<li>b":                "iv. a\niii. b\n",
		"<h2>A</h2><blockquote><p>b<p><a href=http://x>c</a>":   "## A\n\n> b\n>\n> c (http://x)\n",
		"<pre>a\n\nb</pre>":                                     "    a\n    \n    b\n",
		"<table><tr><th>a<th>b<tr><td colspan=99>c|d":           "| a | b |\n|---|---|\n| c\\|d |  |\n",
		"<table><tr><td>a<td rowspan=2>b<tr><td>c<tr><td>d<td>": "| a | b |\n|---|---|\n| c | b |\n| d |  |\n",
		"<table><tr><th rowspan=2>Port<th colspan=2>Ships<tr><th>In<th>Out<tr><td colspan=2>none<td>7": "" +
			"| Port | Ships | Ships |\n|---|---|---|\n| Port | In | Out |\n| none |  | 7 |\n",
	} {
		if got := mustConvert(t, "a.html", source).Content; got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func readWith(t *testing.T, write func(*Writer) error) (Text, error) {
	format := Format{Unit: "sheet", Convert: func(_ context.Context, _ *File, out *Writer) error { return write(out) }}
	return format.Read(t.Context(), &File{}, nil)
}

func TestHitsInASheetNameTheirCell(t *testing.T) {
	text, _ := readWith(t, func(out *Writer) error {
		out.StartSection(Place{Number: 1, Total: 1, Name: "Ships", Hidden: true})
		out.SheetRow(7, []string{"a,b", "two\nlines", "c"}, false)
		out.SheetRow(9, []string{"d"}, true)
		return nil
	})
	wantContent(t, text, "── Sheet 1 of 1: Ships [hidden] ──\n\n\"a,b\",\"two\nlines\",c\nd,[hidden row]\n")
	got := []string{text.Where(1, 0), text.Where(3, 3), text.Where(4, 0), text.Where(4, 7), text.Where(5, 0)}
	want := []string{"sheet Ships", "sheet Ships, A7", "sheet Ships, B7", "sheet Ships, C7", "sheet Ships, A9"}
	if !slices.Equal(got, want) || !slices.Equal(text.Hidden, []HiddenLine{{1, Hidden}, {5, Hidden}}) {
		t.Errorf("got %q, %v", got, text.Hidden)
	}
}

func TestAPanicIsAnErrorAndTheTextBeforeALimitIsKept(t *testing.T) {
	if _, err := readWith(t, func(*Writer) error { panic("odd") }); err == nil {
		t.Error("a panic gave no error")
	}
	line := strings.Repeat("a", 1<<20)
	text, err := readWith(t, func(out *Writer) error {
		for out.Err() == nil {
			out.Text(Span{Text: line})
			out.EndLine()
		}
		return out.Err()
	})
	if err != nil || len(text.Notes) != 1 || !strings.Contains(text.Notes[0], "more than 32 MB of text") {
		t.Errorf("got %q, %v", text.Notes, err)
	}
}

func TestACancelledConversionFails(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, data := range map[string]string{"a.html": "<p>a", "a.ipynb": tidesNotebook, "a.gz": gzipOf("a")} {
		_, err := Convert(cancelled, fileOf(name, data).Part, Options{Readable: true})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		text, err := Convert(t.Context(), fileOf(name, data).Part, Options{Readable: true})
		if err != nil && strings.Contains(err.Error(), "its reader failed") {
			t.Fatal(err)
		}
		for _, hidden := range text.Hidden {
			if hidden.Line < 1 || hidden.Line > strings.Count(text.Content, "\n") {
				t.Errorf("line %d is not in %q", hidden.Line, text.Content)
			}
		}
	})
}

func FuzzNotebook(f *testing.F) { fuzzFormat(f, "a.ipynb", tidesNotebook) }

func FuzzHTML(f *testing.F) {
	fuzzFormat(f, "a.html", "<ol start=2 type=i reversed><li hidden>a<sup>2</sup><pre>b\n</pre></ol>",
		"<table><thead><tr><th rowspan=0 colspan=2><s>a</s><tr><td><table><tr><td><li>b</table><td>c")
}

func BenchmarkOrdinarySource(b *testing.B) {
	part := fileOf("a.go", strings.Repeat("func main() {}\n", 700)).Part
	for b.Loop() {
		if _, err := Convert(b.Context(), part, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
