package contextpane

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/internal/looptest"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/screen"
)

// user drives the screen as the program's loop does, against a real connection.
type user struct {
	*Model
	t      *testing.T
	server *mcptest.Server
	conn   *client.Conn
	loop   *looptest.Loop
	notice string
}

func newUser(t *testing.T, options bundle.Options) *user {
	server, host := mcptest.New(t, mcptest.HTTP), screen.Host{Theme: themes.Default(true), Keys: keys.Defaults()}
	u := &user{Model: New(t.Context(), host, options, false), t: t, server: server}
	u.conn, u.loop = server.Connect(client.Options{}), looptest.New(t, u.receive)
	u.run(u.SetSize(100, 28))
	return u
}

func (u *user) run(cmd tea.Cmd) { u.loop.Start(cmd) }

func (u *user) receive(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case feed.Msg:
		return msg()
	case notice.Msg:
		u.notice = msg.Text
		return nil
	}
	return u.Update(msg)
}

func (u *user) screen() string {
	var rows []string
	for _, line := range u.View() {
		rows = append(rows, line.String())
	}
	return strings.Join(append(rows, u.notice), "\n")
}

// sees waits until counting is over and the screen has all the texts.
func (u *user) sees(texts ...string) {
	u.t.Helper()
	missing := func(text string) bool { return !strings.Contains(u.screen(), text) }
	u.loop.Until(
		func() bool { return !u.counting() && !slices.ContainsFunc(texts, missing) },
		func() string { return fmt.Sprintf("%q in\n%s", texts, u.screen()) })
}

func (u *user) does(actions ...keys.Action) {
	for _, action := range actions {
		u.run(u.Do(action))
	}
}

func (u *user) marks(name, text string) bundle.Item {
	u.server.Put("demo://"+name, text)
	item := bundle.Item{Conn: u.conn, Resource: resource.Resource{URI: "demo://" + name, Name: name}}
	u.run(u.Add(item))
	return item
}

// gets checks that the output is what pack gives for these items and options.
func (u *user) gets(options bundle.Options, items ...bundle.Item) {
	u.t.Helper()
	u.sees()
	want := bundle.Assemble(u.ctx, slices.Collect(bundle.Load(u.ctx, slices.Values(items), options)), options)
	if got, err := u.outputText(); got != want.String() || err != nil || u.built.tokens != want.Tokens {
		u.t.Fatalf("%d tokens: %v\n%s\nwant %d\n%s", u.built.tokens, err, got, want.Tokens, want)
	}
}

func (u *user) isRefused(reason string) {
	u.t.Helper()
	if output, err := u.outputText(); output != "" || !strings.Contains(fmt.Sprint(err), reason) {
		u.t.Fatalf("%v: %s", err, output)
	}
}

func TestItemsAreReorderedRemovedAndReformatted(t *testing.T) {
	u := newUser(t, bundle.Options{})
	u.sees("Nothing is marked yet")
	u.isRefused("empty")
	a, b, c := u.marks("a.txt", "alpha\n"), u.marks("b.txt", "beta\n"), u.marks("c.txt", "gamma\n")
	if _, err := u.outputText(); !errors.Is(err, errCounting) {
		t.Errorf("before the count: %v", err)
	}
	u.gets(bundle.Options{}, a, b, c)
	u.sees("<document_content>alpha", "o200k_base", content.Count(u.built.tokens, "token"))

	u.does(keys.MoveItemDown, keys.MoveItemDown, keys.MoveItemDown, keys.Top, keys.RemoveItem)
	u.gets(bundle.Options{}, c, a)
	if u.Has(u.conn, b.Resource.URI) || !u.Has(u.conn, a.Resource.URI) {
		t.Error("Has disagrees with the list")
	}
	u.does(keys.UndoRemoval, keys.NextFormat)
	u.gets(bundle.Options{Format: bundle.Markdown}, b, c, a)
	u.sees("Output · markdown", "```txt")
	u.does(keys.RemoveAll)
	u.sees("Nothing is marked yet")
	u.does(keys.UndoRemoval)
	u.gets(bundle.Options{Format: bundle.Markdown}, b, c, a)
	u.run(u.DropServer(u.conn))
	mcptest.Eventually(t, "the subscriptions end", func() bool {
		if msg := u.loop.Next(); msg != nil {
			u.loop.Send(msg)
		}
		return u.server.Subscriptions() == 0
	})
}

