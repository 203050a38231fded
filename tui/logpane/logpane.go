// Package logpane is the screen that shows the wire log. It follows the log, and filters it, in the background.
// Beneath the list, a preview lays out the whole message under the cursor.
package logpane

import (
	"context"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/screen"
)

// model is the screen. With the cursor on the last entry it follows the log; elsewhere the list holds still.
type model struct {
	screen.Base
	ctx     context.Context
	host    screen.Host
	log     *wirelog.Log
	job     feed.Job
	rows    []row
	list    paint.List
	paused  bool
	input   textinput.Model
	message message
	// isOpen is set while the message fills the screen, and takes the keys.
	isOpen bool
}

// row is an entry with its reply or its request, if the log has that.
type row struct {
	*wirelog.Entry
	partner *wirelog.Entry
	// namesServer is set if the log has entries of several servers.
	namesServer bool
}

// New returns the screen, and the command that fills it until ctx ends.
func New(ctx context.Context, host screen.Host, log *wirelog.Log) (screen.Screen, tea.Cmd) {
	m := &model{ctx: ctx, host: host, log: log, input: paint.NewInput("")}
	m.message.pane = preview.New(host.Theme)
	m.input.Blur()
	return m, m.follow()
}

func (m *model) follow() tea.Cmd {
	ctx, words := m.job.Restart(m.ctx), strings.Fields(strings.ToLower(m.input.Value()))
	m.paused = false
	matching := func(yield func([]row) bool) {
		for entries := range m.log.Follow(ctx) {
			if !yield(matchingRows(entries, words)) {
				return
			}
		}
	}
	return feed.Follow(ctx, matching, func(rows []row) tea.Cmd {
		m.rows = rows
		m.list.Move(len(rows), len(rows))
		return m.showMessage()
	})
}

// matchingRows keeps a request and its reply together: both are shown if either matches.
func matchingRows(entries []wirelog.Entry, words []string) (rows []row) {
	several := slices.ContainsFunc(entries, func(entry wirelog.Entry) bool { return entry.Server != entries[0].Server })
	for i, partner := range wirelog.Partners(entries) {
		r := row{Entry: &entries[i], namesServer: several}
		if partner >= 0 {
			r.partner = &entries[partner]
		}
		if matches(r.Entry, words) || r.partner != nil && matches(r.partner, words) {
			rows = append(rows, r)
		}
	}
	return rows
}

func matches(entry *wirelog.Entry, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join([]string{entry.Server, string(entry.Kind), entry.Method, entry.Text}, " "))
	lacks := func(word string) bool { return word != strings.ToLower(idText(entry)) && !strings.Contains(text, word) }
	return !slices.ContainsFunc(words, lacks)
}

// current is the row under the cursor. Its Entry is nil if there is none.
func (m *model) current() row {
	if len(m.rows) == 0 {
		return row{}
	}
	return m.rows[m.list.Cursor]
}

func (m *model) Scope() keys.Scope {
	if m.isOpen {
		return keys.Preview
	}
	return keys.Results
}

func (m *model) Typing() bool { return m.input.Focused() || m.message.pane.Typing() }
func (m *model) Closed()      { m.message.pane.Close() }

// Wait keeps a key from acting on the last entry's message.
func (m *model) Wait(action keys.Action) keyqueue.Wait {
	needsMessage := m.isOpen || action == keys.Copy
	return keyqueue.ShortIf(needsMessage && (m.message.loading.Running() || m.message.pane.KeyMustWait()))
}

func (m *model) SetSize(width, height int) tea.Cmd {
	m.Base.SetSize(width, height)
	return m.message.pane.SetSize(width-2, height-m.listHeight()-2)
}

func (m *model) Update(msg tea.Msg) (cmd tea.Cmd) {
	if m.message.pane.Typing() {
		return m.message.pane.Update(msg)
	}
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
	switch {
	case action == keys.Copy:
		return m.copyMessage()
	case m.isOpen:
		return m.doInMessage(action)
	case action == keys.Filter:
		m.input.Focus()
	case (action == keys.Open || action == keys.NextPane) && len(m.rows) > 0:
		return m.setOpen(true)
	case action == keys.Left || action == keys.Right:
		return m.goToPartner()
	}
	rows, _ := action.Distance(m.listHeight() - 2)
	return m.move(rows)
}

// Overrides takes back, since closing the message needs a command.
func (m *model) Overrides(action keys.Action) bool { return m.isOpen && action == keys.Back }

func (m *model) doInMessage(action keys.Action) tea.Cmd {
	switch pane := m.message.pane; {
	case action == keys.Back && pane.Back():
	case action == keys.Back || action == keys.NextPane:
		return m.setOpen(false)
	case action == keys.NextPart || action == keys.PreviousPart:
		return m.goToPartner()
	case action == keys.MarkLines: // A message is not for the context.
	case action.OfPreview() || m.host.Keys.Has(keys.Moving, action):
		return pane.Do(action)
	}
	return nil
}

func (m *model) setOpen(isOpen bool) tea.Cmd {
	m.isOpen = isOpen
	m.message.pane.SetFocused(isOpen)
	return tea.Batch(m.SetSize(m.Width, m.Height), m.move(0))
}

func (m *model) goToPartner() tea.Cmd {
	partner := m.current().partner
	if partner == nil {
		return notice.Say("The log has no request or reply that goes with this entry")
	}
	at, _ := slices.BinarySearchFunc(m.rows, partner.Number, func(r row, number int) int { return r.Number - number })
	return m.move(at - m.list.Cursor)
}

// move moves the cursor, and pauses or follows by where that is.
func (m *model) move(rows int) (cmd tea.Cmd) {
	m.list.Move(rows, len(m.rows))
	if m.isOpen || m.list.Cursor < len(m.rows)-1 {
		m.paused = true
		m.job.Stop()
	} else if m.paused {
		cmd = m.follow()
	}
	return tea.Batch(cmd, m.showMessage())
}

func (m *model) Scroll(_, rows int) tea.Cmd {
	if m.isOpen {
		return m.message.pane.Scroll(rows)
	}
	return m.move(rows)
}

func (m *model) Click(x, y int) tea.Cmd {
	switch {
	case m.isOpen:
		return m.message.pane.Click(x-1, y-1)
	case y >= m.listHeight() && len(m.rows) > 0:
		return m.setOpen(true)
	case y < m.listHeight()-1:
		m.list.Click(y-1-len(m.searchLine()), len(m.rows))
	}
	return m.move(0)
}

func (m *model) Arrange() {
	if !m.isOpen {
		m.list.Scroll(len(m.rows), m.listRows())
	}
}
