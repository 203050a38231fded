package views

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/tui/preview/page"
)

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	const want = `
town │   n
─────┼────
Köln │ 1,5
a↵b  │  20
`
	for _, data := range []string{
		"town,n\nKöln,\"1,5\"\n\"a\nb\",20",
		"\ufefftown;n\r\nKöln;1,5\r\n\r\n\"a\r\nb\";20\r\n",
		"town\tn\nKöln\t1,5\n\"a\nb\"\t20\n",
		"sep=|\ntown|n\nKöln|1,5\n\"a\nb\"|20\n",
		"town, n\rKöln, \"1,5\"\r\"a\rb\", 20\r",
	} {
		wantDrawn(t, open(t, "a.csv", data), want)
	}
}

func TestUntidyTablesLoseNothing(t *testing.T) {
	wantDrawn(t, open(t, "a.csv", "Report;;\n;;\na;b;c\n5\" nail\n\"Hi\" she said;2;3;x\n1;2;3\n"), `
Report
a             │ b │ c │
──────────────┼───┼───┼──
5" nail       │   │   │
"Hi" she said │ 2 │ 3 │ x
1             │ 2 │ 3 │
`)
}

func TestTableLimits(t *testing.T) {
	wantWarning(t, open(t, "a.csv", strings.Repeat("a,", maxColumns-1)+"a\n"+strings.Repeat("x", maxRecord-1)), "")
	wantWarning(t, open(t, "a.csv", strings.Repeat("a,", 4*maxColumns)), "more than 500 columns")
	wantWarning(t, open(t, "a.csv", "a,b\n"+strings.Repeat("x", 4*maxRecord)), "64 KiB")
}

func TestTableOfObjects(t *testing.T) {
	wantDrawn(t, open(t, "a.json", ` [{"z":1.10,"a":"\u00e9\n"}, {"a":"null","z":null,"new":""},{}]`), `
   z │ a      │ new
─────┼────────┼────
1.10 │ é↵     │
null │ "null" │ ""
     │        │
`)
}

func TestMarkdown(t *testing.T) {
	source := "---\nname: x\n---\n# Title\n\nOne *soft*\nline &amp; [a link](b.md).\n\n- a\n  1. b\n- [x] " +
		"done\n\n> quote\n>\n> more\n\n" +
		"```go\nvar x\n```\n\n<!-- unseen -->\n\n[//]: # (also)\n\n| k | value |\n|--:|---|\n| 10 | words that are " +
		"too many for one row |\n"
	want := `
│ name: x

Title
━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━
One soft line & a link (b.md).

• a
  1. b
☑ done

│ quote
│
│ more

  var x

<!-- unseen -->

[//]: # (also)

 k │ value
───┼──────────────────────────
10 │ words that are too many
   │ for one row
`
	wantDrawn(t, open(t, "a.md", source), want)
	wantDrawn(t, open(t, "a.md", "\ufeff"+strings.ReplaceAll(source, "\n", "\r\n")), want)
}

func TestLongMarkdownIsNotCutInsideCode(t *testing.T) {
	code := strings.Repeat("\n# not a heading\n", parsedWhole/8)
	if p := open(t, "a.md", "```\n"+code+"```\n\n*end*"); strings.Contains(drawn(p), "━") ||
		p.Line(p.Len()-1) != "end" {
		t.Error("the code was read as Markdown")
	}
	wantWarning(t, open(t, "a.md", strings.Repeat("x", maxMarkdownBlock)), "")
	wantWarning(t, open(t, "a.md", strings.Repeat("x", 3*maxMarkdownBlock)), "longer than 1 MiB")
}

func TestXMLKeepsItsSpelling(t *testing.T) {
	wantDrawn(t, open(
		t, "a.xml",
		`<?xml version="1.0" encoding="latin1"?><n:a x='1'><!-- c --><b>&own; é</b><c/><d><![CDATA[<]]></d></n:a>`,
	), `
<?xml version="1.0" encoding="latin1"?>
<n:a x='1'>
  <!-- c -->
  <b>&own; é</b>
  <c/>
  <d><![CDATA[<]]></d>
</n:a>
`)
}

func TestMarkupIsPaintedFromAnyRow(t *testing.T) {
	p := open(t, "a.xml", "<a x='>'\ny='1'>it's<!-- <b>\n<c> --><d><![CDATA[<e>]]></d></a>")
	letters := map[page.Look]byte{
		page.Plain: '.', page.Punctuation: 'p', page.Key: 'k', page.Type: 't', page.String: 's', page.Comment: 'c',
	}
	var got []byte
	for row := range p.Len() {
		canvas := page.NewCanvas(0, len(p.Line(row)))
		p.Paint(row, canvas)
		for _, look := range canvas.Looks {
			got = append(got, letters[look])
		}
		got = append(got, ' ')
	}
	if want := "pkktpsss tpsssp ...... cccccccccc ccccccccc ..pkp...............ppkp ppkp "; string(got) != want {
		t.Errorf("%sis painted %q", drawn(p), got)
	}
}

func TestHTML(t *testing.T) {
	in := input(
		"a.html", "",
		`<style>p{}</style><H2>Hi</H2><p>One <b>b</b>old &lt;<br>two<ol><li>a<li><a `+
			`href="/b">b</a></ol><table><tr><th>k<th>v<tr><td>1<td>2</table>`,
	)
	readable, _ := Choose(t.Context(), in, For(in))
	wantDrawn(t, readable, `
Hi
──────────────────────────────
One bold <
two

1. a
2. b (/b)

k │ v
──┼──
1 │ 2
`)
	in = input("a.html", "", `<UL><li>a<li><img src=x><b>c</b></UL>`)
	indented, _ := Choose(t.Context(), in, For(in)[1:])
	wantDrawn(t, indented, `
<UL>
  <li>a
  <li>
    <img src=x>
    <b>c</b>
</UL>
`)
}

func TestJSONPathsAcrossCheckpoints(t *testing.T) {
	var source strings.Builder
	for i := range 3 * checkpointRows {
		fmt.Fprintf(&source, `{"k%d":[[],{"v":%d}]},`, i, i)
	}
	p := open(t, "a.json", "["+source.String()+"0]")
	for i := range 3 * checkpointRows {
		const rowsEach = 8
		start := 1 + i*rowsEach
		if got, want := p.Outline.Path(start+4), fmt.Sprintf(".[%d].k%d[1].v", i, i); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		if last, holds := p.Outline.Close(start + 1); last != start+6 || holds != "2 items" {
			t.Fatalf("the block at %d ends at %d with %s", start+1, last, holds)
		}
	}
}
