package views

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
)

func input(name, mimeType, data string) *Input {
	part := resource.Part{URI: "test://x/" + name, MIMEType: mimeType, Data: data, Blob: true}
	return NewInput(document.NewFile(part, ""), Options{Width: 30, Height: 10})
}

// open renders a file in its default view.
func open(t testing.TB, name, data string) *page.Page {
	in := input(name, "", data)
	rendered, _ := Choose(t.Context(), in, For(in))
	return rendered
}

// drawn is a page's header and rows.
func drawn(p *page.Page) string {
	var out strings.Builder
	for _, body := range []page.Body{p.Header, p.Body} {
		for row := 0; body != nil && row < body.Len(); row++ {
			out.WriteString(strings.TrimRight(body.Line(row), " ") + "\n")
		}
	}
	return out.String()
}

func wantDrawn(t *testing.T, p *page.Page, want string) {
	t.Helper()
	if got := drawn(p); got != strings.TrimPrefix(want, "\n") || p.Warning != "" {
		t.Errorf("got %q and\n%swant%s", p.Warning, got, want)
	}
}

func wantWarning(t *testing.T, p *page.Page, want string) {
	t.Helper()
	if !strings.Contains(p.Warning, want) || (want == "") != (p.Warning == "") {
		t.Errorf("%s: the warning is %q, want %q", p.Title, p.Warning, want)
	}
}

func TestChoiceOfView(t *testing.T) {
	for _, c := range []struct{ name, mimeType, data, view, title string }{
		{"a", "text/x-python", "x = 1", "source", "Python"},
		{"a.go", "text/x-python", "x = 1", "source", "Python"},
		{"A.RS?v=1", "text/plain", "fn f() {}", "source", "Rust"},
		{"Makefile", "", "a:\n", "source", "Makefile"},
		{"run", "", "#!/usr/bin/env python3\n", "source", "Python"},
		{"a.txt", "", "\xff\xfea\x00", "source", "Text · UTF-16LE"},
		{"a", "text/plain", `{"a":1}`, "JSON", "JSON"},
		{"a.png", "image/png", `{"error":1}`, "JSON", "JSON"},
		{"a", "application/ld+json; charset=utf-8", `12`, "JSON", "JSON"},
		{"a", "", "{\"a\":1}\n{\"a\":2}\n", "JSON", "JSON Lines"},
		{"a.log", "", "[1] started", "source", "Text"},
		{"a", "application/json", "<!DOCTYPE html><p>Oops", "HTML", "HTML"},
		{"a.html", "", "<script>go()</script>", "indented HTML", "HTML · indented"},
		{"a.md", "", "<p align=center>hi</p>", "Markdown", "Markdown"},
		{"a.vue", "", "<script>go()</script>", "source", "Vue"},
		{"a", "", `<?xml version="1.0"?><rss/>`, "XML", "XML"},
		{"a", "", "a,b,c\n1,2,3\n4,5,6\n", "a table", "Table"},
		{"a.txt", "text/plain", "Hello, you\nBye, now\nYes, sir\n", "source", "Text"},
		{"a", "", `[{"a":1},{"b":2}]`, "a table of objects", "Table"},
		{"a", "", `[{"a":1},{"b":[]}]`, "JSON", "JSON"},
		{"a", "", `[{"a":1,"a":2}]`, "JSON", "JSON"},
		{"a", "", `[{"a":1},2]`, "JSON", "JSON"},
		{"a.txt", "text/plain", "\x00\x01", "hex", "Hex"},
		{"a.json", "", "", "source", "JSON"},
	} {
		in := input(c.name, c.mimeType, c.data)
		if p, view := Choose(t.Context(), in, For(in)); view.Name != c.view || p.Title != c.title || p.Warning != "" {
			t.Errorf("%+v: got %q, %q, %q", c, view.Name, p.Title, p.Warning)
		}
	}
}

