package preview

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/keys"
)

func TestViewsCycle(t *testing.T) {
	p := newPane(t, 80, 10).open("a.json", `{"id":1.10}`).shows("[JSON]", `  2    "id": 1.10`, "[all]")
	p.press(keys.NextView).shows(`1  {"id":1.10}`)
	p.press(keys.NextView).shows("[Hex]", "7b 22 69 64")
	p.press(keys.NextView).shows("[Wire]", `"contents": []`)
	p.press(keys.NextView).shows(`"id": 1.10`)
	p.run(p.Do(keys.NextView), p.Do(keys.NextView))
	p.shows("[Hex]")
}

func TestSourceOpensWhereTheRenderedViewWas(t *testing.T) {
	p := newPane(t, 40, 10).open("a.md", numbered("word\nparagraph %d\n\n", 100)).enter(keys.FindText, "paragraph 50")
	p.press(keys.NextView).shows("143  paragraph 48")
}

func TestCodeIsHighlightedWhenFirstSeen(t *testing.T) {
	p := newPane(t, 40, 10).open("a.go", "package main\r\n\r\n// note\r\nvar s = \"é\"\r\n").shows("[Go]")
	if keywords, text := p.styled(p.theme.Keyword), p.styled(p.theme.String); keywords != "package|var" ||
		text != `"é"` {
		t.Errorf("keywords %q, strings %q", keywords, text)
	}
}

// A raw string is matched in one step. A comment of this length could time out on a busy machine.
func TestHighlightingIsRightAfterAJumpIntoAString(t *testing.T) {
	p := newPane(t, 40, 4).open("a.go", "package a\n`\n"+numbered("func f%d()\n", 3000)+
		"`\nvar x int\n").press(keys.Bottom)
	if got := p.styled(p.theme.String); got != "func f2999()|func f3000()|`" || p.styled(p.theme.Keyword) != "var" {
		t.Errorf("strings: %q", got)
	}
}

func TestWrappingAndScrollingSideways(t *testing.T) {
	p := newPane(t, 27, 5).open("a.txt", "  one two three four five six seven\n日本語のとても長い行がここにあります\n")
	p.shows("1    one two three four\n        five six seven\n", "2  日本語のとても長い行\n")
	p.press(keys.ToggleWrap).shows("one two three four…").lacks("seven")
	p.press(keys.Right).shows("2 … のとても").press(keys.Right, keys.Right, keys.Right, keys.Right).shows("six seven\n")
}

func TestOneHugeLineCanBeReadToItsEnd(t *testing.T) {
	line := numbered("wörd%d ", 100_000) + "LAST"
	p := newPane(t, 60, 8).open("a.txt", line).shows("wörd1 ", "[0%]")
	p.press(keys.Bottom).shows("LAST", "[100%]").press(keys.PageUp).lacks("LAST")
	p.press(keys.ToggleWrap).enter(keys.FindText, "wörd77777 ").shows("wörd77778")
}

func TestWrappedRowsLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "word", " ", " ", "日本", "é", "👩\u200d💻", "\t", "\xff", "\u200b"}
	var line strings.Builder
	for range 12_000 {
		line.WriteString(pieces[random.IntN(len(pieces))])
	}
	v := &newPane(t, 41, 5).open("a.txt", line.String()).newest.viewport
	var joined strings.Builder
	for s := (screenRow{}); ; s = v.next(s) {
		text, from, to := v.wrappedPiece(s)
		joined.WriteString(text[from:to])
		if v.next(s) == s {
			break
		}
		if back := v.previous(v.next(s)); back != s {
			t.Fatalf("down and up from %v is %v", s, back)
		}
	}
	if joined.String() != line.String() {
		t.Error("the rows do not add up to the line")
	}
}

func TestHiddenCharactersAreShownAndCounted(t *testing.T) {
	newPane(t, 60, 5).open("a.txt", "pay\u200bme\U000e0041 \x1b[2J 👩\u200d💻 שלום").shows(
		"3 hidden]", "pay<U+200B>me<U+E0041> ␛[2J 👩\u200d💻 שלום",
	)
}

func TestSearch(t *testing.T) {
	p := newPane(t, 50, 6).open("a.txt", numbered("row %d\n", 200)+"Row a.c\nabc\n")
	p.enter(keys.FindText, "row 15").shows("1/11", "▌ 15  row 15")
	p.press(keys.FindNext).shows("2/11", "▌150").press(keys.FindPrevious, keys.FindPrevious).shows("11/11", "▌159")
	if current := p.styled(p.theme.Current); current != "row 15" {
		t.Errorf("the current hit is %q", current)
	}
	p.enter(keys.FindText, "Row").shows("1/1").enter(keys.FindText, "row").shows("/201")
	p.enter(keys.FindText, "a.c").shows("1/1").lacks("regex")
	p.enter(keys.FindText, `^ro\S \d$`).shows("regex · 1/9").enter(keys.FindText, "(").shows("no matches")
	if !p.Back() || p.Back() {
		t.Error("there should be just the search to leave")
	}
}