func TestARangeIsSavedAndGoesWithItsResource(t *testing.T) {
	u := newUser(t, bundle.Options{})
	whole := u.marks("a", "1\n2\n3\n")
	lines := whole
	lines.From, lines.To = 2, 3
	u.run(u.Add(lines, whole))
	u.gets(bundle.Options{}, whole, lines)
	if entries, err := bundle.ReadSelection(strings.NewReader(u.selection())); err != nil || len(entries) != 2 ||
		entries[1].From != 2 {
		t.Errorf("%+v: %v", entries, err)
	}
	u.run(u.remove(whole))
	if u.HasItems() || u.counting() || u.built.tokens != 0 {
		t.Errorf("%d items and %d tokens are left", u.itemCount(), u.built.tokens)
	}
}

func TestAChangedItemIsCountedAgainAndFlagged(t *testing.T) {
	u := newUser(t, bundle.Options{})
	a, b := u.marks("a", "before\n"), u.marks("b", "same\n")
	u.sees("before")
	u.server.Put(a.Resource.URI, "a good deal longer afterwards\n")
	u.sees("afterwards", "●")
	u.gets(bundle.Options{}, a, b)
	u.does(keys.Down)
	if strings.Contains(u.screen(), "●") {
		t.Errorf("the flag stayed:\n%s", u.screen())
	}

	u.server.Remove(a.Resource.URI)
	u.server.Announce(a.Resource.URI)
	u.sees("failed", "not found")
	u.isRefused("demo://a")
}

func TestASecretIsUnmaskedOnlyFromItsFinding(t *testing.T) {
	u, token := newUser(t, bundle.Options{}), "ghp"+"_"+strings.Repeat("a1B2c3", 6)
	item := u.marks("deploy.sh", strings.Repeat("\n", 99)+token+"\n")
	u.sees("deploy.sh:100  GitHub token masked")
	u.does(keys.KeepFinding)
	u.sees("[masked GitHub token]")
	u.gets(bundle.Options{}, item)
	u.does(keys.KeepFinding)
	u.sees("kept, not masked", token)
	if hint := u.listHints()[0]; hint.Label != "mask" {
		t.Errorf("the first hint is %+v", hint)
	}
	u.gets(bundle.Options{NoMask: true}, item)
	u.does(keys.KeepFinding)
	u.gets(bundle.Options{}, item)
}

func TestWhatIsNotForTheAssistantIsLeftOutUntilTakenIn(t *testing.T) {
	u := newUser(t, bundle.Options{})
	u.server.Put("demo://diary", "private")
	diary := bundle.Item{
		Conn: u.conn, Resource: resource.Resource{
			URI: "demo://diary", Annotations: resource.Annotations{Audience: resource.ForUser},
		}, InBulk: true,
	}
	u.run(u.Add(diary))
	u.sees("No output", "left out", "Left out 1 resource")
	if u.Has(u.conn, "demo://diary") || u.server.Count("resources/read") > 0 {
		t.Error("it counts as marked, or was read")
	}
	u.does(keys.KeepFinding, keys.KeepFinding)
	u.sees("private", "its audience is the user")
}

func TestTheBudgetIsSetAndFitted(t *testing.T) {
	u := newUser(t, bundle.Options{})
	small := u.marks("small", "word")
	large := u.marks("large", strings.Repeat(" word", 500))
	u.does(keys.SetBudget)
	u.loop.Send(tea.PasteMsg{Content: "0.2x"})
	u.loop.Send(tea.KeyPressMsg{Code: tea.KeyEnter})
	u.sees("give a number of tokens")
	for _, key := range []tea.KeyPressMsg{{Code: tea.KeyBackspace}, {Code: 'k', Text: "k"}, {Code: tea.KeyEnter}} {
		u.loop.Send(key)
	}
	u.sees("of 200 tokens", " over")
	u.isRefused("over the budget")
	u.does(keys.FitBudget)
	u.sees("1 dropped")
	u.gets(bundle.Options{Budget: 200, Fit: true}, small, large)
}

