// Package contextpane is the context screen: the marked items, what they cost, what was
// found in them, and the exact output.
//
// The Model owns the list of marked items. Each change gives a new plan to a bundle.Builder, which reads, follows and
// counts in the background. What is copied, saved or printed is always the output of the newest plan.
package contextpane

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/handover"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/screen"
)

// MaxItems is the most items that the screen holds, each with a subscription.
const MaxItems = 5000

type pane int

const (
	itemsPane pane = iota
	outputPane
	findingsPane
	servingPane
)

// Model is the context screen. It keeps counting while it is not shown.
type Model struct {
	screen.Base
	ctx   context.Context
	host  screen.Host
	theme *themes.Theme
	// picking makes enter keep the output in picked, and quit.
	picking bool
	picked  string

	// items and options are the user's choice. Plans share the slice, so it is replaced and never changed.
	items   []bundle.Item
	options bundle.Options
	// marked holds the whole-resource key of each item that is not left out, and included counts those items.
	marked   map[bundle.ItemID]bool
	included int
	removed  []removal

	builder *bundle.Builder
	plan    *bundle.Plan
	built   *build
	serving *handover.Model
	// seen is how many of a resource's changes the user has been shown.
	seen map[bundle.ItemID]int

	focus              pane
	itemList, findings paint.List
	output             *preview.Model
	shown              preview.Document
	shownPlan          *bundle.Plan
	outputs            int
	question           *question // set while something is typed
	// nextPart is the part of a split output that is copied next, counted from 0.
	nextPart int

	// rows has the place in items of each row of the list. order and filter do not change the output.
	rows   []int
	order  listOrder
	filter string
}

// New returns an empty context. Its background work ends with ctx.
func New(ctx context.Context, host screen.Host, options bundle.Options, picking bool) *Model {
	m := &Model{
		ctx: ctx, host: host, theme: host.Theme, options: options, picking: picking,
		built: &build{}, seen: map[bundle.ItemID]int{}, output: preview.New(host.Theme),
	}
	m.serving = handover.New(ctx, host, m.servingChanged)
	return m
}

// Open returns the screen.
func (m *Model) Open(context.Context) (screen.Screen, tea.Cmd) { return m, nil }

// Load adds the items of a saved selection, once the workspace has found them all.
func (m *Model) Load(ws *workspace.Workspace, saved []bundle.Entry) tea.Cmd {
	if len(saved) == 0 {
		return nil
	}
	find := func() ([]bundle.Item, error) { return ws.SavedItems(m.ctx, saved) }
	return feed.Do(m.ctx, find, func(items []bundle.Item, err error) tea.Cmd {
		if err != nil {
			return notice.Fail(advice.Add(err, m.host.Keys))
		}
		return m.Add(items...)
	})
}

// Toggle adds items, or removes them if all that would be added are in.
func (m *Model) Toggle(items ...bundle.Item) tea.Cmd {
	missing := func(item bundle.Item) bool {
		return !m.HasItem(item) && (!item.InBulk || item.Resource.Audience.Includes(resource.ForAssistant))
	}
	if slices.ContainsFunc(items, missing) || !slices.ContainsFunc(items, m.HasItem) {
		return m.Add(items...)
	}
	return m.remove(items...)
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
		case item.Fixed == nil && item.InBulk && item.Resource.IsDirectory():
			continue
		case known:
			item.InBulk = item.InBulk && list[place].InBulk
			item.Pinned, item.Form = item.Pinned || list[place].Pinned, cmp.Or(item.Form, list[place].Form)
			list[place] = item
		case len(list) == MaxItems:
			const full = "the context holds at most %s; mark fewer, or use 'mcpview pack'"
			return notice.Fail(fmt.Errorf(full, content.Count(MaxItems, "item")))
		default:
			places[item.ID()], list = len(list), append(list, item)
		}
		if item.LeftOut() {
			leftOut++
		}
	}
	if leftOut > 0 {
		count := content.Count(leftOut, "resource")
		return tea.Batch(m.setItems(list), notice.Say("Left out %s meant for the user, not the assistant", count))
	}
	return m.setItems(list)
}

// remove takes items out. A whole resource takes its ranges with it.
func (m *Model) remove(items ...bundle.Item) tea.Cmd {
	gone := make(map[bundle.ItemID]bool, min(len(items), MaxItems))
	for _, item := range items {
		gone[item.ID()] = true
	}
	return m.setItems(m.without(func(item bundle.Item) bool { return gone[item.ID()] || gone[item.ID().Whole()] }))
}

// DropServer takes out the items of a server that is being disconnected.
func (m *Model) DropServer(conn resource.Server) tea.Cmd {
	m.removed = slices.DeleteFunc(m.removed, func(r removal) bool { return r.item.Conn == conn })
	return m.setItems(m.without(func(item bundle.Item) bool { return item.Conn == conn }))
}

func (m *Model) without(unwanted func(bundle.Item) bool) []bundle.Item {
	return slices.DeleteFunc(slices.Clone(m.items), unwanted)
}

// Has reports whether a resource, or a range of it, is in the context.
func (m *Model) Has(conn resource.Server, uri string) bool {
	return m.marked[bundle.ItemID{Conn: conn, URI: uri}]
}

