package tree_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/tree"
)

const prefix = "x://r/"

var (
	theme   = themes.Default(true)
	project = []string{"docs/guide.md", "docs/notes.md", "src/main.go", "src/util.go", "top.txt"}
)

// layoutOf lists paths. Each resource is larger than the one before.
func layoutOf(paths ...string) *catalog.Layout {
	var listed []resource.Resource
	for i, path := range paths {
		listed = append(listed, resource.Resource{URI: prefix + path, Size: int64(i)})
	}
	resources := catalog.NewTree()
	resources.Add(listed)
	return catalog.NewLayout(catalog.Source{Name: "s", Tree: resources})
}

func keyOf(path string) catalog.Key {
	return catalog.Key{Server: "s", Kind: catalog.Resource, ID: prefix + path}
}

func numbered(count int) (paths []string) {
	for i := range count {
		paths = append(paths, fmt.Sprint("f", i))
	}
	return paths
}

// pane drives a tree as the browser does.
type pane struct {
	*tree.Model
	t *testing.T
}

func open(t *testing.T, height int, paths ...string) pane {
	p := pane{tree.New(t.Context(), theme), t}
	p.SetSize(40, height)
	p.await(p.SetLayout(layoutOf(paths...)))
	p.GoToStart()
	return p
}

// await runs a command and all that follows from it.
func (p pane) await(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case feed.Msg:
		p.await(msg())
	case tea.BatchMsg:
		for _, cmd := range msg {
			p.await(cmd)
		}
	}
}

func (p pane) do(actions ...keys.Action) {
	for _, action := range actions {
		p.await(p.Do(action))
	}
}

func (p pane) filter(text string) {
	p.do(keys.Filter)
	p.await(p.Type(tea.PasteMsg{Content: text}))
}

func (p pane) press(code rune) { p.await(p.Type(tea.KeyPressMsg{Code: code})) }