func TestAbandonedSearchReturns(t *testing.T) {
	p := newPane(t, 50, 6).open("a.txt", numbered("row %d\n", 200)).press(keys.FindText)
	p.run(p.Update(tea.PasteMsg{Content: "row 99"}))
	p.shows("▌ 99").run(p.Update(tea.KeyPressMsg{Code: tea.KeyEscape}))
	if p.shows("▌  1").Typing() {
		t.Error("the input is still open")
	}
}

func TestSearchKeepsTheMatchesAfterTheCursor(t *testing.T) {
	p := newPane(t, 50, 6).open(
		"a.txt", strings.Repeat("x\n", maxHits-1),
	).enter(keys.FindText, "x").shows("1/199,999\n")
	p.open(
		"b.txt", strings.Repeat("xx\n", maxHits),
	).press(keys.Bottom).enter(keys.FindText, "x").shows("▌200000", "/200,000+")
}

func TestGoToLine(t *testing.T) {
	p := newPane(t, 50, 6).open("a.txt", numbered("row %d\n", 2000))
	p.enter(keys.GoToLine, "1,500").shows("▌1500").enter(keys.GoToLine, "99999").shows("▌2000")
	p.enter(keys.GoToLine, "x").refused("not a line number")

	doc := file("b.md", numbered("row %d\n", 2000))
	doc.Line = 700
	p.run(p.Show(doc))
	p.shows("▌ 700  row 700")
}

func TestFoldingAndPaths(t *testing.T) {
	p := newPane(t, 60, 12).open("a.json", `{"a":{"b c":[`+numbered("[%d],", 500)+`0]},"z":{"y":true}}`)
	p.press(keys.FoldJSON).shows(`2▸   "a": { … },  1 key`, `"z": { … }  1 key`, "[all]")
	p.press(keys.Down, keys.Right).shows(`"b c": [ … ]  501 items`)
	p.enter(keys.FindText, "321").press(keys.CopyPath).asked(CopyMsg{`.a["b c"][320][0]`, "the path"})
	p.press(keys.Left, keys.Open).shows("▌ 964▸       [ … ],  1 item", `.a["b c"][320]`)
	p.press(keys.UnfoldJSON, keys.Bottom, keys.Up).shows(`"y": true`, " .z ")
}

func TestTableKeepsItsHeader(t *testing.T) {
	long := strings.Repeat("long ", 20) + "needle"
	p := newPane(t, 40, 9).open("a.csv", "id,note,town\n"+numbered("%d,n,Köln\n", 99)+"100,"+long+",Bonn\n")
	p.press(keys.Bottom).shows(" id │ note", "100 │ long", "note: long long").lacks("town")
	p.press(keys.Right, keys.Right, keys.Right, keys.Right, keys.Right).shows("│ town", "… │ Bonn")
	p.press(keys.Top).enter(keys.FindText, "needle").shows("▌100", "1/1")
}

func TestSelectedLinesAreCopiedAndMarked(t *testing.T) {
	for _, c := range []struct {
		name, data, copied string
		from, to           int
	}{
		{"a.txt", "1\r\n2\r\n3\r\n4\r\n", "2\r\n3\r\n", 2, 3},
		{"a.json", "\n\n{\"a\": 1,\n\n\"b\": 2,\n\"c\": 3}", "  \"a\": 1,\n  \"b\": 2,\n", 3, 5},
		{"a.csv", "k,v\na,1\n\nb,\"2\n2\"\nc,3\nd,4\n", "b,\"2\n2\"\nc,3\n", 4, 6},
		{"a.md", "one\nline\n\n\ntwo\nlines\n\nend\n", "\ntwo lines\n", 5, 6},
		{"a.xml", "<a>\n<b/><c>\n</c>\n</a>", "  <b/>\n  <c>\n", 2, 2},
	} {
		p := newPane(t, 40, 12).open(c.name, c.data)
		if p.Selection() != nil {
			t.Fatal("there is a selection already")
		}
		p.press(keys.Down, keys.SelectLines, keys.Down).shows("2 lines selected")
		if got := p.Selection()(); got != c.copied {
			t.Errorf("%s: copied %q", c.name, got)
		}
		p.press(keys.MarkLines).asked(MarkMsg{p.doc.Key, c.from, c.to})
		p.press(keys.MarkLines).asked(MarkMsg{Key: p.doc.Key})
	}
	newPane(t, 40, 12).open("a.html", "<p>text").press(keys.SelectLines, keys.MarkLines).refused("source view")
}

func TestURIsAreOpened(t *testing.T) {
	p := newPane(t, 80, 8).open("a.md", "See (demo://a/b_(c)), [this](../x%20y.md#top) and demo://last.\n")
	p.press(keys.Open).asked(OpenMsg{"demo://a/b_(c)"})
	p.press(keys.NextLink, keys.NextLink, keys.Open).asked(OpenMsg{"file:///x%20y.md"})
	p.run(p.Click(55, 0), p.Click(55, 0))
	p.asked(OpenMsg{"demo://last"})
}

