// Package tui is the browser's root: it lays the panes out, and routes keys, clicks and results to them.
//
// All else is a job of a package beneath it. The main ones are connections (the open servers and their rows), tree,
// subject (the row under the cursor and its content), preview, keyqueue (keys that must wait), and the screens, which
// meet the contract in package screen.
//
// Update does no I/O and no work that grows with the data. That runs in the background, and comes back through
// package feed. View changes nothing.
package tui

import (
	"cmp"
	"context"
	"errors"
	"os"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/changes"
	"github.com/mcpview/mcpview/tui/desktop"
	"github.com/mcpview/mcpview/tui/dialogs"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/restarts"
)

// Options say what to browse, and how.
type Options struct {
	// Workspace has the servers. The browser adds and removes some, and the caller closes it.
	Workspace *workspace.Workspace
	// Inbox must be the workspace's Terminal, and its AskInput the workspace's Client.Input.
	Inbox *dialogs.Inbox

	// Start is the URI to open on, if the first server lists it.
	Start string
	// Manual reads only when asked to.
	Manual  bool
	Context bundle.Options
	// Marked is a saved selection, which the context starts with.
	Marked []bundle.Entry
	// MarksDir is where marks are kept from one run to the next. With "" they are not.
	MarksDir string
	// Picking makes the context screen end the program with its output, for a pipe.
	Picking bool
	// OnSave has servers restarted when files are saved.
	OnSave restarts.OnSave
	// Against, if not nil, compares one of the servers with an older one.
	Against *changes.Against

	// RepeatedFlags are the words of the command line that a copied command repeats.
	RepeatedFlags []string
	// Version is what a served context reports as its server's.
	Version string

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
	// Warn, if not nil, is told of a failure that comes after the screen has closed, and spoils nothing else.
	Warn func(error)
}

// ErrCancelled is what Run returns when the user was Picking and quit instead.
var ErrCancelled = errors.New("cancelled: nothing was printed")

// Run shows the browser until the user quits or ctx ends. When Picking, it returns the confirmed context.
func Run(ctx context.Context, options Options) (picked string, err error) {
	options.Editor = cmp.Or(options.Editor, &desktop.Editor{})
	work, stop := context.WithCancel(ctx)
	defer stop()
	m := newModel(work, options)
	defer m.close()

	program := tea.NewProgram(m,
		tea.WithInput(options.In), tea.WithOutput(options.Out), tea.WithFPS(120), tea.WithoutSignalHandler())
	crash.Before(func() {
		_ = program.ReleaseTerminal() // or the panic's message would go with the alternate screen
		m.Export.RemoveCopies()
	})
	defer m.suspender.Listen(program, options.Editor.IsOpen)()
	defer context.AfterFunc(ctx, func() {
		m.Export.RemoveCopies() // an editor that stays open would keep Run from returning
		program.Send(tea.Quit())
	})()
	_, err = program.Run()
	if failure := m.lastRun.Save(); failure != nil && options.Warn != nil {
		options.Warn(failure)
	}
	if err != nil {
		return "", err
	}
	picked = m.context.Picked()
	if options.Picking && picked == "" {
		return "", ErrCancelled
	}
	return picked, context.Cause(ctx)
}
