package tui

import (
	"context"
	"errors"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// loginScreen waits for the user to log in with a web browser. It has no
// border, so that the address can be selected and copied in one piece.
type loginScreen struct {
	screen.Base
	m       *model
	server  string
	address string
	input   textinput.Model
	pasted  chan string
}

func (m *model) login(s *server) tea.Cmd {
	if s == nil || s.Target().Auth == nil {
		return notice.Fail(errors.New("only a server with a URL, and without an Authorization header of yours, has a login"))
	}
	return m.showScreen(keys.Login, func(ctx context.Context) (screen.Screen, tea.Cmd) {
		l := &loginScreen{m: m, server: s.Name(), input: paint.NewInput(""), pasted: make(chan string, 1)}
		addresses := make(chan string, 1)
		prompt := client.LoginPrompt{Pasted: l.pasted, Visit: func(address string) {
			select {
			case addresses <- address:
				_ = auth.OpenBrowser(address) // the address is on screen either way
			case <-ctx.Done():
			}
		}}
		return l, tea.Batch(
			feed.Follow(ctx, feed.Receive(ctx, addresses), func(address string) tea.Cmd {
				l.address = address
				return nil
			}),
			feed.Do(ctx, func() (*server, error) { return s, s.Target().Auth.Login(ctx, prompt) }, m.loggedIn),
		)
	})
}

func (m *model) loggedIn(s *server, err error) tea.Cmd {
	m.dropScreen()
	if err != nil {
		return notice.Fail(err)
	}
	s.Reconnect()
	s.Relist()
	if m.subject.server == s {
		s.Refresh(m.subject.key.ID)
	}
	return notice.Say("Logged in to %s", s.Name())
}

func (*loginScreen) Typing() bool           { return true }
func (*loginScreen) Do(keys.Action) tea.Cmd { return nil }

func (l *loginScreen) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch key, _ := msg.(tea.KeyPressMsg); key.String() {
	case "esc":
		return l.m.closeScreen()
	case "ctrl+y":
		return l.m.copyText("the address", l.address)
	case "enter":
		if l.input.Value() != "" && len(l.pasted) == 0 {
			l.pasted <- l.input.Value()
			l.input.Reset()
		}
	default:
		l.input, cmd = l.input.Update(msg)
	}
	return cmd
}

func (*loginScreen) Hints() []keys.Hint {
	return []keys.Hint{{Key: "ctrl+y", Label: "copy the address"}, {Key: "enter", Label: "use what was pasted"}, {Key: "esc", Label: "cancel"}}
}

func (l *loginScreen) View() []paint.Line {
	theme := l.m.theme
	lines := []paint.Line{nil, paint.Text("Log in to "+l.server, theme.Title), nil}
	if l.address == "" {
		return append(lines, paint.Text("Asking the server how…", theme.Muted))
	}
	lines = append(lines, paint.Text("Open this address, unless your web browser has done so:", themes.Style{}), nil)
	for rest := []rune(l.address); len(rest) > 0 && l.Width > 0 && len(lines) < l.Height; rest = rest[min(len(rest), l.Width):] {
		lines = append(lines, paint.Text(string(rest[:min(len(rest), l.Width)]), theme.Accent))
	}
	lines = append(lines, nil)
	lines = append(lines, paint.Wrap("If that browser is on another machine, its last page will not load. Paste that page's address here:", themes.Style{}, l.Width, 3)...)
	return append(lines, append(paint.Text("> ", theme.Accent), paint.Input(theme, &l.input, l.Width-2)...))
}