func TestToolResults(t *testing.T) {
	p := newPane(t, 60, 8)
	p.run(p.Show(Document{Key: "call", Reading: &resource.Reading{
		IsError: true, Structured: []byte(`{"code":7}`),
		Parts: []resource.Part{{Data: "no such city"}, {URI: "demo://help", Link: true}},
	}}))
	p.shows("✗ The tool reported an error", "no such city", "part 1/3")
	p.press(keys.NextPart, keys.Open).asked(OpenMsg{"demo://help"})
	if p.press(keys.NextPart).shows("structured · part 3/3", `"code": 7`).Part().Data != `{"code":7}` {
		t.Errorf("part = %+v", p.Part())
	}
	p.press(keys.SelectLines, keys.MarkLines).refused("several parts")
	p.press(keys.NextPart).shows("no such city")
}

func TestPromptsAreOneConversation(t *testing.T) {
	p := newPane(t, 60, 10)
	p.run(p.Show(Document{Key: "prompt", Reading: &resource.Reading{Parts: []resource.Part{
		{Role: "user", Data: "Hello\nthere"}, {Role: "assistant", Data: "Hi"},
		{Role: "user", Data: "\x00\x01", Blob: true},
	}}}))
	p.shows("[3 messages · part 1/2]", "user\n   │ Hello\n   │ there\n\n   assistant\n   │ Hi\n", "2 B]")
	p.press(keys.NextPart).shows("00 01")
}

func TestKeysPressedWhileLoadingAreKept(t *testing.T) {
	p := newPane(t, 60, 10).open("old.txt", "old")
	queue := []tea.Cmd{p.Show(file("a.json", "["+numbered("%d,", 100_000)+`"LAST"]`)), p.Do(keys.Bottom)}
	p.shows("old").run(queue...)
	p.shows("LAST")
}

func TestHexFollowsTheWidth(t *testing.T) {
	p := newPane(t, 90, 6).open("a.bin", "\x00\xde\xad\xbe\xefWXYZ").shows(
		"00000000  00 de ad be ef 57 58 59  5a", ".....WXYZ", "9 B",
	)
	p.run(p.SetSize(50, 6))
	p.shows("00000008  5a")
}

func TestAnyKeysAtAnySize(t *testing.T) {
	actions := []keys.Action{
		keys.Up, keys.Down, keys.Left, keys.Right, keys.Top, keys.Bottom, keys.PageUp, keys.PageDown, keys.Open,
		keys.NextView, keys.ToggleWrap, keys.FollowEnd, keys.ShowDiff, keys.OlderVersion, keys.NewerVersion,
		keys.NextPart,
		keys.FindText, keys.FindNext, keys.FindPrevious, keys.GoToLine, keys.SelectLines, keys.MarkLines, keys.CopyPath,
		keys.NextLink, keys.FoldJSON, keys.UnfoldJSON,
	}
	texts := []string{
		"", "\n", `{"a":[1,{"b":"x://1"}],"日本":[[]]}`, `[{"a":1},{"b":"é"}]`, "[" + numbered("[%d],", 90) + "1]",
		"\x00\x01",
		"a,b\n1,\"2\n3\"\n", "a,b", "# T\n\n- a\n  > [b](c)\n\n|a|b|\n|-|-|\n|1|日本|\n", "<a><b>1</b></a>",
		strings.Repeat("日1 x://y ", 99),
	}
	random, p := rand.New(rand.NewPCG(5, 6)), newPane(t, 0, 0)
	var queue []tea.Cmd
	for range 8000 {
		switch n := random.IntN(40); n {
		case 0:
			queue = append(queue, p.SetSize(random.IntN(50), random.IntN(12)))
		case 1, 2:
			queue = append(
				queue, p.Show(file(
					[]string{"a.json", "a.csv", "a.md", "a.xml", "a.html"}[random.IntN(5)],
					texts[random.IntN(len(texts))],
				)),
			)
		case 3:
			queue = append(queue, p.Click(random.IntN(30), random.IntN(12)), p.Scroll(random.IntN(9)-4))
		case 4, 5:
			p.Back()
		case 6, 7:
			queue = append(queue, p.Update(tea.PasteMsg{Content: "1"}), p.Update(tea.KeyPressMsg{Code: tea.KeyEnter}))
		default:
			if !p.Typing() {
				queue = append(queue, p.Do(actions[random.IntN(len(actions))]))
			}
		}
		for len(queue) > 0 && random.IntN(8) > 0 {
			queue = p.step(queue)
		}
		p.screen()
		if len(p.View()) != p.height {
			t.Fatalf("%d rows in a pane of %d", len(p.View()), p.height)
		}
		if selection := p.Selection(); selection != nil {
			selection()
		}
	}
}

func TestDrawingChangesNothing(t *testing.T) {
	p := newPane(t, 40, 10).open("a.txt", strings.Repeat("see demo://a and more ", 100))
	p.newest.breaks = nil
	before := fmt.Sprint(*p.Model)
	p.shows("demo://a")
	if after := fmt.Sprint(*p.Model); after != before {
		t.Errorf("the model was\n%.2000s\nand is\n%.2000s", before, after)
	}
}