func TestTheNumberOfItemsIsBounded(t *testing.T) {
	u := newUser(t, bundle.Options{})
	items := make([]bundle.Item, 2*MaxItems)
	for i := range items {
		items[i] = bundle.Item{Resource: resource.Resource{URI: fmt.Sprint("tool:", i)}, Fixed: &resource.Reading{}}
	}
	u.run(u.Add(items...))
	u.sees("at most 5,000 items", "Nothing is marked yet")
	u.run(u.Add(items[:MaxItems]...))
	u.sees("1/5,000")
}

func TestANarrowScreenShowsOnePaneAtATime(t *testing.T) {
	u := newUser(t, bundle.Options{})
	u.run(u.SetSize(50, 20))
	u.marks("a", "x\u202ey")
	u.sees("Context · 1 finding")
	for _, title := range []string{"Output · xml", "Findings · 1"} {
		u.nextPane()
		u.sees(title)
		if strings.Count(u.screen(), "╭") != 2 {
			t.Errorf("more than the gauge and one pane:\n%s", u.screen())
		}
	}
	if !u.Back() || u.Back() {
		t.Error("Back does not go to the items, and then out")
	}
}

func TestAnyKeysAtAnySizeFillTheScreenExactly(t *testing.T) {
	u, random := newUser(t, bundle.Options{Budget: 100}), rand.New(rand.NewPCG(6, 2))
	actions := []keys.Action{
		keys.Up, keys.Down, keys.Bottom, keys.PageUp, keys.Open, keys.MoveItemDown, keys.MoveItemUp, keys.RemoveItem,
		keys.RemoveAll, keys.UndoRemoval, keys.NextFormat, keys.SetBudget, keys.FitBudget, keys.KeepFinding,
		keys.SortItems, keys.FilterItems, keys.PinItem, keys.ItemForm, keys.ShowMap,
	}
	for step := range 1500 {
		switch random.IntN(12) {
		case 0:
			u.run(u.SetSize(random.IntN(1+random.IntN(200)), random.IntN(1+random.IntN(50))))
		case 1:
			u.marks(fmt.Sprint("語\x1b", random.IntN(6)), fmt.Sprint("DB_PASSWORD=", "step", step, "x\n\u200b"))
		case 2:
			u.nextPane()
		case 3:
			u.Back()
		case 4:
			u.run(u.Click(random.IntN(100)-1, random.IntN(30)-1))
			u.run(u.Scroll(random.IntN(100), random.IntN(7)-3))
		case 6:
			u.loop.Send(tea.KeyPressMsg{Code: '1', Text: "1"})
		case 5:
			u.sees()
		default:
			u.does(actions[random.IntN(len(actions))])
		}
		lines := u.View()
		for _, line := range lines {
			if line.Width() != u.Width {
				t.Fatalf("step %d: a line of %d cells in %d:\n%s", step, line.Width(), u.Width, u.screen())
			}
		}
		if len(lines) != u.Height {
			t.Fatalf("step %d: %d lines in %d:\n%s", step, len(lines), u.Height, u.screen())
		}
	}
}

func TestASavedContextIsLeftOutUntilItIsTakenIn(t *testing.T) {
	u := newUser(t, bundle.Options{})
	first := u.marks("a", "text")
	u.sees()
	output, _ := u.outputText()
	u.server.Put("demo://saved", output)
	saved := bundle.Item{Conn: u.conn, Resource: resource.Resource{URI: "demo://saved", Name: "saved"}, InBulk: true}
	u.run(u.Add(saved))
	u.sees("it is a saved context")
	u.gets(bundle.Options{}, first)
	if u.itemCount() != 1 || strings.Contains(u.selection(), "saved") {
		t.Errorf("%d items, with the selection %q", u.itemCount(), u.selection())
	}
	u.does(keys.KeepFinding, keys.KeepFinding)
	saved.InBulk = false
	u.gets(bundle.Options{}, first, saved)
}
