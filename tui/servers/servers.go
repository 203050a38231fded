// Package servers is the screen that lists the attached servers and those that config files define.
//
// It connects, approves, saves and disconnects them through the workspace, and keeps the browser's connections.Set in
// step with that. Work that it has started goes on when it is closed.
package servers

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// entry is a connection, a definition, or both. With neither, it is a config file that could not be read.
type entry struct {
	name    string
	server  *connections.Server
	defined *config.Server
	problem error
}

// Browser is what the screen asks of the program around it.
type Browser struct {
	// GoTo puts the tree's cursor on a server.
	GoTo func(name string) tea.Cmd
	// Retry connects again if the server needs that. Login takes nil for an entry that is not attached.
	Retry, Login func(*connections.Server) tea.Cmd
	// Drop has the panes forget a server that was disconnected.
	Drop func(*connections.Server) tea.Cmd
}

// Model is the screen.
type Model struct {
	screen.Base
	ctx       context.Context
	host      screen.Host
	theme     *themes.Theme
	workspace *workspace.Workspace
	attached  *connections.Set
	browser   Browser

	defined *config.Config
	entries []entry
	list    paint.List
	// detailTop is the first line of the details that shows.
	detailTop int
	// costs has what each attached server costs a model. They are followed with whileOpen.
	costs     map[*connections.Server]shownCost
	whileOpen context.Context
}

// New returns the screen. Its background work ends with ctx.
func New(
	ctx context.Context, host screen.Host, ws *workspace.Workspace, attached *connections.Set, browser Browser,
) *Model {
	return &Model{
		ctx: ctx, host: host, theme: host.Theme, workspace: ws, attached: attached, browser: browser,
		defined: &config.Config{},
	}
}

// Open returns the screen, and the command that reads the config files anew.
func (m *Model) Open(ctx context.Context) (screen.Screen, tea.Cmd) {
	m.listEntries()
	m.whileOpen, m.costs = ctx, map[*connections.Server]shownCost{}
	return m, tea.Batch(m.host.Queue.Await(m.readConfig()), m.followCosts())
}

// listEntries lists the attached servers, then what is defined and not attached, then the files with problems.
func (m *Model) listEntries() {
	before, _ := m.current()
	attached := m.attached.All()
	m.entries = nil
	for _, server := range attached {
		m.entries = append(m.entries, entry{name: server.Name(), server: server})
	}
	for i := range m.defined.Servers {
		defined := &m.defined.Servers[i]
		sameName := func(s *connections.Server) bool { return s.Name() == defined.Name && !s.Embedded() }
		if at := slices.IndexFunc(attached, sameName); at >= 0 && !defined.Shadowed && !defined.NeedsApproval {
			m.entries[at].defined = defined
		} else {
			m.entries = append(m.entries, entry{name: defined.Name, defined: defined})
		}
	}
	for _, problem := range m.defined.Problems {
		m.entries = append(m.entries, entry{name: paint.OneLine(problem.Error()), problem: problem})
	}
	if at := slices.IndexFunc(m.entries, func(e entry) bool { return e.name == before.name }); at >= 0 {
		m.list.Cursor = at
	}
	m.list.Move(0, len(m.entries))
}

// current is the entry under the cursor.
func (m *Model) current() (entry, bool) {
	if len(m.entries) == 0 {
		return entry{}, false
	}
	return m.entries[m.list.Cursor], true
}

func (m *Model) Scope() keys.Scope { return keys.Servers }

// Overrides makes a login that of the entry under the cursor.
func (m *Model) Overrides(action keys.Action) bool { return action == keys.Login }

func (m *Model) Do(action keys.Action) tea.Cmd {
	e, ok := m.current()
	width, height := m.detailSize()
	switch rows, moves := action.Distance(m.Height - 2); {
	case action == keys.AddServer:
		m.askForServer()
	case action == keys.Login:
		return m.browser.Login(e.server)
	case !ok:
	case moves:
		return m.Scroll(0, rows)
	case action == keys.RemoveServer && e.server != nil:
		return m.disconnect(e.server)
	case action == keys.PreviewDown:
		m.detailTop += 3
	case action == keys.PreviewUp:
		m.detailTop -= 3
	case action != keys.Open || e.problem != nil:
	case e.server == nil && e.defined.NeedsApproval && m.detailTop+height-2 < len(m.detail(e, width-2)):
		m.detailTop += max(height-3, 1) // nothing is approved that has not been on screen
	default:
		return m.open(e)
	}
	return nil
}

func (m *Model) Arrange() {
	width, height := m.detailSize()
	listHeight := height
	if width == m.Width {
		listHeight = m.Height - height
	}
	m.list.Scroll(len(m.entries), listHeight-2)
	if e, ok := m.current(); ok && m.detailTop != 0 {
		m.detailTop = m.firstDetailLine(len(m.detail(e, width-2)))
	}
}