func TestWhatDoesNotParseIsShownAsSource(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", `{"id": 1, oops`, "Not shown as JSON: line 1, column 11: invalid character 'o'"},
		{"a.json", `[{"id": 1},,]`, "Not shown as JSON: line 1, column 12"},
		{"a.xml", "<a>\n <b></a>", "line 2, column 5: </a> does not close"},
		{"a.xml", "<a><b/>", "<a> is not closed"},
		{"a.csv", "a,b\n1,\"2\n3,4\n5,6", "line 2, column 1: a quotation mark"},
	} {
		p := open(t, c[0], c[1])
		wantWarning(t, p, c[2])
		if drawn(p) != c[1]+"\n" {
			t.Errorf("got %q", drawn(p))
		}
	}
}

func TestAFailingViewCostsOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		for want, render := range map[string]func(context.Context, *Input) (*page.Page, error){
			"its reader failed: bug": func(context.Context, *Input) (*page.Page, error) { panic("bug") },
			"it took more than 30s": func(ctx context.Context, in *Input) (*page.Page, error) {
				<-stuck
				return renderSource(ctx, in)
			},
		} {
			p, _ := Choose(t.Context(), input("a", "", "text"), []View{{Name: "broken", Render: render}})
			wantWarning(t, p, want)
			if drawn(p) != "text\n" {
				t.Errorf("got %q", drawn(p))
			}
		}
	})
}

func TestNestingIsLimited(t *testing.T) {
	for name, nest := range map[string]func(int) string{
		"a.json": func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) },
		"a.xml":  func(n int) string { return strings.Repeat("<a>", n) + strings.Repeat("</a>", n) },
		"a.html": func(n int) string { return strings.Repeat("<div>", n) + "x" },
		"a.md":   func(n int) string { return strings.Repeat(">", n) + " x" },
	} {
		wantWarning(t, open(t, name, nest(content.MaxDepth-3)), "")
		wantWarning(t, open(t, name, nest(5000)), "nests more than 200 deep")
	}
	wide := strings.Repeat("<a>", 150) + strings.Repeat("<b/>", 100_000) + strings.Repeat("</a>", 150)
	wantWarning(t, open(t, "a.xml", wide), "8 times its size")
}

func TestSlowMarkdownStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parseMarkdown(ctx, []byte(strings.Repeat("[a](", 200_000))); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

// FuzzViews renders any text in every view, and reads all that the pane may.
func FuzzViews(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,{"b c":"]"}],"":{}}`, `[{"a":1,"b":"\n"},{"c":null}]`, "{\"a\":1}\n{\"a\":2}",
		"sep=;\nT\na;b\n\"1\n\";2\" x\n",
		"---\na: 1\n---\n# T\n- [x] a\n\n\t```go\n\tx\n\n|a|\n|-|\n|`b`|\n\n<!-- c -->",
		"<a b='1'>x<![CDATA[y]]><c/></a>",
		"<ul><li>a<li><table><tr><td><a href=x>b<td><pre>c\n</table>",
	} {
		f.Add(seed, "")
		f.Add(seed, seed[2:])
	}
	f.Fuzz(func(t *testing.T, text, older string) {
		for _, name := range []string{"a.json", "a.csv", "a.md", "a.xml", "a.html"} {
			in := input(name, "", text)
			for _, view := range append(For(in), Diff(resource.Part{Data: older})) {
				for _, in := range []*Input{in, in.Head()} {
					if p, err := view.Render(t.Context(), in); err == nil {
						readAll(t, p, strings.Count(in.Text, "\n")+1)
					}
				}
			}
		}
	})
}

func readAll(t *testing.T, p *page.Page, sourceLines int) {
	for row := range min(p.Len(), 200) {
		line := p.Line(row)
		p.Paint(row, page.NewCanvas(0, len(line)))
		if strings.Contains(line, "\n") {
			t.Errorf("%s: row %d is %q", p.Title, row, line)
		}
		if p.SourceLines != nil {
			if from, to := p.SourceLines(row, row); from > to || to > sourceLines {
				t.Errorf("%s: row %d is from lines %d to %d", p.Title, row, from, to)
			}
		}
		if p.Detail != nil {
			p.Detail(row)
		}
		if p.Outline != nil && p.Outline.Depth(row) >= 0 {
			if last, _ := p.Outline.Close(row); last < row {
				t.Errorf("the block at %d ends at %d", row, last)
			}
		}
	}
}
