// Package search is the screen that searches the contents of all resources.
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
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// MaxHits is where a search stops, and says so.
const MaxHits = 10_000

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
	Close     func() tea.Cmd
}

// Model is the screen. It keeps its hits while it is closed.
type Model struct {
	screen.Base
	ctx     context.Context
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
	firstErr         error
	ended            bool
}

type hit struct {
	item *bundle.Item
	// line counts through all parts, and partLine through one.
	line, part, partLine int
	// text is the line around the match, in three parts.
	before, match, after string
}

// New returns the screen.
func New(ctx context.Context, theme *themes.Theme, browser Browser) *Model {
	input := paint.NewInput("")
	input.Placeholder = "a regular expression"
	return &Model{ctx: ctx, theme: theme, browser: browser, input: input}
}

func (m *Model) Scope() keys.Scope { return keys.Results }
func (m *Model) Typing() bool      { return m.input.Focused() }

// Edit puts the cursor in the pattern.
func (m *Model) Edit() { m.input.Focus() }

// Update takes keys while Typing. Reads can be slow or billed, so nothing is searched before enter.
func (m *Model) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch key, _ := msg.(tea.KeyPressMsg); key.String() {
	case "enter":
		return m.start()
	case "esc":
		m.job.Stop()
		return m.browser.Close()
	case "down", "tab":
		m.input.Blur()
	default:
		m.input, cmd = m.input.Update(msg)
	}
	return cmd
}

// Behind reports whether an action needs hits that the search has yet to find.
func (m *Model) Behind(action keys.Action) bool {
	return m.job.Running() && (action == keys.MarkAll || len(m.hits) == 0 && (action == keys.Open || action == keys.MarkRow))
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
	return feed.Follow(ctx, batches(ctx, matcher, all), func(news progress) tea.Cmd {
		m.hits = append(m.hits, news.hits...)
		m.searched, m.failed, m.firstErr, m.ended = news.searched, news.failed, news.firstErr, news.ended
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
	case action == keys.Filter:
		m.Edit()
	case len(m.hits) == 0:
	case action == keys.Open:
		h := m.hits[m.list.Cursor]
		return m.browser.Open(*h.item, h.part, h.partLine)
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
				swept := *h.item
				swept.Swept = true
				items = append(items, swept)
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
