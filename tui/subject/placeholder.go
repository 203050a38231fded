package subject

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// message fills a pane that has no content: what is the matter, and what to do about it.
type message struct {
	headline string
	style    themes.Style
	detail   string
}

// Placeholder returns what takes the place of the preview's content, if anything does.
func (m *Model) Placeholder(width, height int) (box paint.Box, needed bool) {
	row, theme := m.row, m.options.Theme
	msg := m.serverMessage()
	if msg == nil && row.Server != nil && row.Group() != nil && (row.Item == nil || row.Item.IsDirectory()) {
		children := details.Children(theme, row.Layout, row.Tokens, row.Index, width, height)
		return paint.Box{Title: "Contents", Body: children}, true
	}
	if msg == nil {
		msg = m.stateMessage()
	}
	if msg == nil {
		return box, false
	}
	body := paint.State(theme, paint.Text(msg.headline, msg.style), msg.detail, width, height)
	return paint.Box{Title: "Preview", Body: body}, true
}

// stateMessage is nil when the preview's own content is to be drawn.
func (m *Model) stateMessage() *message {
	key, theme := m.row.Key, m.options.Theme
	switch m.State() {
	case Shown:
		return nil
	case loading:
		if m.pane.document.Reading != nil {
			return nil // the last row's content stays up for a moment
		}
	case Slow:
		return &message{"Reading…", theme.Muted, ""}
	case directory:
		return &message{"A folder", theme.Title, m.press(keys.Open, "list it")}
	case notRead:
		return &message{"Not read", theme.Title, m.press(keys.Open, "read it")}
	case readFailed:
		return m.failure("Cannot read it", m.watches[key].update.Err, keys.ReadAgain)
	case Calling:
		detail := progressText(m.callOf(key).progress) + m.press(keys.Back, "cancel")
		return &message{"Running " + key.ID + "…", theme.Title, detail}
	case CallFailed:
		return m.failure(key.ID+" failed", m.callOf(key).err, keys.Open)
	}
	return &message{}
}

// serverMessage is what to say when the cursor is on a server, or the tree is empty. It is nil if all is well.
func (m *Model) serverMessage() *message {
	row, server := m.row, m.Server()
	servers, theme := m.options.Servers, m.options.Theme
	if !m.isAboutServer() {
		return nil
	}
	if server == nil {
		return &message{"No server", theme.Title, m.press(keys.ShowServers, "connect to one")}
	}
	switch err := servers.ListingError(server); {
	case err != nil && !server.Connected():
		return m.failure("Cannot reach "+server.Name(), err, keys.ListAgain)
	case err != nil:
		return m.failure("The listing is incomplete", err, keys.ListAgain)
	case row.Server != nil && row.Group().Count > 0:
		return nil
	case !server.Connected():
		return &message{"Connecting to " + server.Name() + "…", theme.Muted, ""}
	case !servers.Listed(server):
		return &message{"Listing…", theme.Muted, ""}
	}
	detail := "Any that it adds will appear here. " + m.press(keys.GoToURI, "open a URI that it does not list")
	return &message{server.Name() + " has no resources", theme.Title, detail}
}

// isAboutServer reports whether the cursor is on a server, or there is no row that it could be on.
func (m *Model) isAboutServer() bool {
	if m.row.Server == nil {
		return m.options.Servers.Snapshot.Items == 0
	}
	return m.row.Key.Kind == catalog.Server
}

func (m *Model) failure(headline string, err error, retry keys.Action) *message {
	theme, text := m.options.Theme, advice.Add(err, m.options.Keys).Error()
	if errors.Is(err, resource.ErrNeedsLogin) {
		return &message{"Login needed", theme.Warning, m.press(keys.Login, "log in") + "\n\n" + text}
	}
	nextSteps := m.press(retry, "try again") + " " + m.press(keys.ShowLog, "see the log")
	return &message{"✗ " + headline, theme.Error, text + "\n\n" + nextSteps}
}

func (m *Model) press(action keys.Action, purpose string) string {
	return advice.Press(m.options.Keys, action, purpose)
}

func progressText(progress resource.Progress) string {
	const barWidth = 24
	text := paint.OneLine(progress.Message)
	switch {
	case progress.Total > 0:
		share := min(max(progress.Done/progress.Total, 0), 1)
		bar := paint.Bar(share, barWidth, themes.Style{}, themes.Style{})
		text = fmt.Sprintf("%s %3.0f%%\n%s", bar.String(), 100*share, text)
	case progress.Done > 0:
		text = fmt.Sprintf("%g done\n%s", progress.Done, text)
	case text == "":
		return ""
	}
	return strings.TrimSpace(text) + "\n\n"
}
