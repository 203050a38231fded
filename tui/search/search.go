// Package search is the screen that searches the contents of all resources.
//
// A search starts on enter and runs in the background, each server by itself. Hits show as they come. The matching is
// that of package client/search, as in `mcpview grep`.
package search

import (
	"context"
	"iter"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// maxHits is where a search stops, and says so.
const maxHits = 10_000

// Resources is what there is to search.
type Resources struct {
	// ByServer has a sequence for each server. They are used in the background.
	ByServer []iter.Seq[bundle.Item]
	Count    int
	// Unlisted says why there may be more.
	Unlisted []error
}

// Browser is what the screen asks of the program around it.
type Browser struct {
	Resources func() Resources
	Open      func(item bundle.Item, part, line int) tea.Cmd
	Toggle    func(items ...bundle.Item) tea.Cmd
	Marked    func(bundle.Item) bool
}

// Model is the screen. It keeps its hits while it is closed.
type Model struct {
	screen.Base
	ctx     context.Context
	host    screen.Host
	theme   *themes.Theme
	browser Browser
	input   textinput.Model
	job     feed.Job
	list    paint.List

	started  bool
	total    int
	unlisted []error
	progress
}

// progress is what a search has found, or has found since it last reported.
type progress struct {
	hits             []hit
	searched, failed int
	// converted counts the documents that were searched by their text, and binary what had none.
	converted, binary int
	firstErr          error
	ended             bool
}

type hit struct {
	item *bundle.Item
	// line counts through all parts, and partLine through one.
	line, part, partLine int
	// place is the page, sheet or cell of a document, or "".
	place string
	// These are the line around the match, in three parts.
	before, match, after string
}

// New returns the screen.
func New(ctx context.Context, host screen.Host, browser Browser) *Model {
	input := paint.NewInput("")
	input.Placeholder = "a regular expression"
	return &Model{ctx: ctx, host: host, theme: host.Theme, browser: browser, input: input}
}

func (m *Model) Scope() keys.Scope { return keys.Results }
func (m *Model) Typing() bool      { return m.input.Focused() }

// Open returns the screen, with the cursor in the pattern.
func (m *Model) Open(context.Context) (screen.Screen, tea.Cmd) {
	m.input.Focus()
	return m, nil
}

// Overrides makes the key that opened the screen go back to the pattern, and not close it.
func (m *Model) Overrides(action keys.Action) bool { return action == keys.SearchAll }

func (m *Model) Arrange() { m.list.Scroll(len(m.hits), m.Height-4) }

// Update takes keys while Typing. Reads can be slow or billed, so nothing is searched before enter.
func (m *Model) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch key, _ := msg.(tea.KeyPressMsg); key.String() {
	case "enter":
		return m.start()
	case "esc":
		m.job.Stop()
		return m.host.CloseScreen()
	case "down", "tab":
		m.input.Blur()
	default:
		m.input, cmd = m.input.Update(msg)
	}
	return cmd
}

// Wait holds back an action that needs hits which the search has yet to find.
func (m *Model) Wait(action keys.Action) keyqueue.Wait {
	needsFirstHit := len(m.hits) == 0 && (action == keys.Open || action == keys.MarkRow)
	return keyqueue.ShortIf(m.job.Running() && (needsFirstHit || action == keys.MarkAll))
}

// Back stops a search that is running.
func (m *Model) Back() bool {
	defer m.job.Stop()
	return m.job.Running()
}

func (m *Model) start() tea.Cmd {
	pattern := m.input.Value()
	if pattern == "" {
		return nil
	}
	matcher, err := search.Regexp(pattern, search.SmartCase)
	if err != nil {
		return notice.Fail(err)
	}
	all := m.browser.Resources()
	m.input.Blur()
	m.started, m.total, m.unlisted, m.progress, m.list = true, all.Count, all.Unlisted, progress{}, paint.List{}
	ctx := m.job.Restart(m.ctx)
	return feed.Follow(ctx, batches(ctx, matcher, all), func(batch progress) tea.Cmd {
		batch.hits = append(m.hits, batch.hits...)
		m.progress = batch
		if m.ended {
			m.job.Stop()
		}
		return nil
	})
}

func (m *Model) Do(action keys.Action) tea.Cmd {
	switch rows, moves := action.Distance(m.Height - 4); {
	case moves:
		return m.Scroll(0, rows)
	case action == keys.Filter || action == keys.SearchAll:
		m.input.Focus()
	case len(m.hits) == 0:
	case action == keys.Open:
		h := m.hits[m.list.Cursor]
		return tea.Batch(m.host.CloseScreen(), m.browser.Open(*h.item, h.part, h.partLine))
	case action == keys.MarkRow:
		item := m.hits[m.list.Cursor].item
		for m.list.Cursor < len(m.hits)-1 && m.hits[m.list.Cursor].item == item {
			m.list.Cursor++
		}
		return m.browser.Toggle(*item)
	case action == keys.MarkAll:
		var items []bundle.Item
		seen := map[bundle.ItemID]bool{}
		for _, h := range m.hits {
			if !seen[h.item.ID()] {
				seen[h.item.ID()] = true
				inBulk := *h.item
				inBulk.InBulk = true
				items = append(items, inBulk)
			}
		}
		return m.browser.Toggle(items...)
	}
	return nil
}

func (m *Model) Scroll(_, rows int) tea.Cmd {
	m.list.Move(rows, len(m.hits))
	return nil
}

func (m *Model) Click(_, y int) tea.Cmd {
	m.list.Click(y-3, len(m.hits))
	return nil
}
