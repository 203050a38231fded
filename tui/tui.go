// Package tui is the browser: one model that drives passive panes.
//
// Update and View do no I/O and no work that grows with the data. Everything
// else runs in the background and comes back through package feed.
package tui

import (
	"context"
	"errors"
	"os"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/desktop"
	"github.com/mcpview/mcpview/tui/keys"
)

// Options say what to browse, and how.
type Options struct {
	// Conns are open at the start. Their Input option must be Questions.Ask.
	Conns     []*client.Conn
	Questions Questions
	// Messages should be the Terminal of their targets.
	Messages Messages
	Log      *wirelog.Log
	// Connect opens another. Resolve finds a SERVER as the command line takes
	// it, or else a command, and ResolveDefined a server from a config file.
	Connect        func(client.Target) *client.Conn
	Resolve        func(server string) (client.Target, error)
	ResolveDefined func(config.Server) (client.Target, error)
	// Config reads the config files afresh.
	Config func() *config.Config

	// Start is the URI to open on, if the first server lists it.
	Start string
	// Manual reads only when asked to.
	Manual  bool
	Context bundle.Options
	// Marked gives the items to start with in the context. It may be slow, or nil.
	Marked func(context.Context) ([]bundle.Item, error)
	// Picking makes the context screen end the program with its output, for a pipe.
	Picking bool

	// Theme is nil to choose by the terminal's background.
	Theme    *themes.Theme
	ThemeDir string
	Keys     keys.Map

	// In and Out are the terminal.
	In, Out *os.File
	// Editor, if not nil, lets the caller tell which signals are meant for the user's editor.
	Editor *desktop.Editor
	// Interrupted, if not nil, is called when the user quits with ctrl+c.
	Interrupted func()
}

// ErrCancelled is what Run returns when the user was Picking and quit instead.
var ErrCancelled = errors.New("cancelled: nothing was printed")

// Run shows the browser until the user quits or ctx ends. When Picking, it returns the confirmed context.
func Run(ctx context.Context, options Options) (picked string, err error) {
	work, stop := context.WithCancel(ctx)
	defer stop()
	m := newModel(work, options)
	defer m.close()

	program := tea.NewProgram(m, tea.WithInput(options.In), tea.WithOutput(options.Out), tea.WithFPS(120), tea.WithoutSignalHandler())
	crash.Before(func() {
		_ = program.ReleaseTerminal() // or the panic's message would go with the alternate screen
		m.scratch.Remove()
	})
	defer m.suspender.listen(program, m.options.Editor.IsOpen)()
	defer context.AfterFunc(ctx, func() {
		m.scratch.Remove() // an editor that stays open would keep Run from returning
		program.Send(tea.Quit())
	})()
	if _, err := program.Run(); err != nil {
		return "", err
	}
	if options.Picking && m.picked == "" {
		return "", ErrCancelled
	}
	return m.picked, context.Cause(ctx)
}
