// Package login is the screen that waits for the user to log in with a web browser. It closes itself when the login
// ends. It has no border, so that the address can be selected and copied in one piece.
package login

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

type model struct {
	screen.Base
	host    screen.Host
	server  string
	address string
	input   textinput.Model
	pasted  chan string
}

// Check says why there is no login for a server, which may be nil.
func Check(server *connections.Server) error {
	if server == nil || server.Target().Auth == nil {
		return errors.New("only a server with a URL, and without an Authorization header of yours, has a login")
	}
	return nil
}

// New returns the screen for a server that passes Check, and the command that logs in until ctx ends.
// After a login it connects and lists again, and calls loggedIn.
func New(ctx context.Context, host screen.Host, server *connections.Server, loggedIn func()) (screen.Screen, tea.Cmd) {
	m := &model{host: host, server: server.Name(), input: paint.NewInput(""), pasted: make(chan string, 1)}
	addresses := make(chan string, 1)
	prompt := client.LoginPrompt{Pasted: m.pasted, Visit: func(address string) {
		select {
		case addresses <- address:
			_ = auth.OpenBrowser(address) // the address is on screen either way
		case <-ctx.Done():
		}
	}}
	showAddress := func(address string) tea.Cmd {
		m.address = address
		return nil
	}
	logIn := func() (struct{}, error) { return struct{}{}, server.Target().Auth.Login(ctx, prompt) }
	finish := func(_ struct{}, err error) tea.Cmd {
		if rule, ok := errors.AsType[*auth.RuleError](err); ok {
			err = fmt.Errorf("%w; if you trust the server, add %s to `mcpview login`", err, rule.Flag())
		}
		if err != nil {
			return tea.Batch(host.CloseScreen(), notice.Fail(advice.Add(err, host.Keys)))
		}
		server.Reconnect()
		server.Relist()
		loggedIn()
		return tea.Batch(host.CloseScreen(), notice.Say("Logged in to %s", m.server))
	}
	return m, tea.Batch(feed.Follow(ctx, feed.Receive(ctx, addresses), showAddress), feed.Do(ctx, logIn, finish))
}

func (*model) Typing() bool { return true }

func (m *model) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch key, _ := msg.(tea.KeyPressMsg); key.String() {
	case "esc":
		return m.host.CloseScreen()
	case "ctrl+y":
		return m.host.Export.CopyText("the address", m.address)
	case "enter":
		if m.input.Value() != "" && len(m.pasted) == 0 {
			m.pasted <- m.input.Value()
			m.input.Reset()
		}
	default:
		m.input, cmd = m.input.Update(msg)
	}
	return cmd
}

func (*model) Hints() []keys.Hint {
	return []keys.Hint{
		{Key: "ctrl+y", Label: "copy the address"},
		{Key: "enter", Label: "use what was pasted"},
		{Key: "esc", Label: "cancel"},
	}
}

func (m *model) View() []paint.Line {
	const remote = "If that browser is on another machine, its last page will not load. Paste that page's address here:"
	theme := m.host.Theme
	lines := []paint.Line{nil, paint.Text("Log in to "+m.server, theme.Title), nil}
	if m.address == "" {
		return append(lines, paint.Text("Asking the server how…", theme.Muted))
	}
	lines = append(lines, paint.Text("Open this address, unless your web browser has done so:", themes.Style{}), nil)
	for row := range slices.Chunk([]rune(m.address), max(m.Width, 1)) {
		if len(lines) >= m.Height {
			break
		}
		lines = append(lines, paint.Text(string(row), theme.Accent))
	}
	lines = append(lines, nil)
	lines = append(lines, paint.Wrap(remote, themes.Style{}, m.Width, 3)...)
	return append(lines, append(paint.Text("> ", theme.Accent), paint.Input(theme, &m.input, m.Width-2)...))
}
