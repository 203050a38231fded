package contextpane

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/tui/keys"
)

func (u *user) answers(action keys.Action, text string) {
	u.does(action)
	u.loop.Send(tea.PasteMsg{Content: text})
	u.loop.Send(tea.KeyPressMsg{Code: tea.KeyEnter})
}

func TestTheListTellsLikeNamesApart(t *testing.T) {
	u := newUser(t, bundle.Options{})
	u.marks("services/billing/src/main/python/company/app.py", "1")
	u.marks("services/search/src/main/python/company/app.py", "2")
	u.sees("billing/…/app.py", "search/…/app.py")
}

func TestSortingAndFilteringLeaveTheOutputAlone(t *testing.T) {
	u := newUser(t, bundle.Options{})
	a, b, c := u.marks("a_test", "x"), u.marks("b", strings.Repeat(" word", 50)), u.marks("c_TEST", "x")
	u.sees()
	u.does(keys.SortItems, keys.MoveItemDown)
	u.sees("by tokens", "neither sorted")
	if u.currentID() != b.ID() {
		t.Errorf("the largest is not first:\n%s", u.screen())
	}
	u.answers(keys.FilterItems, "test")
	u.sees("/2")
	u.gets(bundle.Options{}, a, b, c)
	u.does(keys.RemoveAll)
	u.sees("No item matches")
	u.gets(bundle.Options{}, b)
	u.does(keys.UndoRemoval)
	u.gets(bundle.Options{}, a, b, c)
	if !u.Back() || len(u.rows) != 3 {
		t.Error("esc did not clear the filter")
	}
}

func TestAPinnedItemIsNotDropped(t *testing.T) {
	u := newUser(t, bundle.Options{Budget: 600, Fit: true})
	u.marks("small", strings.Repeat(" less", 200))
	u.marks("large", strings.Repeat(" more", 500))
	u.sees("1 dropped", "more more")
	u.does(keys.PinItem)
	u.sees("1 dropped", "pinned", "less less")
	u.does(keys.Down, keys.PinItem)
	u.sees(" over")
	u.isRefused("over the budget")
}

func TestTheScreenHasTheOptionsOfPack(t *testing.T) {
	u := newUser(t, bundle.Options{})
	page := u.marks("a.html", "<!doctype html><style>p{}</style>"+strings.Repeat("<p>some words</p>\n", 100))
	u.sees("<style>")
	u.does(keys.ItemForm, keys.ShowMap, keys.NumberLines)
	u.answers(keys.SetPrompt, "Sum it up")
	u.answers(keys.SetSplit, "700")
	u.sees("2 parts", "1: some words")
	u.gets(bundle.Options{Form: bundle.Readable, Map: true, LineNumbers: true, Prompt: "Sum it up", Split: 700}, page)
}