// screen is the first word of each row, after ">" for the cursor and "+" for a folded folder.
func (p pane) screen() string {
	var rows []string
	marks := strings.NewReplacer("▌", "", "▾", "", "▸ ", "+")
	for _, line := range p.View(func(catalog.Key, bool) tree.Badges { return tree.Badges{} }) {
		row, _, _ := strings.Cut(strings.TrimSpace(marks.Replace(line.String())), " ")
		if strings.HasPrefix(line.String(), "▌") {
			row = ">" + row
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, " ")
}

func (p pane) shows(want string) {
	p.t.Helper()
	if got := p.screen(); got != want {
		p.t.Errorf("the screen has %q, want %q", got, want)
	}
}

func (p pane) isOn(path string) {
	p.t.Helper()
	if i, ok := p.Current(); !ok || p.Layout().Key(i) != keyOf(path) {
		p.t.Errorf("the cursor is not on %s in %q", path, p.screen())
	}
}

func TestLeftAndRightFoldAndMoveBetweenLevels(t *testing.T) {
	p := open(t, 10, project...)
	p.shows("x://r docs >guide.md notes.md src main.go util.go top.txt")
	p.do(keys.Left, keys.Left)
	p.shows("x://r >+docs src main.go util.go top.txt")
	p.do(keys.Down, keys.Right)
	p.isOn("src/main.go")
	p.do(keys.FoldTree)
	p.shows("x://r +docs >+src top.txt")
	p.await(p.Go(keyOf("docs/notes.md")))
	p.shows("x://r docs guide.md >notes.md +src top.txt")
}

func TestScrollingKeepsRowsInViewBeyondTheCursor(t *testing.T) {
	p := open(t, 8, numbered(30)...)
	p.Move(10)
	p.shows("f6 f7 f8 f9 >f10 f11 f12 f13")
	p.do(keys.Up)
	p.shows("f6 f7 f8 >f9 f10 f11 f12 f13")
	p.do(keys.Bottom, keys.Down)
	p.shows("f22 f23 f24 f25 f26 f27 f28 >f29")
	if got := p.Position(); got != "30/30" {
		t.Errorf("the position is %s", got)
	}
}

func TestMoveToKeepsTheTopInViewIfItCan(t *testing.T) {
	p := open(t, 6, numbered(30)...)
	if !p.MoveTo(keyOf("f3")) || p.MoveTo(keyOf("missing")) {
		t.Error("MoveTo is wrong about which rows exist")
	}
	p.shows("x://r f0 f1 f2 >f3 f4")
}

func TestTheCursorStaysOnItsResourceOrTakesANeighbour(t *testing.T) {
	p := open(t, 10, "b", "c", "d")
	p.do(keys.Down)
	p.await(p.SetLayout(layoutOf("a", "b", "c", "d")))
	p.shows("x://r a b >c d")
	p.await(p.SetLayout(layoutOf("a", "b", "d")))
	p.isOn("d")
	p.await(p.SetLayout(layoutOf("a", "b")))
	p.isOn("b")
}

func TestGoWaitsForARowToBeListedUnlessTheUserMoves(t *testing.T) {
	p := open(t, 10, "a", "b")
	p.await(p.Go(keyOf("c")))
	p.await(p.SetLayout(layoutOf("a", "b", "c")))
	p.isOn("c")

	p.await(p.Go(keyOf("d")))
	p.do(keys.Up)
	p.await(p.SetLayout(layoutOf("a", "b", "c", "d")))
	p.isOn("b")
}

func TestAbandoningAFilterReturnsButClearingOneStays(t *testing.T) {
	p := open(t, 10, project...)
	p.filter("util")
	p.shows("/ >src/util.go")
	p.press(tea.KeyEscape)
	p.isOn("docs/guide.md")

	p.filter("util")
	p.press(tea.KeyEnter)
	p.await(p.Back())
	p.shows("x://r docs guide.md notes.md src main.go >util.go top.txt")
}

func TestAFilterSaysWhyItShowsNothing(t *testing.T) {
	for text, want := range map[string]string{"zzz": " No ", "size>many": " Not "} {
		p := open(t, 10, project...)
		p.filter(text)
		if got := p.screen(); !strings.Contains(got, want) {
			t.Errorf("%s shows %q", text, got)
		}
	}
}

func TestKeysWaitForMatchesAndLateMatchesAreDropped(t *testing.T) {
	p := open(t, 10, project...)
	down, letter := tea.KeyPressMsg{Code: tea.KeyDown}, tea.KeyPressMsg{Code: 'a', Text: "a"}
	p.do(keys.Filter)
	late := p.Type(tea.PasteMsg{Content: "'.md"})()
	newest := p.Type(tea.PasteMsg{Content: " 'notes"})
	if !p.KeyMustWait(down) || p.KeyMustWait(letter) {
		t.Error("while matches are on their way, a move must wait and typing must not")
	}
	p.await(newest)
	p.await(func() tea.Msg { return late })
	p.shows("/ >docs/notes.md")
	if p.KeyMustWait(down) {
		t.Error("a key waits although the matches have come")
	}
}

func TestAFilterCoversResourcesThatAreListedLater(t *testing.T) {
	p := open(t, 10, "a.md", "b.go")
	p.filter("'.md")
	p.await(p.SetLayout(layoutOf("a.md", "b.go", "c.md")))
	p.shows("/ >a.md c.md")
}

func TestSortingShowsAFlatListUntilBack(t *testing.T) {
	p := open(t, 10, "d/small", "large")
	p.do(keys.Sort)
	p.shows(">large d/small")
	p.await(p.Back())
	p.shows("x://r d small >large")
}

func TestAClickSelectsAndASecondFolds(t *testing.T) {
	p := open(t, 10, project...)
	p.Click(20, 4)
	p.Click(20, 9) // below the last row
	p.shows("x://r docs guide.md notes.md >src main.go util.go top.txt")
	p.Click(20, 4)
	p.shows("x://r docs guide.md notes.md >+src top.txt")
}

// Two panes get the same input, and only one is drawn in between.
func TestDrawingChangesNothingAndAlwaysShowsTheCursor(t *testing.T) {
	paths := append(numbered(20), project...)
	actions := []keys.Action{
		keys.Up, keys.Down, keys.Left, keys.Right, keys.PageUp, keys.PageDown, keys.Top, keys.Bottom,
		keys.FoldTree, keys.UnfoldTree, keys.Flatten,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		drawn, undrawn := open(t, 9, paths...), open(t, 9, paths...)
		for range 20 {
			action, n := actions[random.IntN(len(actions))], 1+random.IntN(len(paths)-1)
			steps := []func(pane){
				func(p pane) { p.do(action) },
				func(p pane) { p.SetSize(40, n) },
				func(p pane) { p.Click(20, n/3) },
				func(p pane) { p.Skip() },
				func(p pane) { p.await(p.Go(keyOf(paths[n]))) },
				func(p pane) { p.await(p.SetLayout(layoutOf(slices.Concat(paths[:n/2], paths[n:])...))) },
			}
			step := steps[random.IntN(len(steps))]
			step(drawn)
			step(undrawn)
			if screen := drawn.screen(); !strings.Contains(screen, ">") {
				t.Fatalf("no cursor in %q", screen)
			}
		}
		undrawn.shows(drawn.screen())
	}
}
