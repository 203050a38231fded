package paint_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

var (
	theme = themes.Default(true)
	plain themes.Style
)

func wantLines(t *testing.T, lines []paint.Line, want ...string) {
	t.Helper()
	var got []string
	for _, line := range lines {
		got = append(got, line.String())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// awkwardText mixes wide characters, control characters, escape sequences and bytes that are not UTF-8.
func awkwardText(random *rand.Rand) string {
	pieces := []string{"a", "word ", "资源", "🙂", "e\u0301", "\x1b[2J", "\x1b]0;x\a", "\r", "\n", "\t", "\xff", "\u009b"}
	var text strings.Builder
	for range random.IntN(12) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestRenderedTextCannotControlTheTerminal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := awkwardText(random)
		got := paint.Render([]paint.Line{paint.Text(text, plain)}, plain)
		got = strings.NewReplacer(ansi.Style{}.Reset().String(), "", ansi.ResetStyle, "").Replace(got)
		if strings.ContainsFunc(got, unicode.IsControl) || !utf8.ValidString(got) {
			t.Fatalf("%q is sent as %q", text, got)
		}
	}
}

func TestABoxIsExactlyItsSizeWhateverItHolds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		width, height := random.IntN(30), 1+random.IntN(6)
		left, right := paint.Text(awkwardText(random), theme.Title), paint.Text(awkwardText(random), plain)
		box := paint.Box{Title: awkwardText(random), Corner: awkwardText(random)}
		box.Body = append(box.Body, slices.Concat(left, right), paint.Row(theme, left, right, true, width))
		rows := strings.Split(paint.Render(box.Draw(theme, width, height), theme.Text), "\n")
		wrongWidth := func(row string) bool { return ansi.StringWidth(row) != width }
		if len(rows) != height || slices.ContainsFunc(rows, wrongWidth) {
			t.Fatalf("at %dx%d:\n%s", width, height, ansi.Strip(strings.Join(rows, "\n")))
		}
	}
}

func TestABoxHasItsLabelsInItsBorder(t *testing.T) {
	box := paint.Box{Title: "Top", Corner: "1/2", Body: []paint.Line{paint.Text("body", plain)}}
	wantLines(t, box.Draw(theme, 12, 3), "╭─ Top ────╮", "│body      │", "╰──── 1/2 ─╯")
}

func TestClipEndsInAnEllipsisOnlyIfItCuts(t *testing.T) {
	line := paint.Text("ab", plain).Add("资源", theme.Muted)
	for width, want := range map[int]string{-1: "", 0: "", 1: "…", 3: "ab…", 4: "ab…", 5: "ab资…", 6: "ab资源"} {
		if got := line.Clip(width).String(); got != want {
			t.Errorf("at %d: %q, want %q", width, got, want)
		}
	}
	wantLines(t, []paint.Line{line}, "ab资源")
}

func TestSpreadCutsTheLeftSideFirst(t *testing.T) {
	left, right := paint.Text("a name", plain), paint.Text("9 kB", plain)
	lines := []paint.Line{paint.Spread(left, right, 12), paint.Spread(left, right, 8)}
	wantLines(t, lines, "a name  9 kB", "a n…9 kB")
}

func TestWrapBreaksAtSpacesAndMarksWhatIsLeftOut(t *testing.T) {
	const text = "one two three\r\nfour"
	wantLines(t, paint.Wrap(text, plain, 9, 5), "one two", "three", "four")
	wantLines(t, paint.Wrap(text, plain, 9, 2), "one two", "three …")
	wantLines(t, paint.Wrap(text, plain, 0, 2))
}

func TestKeepEndCutsAPathFromTheFront(t *testing.T) {
	for width, want := range map[int]string{20: "docs/资源/a.md", 8: "…源/a.md", 7: "…/a.md"} {
		if got := paint.KeepEnd("docs/资源/a.md", width); got != want {
			t.Errorf("at %d: %q, want %q", width, got, want)
		}
	}
}

func TestAStyleIsLaidOverTheBase(t *testing.T) {
	line := paint.Text("a", themes.Style{Bold: true}).Add("b", plain)
	got := paint.Render([]paint.Line{line}, themes.Style{Italic: true})
	if want := "\x1b[0;1;3ma\x1b[0;3mb\x1b[m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFieldsSkipEmptyValuesAndWrapBesideTheName(t *testing.T) {
	fields := paint.Fields{Theme: theme, Width: 18}
	fields.Add("None", "")
	fields.Add("Name", "several short words")
	wantLines(t, fields.Lines, " Name several", "      short words")
}

func TestAnInputScrollsToItsCursor(t *testing.T) {
	input := paint.NewInput("0123456789")
	wantLines(t, []paint.Line{paint.Input(theme, &input, 6)}, "6789 ")
	input.CursorStart()
	wantLines(t, []paint.Line{paint.Input(theme, &input, 6)}, "01234…")
}

func TestABarKeepsItsWidthForAnyShare(t *testing.T) {
	for share, want := range map[float64]string{
		0: "────", 1e-9: "╸───", 0.5: "━━──", 0.99: "━━━╸", 1: "━━━━",
		-1: "────", 7: "━━━━", math.Inf(1): "━━━━", math.NaN(): "────",
	} {
		if got := paint.Bar(share, 4, plain, plain).String(); got != want {
			t.Errorf("%v is %q, want %q", share, got, want)
		}
	}
	wantLines(t, []paint.Line{paint.Bar(0.5, 0, plain, plain)}, "")
}

func numberedRow(i int, current bool) paint.Line {
	if current {
		return paint.Text(">"+strconv.Itoa(i), plain)
	}
	return paint.Text(strconv.Itoa(i), plain)
}

func TestAListScrollsOnlyWhenTheCursorLeavesTheScreen(t *testing.T) {
	var list paint.List
	list.Move(5, 10)
	list.Scroll(10, 3)
	list.Move(-1, 10)
	list.Scroll(10, 3)
	wantLines(t, list.View(10, 3, numberedRow), "3", ">4", "5")

	list.Click(2, 10)
	wantLines(t, list.View(10, 3, numberedRow), "3", "4", ">5")
}

func TestDrawingAListChangesNothing(t *testing.T) {
	list := paint.List{Cursor: 9}
	before := list
	wantLines(t, list.View(4, 3, numberedRow), "1", "2", ">3")
	wantLines(t, list.View(0, 3, numberedRow))
	if list != before {
		t.Errorf("%v became %v", before, list)
	}
}
