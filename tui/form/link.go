package form

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
)

// link is a page that a server wants the user to visit. It is opened only on enter.
type link struct {
	address string
	site    auth.Site
	// invalid is why the address will not be opened, and openErr is why opening it failed.
	invalid, openErr error
	opening          bool
}

func newLink(address string) *link {
	site, err := auth.SiteOf(address)
	return &link{address: address, site: site, invalid: err}
}

var accepted = Outcome{Input: resource.InputResponse{Action: "accept"}}

func (m *Model) pressLink(key string) tea.Cmd {
	switch link := m.link; {
	case link.invalid != nil || link.opening:
	case key == "y":
		return tea.Batch(tea.SetClipboard(link.address), notice.Say("Copied the address"))
	case link.openErr != nil:
		m.end(accepted)
	default:
		link.opening = true
		open := func() (string, error) { return link.address, auth.OpenBrowser(link.address) }
		return feed.Do(context.Background(), open, m.opened)
	}
	return nil
}

func (m *Model) opened(_ string, err error) tea.Cmd {
	m.link.opening, m.link.openErr = false, err
	if err == nil && m.outcome == nil {
		m.end(accepted)
	}
	m.fixScroll()
	return nil
}

func (l *link) hints() []keys.Hint {
	switch {
	case l.invalid != nil:
		return nil
	case l.openErr != nil:
		return []keys.Hint{{Key: "enter", Label: "accept"}, {Key: "y", Label: "copy"}}
	}
	return []keys.Hint{{Key: "enter", Label: "open"}, {Key: "y", Label: "copy"}}
}

// linkStatus stays in view however long the server's message and address are.
func (m *Model) linkStatus(width int) []paint.Line {
	link, theme := m.link, m.theme
	if link.invalid != nil {
		return labelled("✗ ", link.invalid.Error(), theme.Error, width, 2)
	}
	lines := wrapAddress(paint.Text("Goes to ", theme.Muted), link.site.Host, theme.Title, width, 3)
	if link.site.Warning != "" {
		lines = append(lines, labelled("! ", link.site.Warning, theme.Warning, width, 2)...)
	}
	if link.openErr != nil {
		advice := "Open it yourself, then press enter: " + link.openErr.Error()
		lines = append(lines, labelled("! ", advice, theme.Warning, width, 3)...)
	}
	return lines
}
