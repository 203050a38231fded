// Package logpane is the screen that shows the wire log.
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

// Model is the screen. With the cursor on the last entry it follows the log; elsewhere the list holds still.
type Model struct {
	screen.Base
	ctx     context.Context
	theme   *themes.Theme
	log     *wirelog.Log
	job     feed.Job
	entries []wirelog.Entry
	list    paint.List
	paused  bool
	input   textinput.Model
}

// New returns the screen, and the command that fills it until ctx ends.
func New(ctx context.Context, theme *themes.Theme, log *wirelog.Log) (*Model, tea.Cmd) {
	m := &Model{ctx: ctx, theme: theme, log: log, input: paint.NewInput("")}
	m.input.Blur()
	return m, m.follow()
}

func (m *Model) follow() tea.Cmd {
	ctx, words := m.job.Restart(m.ctx), strings.Fields(strings.ToLower(m.input.Value()))
	m.paused = false
	matching := func(yield func([]wirelog.Entry) bool) {
		for entries := range m.log.Follow(ctx) {
			if !yield(slices.DeleteFunc(slices.Clone(entries), func(entry wirelog.Entry) bool { return !matches(entry, words) })) {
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

// Text is the entry under the cursor, for copying.
func (m *Model) Text() string {
	if len(m.entries) == 0 {
		return ""
	}
	entry := m.entries[m.list.Cursor]
	return strings.TrimSpace(entry.Method + " " + entry.Text)
}

func (m *Model) Scope() keys.Scope { return keys.Results }
func (m *Model) Typing() bool      { return m.input.Focused() }

func (m *Model) Update(msg tea.Msg) (cmd tea.Cmd) {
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

func (m *Model) Do(action keys.Action) tea.Cmd {
	if action == keys.Filter {
		m.input.Focus()
	}
	rows, _ := action.Distance(m.listHeight() - 2)
	return m.Scroll(0, rows)
}

func (m *Model) Scroll(_, rows int) tea.Cmd {
	m.list.Move(rows, len(m.entries))
	if m.list.Cursor < len(m.entries)-1 {
		m.paused = true
		m.job.Stop()
	} else if m.paused {
		return m.follow()
	}
	return nil
}

func (m *Model) Click(_, y int) tea.Cmd {
	if y < m.listHeight()-1 {
		m.list.Click(y-1-len(m.searchLine()), len(m.entries))
	}
	return m.Scroll(0, 0)
}

func (m *Model) Hints() []keys.Hint {
	if m.Typing() {
		return []keys.Hint{{Key: "enter", Label: "keep"}, {Key: "esc", Label: "clear"}}
	}
	return []keys.Hint{{Action: keys.Filter, Label: "search"}, {Action: keys.Bottom, Label: "follow"}, {Action: keys.Copy, Label: "copy"}, {Action: keys.Back, Label: "back"}}
}

func (m *Model) listHeight() int { return m.Height - min(m.Height/4, 10) }

func (m *Model) searchLine() []paint.Line {
	if !m.Typing() && m.input.Value() == "" {
		return nil
	}
	return []paint.Line{append(paint.Text(" / ", m.theme.Accent), paint.Input(m.theme, &m.input, m.Width-6)...)}
}

func (m *Model) View() []paint.Line {
	height := m.listHeight()
	box := paint.Box{Title: "Log", Corner: "following · " + content.Number(len(m.entries)), Focused: true, Body: m.searchLine()}
	if m.paused {
		box.Corner = "paused · " + content.Number(m.list.Cursor+1) + "/" + content.Number(len(m.entries))
	}
	box.Body = append(box.Body, m.list.Draw(len(m.entries), height-2-len(box.Body), m.row)...)
	if len(m.entries) == 0 {
		box.Body = append(box.Body, paint.State(m.theme, paint.Text("No entries", m.theme.Title),
			"Requests, replies, notifications, standard error and deviations appear here.", m.Width-2, height-3)...)
	}
	entry := paint.Box{Title: "Entry"}
	for _, line := range paint.Wrap(m.Text(), themes.Style{}, m.Width-4, m.Height-height-2) {
		entry.Body = append(entry.Body, append(paint.Line{{Text: " "}}, line...))
	}
	return append(box.Draw(m.theme, m.Width, height), entry.Draw(m.theme, m.Width, m.Height-height)...)
}

func (m *Model) row(i int, current bool) paint.Line {
	entry := m.entries[i]
	kind := paint.Text(string(entry.Kind), m.theme.Muted)
	switch {
	case entry.Failed:
		kind = paint.Text(string(entry.Kind)+" ✗", m.theme.Error)
	case entry.Kind == wirelog.Deviation:
		kind[0].Style = m.theme.Warning
	case entry.Kind == wirelog.Notification:
		kind[0].Style = m.theme.Accent
	}
	column := min(16, m.Width/8)
	left := paint.Text(entry.Time.Format("15:04:05.000 "), m.theme.Muted)
	left = append(left, paint.Text(paint.KeepEnd(entry.Server, column), m.theme.Folder).Fit(column)...).Add(" ", m.theme.Muted)
	left = append(left, kind.Fit(13)...).Add(entry.Method, themes.Style{})
	if entry.Method != "" {
		left = left.Add(" ", m.theme.Muted)
	}
	var duration, size paint.Span
	if entry.Duration > 0 {
		duration = paint.Span{Text: entry.Duration.Round(100 * time.Microsecond).String(), Style: m.theme.Muted}
	}
	if entry.Size > 0 {
		size = paint.Span{Text: content.Size(entry.Size), Style: m.theme.Muted}
	}
	right := append(paint.Line{{Text: " "}}, paint.Joined(m.theme, duration, size)...).Add(" ", m.theme.Muted)
	return paint.Row(m.theme, left.Add(paint.OneLine(entry.Text), m.theme.Muted), right, current, m.Width-2)
}
