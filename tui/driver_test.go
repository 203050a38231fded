package tui

import (
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/dlclark/regexp2/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/tui/dialogs"
	"github.com/mcpview/mcpview/tui/internal/looptest"
	"github.com/mcpview/mcpview/tui/keys"
)

// driver is the browser on test servers, without a terminal.
type driver struct {
	*looptest.Loop
	t testing.TB
	m *model
}

func drive(t testing.TB, servers ...*mcptest.Server) *driver {
	return driveWith(t, Options{}, servers...)
}

func driveWith(t testing.TB, options Options, servers ...*mcptest.Server) *driver {
	options.Inbox, options.Keys = dialogs.NewInbox(), keys.Defaults()
	options.Workspace = workspace.New(workspace.Options{
		Client: client.Options{Log: wirelog.New(nil), Input: options.Inbox.AskInput},
	})
	t.Cleanup(options.Workspace.Close)
	for i, server := range servers {
		target := server.Target()
		target.Name = string(rune('a' + i))
		if _, err := options.Workspace.Add(t.Context(), target); err != nil {
			t.Fatal(err)
		}
	}
	d := &driver{t: t, m: newModel(t.Context(), options)}
	d.Loop = looptest.New(t, func(msg tea.Msg) tea.Cmd {
		_, cmd := d.m.Update(msg)
		return cmd
	})
	t.Cleanup(d.m.close)
	d.Start(d.m.Init())
	d.send(tea.WindowSizeMsg{Width: 120, Height: 36})
	return d
}

// TestMain keeps the servers screen away from the user's own config files.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "mcpview-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"} {
		_ = os.Setenv(name, home) // the names are valid
	}
	startHighlighterClock()
	m.Run()
}

// startHighlighterClock starts the one goroutine that times the highlighter's patterns, for longer than the tests
// last. Started under fake time, it would outlive its test.
func startHighlighterClock() {
	pattern := regexp2.MustCompile("a", regexp2.None)
	pattern.MatchTimeout = time.Hour
	_, _ = pattern.MatchString("a") // Only a timeout can fail it.
}

// send returns the frame that follows a message.
func (d *driver) send(msg tea.Msg) string {
	d.Send(msg)
	return d.m.View().Content
}

func keyNamed(name string) tea.KeyPressMsg {
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace,
		"backspace": tea.KeyBackspace,
	}
	if code, ok := named[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

func (d *driver) press(names ...string) *driver {
	for _, name := range names {
		d.send(keyNamed(name))
	}
	return d
}

func (d *driver) screen() string { return ansi.Strip(d.m.View().Content) }

func (d *driver) until(what string, holds func() bool) {
	d.t.Helper()
	d.Until(holds, func() string { return what + ":\n" + d.screen() })
}

func (d *driver) wait(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		d.until(text, func() bool { return strings.Contains(d.screen(), text) })
	}
	return d
}
