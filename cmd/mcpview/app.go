package main

import (
	"context"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/tui/desktop"
)

// app is what all commands share: the flags, the output and the workspace.
type app struct {
	sharedFlags
	root           *cobra.Command
	stdout, stderr *os.File
	// onTerminal is set when stdout is a terminal.
	onTerminal bool
	// live is set, before connecting, by commands that follow changes.
	live bool
	// unattended is set, before connecting, by serve, where no one can restart a server.
	unattended bool
	// forCommand is set by connect, which the browser does not use.
	forCommand bool
	// listTookStdin is set once --from - has read standard input.
	listTookStdin bool
	// input answers a server's requests for input. It is set before connecting.
	input func(context.Context, resource.InputRequest) (resource.InputResponse, error)
	// terminal answers what a server's command asks on its terminal. It is set before connecting.
	terminal resource.Terminal
	// warnFromBackground is warn, unless the browser has the screen. It is set before connecting.
	warnFromBackground func(error)
	progress           progressBar
	// asking is held while a question has the terminal.
	asking sync.Mutex
	// saidLeftOut has the lines that noteLeftOut has printed.
	saidLeftOut sync.Map
	// printed collects help and the version, since cobra does not check its writes.
	printed strings.Builder

	// ctx is the command's context. Its cause is an interruption.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// ending is set while the program is shutting down. Then ctrl+c calls killServers, which cancels killed.
	ending      atomic.Bool
	killed      context.Context
	killServers context.CancelFunc
	editor      desktop.Editor
	closing     sync.Once

	// started is set once the command line has been accepted.
	started bool
	failed  atomic.Bool

	// mu guards the rest, which a signal may need at any time.
	mu sync.Mutex
	// workspace is set by openWorkspace, and log too if --log is given.
	workspace *workspace.Workspace
	log       *logFile
	// lateWarning is what went wrong while the browser had the screen.
	lateWarning error
	// stopWatching ends the watches of endWhenClosed.
	stopWatching []func()
}

func newApp() *app {
	a := &app{stdout: os.Stdout, stderr: os.Stderr, onTerminal: term.IsTerminal(os.Stdout.Fd())}
	a.terminal, a.warnFromBackground = inlineTerminal{a}, a.warn
	if term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(a.stderr.Fd()) {
		a.input = a.ask // Otherwise servers are not told that they may ask.
	}
	a.ctx, a.cancel = context.WithCancelCause(context.Background())
	a.killed, a.killServers = context.WithCancel(context.Background())
	return a
}
