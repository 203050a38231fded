package logpane

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
)

// message is the pane with the whole of the entry under the cursor.
type message struct {
	pane    *preview.Model
	loading feed.Job
	// wanted is the number of the entry that is shown or on its way.
	wanted int
	// row and whole are what the pane shows.
	row   row
	whole wirelog.Whole
}

// showMessage masks and lays out the current entry in the background, unless that is done already.
func (m *model) showMessage() tea.Cmd {
	current, log := m.current(), m.log
	if current.Entry == nil {
		m.message.loading.Stop()
		m.message.pane.Close()
		m.message = message{pane: m.message.pane}
		return nil
	}
	if current.Number == m.message.wanted {
		return nil
	}
	m.message.wanted = current.Number
	ctx := m.message.loading.Restart(m.ctx)
	load := func() (wirelog.Whole, error) {
		if ctx.Err() != nil {
			return wirelog.Whole{}, ctx.Err()
		}
		whole := log.Whole(*current.Entry)
		// This also lays out a message that was cut. One that is nested too deeply stays as it is.
		if laidOut, err := content.IndentJSON(whole.Text); whole.IsMessage && err == nil {
			whole.Text = laidOut
		}
		return whole, nil
	}
	return feed.Do(ctx, load, func(whole wirelog.Whole, _ error) tea.Cmd {
		m.message.loading.Stop()
		m.message.row, m.message.whole = current, whole
		part := resource.Part{MIMEType: "text/plain", Data: whole.Text}
		if whole.IsMessage {
			part.MIMEType = "application/json"
		}
		reading := &resource.Reading{Parts: []resource.Part{part}}
		document := preview.Document{Key: fmt.Sprint(current.Number), Reading: reading, Source: whole.IsCut}
		show := m.message.pane.Show(document)
		if !whole.IsMessage || m.isOpen {
			return show
		}
		return tea.Batch(show, m.message.pane.Do(keys.Top), m.message.pane.Scroll(envelopeLines(whole.Text)))
	})
}

// envelopeLines counts the lines before a message's params, result or error. They say no more than the pane's title,
// and would fill the pane on a small screen.
func envelopeLines(laidOut string) (count int) {
	for line := range strings.Lines(laidOut) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), ":")
		if !slices.Contains([]string{"{", `"jsonrpc"`, `"id"`, `"method"`}, name) {
			break
		}
		count++
	}
	return count
}

func (m *model) copyMessage() tea.Cmd {
	if selection := m.message.pane.Selection(); selection != nil {
		return m.host.Export.CopySelection(selection)
	}
	if m.message.row.Entry == nil {
		return notice.Say("There is no entry to copy")
	}
	return m.host.Export.CopyText("the entry", m.message.whole.Text)
}
