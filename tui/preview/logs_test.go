package preview

import (
	"image/color"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
)

// styleOf returns the style of the span that is exactly text.
func (p *pane) styleOf(text string) themes.Style {
	p.t.Helper()
	for _, line := range p.View() {
		for _, span := range line {
			if span.Text == text {
				return span.Style
			}
		}
	}
	p.t.Fatalf("%q has no style of its own:\n%s", text, p.screen())
	return themes.Style{}
}

func TestColourCodesAreDrawnAndConcealNothing(t *testing.T) {
	p := newPane(t, 60, 12).open("a.log", "first\n\x1b[31mred\x1b[38;5;208morange\x1b[38;2;1;200;3mgreen\n"+
		"\x1b[0;8;1mconcealed\x1b[0;31;41msame\x1b[0;38;2;9;9;9mdark\x1b[0;30;3mblack\x1b[0m\x1b[2J\n")
	p.shows("redorangegreen", "concealedsamedarkblack␛[2J", "1 hidden")
	for text, want := range map[string]color.Color{
		"red": ansi.Red, "orange": ansi.IndexedColor(208), "green": color.RGBA{1, 200, 3, 255},
		"concealed": nil, "same": color.RGBA{255, 255, 255, 255}, "dark": p.theme.Muted.Foreground, "black": nil,
	} {
		if got := p.styleOf(text).Foreground; got != want {
			t.Errorf("%s is drawn in %v, want %v", text, got, want)
		}
	}
	p.enter(keys.FindText, "redorange").shows("1/1")
	p.press(keys.NextView).shows("␛[31mred")
}

func TestLevelsAreColoured(t *testing.T) {
	p := newPane(t, 60, 12).open("a.log", "start\n12:00 ERROR a\nt=1 level=warn b\n[crit] c\nan error in a sentence\n")
	for text, want := range map[string]themes.Style{
		"ERROR": p.theme.Error, "warn": p.theme.Warning, "crit": p.theme.Error,
	} {
		if got := p.styleOf(text); got.Foreground != want.Foreground {
			t.Errorf("%s is drawn as %v", text, got)
		}
	}
	if got := p.styleOf("an error in a sentence"); got != (themes.Style{}) {
		t.Errorf("a sentence is drawn as %v", got)
	}
}

func TestOnlyMatchingLinesKeepFollowing(t *testing.T) {
	log := numbered("request %d\n", 300)
	p := newPane(t, 60, 8).open("a.log", log).press(keys.FollowEnd).enter(keys.FilterLines, "7")
	p.shows("297  request 297", "57 of 300 lines · ↓ following").lacks("request 300")
	p.open("a.log", log+"skipped\nlucky 7\n").shows("302+ lucky 7").lacks("skipped")
	p.press(keys.SelectLines, keys.Up)
	if got := p.Selection()(); got != "request 297\nlucky 7\n" {
		t.Errorf("copied %q", got)
	}
	p.press(keys.MarkLines).refused("the filter hides")
	p.Back()
	p.Back()
	p.shows("▌297  request 297", "request 298")

	p.enter(keys.FilterLines, "!^req").shows("skipped", "2 of 302")
	p.Back()
	p.enter(keys.FilterLines, "nowhere").shows("No line matches").press(keys.Down, keys.Open, keys.NextLink)
}

func TestAFilterKeepsWholeRecords(t *testing.T) {
	p := newPane(t, 60, 8).open("a.jsonl", "{\"level\":\"info\",\"n\":1}\n{\"level\":\"error\",\"n\":2}\n")
	p.enter(keys.FilterLines, "error").shows(`{"level":"error","n":2}`).lacks("info")
	p.open("a.csv", "town,n\nOslo,1\nRome,2\n").enter(keys.FilterLines, "rome").shows("town", "2  Rome").lacks("Oslo")
}

func TestJSONWithComments(t *testing.T) {
	p := newPane(t, 60, 16).open("tsconfig.json", "// top\r\n{\"a\": [ // list {\r\n 1, /* one */\r\n/* x\r\n] */\r\n"+
		"\"//\",], \"b\": /* in */ 2 // last\r\n}")
	p.shows("[JSON with comments]", "1  // top", `3    "a": [ // list {`, "4      1, /* one */", `7      "//",`,
		"8    ],", `9    "b": /* in */ 2 // last`, "10  }")
	p.enter(keys.GoToLine, "7").press(keys.CopyPath).asked(CopyMsg{Text: ".a[1]", What: "the path"})
	p.enter(keys.GoToLine, "3").press(keys.Left).shows("2 items").lacks("one")
	p.open("b.json", "[,]").shows("line 1, column 2")
	p.open("c.json", "{} /* open").shows("line 1, column 4")
}
