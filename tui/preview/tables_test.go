package preview

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/keys"
)

func TestAKeyChangesTheDelimiter(t *testing.T) {
	p := newPane(t, 60, 8).open("a.csv", "1,5;2,5\n3,5;4,5\n").shows("3,5 │ 4,5", "semicolon-separated")
	p.press(keys.NextDelimiter, keys.NextDelimiter).shows("3 │ 5;4 │ 5", "comma-separated")
	p.open("a.txt", "words").press(keys.NextDelimiter).refused("Only a table")
}

// tablePage is ten rows that link to the ten after them.
func tablePage(number int, note string) *resource.Reading {
	var rows []string
	for row := number*10 + 1; row <= number*10+10; row++ {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"owner":%d,"note":%q}`, row, row+500, note))
	}
	meta := fmt.Sprintf(`{"mcpview/next":"db://t/%d","mcpview/offset":%d,`, number+1, number*10) +
		`"mcpview/links":[{"columns":["owner"],"uriTemplate":"db://users/{0}"}]}`
	return &resource.Reading{Parts: []resource.Part{{Data: "[" + strings.Join(rows, ",") + "]\n", Meta: []byte(meta)}}}
}

// openPaged shows a table whose later pages go through the updates that later gives.
func (p *pane) openPaged(later func(number int) []resource.Update) *pane {
	follow := func(_ context.Context, uri string) iter.Seq[resource.Update] {
		var number int
		_, _ = fmt.Sscanf(uri, "db://t/%d", &number)
		return slices.Values(later(number))
	}
	p.run(p.Show(Document{Key: "t", URI: "db://t/0", Reading: tablePage(0, "old"), FollowPage: follow}))
	return p
}

func TestATablePagesOnAsFarAsItIsScrolled(t *testing.T) {
	furthest := 0
	p := newPane(t, 70, 8).openPaged(func(number int) []resource.Update {
		furthest = number
		return []resource.Update{{Reading: tablePage(number, "old")}, {Reading: tablePage(number, "new")}}
	})
	p.shows("30 rows", "more below")
	if furthest != 2 {
		t.Errorf("read up to page %d", furthest)
	}
	p.press(keys.Bottom).shows("30 │   530 │ new")
	for range maxPages {
		p.press(keys.Bottom)
	}
	p.shows("500 rows", "more in the next part").press(keys.NextPart).asked(OpenMsg{URI: "db://t/50"})
}

func TestATableIsReadAgainAsFarAsWhereItWasLeft(t *testing.T) {
	later := func(number int) []resource.Update { return []resource.Update{{Reading: tablePage(number, "old")}} }
	p := newPane(t, 70, 8).openPaged(later).press(keys.Bottom, keys.Bottom, keys.Bottom)
	left := p.screen()
	p.open("a.txt", "elsewhere").openPaged(later).shows(left)
}

func TestAPageIsLiveAgainWhenItComesBackIntoView(t *testing.T) {
	note := "old"
	p := newPane(t, 70, 8).openPaged(func(number int) []resource.Update {
		return []resource.Update{{Reading: tablePage(number, note)}}
	})
	p.press(keys.Bottom, keys.Bottom, keys.Bottom, keys.Bottom)
	if p.paging.pages[0].following.Running() {
		t.Error("a page far from the screen is still followed")
	}
	note = "new"
	p.enter(keys.GoToLine, "15").shows("15 │   515 │ new")
}

func TestAPageThatFailsIsNamed(t *testing.T) {
	p := newPane(t, 70, 8).openPaged(func(int) []resource.Update {
		return []resource.Update{{Err: errors.New("gone")}}
	})
	p.shows("10 rows", "a later page failed: gone")
}

func TestAForeignKeyOpensItsRow(t *testing.T) {
	p := newPane(t, 70, 8)
	p.run(p.Show(Document{Key: "t", URI: "db://t/0", Reading: tablePage(0, "")}))
	p.press(keys.Down, keys.Open).asked(OpenMsg{URI: "db://users/502"})
	p.press(keys.NextView, keys.NextLink).shows("→ db://users/501").press(keys.Open).asked(OpenMsg{
		URI: "db://users/501",
	})
}

func packed(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

func TestADocumentIsComparedAndOpenedByItsText(t *testing.T) {
	log := numbered("line %d\n", 100)
	p := newPane(t, 60, 8).open("a.gz", packed(log)).open("a.gz", packed("first\n"+log)).shows("1+ first")
	p.press(keys.ShowDiff).shows("Diff of the text · +1 −0", "+ first")
	hit := file("b.gz", packed(log))
	hit.Line = 70
	p.run(p.Show(hit))
	p.shows("▌ 70  line 70").press(keys.SelectLines, keys.Down, keys.MarkLines).asked(MarkMsg{hit.Key, 70, 71})
}

func TestANotebooksPicturesAreParts(t *testing.T) {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2)))
	notebook := `{"nbformat":4,"metadata":{},"cells":[{"cell_type":"code","source":["plot()"],"outputs":[` +
		`{"output_type":"display_data","data":{"image/png":"` + base64.StdEncoding.EncodeToString(picture.Bytes()) +
		`"}}]}]}`
	p := newPane(t, 60, 12).open("a.ipynb", notebook).shows("part 1/2", "plot()")
	p.press(keys.NextPart).shows("part 2/2")
	if len(p.Images()) != 1 || p.Part().Data != picture.String() {
		t.Errorf("the picture is not shown:\n%s", p.screen())
	}
	p.open("a.ipynb", strings.Replace(notebook, "plot", "draw", 1)).shows("part 2/2")
	p.press(keys.NextPart).shows("part 1/2", "draw()")
}
