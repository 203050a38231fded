// Package servers is the screen that lists connections and the servers that config files define.
package servers

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// Entry is a connection, a definition, or both. With neither, it is a config file that could not be read.
type Entry struct {
	Name    string
	Conn    *client.Conn
	Defined *config.Server
	Problem error
}

// Model is the screen.
type Model struct {
	screen.Base
	theme   *themes.Theme
	entries []Entry
	list    paint.List
	scroll  int
	open    func(Entry) tea.Cmd
}

// New returns the screen. It calls open when the user picks an entry.
func New(theme *themes.Theme, open func(Entry) tea.Cmd) *Model {
	return &Model{theme: theme, open: open}
}

// Set lists conns, then what is defined and not connected, then the files with problems.
func (m *Model) Set(conns []*client.Conn, defined *config.Config) {
	before, _ := m.Current()
	m.entries = nil
	for _, conn := range conns {
		m.entries = append(m.entries, Entry{Name: conn.Name(), Conn: conn})
	}
	for i := range defined.Servers {
		server := &defined.Servers[i]
		at := slices.IndexFunc(conns, func(conn *client.Conn) bool { return conn.Name() == server.Name && conn.Target().Embedded == nil })
		if at >= 0 && !server.Shadowed && !server.NeedsApproval {
			m.entries[at].Defined = server
		} else {
			m.entries = append(m.entries, Entry{Name: server.Name, Defined: server})
		}
	}
	for _, problem := range defined.Problems {
		m.entries = append(m.entries, Entry{Name: paint.OneLine(problem.Error()), Problem: problem})
	}
	if at := slices.IndexFunc(m.entries, func(e Entry) bool { return e.Name == before.Name }); at >= 0 {
		m.list.Cursor = at
	}
	m.list.Move(0, len(m.entries))
}

// Current is the entry under the cursor.
func (m *Model) Current() (Entry, bool) {
	if len(m.entries) == 0 {
		return Entry{}, false
	}
	return m.entries[m.list.Cursor], true
}

func (m *Model) Scope() keys.Scope { return keys.Servers }

func (m *Model) Do(action keys.Action) tea.Cmd {
	entry, ok := m.Current()
	width, height := m.detailSize()
	switch rows, moves := action.Distance(m.Height - 2); {
	case !ok:
	case moves:
		return m.Scroll(0, rows)
	case action == keys.PreviewDown:
		m.scroll += 3
	case action == keys.PreviewUp:
		m.scroll -= 3
	case action != keys.Open || entry.Problem != nil:
	case entry.Conn == nil && entry.Defined.NeedsApproval && m.scroll+height-2 < len(m.detail(entry, width-2)):
		m.scroll += max(height-3, 1) // nothing is approved that has not been on screen
	default:
		return m.open(entry)
	}
	return nil
}

func (m *Model) Scroll(x, rows int) tea.Cmd {
	if width, _ := m.detailSize(); width < m.Width && x >= m.Width-width {
		m.scroll += rows
		return nil
	}
	m.list.Move(rows, len(m.entries))
	m.scroll = 0
	return nil
}

func (m *Model) Click(x, y int) tea.Cmd {
	if width, height := m.detailSize(); x < m.Width-width || y < m.Height-height {
		m.list.Click(y-1, len(m.entries))
		m.scroll = 0
	}
	return nil
}

func (m *Model) Hints() []keys.Hint {
	hints := []keys.Hint{{Action: keys.Open, Label: "connect"}}
	switch entry, _ := m.Current(); {
	case entry.Conn != nil:
		hints = []keys.Hint{{Action: keys.Open, Label: "browse"}, {Action: keys.RemoveServer, Label: "disconnect"}}
		if entry.Conn.Target().Auth != nil {
			hints = append(hints, keys.Hint{Action: keys.Login, Label: "log in"})
		}
	case entry.Defined == nil:
		hints = nil
	case entry.Defined.NeedsApproval:
		hints[0].Label = "read on, and approve"
	}
	return append(hints, keys.Hint{Action: keys.AddServer, Label: "add"}, keys.Hint{Action: keys.Back, Label: "back"})
}

// detailSize is the box beside the list, or below it on a narrow terminal.
func (m *Model) detailSize() (width, height int) {
	if m.Width < screen.Narrow {
		return m.Width, m.Height * 2 / 3
	}
	return m.Width - min(m.Width*2/5, 56), m.Height
}

func (m *Model) View() []paint.Line {
	width, height := m.detailSize()
	detail := paint.Box{Title: "Details"}
	if entry, ok := m.Current(); ok {
		lines := m.detail(entry, width-2)
		m.scroll = max(0, min(m.scroll, len(lines)-max(height-2, 0)))
		if detail.Body = lines[m.scroll:]; len(detail.Body) > height-2 {
			detail.Corner = "more below"
		}
	} else {
		detail.Body = paint.State(m.theme, paint.Text("No servers", m.theme.Title), "Add a URL, a folder or a command.", width-2, height-2)
	}
	if width == m.Width {
		return append(m.listBox(width, m.Height-height), detail.Draw(m.theme, width, height)...)
	}
	return paint.Beside(m.listBox(m.Width-width, height), detail.Draw(m.theme, width, height))
}

func (m *Model) listBox(width, height int) []paint.Line {
	body := m.list.Draw(len(m.entries), height-2, func(i int, current bool) paint.Line {
		entry := m.entries[i]
		light, note := details.Light(m.theme, client.Closed), ""
		switch {
		case entry.Problem != nil:
			light = paint.Span{Text: "!", Style: m.theme.Error}
		case entry.Conn != nil:
			status := entry.Conn.Status()
			light, note = details.Light(m.theme, status.State), status.State.String()
		case entry.Defined.NeedsApproval:
			light, note = paint.Span{Text: "?", Style: m.theme.Warning}, "not approved"
		case entry.Defined.Shadowed:
			note = "shadowed"
		case entry.Defined.Disabled:
			note = "disabled"
		default:
			note = entry.Defined.Client
		}
		return paint.Row(m.theme, paint.Line{light, {Text: " " + entry.Name}}, paint.Text(" "+note+" ", m.theme.Muted), current, width-2)
	})
	return paint.Box{Title: "Servers", Corner: content.Number(len(m.entries)), Focused: true, Body: body}.Draw(m.theme, width, height)
}

func (m *Model) detail(entry Entry, width int) []paint.Line {
	fields := paint.Fields{Theme: m.theme, Width: width}
	if entry.Problem != nil {
		fields.AddStyled("Problem", entry.Problem.Error(), m.theme.Error)
		return fields.Lines
	}
	fields.Heading(entry.Name)
	if defined := entry.Defined; defined != nil {
		if defined.NeedsApproval {
			const effect = "Approving lets it do the following, as you, until the definition changes."
			fields.AddStyled("Not approved", "It "+defined.ApprovalReason()+". "+effect, m.theme.Warning)
		}
		fields.Add("Definition", defined.Definition())
	}
	if entry.Conn != nil {
		details.Server(&fields, entry.Conn.Status())
	}
	return fields.Lines
}
