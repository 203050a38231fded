// Package contextpane is the context screen: the marked items, what they cost, what was
// found in them, and the exact output.
package contextpane

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/preview"
)

// MaxItems is the most items that the screen holds, each with a subscription.
const MaxItems = 5000

// ErrBuilding is Output's error until the latest change has been counted.
var ErrBuilding = errors.New("the context is still being counted; try again in a moment")

type pane int

const (
	itemsPane pane = iota
	outputPane
	findingsPane
)

// Model is the context screen. It keeps counting while it is not shown.
type Model struct {
	ctx   context.Context
	theme *themes.Theme

	// items and options are what the user has chosen. The slice is shared with plans, so it is replaced, never changed.
	items   []bundle.Item
	options bundle.Options
	// marked holds the whole-resource key of each item that is not left out, and included counts those items.
	marked   map[bundle.ItemID]bool
	included int
	removed  []removal

	live  *bundle.Builder
	plan  *bundle.Plan
	built *build
	// seen is how many of a resource's changes the user has been shown.
	seen map[bundle.ItemID]int

	width, height      int
	focus              pane
	itemList, findings paint.List
	output             *preview.Model
	shown              preview.Document
	shownPlan          *bundle.Plan
	outputs            int
	budget             *textinput.Model // set while the budget is typed
}

// New returns an empty context. Its background work ends with ctx.
func New(ctx context.Context, theme *themes.Theme, options bundle.Options) *Model {
	return &Model{ctx: ctx, theme: theme, options: options, built: &build{}, seen: map[bundle.ItemID]int{}, output: preview.New(theme)}
}

// Add appends items. One that is there already keeps its place.
func (m *Model) Add(items ...bundle.Item) tea.Cmd {
	list, places := slices.Clone(m.items), make(map[bundle.ItemID]int, len(m.items))
	for i, item := range list {
		places[item.ID()] = i
	}
	leftOut := 0
	for _, item := range items {
		place, known := places[item.ID()]
		switch {
		case item.Fixed == nil && item.Swept && item.Resource.IsDirectory():
			continue
		case known:
			item.Swept = item.Swept && list[place].Swept
			list[place] = item
		case len(list) == MaxItems:
			return notice.Fail(fmt.Errorf("the context holds at most %s; mark fewer, or use 'mcpview pack'", content.Count(MaxItems, "item")))
		default:
			places[item.ID()], list = len(list), append(list, item)
		}
		if item.LeftOut() {
			leftOut++
		}
	}
	if leftOut > 0 {
		return tea.Batch(m.choose(list), notice.Say("Left out %s meant for the user, not the assistant", content.Count(leftOut, "resource")))
	}
	return m.choose(list)
}

// Remove takes items out. A whole resource takes its ranges with it.
func (m *Model) Remove(items ...bundle.Item) tea.Cmd {
	gone := make(map[bundle.ItemID]bool, min(len(items), MaxItems))
	for _, item := range items {
		gone[item.ID()] = true
	}
	return m.choose(m.without(func(item bundle.Item) bool { return gone[item.ID()] || gone[item.ID().Whole()] }))
}

// DropServer takes out the items of a server that is being disconnected.
func (m *Model) DropServer(conn resource.Server) tea.Cmd {
	m.removed = slices.DeleteFunc(m.removed, func(r removal) bool { return r.item.Conn == conn })
	return m.choose(m.without(func(item bundle.Item) bool { return item.Conn == conn }))
}

func (m *Model) without(unwanted func(bundle.Item) bool) []bundle.Item {
	return slices.DeleteFunc(slices.Clone(m.items), unwanted)
}

// Has reports whether a resource, or a range of it, is in the context.
func (m *Model) Has(conn resource.Server, uri string) bool {
	return m.marked[bundle.ItemID{Conn: conn, URI: uri}]
}

// choose makes items the context, and has it built with the current options.
func (m *Model) choose(items []bundle.Item) tea.Cmd {
	m.items, m.marked, m.included = items, make(map[bundle.ItemID]bool, len(items)), 0
	for _, item := range items {
		if !item.LeftOut() {
			m.marked[item.ID().Whole()] = true
			m.included++
		}
	}
	for key := range m.seen {
		if !m.marked[key] {
			delete(m.seen, key)
		}
	}
	m.itemList.Move(0, len(items))
	if len(items) == 0 {
		m.built = &build{}
		m.setFocus(itemsPane)
	}

	var start tea.Cmd
	if m.live == nil {
		m.live = bundle.NewBuilder()
		start = feed.Follow(m.ctx, builds(m.ctx, m.live), m.show)
	}
	m.plan = &bundle.Plan{Items: items, Options: m.options}
	m.live.Set(m.plan)
	return start
}

