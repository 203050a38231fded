// Package logpane is the screen that shows the wire log. It follows the log, and filters it, in the background.
package logpane

import (
	"context"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// model is the screen. With the cursor on the last entry it follows the log; elsewhere the list holds still.
type model struct {
	screen.Base
	ctx     context.Context
	host    screen.Host
	log     *wirelog.Log
	job     feed.Job
	entries []wirelog.Entry
	list    paint.List
	paused  bool
	input   textinput.Model
}

// New returns the screen, and the command that fills it until ctx ends.
func New(ctx context.Context, host screen.Host, log *wirelog.Log) (screen.Screen, tea.Cmd) {
	m := &model{ctx: ctx, host: host, log: log, input: paint.NewInput("")}
	m.input.Blur()
	return m, m.follow()
}

func (m *model) follow() tea.Cmd {
	ctx, words := m.job.Restart(m.ctx), strings.Fields(strings.ToLower(m.input.Value()))
	m.paused = false
	matching := func(yield func([]wirelog.Entry) bool) {
		for entries := range m.log.Follow(ctx) {
			hidden := func(entry wirelog.Entry) bool { return !matches(entry, words) }
			if !yield(slices.DeleteFunc(slices.Clone(entries), hidden)) {
				return
			}
		}
	}
	return feed.Follow(ctx, matching, func(entries []wirelog.Entry) tea.Cmd {
		m.entries = entries
		m.list.Move(len(entries), len(entries))
		return nil
	})
}

func matches(entry wirelog.Entry, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join([]string{entry.Server, string(entry.Kind), entry.Method, entry.Text}, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// currentText is the entry under the cursor.
func (m *model) currentText() string {
	if len(m.entries) == 0 {
		return ""
	}
	entry := m.entries[m.list.Cursor]
	return strings.TrimSpace(entry.Method + " " + entry.Text)
}

func (m *model) Scope() keys.Scope { return keys.Results }
func (m *model) Typing() bool      { return m.input.Focused() }

func (m *model) Update(msg tea.Msg) (cmd tea.Cmd) {
	key, _ := msg.(tea.KeyPressMsg)
	switch key.String() {
	case "esc":
		m.input.Reset()
		fallthrough
	case "enter":
		m.input.Blur()
	default:
		m.input, cmd = m.input.Update(msg)
	}
	return tea.Batch(cmd, m.follow())
}

func (m *model) Do(action keys.Action) tea.Cmd {
	switch action {
	case keys.Copy:
		return m.host.Export.CopyText("the entry", m.currentText())
	case keys.Filter:
		m.input.Focus()
	}
	rows, _ := action.Distance(m.listHeight() - 2)
	return m.Scroll(0, rows)
}

func (m *model) Scroll(_, rows int) tea.Cmd {
	m.list.Move(rows, len(m.entries))
	if m.list.Cursor < len(m.entries)-1 {
		m.paused = true
		m.job.Stop()
	} else if m.paused {
		return m.follow()
	}
	return nil
}

func (m *model) Click(_, y int) tea.Cmd {
	if y < m.listHeight()-1 {
		m.list.Click(y-1-len(m.searchLine()), len(m.entries))
	}
	return m.Scroll(0, 0)
}

func (m *model) Hints() []keys.Hint {
	if m.Typing() {
		return []keys.Hint{{Key: "enter", Label: "keep"}, {Key: "esc", Label: "clear"}}
	}
	return []keys.Hint{
		{Action: keys.Filter, Label: "search"}, {Action: keys.Bottom, Label: "follow"},
		{Action: keys.Copy, Label: "copy"}, {Action: keys.Back, Label: "back"},
	}
}

func (m *model) listHeight() int { return m.Height - min(m.Height/4, 10) }

// listRows is how many entries fit.
func (m *model) listRows() int { return m.listHeight() - 2 - len(m.searchLine()) }

func (m *model) Arrange() { m.list.Scroll(len(m.entries), m.listRows()) }

func (m *model) searchLine() []paint.Line {
	if !m.Typing() && m.input.Value() == "" {
		return nil
	}
	theme := m.host.Theme
	return []paint.Line{append(paint.Text(" / ", theme.Accent), paint.Input(theme, &m.input, m.Width-6)...)}
}

func (m *model) View() []paint.Line {
	theme, height := m.host.Theme, m.listHeight()
	box := paint.Box{Title: "Log", Focused: true, Body: m.searchLine()}
	box.Corner = "following · " + content.Number(len(m.entries))
	if m.paused {
		box.Corner = "paused · " + content.Number(m.list.Cursor+1) + "/" + content.Number(len(m.entries))
	}
	box.Body = append(box.Body, m.list.View(len(m.entries), m.listRows(), m.row)...)
	if len(m.entries) == 0 {
		box.Body = append(box.Body, paint.State(theme, paint.Text("No entries", theme.Title),
			"Requests, replies, notifications, standard error and deviations appear here.", m.Width-2, height-3)...)
	}
	entry := paint.Box{Title: "Entry"}
	for _, line := range paint.Wrap(m.currentText(), themes.Style{}, m.Width-4, m.Height-height-2) {
		entry.Body = append(entry.Body, append(paint.Line{{Text: " "}}, line...))
	}
	return append(box.Draw(theme, m.Width, height), entry.Draw(theme, m.Width, m.Height-height)...)
}

func (m *model) row(i int, current bool) paint.Line {
	theme, entry := m.host.Theme, m.entries[i]
	kind := paint.Text(string(entry.Kind), theme.Muted)
	switch {
	case entry.Failed:
		kind = paint.Text(string(entry.Kind)+" ✗", theme.Error)
	case entry.Kind == wirelog.Deviation:
		kind[0].Style = theme.Warning
	case entry.Kind == wirelog.Notification:
		kind[0].Style = theme.Accent
	}
	column := min(16, m.Width/8)
	left := paint.Text(entry.Time.Format("15:04:05.000 "), theme.Muted)
	server := paint.Text(paint.KeepEnd(entry.Server, column), theme.Folder)
	left = append(left, server.Fit(column)...).Add(" ", theme.Muted)
	left = append(left, kind.Fit(13)...).Add(entry.Method, themes.Style{})
	if entry.Method != "" {
		left = left.Add(" ", theme.Muted)
	}
	var duration, size paint.Span
	if entry.Duration > 0 {
		duration = paint.Span{Text: entry.Duration.Round(100 * time.Microsecond).String(), Style: theme.Muted}
	}
	if entry.Size > 0 {
		size = paint.Span{Text: content.Size(entry.Size), Style: theme.Muted}
	}
	right := append(paint.Line{{Text: " "}}, paint.Joined(theme, duration, size)...).Add(" ", theme.Muted)
	return paint.Row(theme, left.Add(paint.OneLine(entry.Text), theme.Muted), right, current, m.Width-2)
}
