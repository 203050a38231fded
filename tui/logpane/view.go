package logpane

import (
	"slices"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

func (m *model) Hints() []keys.Hint {
	if m.message.pane.Typing() {
		return []keys.Hint{{Key: "enter", Label: "go"}, {Key: "esc", Label: "cancel"}}
	} else if m.Typing() {
		return []keys.Hint{{Key: "enter", Label: "keep"}, {Key: "esc", Label: "clear"}}
	}
	hints := []keys.Hint{
		{Action: keys.Left, Label: "its request"}, {Action: keys.Open, Label: "open"},
		{Action: keys.Filter, Label: "search"}, {Action: keys.Bottom, Label: "follow"},
	}
	toReply := keys.Right
	if m.isOpen {
		toReply, hints = keys.NextPart, []keys.Hint{
			{Action: keys.PreviousPart, Label: "its request"}, {Action: keys.FindText, Label: "search"},
			{Action: keys.FoldJSON, Label: "fold"},
		}
	}
	if current := m.current(); current.partner == nil {
		hints = hints[1:]
	} else if current.Kind == wirelog.Request {
		hints[0] = keys.Hint{Action: toReply, Label: "its reply"}
	}
	return append(hints, keys.Hint{Action: keys.Copy, Label: "copy"}, keys.Hint{Action: keys.Back, Label: "back"})
}

func (m *model) listHeight() int {
	if m.isOpen {
		return 0
	}
	return m.Height - m.Height*2/5
}

// listRows is how many entries fit.
func (m *model) listRows() int { return m.listHeight() - 2 - len(m.searchLine()) }

func (m *model) searchLine() []paint.Line {
	if !m.input.Focused() && m.input.Value() == "" {
		return nil
	}
	theme := m.host.Theme
	return []paint.Line{append(paint.Text(" / ", theme.Accent), paint.Input(theme, &m.input, m.Width-6)...)}
}

func (m *model) View() []paint.Line {
	theme, height := m.host.Theme, m.listHeight()
	entry := paint.Box{Title: "Entry", Focused: m.isOpen}
	if m.message.row.Entry != nil {
		entry.Title, entry.Body = m.message.title(), m.message.pane.View()
		entry.Corner = joinFacts(m.message.whole.Note, m.message.pane.Position())
	}
	if m.isOpen {
		return entry.Draw(theme, m.Width, m.Height)
	}
	box := paint.Box{Title: "Log", Focused: true, Body: m.searchLine()}
	box.Corner = "following · " + content.Number(len(m.rows))
	if m.paused {
		box.Corner = "paused · " + content.Number(m.list.Cursor+1) + "/" + content.Number(len(m.rows))
	}
	box.Body = append(box.Body, m.list.View(len(m.rows), m.listRows(), m.drawRow)...)
	if len(m.rows) == 0 {
		box.Body = append(box.Body, paint.State(theme, paint.Text("No entries", theme.Title),
			"Requests, replies, notifications, standard error and deviations appear here.", m.Width-2, height-3)...)
	}
	return append(box.Draw(theme, m.Width, height), entry.Draw(theme, m.Width, m.Height-height)...)
}

func joinFacts(facts ...string) string {
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
}

func (m *message) title() string {
	return joinFacts(strings.TrimSpace(label(m.row.Entry)), m.row.Method, m.row.timeTaken(), sizeText(m.row.Entry))
}

func idText(entry *wirelog.Entry) string {
	if entry.ID == "" {
		return ""
	}
	return "#" + entry.ID.Word()
}

func sizeText(entry *wirelog.Entry) string {
	if entry.Size == 0 {
		return ""
	}
	return content.Size(entry.Size)
}

// label says what an entry is, and which way it went: "→ request #7".
func label(entry *wirelog.Entry) string {
	arrow, kind := "  ", string(entry.Kind)
	switch {
	case entry.Direction == wirelog.Sent:
		arrow = "→ "
	case entry.Direction == wirelog.Received:
		arrow = "← "
	case entry.Kind == wirelog.Reply:
		kind = "no reply"
	}
	return arrow + strings.TrimSpace(kind+" "+idText(entry))
}

// timeTaken is the time from a request to its reply, on the rows of both.
func (r row) timeTaken() string {
	took := r.Duration
	if r.Kind == wirelog.Request && r.partner == nil {
		return "waiting"
	} else if r.Kind == wirelog.Request {
		took = r.partner.Duration
	}
	if took == 0 {
		return ""
	} else if took >= time.Second {
		return took.Round(10 * time.Millisecond).String()
	}
	return max(took, 100*time.Microsecond).Round(100 * time.Microsecond).String()
}

func (m *model) drawRow(i int, isCurrent bool) paint.Line {
	const labelWidth = 17
	theme, r := m.host.Theme, m.rows[i]
	kind := paint.Text(label(r.Entry), theme.Muted)
	switch {
	case r.Failed:
		kind = paint.Text(label(r.Entry)+" ✗", theme.Error)
	case r.Kind == wirelog.Deviation:
		kind[0].Style = theme.Warning
	case r.Kind == wirelog.Notification:
		kind[0].Style = theme.Accent
	}
	mark, methodStyle := " ", themes.Style{}
	if r.partner != nil && (isCurrent || r.partner == m.current().Entry) {
		mark, methodStyle = "┃", themes.Style{Bold: true}
	}
	left := paint.Text(r.Time.Format("15:04:05.000 "), theme.Muted)
	if r.namesServer {
		column := min(16, m.Width/10)
		left = append(left, paint.Text(paint.KeepEnd(r.Server, column), theme.Folder).Fit(column+1)...)
	}
	left = append(left.Add(mark, theme.Accent), kind.Fit(labelWidth)...).Add(r.Method, methodStyle)
	if r.Method != "" {
		left = left.Add(" ", theme.Muted)
	}
	right := paint.Text(" "+joinFacts(r.timeTaken(), sizeText(r.Entry))+" ", theme.Muted)
	return paint.Row(theme, left.Add(paint.OneLine(r.Text), theme.Muted), right, isCurrent, m.Width-2)
}