// show takes a build, unless the user has changed something since it began.
func (m *Model) show(b *build) tea.Cmd {
	if b.Plan != m.plan {
		return nil
	}
	if b.Pending > 0 {
		b.output, b.lines = m.built.output, m.built.lines
	}
	m.built = b
	if len(b.findings) == 0 && m.focus == findingsPane {
		m.setFocus(itemsPane)
	}
	resize := m.SetSize(m.width, m.height)
	if b.Pending > 0 || b.output == nil {
		return resize
	}
	// The preview marks what differs between versions of one key: a server's change, and not the user's.
	line := 0
	if m.shownPlan != b.Plan {
		m.shownPlan, line = b.Plan, m.currentLine()
		m.outputs++
	}
	format := b.Plan.Options.Format
	m.shown = preview.Document{
		Key: fmt.Sprint("context ", m.outputs), Name: "context" + format.Extension(), URI: "context" + format.Extension(),
		MIMEType: format.MIMEType(), Reading: b.output, Source: true,
	}
	return tea.Batch(resize, m.showOutput(line))
}

func (m *Model) showOutput(line int) tea.Cmd {
	document := m.shown
	if document.Reading == nil {
		return nil
	}
	document.Line = line
	return m.output.Show(document)
}

// Summary is the running total, for the footer.
type Summary struct {
	Items, Failed, Tokens, Budget int
	Counting                      bool
}

// Summary costs nothing.
func (m *Model) Summary() Summary {
	return Summary{
		Items: max(m.included-m.built.savedContexts, 0), Failed: m.built.failed,
		Tokens: m.built.tokens, Budget: m.options.Budget, Counting: m.counting(),
	}
}

func (m *Model) counting() bool {
	return len(m.items) > 0 && (m.built.Plan != m.plan || m.built.Pending > 0)
}

// Output is exactly what the screen shows, or why that must not be used.
func (m *Model) Output() (string, error) {
	switch {
	case m.included == 0:
		return "", fmt.Errorf("%w; mark resources in the tree first", bundle.ErrEmpty)
	case m.counting():
		return "", ErrBuilding
	case m.built.err != nil:
		return "", m.built.err
	}
	return m.built.output.Parts[0].Data, nil
}

// Selection is the list that `pack --from` reads.
func (m *Model) Selection() string {
	return bundle.Selection(m.without(func(item bundle.Item) bool {
		document := m.built.Documents[item.ID()]
		return item.LeftOut() || item.Swept && document != nil && document.LeftOut()
	}))
}

// SelectedLines gives the lines that are selected in the focused output. It is nil if there are none.
func (m *Model) SelectedLines() func() string {
	if m.focus != outputPane {
		return nil
	}
	return m.output.Selection()
}

// Extension is that of a file in the current format.
func (m *Model) Extension() string { return m.options.Format.Extension() }

// Scope says which keys apply.
func (m *Model) Scope() keys.Scope {
	if m.focus == outputPane {
		return keys.Preview
	}
	return keys.Context
}

// Hints are the screen's own keys for the footer, the most useful first.
func (m *Model) Hints() []keys.Hint {
	if m.focus == outputPane || len(m.items)+len(m.removed) == 0 {
		return nil
	}
	if len(m.items) == 0 {
		return []keys.Hint{{Action: keys.UndoRemoval, Label: "undo"}}
	}
	var hints []keys.Hint
	if found, ok := m.currentFinding(); ok && found.reversible() {
		label := "unmask"
		if found.Kept {
			label = "mask"
		} else if found.Kind == bundle.LeftOut {
			label = "take in"
		}
		hints = append(hints, keys.Hint{Action: keys.KeepFinding, Label: label})
	}
	if m.options.Budget > 0 && m.built.tokens > m.options.Budget && !m.options.Fit {
		hints = append(hints, keys.Hint{Action: keys.FitBudget, Label: "fit"})
	}
	return append(hints,
		keys.Hint{Action: keys.RemoveItem, Label: "remove"}, keys.Hint{Action: keys.NextFormat, Label: "format"},
		keys.Hint{Action: keys.SetBudget, Label: "budget"}, keys.Hint{Action: keys.MoveItemDown, Label: "move down"})
}
