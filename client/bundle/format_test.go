package bundle

import (
	"encoding/base64"
	"encoding/xml"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	markdown "github.com/yuin/goldmark/text"

	"github.com/mcpview/mcpview/client/resource"
)

func textItem(uri, text string) Item {
	return Item{Resource: resource.Resource{URI: uri}, Fixed: &resource.Reading{Parts: []resource.Part{{Data: text}}}}
}

func assemble(t testing.TB, options Options, items ...Item) *Bundle {
	var documents []*Document
	for _, item := range items {
		documents = append(documents, render(t.Context(), item, item.Fixed, options))
	}
	return Assemble(t.Context(), documents, options)
}

// parse gives back the contents of an output, by a parser that is not ours.
func parse(t testing.TB, format Format, output string) (contents []string) {
	t.Helper()
	switch format {
	case XML:
		var parsed struct {
			Contents []string `xml:"document>document_content"`
		}
		if err := xml.Unmarshal([]byte(output), &parsed); err != nil {
			t.Fatalf("%v in %q", err, output)
		}
		return parsed.Contents
	case JSON:
		var blocks []struct {
			Resource struct {
				Text string `json:"text"`
			} `json:"resource"`
		}
		if err := json.Unmarshal([]byte(output), &blocks); err != nil {
			t.Fatalf("%v in %q", err, output)
		}
		for _, block := range blocks {
			contents = append(contents, block.Resource.Text)
		}
		return contents
	}
	source := []byte(output)
	root := goldmark.DefaultParser().Parse(markdown.NewReader(source))
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindFencedCodeBlock {
			text := string(node.Lines().Value(source))
			if list := node.PreviousSibling(); list.Kind() == ast.KindList &&
				string(list.LastChild().FirstChild().Lines().Value(source)) == "no final line break" {
				text = strings.TrimSuffix(text, "\n")
			}
			contents = append(contents, text)
		}
	}
	return contents
}

// checkRoundTrip holds an output to its two promises: contents come back out, and the count is exact.
func checkRoundTrip(t testing.TB, items []Item, want []string) {
	t.Helper()
	for format := range Format(len(layouts)) {
		whole := assemble(t, Options{Format: format, NoMask: true, Form: Raw}, items...)
		got := parse(t, format, whole.String())
		if whole.Err != nil || len(got) != len(want) {
			t.Fatalf("%s: %d documents, want %d: %v\n%q", format, len(got), len(want), whole.Err, whole)
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("%s: got %q, want %q", format, got[i], want[i])
			}
		}
		if exact, _ := Tokens(t.Context(), whole.String()); whole.Tokens != exact {
			t.Fatalf("%s: counted %d, but there are %d tokens in %q", format, whole.Tokens, exact, whole)
		}
	}
}

func TestAnyContentComesBackOutOfEachFormat(t *testing.T) {
	atoms := [][2]string{{"\x00", "<U+0000>"}, {"\x1b", "<U+001B>"}, {"\f", "<U+000C>"}, {"\u202e", "<U+202E>"}, {
		"\U000e0041", "<U+E0041>",
	},
		{"\uffff", "<U+FFFF>"}, {"\xff", `\xff`}, {"\xed\xa0\x80", `\xed\xa0\x80`}, {"\u0085", "<U+0085>"}}
	for _, atom := range []string{"]]>", "]]", "]", ">", "<", "&", "&#13;", "<![CDATA[",
		"</document_content>", "</document>", "<!--", "`", "```", "````", "~~~",
		"\n", "\r", "\r\n", " ", "    ", "\t", `"`, `\`, "'", "/", "## ", "- no final line break", "},", "word", "7",
		"é", "語", "😀", "\ufffd"} {
		atoms = append(atoms, [2]string{atom, atom})
	}
	random := rand.New(rand.NewPCG(6, 1))
	generate := func() (text, escaped string) {
		for range random.IntN(14) {
			atom := atoms[random.IntN(len(atoms))]
			text, escaped = text+atom[0], escaped+atom[1]
		}
		return text, escaped
	}
	for range 1000 {
		var items []Item
		var want []string
		for range 1 + random.IntN(3) {
			text, escaped := generate()
			uri, _ := generate()
			item := textItem(uri, text)
			item.Resource.Name, _ = generate()
			item.Resource.Description, _ = generate()
			item.Resource.MIMEType, _ = generate()
			items, want = append(items, item), append(want, escaped)
		}
		checkRoundTrip(t, items, want)
	}
}

func FuzzFormats(f *testing.F) {
	f.Add("a://b.md", "x ]]> ```\r\n\xff")
	f.Fuzz(func(t *testing.T, uri, text string) {
		checkRoundTrip(t, []Item{textItem(uri, text)}, []string{escapeUnsafe(strings.TrimPrefix(text, "\ufeff"))})
	})
}

func TestTheLookOfEachFormat(t *testing.T) {
	item := textItem("docs://a.go", "if a < b {\n}\n")
	item.Resource.Name, item.Resource.Description, item.Resource.MIMEType = "a.go", "Two\nlines", "text/x-go"
	item.Name = "src/a.go"
	for format, want := range map[Format]string{
		XML: "<documents>\n" + `<document source="src/a.go" description="Two&#10;lines">` +
			"\n<document_content><![CDATA[if a < b {\n}\n]]></document_content></document>\n</documents>\n",
		Markdown: "<!-- mcpview context -->\n\n## `src/a.go`\n- description: `Two\\nlines`\n" +
			"\n```go\nif a < b {\n}\n```\n\n",
		JSON: `[
  {
    "type": "resource",
    "_meta": {
      "mcpview/name": "a.go",
      "mcpview/description": "Two\nlines"
    },
    "resource": {
      "uri": "docs://a.go",
      "mimeType": "text/x-go",
      "text": "if a < b {\n}\n"
    }
  }
]
`,
	} {
		if got := assemble(t, Options{Format: format}, item).String(); got != want {
			t.Errorf("%s:\n%s", format, got)
		}
	}
}

func TestBinaryIsAPlaceholderUnlessBlobsAreAskedFor(t *testing.T) {
	data := "GIF89a\x01\x00" + strings.Repeat("\x00\xfe", 5000)
	item := Item{
		Resource: resource.Resource{URI: "img://a"},
		Fixed:    &resource.Reading{Parts: []resource.Part{{Data: data, Blob: true}}},
	}
	for _, options := range []Options{{}, {Blobs: true}, {Format: Markdown, Blobs: true}, {Format: JSON}} {
		if got := parse(
			t, options.Format, assemble(t, options, item).String(),
		); got[0] != "[binary content not included: 10 kB of image/gif]" {
			t.Errorf("%+v: %.80q", options, got)
		}
	}
	var blocks []map[string]any
	if err := json.Unmarshal(
		[]byte(assemble(t, Options{Format: JSON, Blobs: true}, item).String()), &blocks,
	); err != nil {
		t.Fatal(err)
	}
	block, err := mcp.ParseContent(blocks[0])
	if err != nil {
		t.Fatal(err)
	}
	blob := block.(mcp.EmbeddedResource).Resource.(mcp.BlobResourceContents)
	if blob.Blob != base64.StdEncoding.EncodeToString([]byte(data)) {
		t.Errorf("got %.80q", blob.Blob)
	}
}