// firstDetailLine is detailTop, kept within details of count lines.
func (m *Model) firstDetailLine(count int) int {
	_, height := m.detailSize()
	return max(0, min(m.detailTop, count-max(height-2, 0)))
}

func (m *Model) Scroll(x, rows int) tea.Cmd {
	if width, _ := m.detailSize(); width < m.Width && x >= m.Width-width {
		m.detailTop += rows
		return nil
	}
	m.list.Move(rows, len(m.entries))
	m.detailTop = 0
	return nil
}

func (m *Model) Click(x, y int) tea.Cmd {
	if width, height := m.detailSize(); x < m.Width-width || y < m.Height-height {
		m.list.Click(y-1, len(m.entries))
		m.detailTop = 0
	}
	return nil
}

func (m *Model) Hints() []keys.Hint {
	hints := []keys.Hint{{Action: keys.Open, Label: "connect"}}
	switch e, _ := m.current(); {
	case e.server != nil:
		hints = []keys.Hint{{Action: keys.Open, Label: "browse"}, {Action: keys.RemoveServer, Label: "disconnect"}}
		if e.server.Target().Auth != nil {
			hints = append(hints, keys.Hint{Action: keys.Login, Label: "log in"})
		}
	case e.defined == nil:
		hints = nil
	case e.defined.NeedsApproval:
		hints[0].Label = "read on, and approve"
	}
	hints = append(hints, keys.Hint{Action: keys.AddServer, Label: "add"})
	return append(hints, keys.Hint{Action: keys.Back, Label: "back"})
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
	if e, ok := m.current(); ok {
		lines := m.detail(e, width-2)
		detail.Body = lines[m.firstDetailLine(len(lines)):]
		if len(detail.Body) > height-2 {
			detail.Corner = "more below"
		}
	} else {
		title := paint.Text("No servers", m.theme.Title)
		detail.Body = paint.State(m.theme, title, "Add a URL, a folder or a command.", width-2, height-2)
	}
	if width == m.Width {
		return append(m.listBox(width, m.Height-height), detail.Draw(m.theme, width, height)...)
	}
	return paint.Beside(m.listBox(m.Width-width, height), detail.Draw(m.theme, width, height))
}

func (m *Model) listBox(width, height int) []paint.Line {
	body := m.list.View(len(m.entries), height-2, func(i int, current bool) paint.Line {
		e := m.entries[i]
		symbol, note := details.StateSymbol(m.theme, client.Closed), ""
		switch {
		case e.problem != nil:
			symbol = paint.Span{Text: "!", Style: m.theme.Error}
		case e.server != nil:
			status := e.server.Status()
			symbol, note = details.StateSymbol(m.theme, status.State), status.State.String()
			if tokens := m.costs[e.server].figures.Tokens; tokens > 0 && status.State == client.Connected {
				note = content.Count(tokens, "token")
			}
		case e.defined.NeedsApproval:
			symbol, note = paint.Span{Text: "?", Style: m.theme.Warning}, "not approved"
		case e.defined.Shadowed:
			note = "shadowed"
		case e.defined.Disabled:
			note = "disabled"
		default:
			note = e.defined.Client
		}
		name := paint.Line{symbol, {Text: " " + e.name}}
		return paint.Row(m.theme, name, paint.Text(" "+note+" ", m.theme.Muted), current, width-2)
	})
	box := paint.Box{Title: "Servers", Corner: content.Number(len(m.entries)), Focused: true, Body: body}
	return box.Draw(m.theme, width, height)
}

func (m *Model) detail(e entry, width int) []paint.Line {
	fields := paint.Fields{Theme: m.theme, Width: width}
	if e.problem != nil {
		fields.AddStyled("Problem", e.problem.Error(), m.theme.Error)
		return fields.Lines
	}
	fields.Heading(e.name)
	if defined := e.defined; defined != nil {
		if defined.NeedsApproval {
			const effect = "Approving lets it do the following, as you, until the definition changes."
			fields.AddStyled("Not approved", "It "+defined.ApprovalReason()+". "+effect, m.theme.Warning)
		}
		fields.Add("Definition", defined.Definition())
	}
	if e.server != nil {
		status := e.server.Status()
		status.Err = advice.Add(status.Err, m.host.Keys)
		m.addCost(&fields, e.server)
		details.Server(&fields, status)
	}
	return fields.Lines
}

// Current is the server under the cursor. It is nil if that is only a definition.
func (m *Model) Current() *connections.Server {
	e, _ := m.current()
	return e.server
}