// HasItem is Has for an item.
func (m *Model) HasItem(item bundle.Item) bool { return m.Has(item.Conn, item.Resource.URI) }

// setItems makes items the context, and has it built with the current options.
func (m *Model) setItems(items []bundle.Item) tea.Cmd {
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
	if len(items) == 0 {
		m.built, m.filter = &build{}, ""
		m.setFocus(itemsPane)
	}
	m.listItems()

	var start tea.Cmd
	if m.builder == nil {
		m.builder = bundle.NewBuilder()
		start = feed.Follow(m.ctx, builds(m.ctx, m.builder, m.host.Keys), m.show)
	}
	m.plan = &bundle.Plan{Items: items, Options: m.options}
	m.builder.Set(m.plan)
	m.serving.Follow(m.plan, m.built.Build)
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
	m.built, m.nextPart = b, 0
	m.serving.Follow(m.plan, b.Build)
	if m.order == tokenOrder {
		current := m.currentID()
		m.listItems()
		m.pointAt(current)
	}
	m.findings.Move(0, len(b.findings))
	if len(b.findings) == 0 && m.focus == findingsPane {
		m.setFocus(itemsPane)
	}
	resize := m.SetSize(m.Width, m.Height)
	if b.Pending > 0 || b.output == nil {
		return resize
	}
	// The preview marks what differs between versions of one key. Only a server's change should be marked, so
	// each plan gets a new key.
	line := 0
	if m.shownPlan != b.Plan {
		m.shownPlan, line = b.Plan, m.currentLine()
		m.outputs++
	}
	format := b.Plan.Options.Format
	name := "context" + format.Extension()
	m.shown = preview.Document{
		Key: fmt.Sprint("context ", m.outputs), Name: name, URI: name,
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

// itemCount is how many items are in the output.
func (m *Model) itemCount() int { return max(m.included-m.built.leftOut, 0) }

// HasItems reports whether anything is marked and not left out.
func (m *Model) HasItems() bool { return m.itemCount() > 0 }

// Total is the running total, for the footer. It is nil while there are no items, unless they are being served.
func (m *Model) Total() paint.Line {
	if !m.HasItems() && !m.serving.On() {
		return nil
	}
	tokens, style := content.Count(m.built.tokens, "token"), m.theme.Accent
	if m.built.estimated {
		tokens = "~" + tokens
	}
	if m.counting() {
		tokens += "…"
	}
	if m.overBudget() {
		tokens, style = tokens+", over budget", m.theme.Error
	}
	if m.built.failed > 0 {
		tokens, style = tokens+", "+content.Number(m.built.failed)+" failed", m.theme.Error
	}
	total := paint.Text(content.Number(m.itemCount())+" · "+tokens+" ", style)
	if m.serving.On() {
		return append(paint.Text(" ● serving: ", m.theme.Success), total...).
			Add("· "+m.serving.Status()+" ", m.theme.Muted)
	}
	return append(paint.Text(" context: ", m.theme.Muted), total...)
}

// ShowsContextTotal is true, since the gauge has it, unless only the footer can say that the context is served.
func (m *Model) ShowsContextTotal() bool { return !m.serving.On() || m.servingArea().Height > 0 }

func (m *Model) overBudget() bool { return m.options.Budget > 0 && m.built.tokens > m.options.Budget }

func (m *Model) counting() bool {
	return len(m.items) > 0 && (m.built.Plan != m.plan || m.built.Pending > 0)
}

// Scope says which keys apply.
func (m *Model) Scope() keys.Scope {
	if m.focus == outputPane {
		return keys.Preview
	}
	return keys.Context
}

// Hints are the keys for the footer, the most useful first.
func (m *Model) Hints() (hints []keys.Hint) {
	if m.Typing() {
		return []keys.Hint{{Key: "enter", Label: "go"}, {Key: "esc", Label: "cancel"}}
	}
	last := []keys.Hint{{Action: keys.NextPane, Label: "pane"}, {Action: keys.Help, Label: "help"}}
	if m.focus == servingPane {
		return append(m.serving.Hints(), last...)
	}
	if m.picking {
		hints = []keys.Hint{{Action: keys.Open, Label: "print and quit"}}
	}
	return slices.Concat(hints,
		[]keys.Hint{
			{Action: keys.Copy, Label: "copy"}, {Action: keys.Save, Label: "save"}, {Action: keys.Back, Label: "back"},
		},
		m.servingHints(), m.listHints(), last)
}

// listHints are the keys that act on the items and the findings.
func (m *Model) listHints() []keys.Hint {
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
	if m.overBudget() && !m.options.Fit {
		hints = append(hints, keys.Hint{Action: keys.FitBudget, Label: "fit"})
	}
	return append(hints,
		keys.Hint{Action: keys.RemoveItem, Label: "remove"}, keys.Hint{Action: keys.PinItem, Label: "pin"},
		keys.Hint{Action: keys.SetBudget, Label: "budget"}, keys.Hint{Action: keys.NextFormat, Label: "format"},
		keys.Hint{Action: keys.SetPrompt, Label: "prompt"}, keys.Hint{Action: keys.SortItems, Label: "sort"})
}

// Items returns all that is marked. The slice is never changed: a change replaces it.
func (m *Model) Items() []bundle.Item { return m.items }
